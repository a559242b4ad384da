/* The results of calibrate and validate as tables. */
#include "base/format.h"
#include "cli/table.h"
#include "cli/terminal.h"
#include "cli/views/views.h"
#include "study/calibrate/calibrate.h"

#include <math.h>

enum {
    MAX_WORST = 5
};

#define NOTABLE 0.05 /* an error or a regret */

static string percent(const double *share)
{
    return share ? keep_string(format_percent(*share, 1).text) : "-";
}

static string title_of(string collective)
{
    return !collective ? "all" : strcmp(collective, "probe") == 0 ? "point to point" : collective;
}

/* `own` has some of the bands that are the table's columns. */
static void add_errors(table *t, const error_summary *s, size_band_list columns, size_band_list own)
{
    size_t next = 0;

    table_cells(t, title_of(s->collective), format_count(s->cells).text, percent(&s->median_error),
                percent(&s->p90_error), percent(s->mean_regret));
    FOR_EACH (band, columns) {
        bool has = next < own.count && own.at[next].from == band->from;
        table_cells(t, percent(has ? &own.at[next++].errors.median_error : NULL));
    }
}

static void print_errors(const accuracy_result *r)
{
    table *t = table_new("collective|>timings|>median|>90th pct|>regret");

    FOR_EACH (band, r->by_size)
        table_column(t, band->below ? keep_printf("<%s", format_bytes(*band->below).text)
                                    : keep_printf("≥%s", format_bytes(band->from).text));
    FOR_EACH (c, r->by_collective)
        add_errors(t, &c->errors, r->by_size, c->by_size);
    if (r->by_collective.count > 1)
        add_errors(t, &r->summary, r->by_size, r->by_size);
    heading("Errors, with the median for each range of sizes on the right");
    table_print(t);
}

static int by_error(const void *a, const void *b)
{
    double x = fabs(((const accuracy_row *)a)->time->error);
    double y = fabs(((const accuracy_row *)b)->time->error);
    return (x < y) - (x > y);
}

static int by_regret(const void *a, const void *b)
{
    double x = ((const accuracy_choice *)a)->regret, y = ((const accuracy_choice *)b)->regret;
    return (x < y) - (x > y);
}

static void print_worst_cells(accuracy_row_list rows)
{
    accuracy_row_list worst = {0};

    FOR_EACH (row, rows)
        if (row->time && fabs(row->time->error) >= NOTABLE)
            APPEND(worst, *row);
    if (worst.count == 0)
        return;
    SORT(worst, by_error);
    worst.count = MIN(worst.count, MAX_WORST);

    bool bus = has_bus_bandwidths(worst);
    table *t = table_new("collective|>ranks|>size|algorithm|>measured|>predicted|>error");
    if (bus)
        table_column(t, "bus GB/s");
    heading("Largest errors");
    FOR_EACH (row, worst) {
        table_cells(t, title_of(row->collective), format_count(row->ranks).text,
                    format_bytes(row->bytes).text, row->algorithm,
                    format_seconds(row->measured_seconds).text,
                    format_seconds(row->time->predicted_seconds).text);
        table_cell(t, "%+.0f%%", 100 * row->time->error);
        if (row->bus)
            table_cell(t, "%.3g vs %.3g", row->bus->measured_bus_bandwidth / 1e9,
                       row->bus->predicted_bus_bandwidth / 1e9);
        else if (bus)
            table_cells(t, "-");
    }
    table_print(t);
}

static void print_worst_choices(accuracy_choice_list choices)
{
    accuracy_choice_list worst = {0};

    FOR_EACH (c, choices)
        if (c->regret >= NOTABLE)
            APPEND(worst, *c);
    if (worst.count == 0)
        return;
    SORT(worst, by_regret);
    worst.count = MIN(worst.count, MAX_WORST);

    table *t = table_new("collective|>ranks|>size|picked|best measured|>regret");
    heading("Where collsim's pick is furthest from the best");
    FOR_EACH (c, worst)
        table_cells(t, c->collective, format_count(c->ranks).text, format_bytes(c->bytes).text,
                    c->picked, c->best, percent(&c->regret));
    table_print(t);
}

void view_validate(const void *result)
{
    const accuracy_result *r = result;
    const error_summary *s = &r->summary;

    heading("%s predicts %s with a median error of %s (90th percentile %s).",
            r->header.platform->name, format_plural(s->cells, "timing").text,
            percent(&s->median_error), percent(&s->p90_error));
    if (s->choices)
        say("Mean regret %s over %s: the algorithms that collsim picks are that much slower than "
            "the best measured.",
            percent(s->mean_regret), format_plural(s->choices, "choice").text);
    print_errors(r);
    print_worst_cells(r->results);
    print_worst_choices(r->choices);
}

static void print_ranges(pingpong_range_list ranges)
{
    table *t = table_new(">from size|>latency|>bandwidth");

    heading("The fitted ping-pong (one way), by range of sizes");
    FOR_EACH (range, ranges)
        table_cells(t, format_bytes(range->from).text, format_seconds(range->latency).text,
                    range->bandwidth ? format_rate(*range->bandwidth, "B/s").text : "-");
    table_print(t);
}

void view_calibrate(const void *result)
{
    const calibrate_result *r = result;
    const error_summary *s = &r->accuracy.summary;
    table *t = table_new("figure|value|basis");

    heading("The platform fits %s of up to %s with a median error of %s (90th percentile %s).",
            format_plural(s->cells, "timing").text, format_bytes(r->valid_up_to).text,
            percent(&s->median_error), percent(&s->p90_error));
    say("It will predict other cases less well; 'collsim validate' measures by how much.");
    if (r->measure_next)
        say("Measure next: %s. The figures that this would settle are only assumed, and could "
            "change times on full nodes by %s.",
            r->measure_next->measurement, format_percent(r->measure_next->effect, 1).text);
    heading("The machine");
    FOR_EACH (p, r->figures)
        table_cells(t, p->name, p->value, basis_name(p->basis));
    table_print(t);
    print_errors(&r->accuracy);
    print_worst_cells(r->accuracy.results);
    if (r->ranges.count)
        print_ranges(r->ranges);
}
