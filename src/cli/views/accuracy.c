/* The results of calibrate and validate as tables. */
#include "base/format.h"
#include "cli/table.h"
#include "cli/terminal.h"
#include "cli/views/views.h"
#include "study/result/fields.h"

#include <math.h>

enum {
    MAX_WORST = 5
};

#define NOTABLE 0.05 /* an error or a regret */

static quantity percent(const json_t *object, const char *field)
{
    return json_object_get(object, field) ? format_percent(number_field(object, field), 1)
                                          : (quantity){"-"};
}

static const char *collective_in(const json_t *row)
{
    const char *name = text_field(row, "collective");

    return !name ? "all" : strcmp(name, "probe") == 0 ? "point to point" : name;
}

static void add_errors(table *t, const json_t *summary, const json_t *bands, const json_t *own)
{
    const json_t *band;
    size_t i, next = 0;

    table_cell(t, "%s", collective_in(summary));
    table_cell(t, "%s", format_count(integer_field(summary, "cells")).text);
    table_cell(t, "%s", percent(summary, "median_error").text);
    table_cell(t, "%s", percent(summary, "p90_error").text);
    table_cell(t, "%s", percent(summary, "mean_regret").text);
    json_array_foreach (bands, i, band) {
        bool has = same_field(band, json_array_get(own, next), "from");
        table_cell(t, "%s", percent(has ? json_array_get(own, next++) : NULL, "median_error").text);
    }
}

static void print_errors(const json_t *result)
{
    const json_t *bands = json_object_get(result, "by_size"), *item;
    table *t = table_new("collective|>cells|>median|>90th pct|>regret");
    size_t i;

    json_array_foreach (bands, i, item) {
        bool open = !json_object_get(item, "below");
        g_autofree char *name =
            g_strconcat(open ? "≥" : "<",
                        format_bytes(integer_field(item, open ? "from" : "below")).text, NULL);
        table_column(t, name);
    }
    json_array_foreach (json_object_get(result, "by_collective"), i, item)
        add_errors(t, item, bands, json_object_get(item, "by_size"));
    if (i > 1)
        add_errors(t, json_object_get(result, "summary"), bands, bands);
    table_print(t);
}

static int by_magnitude(const void *a, const void *b, void *field)
{
    double x = fabs(number_field(*(json_t *const *)a, field));
    double y = fabs(number_field(*(json_t *const *)b, field));

    return (x < y) - (x > y);
}

/* The few rows in which a field is farthest from 0. */
static GPtrArray *worst_of(const json_t *rows, const char *field)
{
    GPtrArray *worst = g_ptr_array_new();
    json_t *row;
    size_t i;

    json_array_foreach (rows, i, row)
        if (fabs(number_field(row, field)) >= NOTABLE)
            g_ptr_array_add(worst, row);
    g_ptr_array_sort_with_data(worst, by_magnitude, (void *)field);
    g_ptr_array_set_size(worst, (int)MIN(worst->len, MAX_WORST));
    return worst;
}

static void add_case(table *t, const json_t *row)
{
    table_cell(t, "%s", collective_in(row));
    table_cell(t, "%s", format_count(integer_field(row, "ranks")).text);
    table_cell(t, "%s", format_bytes(integer_field(row, "bytes")).text);
}

static void print_worst_cells(const json_t *result)
{
    g_autoptr(GPtrArray) rows = worst_of(json_object_get(result, "results"), "error");
    if (rows->len == 0)
        return;

    table *t = table_new("collective|>ranks|>size|algorithm|>measured|>predicted|>error");
    heading("Largest errors");
    for (unsigned i = 0; i < rows->len; i++) {
        const json_t *row = rows->pdata[i];
        add_case(t, row);
        table_cell(t, "%s", text_field(row, "algorithm"));
        table_cell(t, "%s", format_seconds(number_field(row, "measured_seconds")).text);
        table_cell(t, "%s", format_seconds(number_field(row, "predicted_seconds")).text);
        table_cell(t, "%+.0f%%", 100 * number_field(row, "error"));
    }
    table_print(t);
}

static void print_worst_choices(const json_t *result)
{
    g_autoptr(GPtrArray) rows = worst_of(json_object_get(result, "choices"), "regret");
    if (rows->len == 0)
        return;

    table *t = table_new("collective|>ranks|>size|picked|best measured|>regret");
    heading("Costliest choices");
    for (unsigned i = 0; i < rows->len; i++) {
        add_case(t, rows->pdata[i]);
        table_cell(t, "%s", text_field(rows->pdata[i], "picked"));
        table_cell(t, "%s", text_field(rows->pdata[i], "best"));
        table_cell(t, "%s", percent(rows->pdata[i], "regret").text);
    }
    table_print(t);
}

void view_validate(const json_t *result)
{
    const json_t *summary = json_object_get(result, "summary");
    int64_t choices = integer_field(summary, "choices");

    heading("Errors on %s; by size, their medians",
            text_field(json_object_get(result, "platform"), "name"));
    print_errors(result);
    print_worst_cells(result);
    print_worst_choices(result);
    heading("Median error %s, 90th percentile %s, over %s cells",
            percent(summary, "median_error").text, percent(summary, "p90_error").text,
            format_count(integer_field(summary, "cells")).text);
    if (choices)
        say("Mean regret %s over %s choice%s: the picked algorithm's measured time above the best.",
            percent(summary, "mean_regret").text, format_count(choices).text,
            choices == 1 ? "" : "s");
}

static void print_ranges(const json_t *ranges)
{
    const json_t *range;
    size_t i;

    if (json_array_size(ranges) == 0)
        return;
    heading("Ping-pong, one way");

    table *t = table_new(">from|>latency|>bandwidth");
    json_array_foreach (ranges, i, range) {
        double rate = number_field(range, "bandwidth");
        table_cell(t, "%s", format_bytes(integer_field(range, "from")).text);
        table_cell(t, "%s", format_seconds(number_field(range, "latency")).text);
        table_cell(t, "%s", rate > 0 ? format_rate(rate, "B/s").text : "-");
    }
    table_print(t);
}

void view_calibrate(const json_t *result)
{
    table *t = table_new("figure|value|basis");
    const json_t *item;
    size_t i;

    heading("The machine");
    json_array_foreach (json_object_get(result, "figures"), i, item) {
        table_cell(t, "%s", text_field(item, "name"));
        table_cell(t, "%s", text_field(item, "value"));
        table_cell(t, "%s", text_field(item, "basis"));
    }
    table_print(t);
    print_ranges(json_object_get(result, "ranges"));
    heading("Errors against the input; by size, their medians");
    print_errors(result);
    print_worst_cells(result);
    heading("It holds up to %s, the largest size that was measured",
            format_bytes(integer_field(result, "valid_up_to")).text);
    say("What was not measured will be predicted less well; 'collsim validate' tells by how much.");
}
