/* A comparison in the terminal: for each machine, the times, the winners and the crossovers. */
#include "base/format.h"
#include "cli/output.h"
#include "cli/table.h"
#include "cli/terminal.h"
#include "cli/views/views.h"
#include "study/compare/ranking.h"

/* One machine's rows, which run through the algorithms within each size. */
typedef struct {
    const json_t *result, *rows;
    size_t first, algorithms, sizes;
    double model_error;
} sheet;

static const json_t *row_at(const sheet *s, size_t size, size_t algorithm)
{
    return json_array_get(s->rows, s->first + size * s->algorithms + algorithm);
}

static bool on_sheet(const sheet *s, const json_t *row)
{
    const json_t *first = json_array_get(s->rows, s->first);
    return same_field(row, first, "platform") && same_field(row, first, "ranks");
}

static sheet sheet_from(const json_t *result, size_t first)
{
    sheet s = {result, json_object_get(result, "results"), first, 0, 0, 0};
    size_t n = 0;

    for (const json_t *row; on_sheet(&s, row = json_array_get(s.rows, first + n)); n++)
        s.algorithms += same_field(row, json_array_get(s.rows, first), "bytes");
    s.model_error = model_error_of(result, json_array_get(s.rows, first));
    s.sizes = n / MAX(s.algorithms, 1);
    return s;
}

static const json_t *winner_at(const sheet *s, const json_t *row)
{
    const json_t *winner;
    size_t i;

    json_array_foreach (json_object_get(s->result, "winners"), i, winner)
        if (on_sheet(s, winner) && same_field(winner, row, "bytes"))
            return winner;
    return NULL;
}

static bool ever_applies(const sheet *s, size_t algorithm)
{
    for (size_t size = 0; size < s->sizes; size++)
        if (!field_is(row_at(s, size, algorithm), "status", "not-applicable"))
            return true;
    return false;
}

static void add_time(table *t, const json_t *row, const json_t *winner, double model_error)
{
    if (!field_is(row, "status", "ok")) {
        table_cell(t, "%s ",
                   field_is(row, "status", "not-applicable") ? "n/a" : text_field(row, "status"));
        return;
    }

    double seconds = number_field(row, "seconds"), best = number_field(winner, "seconds");
    bool wins = times_tie(seconds, best);
    int loser_mark = time_rivals(seconds, best, model_error) ? '~' : ' ';
    table_cell(t, "%s%c", format_seconds(seconds).text, wins ? '*' : loser_mark);
    if (wins)
        table_highlight(t);
}

static void print_times(const sheet *s)
{
    g_autofree const json_t **winners = g_new(const json_t *, s->sizes);
    table *t = table_new("algorithm");

    for (size_t size = 0; size < s->sizes; size++) {
        const json_t *row = row_at(s, size, 0);
        g_autofree char *name = g_strconcat(field_is(row, "collective", "barrier")
                                                ? "time"
                                                : format_bytes(integer_field(row, "bytes")).text,
                                            " ", NULL);
        table_column(t, name);
        winners[size] = winner_at(s, row);
    }
    for (size_t a = 0; a < s->algorithms; a++) {
        if (!ever_applies(s, a))
            continue;
        table_cell(t, "%s", text_field(row_at(s, 0, a), "algorithm"));
        for (size_t size = 0; size < s->sizes; size++)
            add_time(t, row_at(s, size, a), winners[size], s->model_error);
    }
    table_print(t);
}

static void add_winner(table *t, const json_t *winner)
{
    g_autoptr(json_t) ties = json_copy(json_object_get(winner, "ties"));
    json_array_extend(ties, json_object_get(winner, "close"));

    g_autofree char *tied = join_texts(ties, ", ");
    double margin = number_field(winner, "margin");

    table_cell(t, "%s", format_bytes(integer_field(winner, "bytes")).text);
    if (field_is(winner, "algorithm", "auto"))
        table_cell(t, "auto (%s)", text_field(winner, "ran"));
    else
        table_cell(t, "%s", text_field(winner, "algorithm"));
    table_cell(t, "%s", format_seconds(number_field(winner, "seconds")).text);
    table_cell(t, "%s", margin ? format_ratio(margin).text : "");
    table_cell(t, "%s", margin ? text_field(winner, "runner_up") : "");
    if (json_array_size(ties) > 2)
        table_cell(t, "%s and %zu more", json_string_value(json_array_get(ties, 0)),
                   json_array_size(ties) - 1);
    else
        table_cell(t, "%s", tied);
}

static void print_winners(const sheet *s)
{
    table *t = NULL;
    const json_t *row;
    size_t i;

    json_array_foreach (json_object_get(s->result, "winners"), i, row) {
        if (!on_sheet(s, row))
            continue;
        t = t ? t : table_new(">size|winner (*)|>time|>margin|over|ties with");
        add_winner(t, row);
    }
    if (t) {
        say("%s", "");
        table_print(t);
    }
}

static void add_verdict(table *t, const json_t *winner, int draws)
{
    const json_t *skewed = json_object_get(winner, "skewed");

    table_cell(t, "%s", format_bytes(integer_field(winner, "bytes")).text);
    table_cell(t, "%s", text_field(winner, "algorithm"));
    table_cell(t, "%s", format_seconds(number_field(skewed, "winner_seconds")).text);
    table_cell(t, "%s", json_is_true(json_object_get(skewed, "holds")) ? "yes" : "no");
    table_cell(t, "%d of %d", (int)integer_field(skewed, "draws_held"), draws);
    table_cell(t, "%s", text_field(skewed, "algorithm"));
    table_cell(t, "%s", format_seconds(number_field(skewed, "seconds")).text);
}

static void print_verdicts(const sheet *s)
{
    const json_t *settings = json_object_get(s->result, "settings"), *row;
    int draws = (int)integer_field(settings, "draws");
    table *t = NULL;
    size_t i;

    json_array_foreach (json_object_get(s->result, "winners"), i, row) {
        if (!draws || !on_sheet(s, row))
            continue;
        t = t ? t : table_new(">size|winner|>time|holds|>in draws|fastest under skew|>time");
        add_verdict(t, row, draws);
    }
    if (t) {
        say("%s", "");
        say("  With ranks up to %s late, from the last arrival to the last finish (mean of %d):",
            format_seconds(number_field(settings, "skew")).text, draws);
        table_print(t);
    }
}

static void print_remark(bool *first, const char *text)
{
    if (*first)
        say("%s", "");
    *first = false;
    say("  %s", text);
}

static void explain_ties(const sheet *s, bool *first)
{
    bool marked = false;

    for (size_t size = 0; size < s->sizes; size++) {
        double best = number_field(winner_at(s, row_at(s, size, 0)), "seconds");
        for (size_t a = 0; a < s->algorithms; a++) {
            double seconds = number_field(row_at(s, size, a), "seconds");
            marked |= seconds > 0 && !times_tie(seconds, best) &&
                      time_rivals(seconds, best, s->model_error);
        }
    }

    g_autofree char *text = g_strdup_printf(
        "Ties (~): within %s of the winner, which this model cannot tell apart (--model-error)",
        format_percent(s->model_error, 1).text);
    if (marked)
        print_remark(first, text);
}

static void print_crossovers(const sheet *s, bool *first)
{
    const json_t *row;
    size_t i;

    json_array_foreach (json_object_get(s->result, "crossovers"), i, row) {
        if (!on_sheet(s, row))
            continue;

        g_autoptr(GString) text = g_string_new(NULL);
        g_string_printf(text, "Crossover: %s gives way to %s between %s and %s",
                        text_field(row, "from"), text_field(row, "to"),
                        format_bytes(integer_field(row, "below")).text,
                        format_bytes(integer_field(row, "above")).text);
        if (json_object_get(row, "bytes"))
            g_string_append_printf(text, ", near %s",
                                   format_bytes(integer_field(row, "bytes")).text);
        print_remark(first, text->str);
    }
}

/* Each algorithm's first reason of each status. */
static void print_reasons(const sheet *s, bool *first)
{
    static const char *const statuses[][2] = {
        {"not-applicable", "Not applicable"}, {"skipped", "Skipped"}, {"failed", "Failed"}};

    for (size_t k = 0; k < G_N_ELEMENTS(statuses); k++) {
        for (size_t a = 0; a < s->algorithms; a++) {
            size_t size = 0;
            while (size < s->sizes && !field_is(row_at(s, size, a), "status", statuses[k][0]))
                size++;
            if (size == s->sizes)
                continue;

            const json_t *row = row_at(s, size, a);
            g_autofree char *text =
                g_strdup_printf("%s: %s%s%s", statuses[k][1], k ? text_field(row, "algorithm") : "",
                                k ? ": " : "", text_field(row, "reason"));
            print_remark(first, text);
        }
    }
}

void view_compare(const json_t *result)
{
    const json_t *rows = json_object_get(result, "results");

    for (size_t first = 0; first < json_array_size(rows);) {
        sheet s = sheet_from(result, first);
        const json_t *row = row_at(&s, 0, 0);
        bool first_remark = true;

        heading("%s on %s: %s ranks, %d per node", text_field(row, "collective"),
                text_field(row, "platform"), format_count(integer_field(row, "ranks")).text,
                (int)integer_field(row, "ranks_per_node"));
        print_times(&s);
        print_winners(&s);
        print_verdicts(&s);
        explain_ties(&s, &first_remark);
        print_crossovers(&s, &first_remark);
        print_reasons(&s, &first_remark);
        first += s.algorithms * s.sizes;
    }
}
