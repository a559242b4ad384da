/* A replay in the terminal: the answer, the alternatives, and where the time goes. */
#include "study/replay/replay.h"
#include "base/format.h"
#include "cli/export.h"
#include "cli/table.h"
#include "cli/terminal.h"
#include "cli/views/shortlist.h"
#include "cli/views/views.h"
#include "study/compare/ranking.h"
#include "study/replay/answer.h"

#include <math.h>
#include <stdio.h>

#define MAX_UNMODELLED_SHARE 0.05

static string served_by(const replay_profile *run, string part)
{
    string_list names = {0};

    FOR_EACH (use, run->algorithms)
        if (strcmp(collective_name(use->collective), part) == 0)
            APPEND(names, keep_printf("%s ×%s", use->algorithm, format_count(use->calls).text));
    return join_strings(names, ", ");
}

static void print_split(const replay_profile *run)
{
    table *t = table_new("part|>time|>share|algorithms × calls");

    FOR_EACH (part, run->split) {
        string name = strcmp(part->key, "point_to_point") == 0 ? "point-to-point" : part->key;
        table_cells(t, strcmp(name, "finished") == 0 ? "already finished" : name,
                    format_seconds(part->value).text,
                    format_percent(part->value, run->seconds).text, served_by(run, part->key));
    }
    table_print(t);
}

static void print_operations(operation_total_list operations)
{
    table *t = table_new("operation|>calls|>bytes|>mean rank|>slowest rank");

    FOR_EACH (row, operations)
        table_cells(t, row->operation, format_count(row->calls).text, format_bytes(row->bytes).text,
                    format_seconds(row->seconds).text, format_seconds(*row->max_seconds).text);
    heading("By operation, over all ranks");
    table_print(t);
}

/* A rank's split has only the parts in which it spends time. */
static double seconds_in(const rank_profile *rank, string part)
{
    const double *seconds = MAP_FIND(rank->split, part);
    return seconds ? *seconds : 0;
}

static void add_rank(table *t, const rank_profile *rank)
{
    double collectives = 0;
    int64_t calls = 0;

    FOR_EACH (row, rank->operations) {
        if (strcmp(row->operation, "compute") == 0 || strcmp(row->operation, "sleep") == 0)
            continue;
        calls += row->calls;
        collectives += seconds_in(rank, row->operation);
    }
    table_cells(t, keep_printf("%d", rank->rank), format_count(calls).text,
                format_bytes(rank->sent_bytes).text,
                format_seconds(seconds_in(rank, "compute")).text,
                format_seconds(seconds_in(rank, "point_to_point")).text,
                format_seconds(collectives).text, format_seconds(rank->seconds).text);
}

static void print_ranks(rank_profile_list ranks)
{
    table *t = table_new(">rank|>MPI calls|>sent|>compute|>point-to-point|>collectives|>finish");

    FOR_EACH (rank, ranks)
        add_rank(t, rank);
    heading("By rank");
    table_print(t);
}

static void sum_up_ranks(rank_profile_list ranks)
{
    const rank_profile *first = ranks.at, *last = ranks.at;

    FOR_EACH (rank, ranks) {
        first = rank->seconds < first->seconds ? rank : first;
        last = rank->seconds > last->seconds ? rank : last;
    }
    say("%s", "");
    if (times_tie(first->seconds, last->seconds))
        say("  All ranks finish together. --all lists each rank.");
    else
        say("  Rank %d finishes first, after %s, and rank %d last. --all lists each rank.",
            first->rank, format_seconds(first->seconds).text, last->rank);
}

/* ---- The alternatives ------------------------------------------------------------------------ */

/* Whether rows differ by their machines, and not only by their algorithms. */
static bool compares_machines(const replay_result *r)
{
    int machines = r->optimized ? -2 : 0;

    FOR_EACH (row, r->results)
        machines += !row->collective;
    return machines > 1;
}

typedef struct {
    const replay_result *result;
    table *table;
    bool machines, platforms; /* it has the columns that tell those apart */
    double best;
    string_list remarks;
} choices;

static void add_choice(choices *c, const replay_row *row, string label)
{
    double seconds = row->profile.seconds, asked = c->result->results.at->profile.seconds;
    bool same = fabs(seconds - asked) <= VISIBLE_CHANGE * asked,
         fastest = times_tie(seconds, c->best);

    table_cells(c->table, label);
    table_cell(c->table, "%s%c", replay_time(row), fastest ? '*' : ' ');
    if (fastest)
        table_highlight(c->table);
    table_cell(c->table, "%s%s", !same && seconds > asked ? "+" : "",
               same ? "same" : format_percent(seconds - asked, asked).text);
    if (c->machines)
        table_cells(c->table,
                    format_seconds_change(row->difference->computation_difference, asked).text,
                    format_seconds_change(row->difference->communication_difference, asked).text);
    if (c->platforms)
        table_cells(c->table, replay_platform(row, c->result->results));
}

/* The candidates on the machine of one run. Two are the same if the same algorithms served.
 * Under a what-if, the fastest stands for all. */
static void add_candidates(choices *c, const replay_row *run, bool all)
{
    const replay_result *r = c->result;
    shortlist_lines lines = {0};
    collsim_collective collective;

    FOR_EACH (row, r->results) {
        if (!row->collective || !on_same_machine(row, run) ||
            !collective_parse(row->collective, strlen(row->collective), &collective, NULL))
            continue;

        shortlist_line *line =
            APPEND(lines, {collective, row->algorithm, .index = row - r->results.at});
        APPEND(line->columns, {row->profile.seconds, served_by(&row->profile, row->collective)});
    }
    shortlist(lines, all);
    FOR_EACH (line, lines) {
        const replay_row *row = &r->results.at[line->index];
        if (line->shown && (all || !run->swept.what_if || line == lines.at))
            add_choice(c, row, shortlist_name(line, row->label));
    }
    if (run == r->results.at)
        shortlist_remark(lines, &c->remarks);
    if (run->swept.what_if && lines.count > 1 && !all)
        note_add(&c->remarks, "Under each what-if, only the fastest algorithm is shown.");
}

static void remark_untimed(choices *c, bool all)
{
    const replay_result *r = c->result;
    string_list refused = {0};

    FOR_EACH (untimed, r->not_applicable) {
        note_add(&refused, "%s", untimed->algorithm);
        if (all)
            note_add(&c->remarks, "Not applicable: %s", untimed->reason);
    }
    if (!all && refused.count)
        APPEND(c->remarks,
               keep_printf("Not applicable: %s. --all says why.", join_strings(refused, ", ")));
    FOR_EACH (failed, r->failed)
        note_add(&c->remarks, "Failed: %s on %s: %s", failed->label, failed->platform,
                 failed->reason);
}

static void print_alternatives(const replay_result *r, bool all)
{
    const replay_row *first = r->results.at;
    choices c = {r, NULL, compares_machines(r), r->header.platforms->count > 1,
                 .best = first->profile.seconds};

    c.table = table_new(keep_printf("choice|>time|>against the first%s%s",
                                    c.machines ? "|>computation|>communication" : "",
                                    c.platforms ? "|platform" : ""));
    FOR_EACH (row, r->results)
        c.best = MIN(c.best, row->profile.seconds);
    FOR_EACH (row, r->results)
        if (!row->collective)
            add_choice(&c, row,
                       row == first ? keep_printf("%s (as asked)", row->label) : row->label);
    FOR_EACH (row, r->results)
        if (!row->collective && (row == first || !on_same_machine(row, first)))
            add_candidates(&c, row, all);
    remark_untimed(&c, all);
    heading("The whole program's time with each choice (* is the fastest)");
    table_print(c.table);
    if (c.remarks.count)
        say("%s", "");
    FOR_EACH (remark, c.remarks)
        say("  %s", *remark);
}

static void add_gain(table *t, string name, double before, double after)
{
    table_cells(t, name, format_seconds(before).text, format_seconds(after).text,
                after > 0 ? format_ratio(before / after).text : "");
}

static void print_optimized(const optimized_rules *optimized)
{
    table *t = table_new("mean rank's time in|>Open MPI|>optimized|>gain");
    g_auto(GStrv) lines = g_strsplit(optimized->rules, "\n", -1);

    FOR_EACH (gain, optimized->by_collective)
        add_gain(t, gain->collective, gain->openmpi_seconds, gain->seconds);
    add_gain(t, "the whole program", optimized->openmpi_seconds, optimized->seconds);
    heading("The gain over Open MPI's choices");
    table_print(t);
    heading("The best rules found (calls that they leave open go to auto)");
    for (char **line = lines; *line && **line; line++)
        printf("  %s\n", *line);
}

void view_unmodelled(const trace_facts *facts)
{
    if (facts && facts->unmodelled_share && *facts->unmodelled_share > MAX_UNMODELLED_SHARE)
        heading("Up to %s of a rank's recorded time is not modelled (chiefly %s)",
                format_percent(*facts->unmodelled_share, 1).text, facts->unmodelled_call);
}

static void print_costs(const replay_result *r, bool all)
{
    const replay_row *run = r->results.at;

    heading("Where the mean rank's time goes%s (%s, %d per node)",
            r->results.count > 1 ? " in the run as asked" : "",
            format_plural(run->ranks, "rank").text, run->ranks_per_node);
    print_split(&run->profile);
    print_operations(run->profile.operations);
    if (all)
        print_ranks(*run->profile.by_rank);
    else
        sum_up_ranks(*run->profile.by_rank);
}

static void print_result(const replay_result *r, bool all)
{
    const replay_row *run = r->results.at;

    view_unmodelled(&r->trace);
    heading("%s.", r->answer);
    if (run->seconds_range)
        say("  Shares and rankings below are for alltoallvs spread over all pairs: %s",
            format_seconds(run->profile.seconds).text);
    if (r->results.count > 1 || r->not_applicable.count || r->failed.count)
        print_alternatives(r, all || r->settings.algorithms);
    if (r->optimized && r->optimized->found->changes > 0)
        print_optimized(r->optimized);
    view_export(r->export);
    if (r->export && r->optimized && r->optimized->found->changes == 0)
        say("  It changes nothing, so the program needs no tuning.");
    print_costs(r, all);
    view_why(r->why);
}

void view_replay(const void *result)
{
    print_result(result, false);
}

void view_replay_all(const void *result)
{
    print_result(result, true);
}
