/* The why-analysis in the terminal: the causes in sentences, and the figures behind them. */
#include "base/format.h"
#include "cli/table.h"
#include "cli/terminal.h"
#include "cli/views/views.h"
#include "cli/views/why_details.h"

#include <stdio.h>

static bool in_detail;

void view_why_in_detail(void)
{
    in_detail = true;
}

static string name_of(const why_entry *entry)
{
    return entry->run.algorithm ? entry->run.algorithm : "the program";
}

static void print_bottlenecks(why_entry_list entries)
{
    table *t = table_new("|>busy|busiest link or part of a node");

    FOR_EACH (entry, entries) {
        const link_traffic *load = entry->seen.links.busiest.at;
        table_cells(t, name_of(entry), load ? format_percent(load->utilisation, 1).text : "",
                    load ? load->place : "none");
    }
    putchar('\n');
    table_print(t);
}

static void print_sensitivity(why_entry_list entries)
{
    table *t = table_new("|>time|>no latency|>2× bandwidth|>no contention|>free local work");

    FOR_EACH (entry, entries) {
        table_cells(t, name_of(entry), format_seconds(entry->run.seconds).text);
        FOR_EACH (row, entry->sensitivity)
            table_cell(t, "%s%s", row->simulated ? "(s) " : "",
                       row->seconds ? format_seconds(*row->seconds).text : "failed");
    }
    putchar('\n');
    say("  The same on a better machine, with one change at a time:");
    table_print(t);
}

static void print_footnotes(why_entry_list entries)
{
    const lower_bound *bound = &entries.at->seen.lower_bound;
    bool sampled = false;

    putchar('\n');
    if (bound->ratio)
        say("  No algorithm can take less than %s here: %s.", format_seconds(bound->seconds).text,
            bound->reason);
    FOR_EACH (entry, entries) {
        if (entry->seen.sample)
            say("  The figures of %s are estimates for the whole run, from a sample of %s of its "
                "rounds.",
                name_of(entry), format_percent(entry->seen.sample->share, 1).text);
        FOR_EACH (row, entry->sensitivity) {
            sampled |= row->simulated != NULL;
            if (row->reason)
                say("  %s has no time with %s: %s", name_of(entry),
                    g_strdelimit(keep_block(g_strdup(row->change)), "_", ' '), row->reason);
        }
    }
    if (sampled)
        say("  (s) marks an estimate from a sample; --full simulates every message.");
}

static int by_time(const void *a, const void *b)
{
    double x = ((const why_entry *)a)->run.seconds, y = ((const why_entry *)b)->run.seconds;
    return (x > y) - (x < y);
}

/* The algorithms for one call on one machine, or a program. */
static void print_case(why_entry_list entries)
{
    SORT(entries, by_time);
    heading("Why: %s", case_title(&entries.at->run));
    FOR_EACH (entry, entries)
        say("  %s", entry->cause);
    FOR_EACH (entry, entries)
        if (entry->against_fastest)
            say("  %s", entry->against_fastest);
    if (entries.at[entries.count - 1].run.seconds == 0)
        return;
    print_sensitivity(entries);
    print_bottlenecks(entries);
    print_footnotes(entries);
    FOR_EACH (entry, entries)
        if (in_detail && entry->run.seconds > 0)
            view_why_details(entry);
}

void view_why(const why_entry_list *entries)
{
    if (!entries)
        return;
    for (int number = 0;; number++) {
        why_entry_list together = {0};

        FOR_EACH (entry, *entries)
            if (*entry->case_ == number)
                APPEND(together, *entry);
        if (together.count == 0)
            break;
        print_case(together);
    }
    if (!in_detail)
        say("  --why-details adds each critical path, timeline and traffic matrix; --report "
            "FILE.html draws them.");
}
