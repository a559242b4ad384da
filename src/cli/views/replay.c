/* A replay in the terminal: the cost report of the run as asked for, then the alternatives. */
#include "base/format.h"
#include "cli/export.h"
#include "cli/output.h"
#include "cli/table.h"
#include "cli/terminal.h"
#include "cli/views/views.h"
#include "study/compare/ranking.h"

#include <stdio.h>

enum {
    MAX_RANKS_SHOWN = 16
};

static char *served_by(const json_t *run, const char *collective)
{
    g_autoptr(json_t) names = json_array();
    const json_t *row;
    size_t i;

    json_array_foreach (json_object_get(run, "algorithms"), i, row)
        if (field_is(row, "collective", collective))
            json_array_append_new(names,
                                  json_sprintf("%s ×%s", text_field(row, "algorithm"),
                                               format_count(integer_field(row, "calls")).text));
    return join_texts(names, ", ");
}

static void print_split(const json_t *run)
{
    table *t = table_new("part|>time|>share|algorithms × calls");
    const char *part;
    json_t *value;

    json_object_foreach (json_object_get(run, "split"), part, value) {
        g_autofree char *algorithms = served_by(run, part);
        double seconds = json_number_value(value);

        if (strcmp(part, "finished") == 0)
            table_cell(t, "already finished");
        else
            table_cell(t, "%s", strcmp(part, "point_to_point") == 0 ? "point-to-point" : part);
        table_cell(t, "%s", format_seconds(seconds).text);
        table_cell(t, "%s", format_percent(seconds, number_field(run, "seconds")).text);
        table_cell(t, "%s", algorithms);
    }
    heading("Where the mean rank's time goes");
    table_print(t);
}

static void print_operations(const json_t *run)
{
    table *t = table_new("operation|>calls|>bytes|>mean rank|>slowest rank");
    const json_t *row;
    size_t i;

    json_array_foreach (json_object_get(run, "operations"), i, row) {
        table_cell(t, "%s", text_field(row, "operation"));
        table_cell(t, "%s", format_count(integer_field(row, "calls")).text);
        table_cell(t, "%s", format_bytes(integer_field(row, "bytes")).text);
        table_cell(t, "%s", format_seconds(number_field(row, "seconds")).text);
        table_cell(t, "%s", format_seconds(number_field(row, "max_seconds")).text);
    }
    heading("By operation, over all ranks");
    table_print(t);
}

static void add_rank(table *t, const json_t *rank)
{
    const json_t *split = json_object_get(rank, "split"), *row;
    double compute = number_field(split, "compute"),
           messages = number_field(split, "point_to_point");
    double collectives = 0;
    int64_t calls = 0;
    size_t i;

    json_array_foreach (json_object_get(rank, "operations"), i, row) {
        if (field_is(row, "operation", "compute") || field_is(row, "operation", "sleep"))
            continue;
        calls += integer_field(row, "calls");
        collectives += number_field(split, text_field(row, "operation"));
    }
    table_cell(t, "%d", (int)integer_field(rank, "rank"));
    table_cell(t, "%s", format_count(calls).text);
    table_cell(t, "%s", format_bytes(integer_field(rank, "sent_bytes")).text);
    table_cell(t, "%s", format_seconds(compute).text);
    table_cell(t, "%s", format_seconds(messages).text);
    table_cell(t, "%s", format_seconds(collectives).text);
    table_cell(t, "%s", format_seconds(number_field(rank, "seconds")).text);
}

static int by_finish(const void *a, const void *b)
{
    double x = number_field(*(json_t *const *)a, "seconds");
    double y = number_field(*(json_t *const *)b, "seconds");

    return (x < y) - (x > y);
}

static void print_ranks(const json_t *run)
{
    g_autoptr(GPtrArray) ranks = g_ptr_array_new();
    table *t = table_new(">rank|>MPI calls|>sent|>compute|>point-to-point|>collectives|>finish");
    json_t *rank;
    size_t i;

    json_array_foreach (json_object_get(run, "by_rank"), i, rank)
        g_ptr_array_add(ranks, rank);
    if (ranks->len > MAX_RANKS_SHOWN) {
        g_ptr_array_sort(ranks, by_finish);
        g_ptr_array_set_size(ranks, MAX_RANKS_SHOWN / 2);
        heading("By rank: the %u that finish last (--json has all)", ranks->len);
    } else {
        heading("By rank");
    }
    for (i = 0; i < ranks->len; i++)
        add_rank(t, ranks->pdata[i]);
    table_print(t);
}

static void print_alternatives(const json_t *result)
{
    const json_t *rows = json_object_get(result, "results"), *row;
    bool platforms = json_array_size(json_object_get(result, "platforms")) > 1;
    double asked = number_field(json_array_get(rows, 0), "seconds"), best = asked;
    table *t = table_new(platforms ? "choice|>time|>against the first|platform"
                                   : "choice|>time|>against the first");
    size_t i;

    json_array_foreach (rows, i, row)
        best = MIN(best, number_field(row, "seconds"));
    json_array_foreach (rows, i, row) {
        double seconds = number_field(row, "seconds");
        bool same = times_tie(seconds, asked);

        table_cell(t, "%s%s", text_field(row, "label"), i ? "" : " (as asked)");
        table_cell(t, "%s%c", format_seconds(seconds).text, times_tie(seconds, best) ? '*' : ' ');
        if (times_tie(seconds, best))
            table_highlight(t);
        table_cell(t, "%s%s", !same && seconds > asked ? "+" : "",
                   same ? "same" : format_percent(seconds - asked, asked).text);
        if (platforms)
            table_cell(t, "%s", text_field(row, "platform"));
    }
    heading("The whole program's time with each choice (* is the fastest)");
    table_print(t);
    json_array_foreach (json_object_get(result, "not_applicable"), i, row)
        if (same_field(row, json_array_get(rows, 0), "platform"))
            say("  Not applicable: %s", text_field(row, "reason"));
    json_array_foreach (json_object_get(result, "failed"), i, row)
        say("  Failed: %s on %s: %s", text_field(row, "label"), text_field(row, "platform"),
            text_field(row, "reason"));
}

static void print_optimized(const json_t *optimized)
{
    table *t = table_new("mean rank's time in|>openmpi/default|>optimized|>gain");
    g_autoptr(json_t) rows = json_copy(json_object_get(optimized, "by_collective"));
    g_auto(GStrv) lines = g_strsplit(text_field(optimized, "rules"), "\n", -1);
    const json_t *row;
    size_t i;

    json_array_append(rows, (json_t *)optimized);
    json_array_foreach (rows, i, row) {
        double before = number_field(row, "openmpi_seconds"), after = number_field(row, "seconds");
        table_cell(t, "%s", row == optimized ? "the whole program" : text_field(row, "collective"));
        table_cell(t, "%s", format_seconds(before).text);
        table_cell(t, "%s", format_seconds(after).text);
        table_cell(t, "%s", after > 0 ? format_ratio(before / after).text : "");
    }
    heading("The gain over Open MPI's choices");
    table_print(t);
    heading("The best rules found (calls that they leave open go to auto)");
    for (char **line = lines; *line && **line; line++)
        printf("  %s\n", *line);
}

void view_replay(const json_t *result)
{
    const json_t *rows = json_object_get(result, "results"), *run = json_array_get(rows, 0);

    heading("%s on %s: %s", text_field(json_object_get(result, "trace"), "path"),
            text_field(run, "platform"), format_seconds(number_field(run, "seconds")).text);
    say("  %s ranks, %d per node; %s events", format_count(integer_field(run, "ranks")).text,
        (int)integer_field(run, "ranks_per_node"),
        format_count(integer_field(json_object_get(result, "trace"), "events")).text);
    print_split(run);
    print_operations(run);
    print_ranks(run);
    if (json_array_size(rows) > 1 || json_array_size(json_object_get(result, "not_applicable")) ||
        json_array_size(json_object_get(result, "failed")))
        print_alternatives(result);
    if (json_object_get(result, "optimized"))
        print_optimized(json_object_get(result, "optimized"));
    view_export(result);
}
