/* A comparison in the terminal: the answer, and then tables of times, winners and crossovers. */
#include "base/format.h"
#include "cli/table.h"
#include "cli/terminal.h"
#include "cli/views/shortlist.h"
#include "cli/views/views.h"
#include "study/compare/cases.h"
#include "study/compare/ranking.h"

#include <math.h>

/* Cases that differ along one axis only. Each is a column, and each algorithm a line. */
typedef struct {
    const compare_result *result;
    case_axis axis;
    case_list columns;
    shortlist_lines lines;
} sheet;

static string column_heading(const sheet *s, const compare_row *row)
{
    switch (s->axis) {
    case AXIS_PLATFORM:
        return row->platform;
    case AXIS_RANKS:
        return keep_string(format_plural(row->ranks, "rank").text);
    case AXIS_RANKS_PER_NODE:
        return keep_printf("%d per node", row->ranks_per_node);
    case AXIS_WHAT_IF:
        return row->swept.what_if ? row->swept.what_if : "as it is";
    default:
        return row->collective == COLLSIM_BARRIER ? "time"
                                                  : keep_string(format_bytes(row->bytes).text);
    }
}

static table *table_by_column(const sheet *s, const char *further)
{
    static const char *const first[CASE_AXES] = {[AXIS_PLATFORM] = "platform",
                                                 [AXIS_RANKS] = ">ranks",
                                                 [AXIS_RANKS_PER_NODE] = ">ranks",
                                                 [AXIS_WHAT_IF] = "what if",
                                                 [AXIS_BYTES] = ">size"};

    return table_new(keep_printf("%s|%s", first[s->axis], further));
}

/* ---- Times ----------------------------------------------------------------------------------- */

static bool is_sampled(const compare_row *row)
{
    return row->times && row->times->simulated == SIMULATED_SAMPLED;
}

static char mark_of(const sheet *s, const compare_case *c, const compare_row *row)
{
    double seconds = row->times->seconds, best = c->winner->seconds;

    if (times_tie(seconds, best))
        return '*';
    return time_rivals(seconds, best, model_error_of(s->result, row)) ? '~' : ' ';
}

static string time_of(const compare_row *row)
{
    return keep_printf("%s%s", is_sampled(row) ? "(s) " : "",
                       format_seconds(row->times->seconds).text);
}

static string bus_bandwidth_of(const compare_row *row)
{
    return row->bus_bandwidth ? keep_printf("%.2f", *row->bus_bandwidth / 1e9) : "";
}

static void add_figure(table *t, const sheet *s, const compare_case *c, const compare_row *row,
                       string (*figure)(const compare_row *row))
{
    if (row->status != ROW_OK) {
        table_cell(t, "%s ",
                   row->status == ROW_NOT_APPLICABLE ? "n/a" : row_status_name(row->status));
        return;
    }
    table_cell(t, "%s%c", figure(row), mark_of(s, c, row));
    if (mark_of(s, c, row) == '*')
        table_highlight(t);
}

/* A line that repeats has no figures of its own, unless it was asked for by name. */
static void print_figures(const sheet *s, const char *corner,
                          string (*figure)(const compare_row *row))
{
    table *t = table_new(corner);

    FOR_EACH (c, s->columns)
        table_column(t, keep_printf("%s ", column_heading(s, c->rows)));
    FOR_EACH (line, s->lines) {
        if (!line->shown)
            continue;
        table_cells(t, shortlist_name(line, line->algorithm));
        FOR_EACH (c, s->columns) {
            if (line->repeats && !s->result->settings.algorithms)
                table_cells(t, NULL);
            else
                add_figure(t, s, c, &c->rows[line->index], figure);
        }
    }
    table_print(t);
}

static void print_bus_bandwidths(const sheet *s)
{
    bool any = false;

    FOR_EACH (c, s->columns)
        for (size_t i = 0; i < c->count; i++)
            any = any || c->rows[i].bus_bandwidth;
    if (any) {
        say("%s", "");
        print_figures(s, "bus bandwidth, GB/s", bus_bandwidth_of);
    }
}

/* ---- Winners --------------------------------------------------------------------------------- */

static void add_winner(table *t, string column, const compare_winner *w)
{
    string_list ties = {0};

    FOR_EACH (name, w->ties)
        APPEND(ties, *name);
    FOR_EACH (name, w->close)
        APPEND(ties, *name);
    table_cells(t, column,
                strcmp(w->algorithm, "auto") == 0 ? keep_printf("auto (%s)", w->ran) : w->algorithm,
                format_seconds(w->seconds).text, w->margin ? format_ratio(*w->margin).text : "",
                w->margin ? w->runner_up : "",
                ties.count > 1 ? keep_printf("%zu others", ties.count) : join_strings(ties, ", "));
}

static void print_winners(const sheet *s)
{
    table *t = NULL;

    FOR_EACH (c, s->columns) {
        if (!c->winner)
            continue;
        t = t ? t : table_by_column(s, "winner (*)|>time|>margin|over|ties with");
        add_winner(t, column_heading(s, c->rows), c->winner);
    }
    if (t) {
        say("%s", "");
        table_print(t);
    }
}

static void print_verdicts(const sheet *s, const skew_settings *late)
{
    table *t = NULL;

    FOR_EACH (c, s->columns) {
        const compare_winner *w = c->winner;
        if (!w)
            continue;
        t = t ? t : table_by_column(s, "winner|>time|holds|>in draws|fastest under skew|>time");
        table_cells(t, column_heading(s, c->rows), w->algorithm,
                    format_seconds(w->skewed->winner_seconds).text, w->skewed->holds ? "yes" : "no",
                    keep_printf("%d of %d", w->skewed->draws_held, late->draws),
                    w->skewed->algorithm, format_seconds(w->skewed->seconds).text);
    }
    if (t) {
        say("%s", "");
        say("  With ranks up to %s late, from the last arrival to the last finish (mean of %d):",
            format_seconds(late->skew).text, late->draws);
        table_print(t);
    }
}

/* ---- Remarks --------------------------------------------------------------------------------- */

static void remark_marks(const sheet *s, string_list *remarks)
{
    FOR_EACH (line, s->lines) {
        FOR_EACH (c, s->columns) {
            const compare_row *row = &c->rows[line->index];
            if (!line->shown || row->status != ROW_OK)
                continue;
            if (mark_of(s, c, row) == '~')
                note_add(remarks,
                         "~ marks a tie: within %s of the winner, which is this model's error "
                         "(--model-error).",
                         format_percent(model_error_of(s->result, row), 1).text);
            if (is_sampled(row))
                note_add(remarks,
                         "(s) marks a sampled time, within about 3%% of what --full gives.");
        }
    }
}

static void remark_crossovers(const sheet *s, string_list *remarks)
{
    FOR_EACH (c, s->result->crossovers)
        if (crossover_is_on(c, s->columns.at->rows))
            APPEND(*remarks, keep_printf("Crossover: %s gives way to %s between %s and %s%s%s",
                                         c->from, c->to, format_bytes(c->below).text,
                                         format_bytes(c->above).text, c->bytes ? ", near " : "",
                                         c->bytes ? format_bytes(*c->bytes).text : ""));
}

/* The line's first row with that status, or NULL. */
static const compare_row *first_with(const sheet *s, size_t index, row_status status)
{
    FOR_EACH (c, s->columns)
        if (c->rows[index].status == status)
            return &c->rows[index];
    return NULL;
}

static void remark_reasons(const sheet *s, string_list *remarks)
{
    FOR_EACH (line, s->lines) {
        const compare_row *refused = first_with(s, line->index, ROW_NOT_APPLICABLE);
        const compare_row *failed = first_with(s, line->index, ROW_FAILED);

        if (refused && line->shown) /* its reason names the algorithm */
            note_add(remarks, "Not applicable: %s", refused->reason);
        if (failed)
            note_add(remarks, "Failed: %s: %s", failed->algorithm, failed->reason);
    }
}

/* ---- Sheets ---------------------------------------------------------------------------------- */

static showing showing_of(const compare_row *row)
{
    if (row->status != ROW_OK)
        return (showing){INFINITY, NULL};
    return (showing){row->times->seconds, row->times->schedule ? row->times->schedule : row->ran};
}

static void choose_lines(sheet *s, bool all)
{
    for (size_t i = 0; i < s->columns.at->count; i++) {
        const compare_row *row = &s->columns.at->rows[i];
        shortlist_line line = {row->collective, row->algorithm, i,
                               .pinned = first_with(s, i, ROW_FAILED)};

        FOR_EACH (c, s->columns) {
            APPEND(line.columns, showing_of(&c->rows[i]));
            line.pinned =
                line.pinned || (c->winner && c->winner->algorithm == c->rows[i].algorithm);
        }
        APPEND(s->lines, line);
    }
    shortlist(s->lines, all || s->result->settings.algorithms);
}

static void print_title(const sheet *s)
{
    const compare_row *first = s->columns.at->rows;
    bool per_node = !is_swept(s->result, AXIS_RANKS_PER_NODE);

    FOR_EACH (c, s->columns)
        per_node = per_node && c->rows->ranks_per_node == first->ranks_per_node;
    heading("%s%s", case_to_text(s->result, first, s->axis),
            per_node ? keep_printf(", %d per node", first->ranks_per_node) : "");
}

static void print_sheet(const sheet *s)
{
    string_list remarks = {0};

    print_title(s);
    print_figures(s, "algorithm", time_of);
    print_bus_bandwidths(s);
    if (s->lines.count > 1 && s->result->winners.count > 1)
        print_winners(s);
    if (s->result->settings.late)
        print_verdicts(s, s->result->settings.late);
    remark_marks(s, &remarks);
    shortlist_remark(s->lines, &remarks);
    if (s->axis == AXIS_BYTES)
        remark_crossovers(s, &remarks);
    remark_reasons(s, &remarks);
    if (remarks.count)
        say("%s", "");
    FOR_EACH (remark, remarks)
        say("  %s", *remark);
}

/* The swept axis that the rows run through fastest. A sheet is always of one collective. */
static case_axis column_axis(const compare_result *r)
{
    for (case_axis axis = AXIS_BYTES; axis > AXIS_COLLECTIVE; axis--)
        if (is_swept(r, axis))
            return axis;
    return AXIS_BYTES;
}

/* Platforms with and without GPUs have different algorithms, and so get separate sheets. */
static bool belongs_on(const sheet *s, const compare_case *c)
{
    return c->count == s->columns.at->count &&
           same_case(s->result, s->columns.at->rows, c->rows, s->axis);
}

static void print_result(const compare_result *r, bool all)
{
    case_list cases = cases_of(r);

    heading("%s.", r->answer);
    for (size_t next = 0; next < cases.count;) {
        sheet s = {r, column_axis(r), .columns = {&cases.at[next], .count = 1}};

        while (++next < cases.count && belongs_on(&s, &cases.at[next]))
            s.columns.count++;
        choose_lines(&s, all);
        print_sheet(&s);
    }
    view_why(r->why);
}

void view_compare(const void *result)
{
    print_result(result, false);
}

void view_compare_all(const void *result)
{
    print_result(result, true);
}
