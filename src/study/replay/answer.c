#include "study/replay/answer.h"

#include "base/format.h"

string replay_time(const replay_row *row)
{
    const time_range *range = row->seconds_range;

    return range ? keep_printf("%s to %s", format_seconds(range->low).text,
                               format_seconds(range->high).text)
                 : keep_string(format_seconds(row->profile.seconds).text);
}

bool on_same_machine(const replay_row *a, const replay_row *b)
{
    return strcmp(a->platform, b->platform) == 0 &&
           g_strcmp0(a->swept.what_if, b->swept.what_if) == 0;
}

string replay_platform(const replay_row *row, replay_row_list rows)
{
    FOR_EACH (other, rows)
        if (g_strcmp0(other->swept.what_if, row->swept.what_if) == 0 &&
            other->ranks_per_node != row->ranks_per_node)
            return keep_printf("%s (%d per node)", row->platform, row->ranks_per_node);
    return row->platform;
}

static string on_other_machine(const replay_row *row, replay_row_list rows)
{
    bool elsewhere = strcmp(row->platform, rows.at->platform) != 0;

    return keep_printf("%s%s%s", replay_time(row),
                       elsewhere ? keep_printf(" on %s", replay_platform(row, rows)) : "",
                       row->swept.what_if ? keep_printf(" with %s", row->swept.what_if) : "");
}

/* The fastest and the slowest of the other machines, in the order of their rows. */
static void add_machines(string_list *clauses, replay_row_list rows)
{
    const replay_row *fastest = NULL, *slowest = NULL;

    FOR_EACH (row, rows) {
        if (row->collective || on_same_machine(row, rows.at))
            continue;
        if (!fastest || row->profile.seconds < fastest->profile.seconds)
            fastest = row;
        if (!slowest || row->profile.seconds >= slowest->profile.seconds)
            slowest = row;
    }
    FOR_EACH (row, rows)
        if (row == fastest || row == slowest)
            APPEND(*clauses, on_other_machine(row, rows));
}

/* The fastest of the other choices on the first machine, or NULL if none was timed. */
static const replay_row *best_choice(replay_row_list rows)
{
    const replay_row *best = NULL;

    FOR_EACH (row, rows)
        if (row != rows.at && on_same_machine(row, rows.at) &&
            (!best || row->profile.seconds < best->profile.seconds))
            best = row;
    return best;
}

string replay_answer(const replay_result *r)
{
    const replay_row *asked = r->results.at, *best = best_choice(r->results);
    double seconds = asked->profile.seconds, gain = best ? seconds - best->profile.seconds : 0;
    bool no_rules = r->optimized && r->optimized->found->changes == 0;
    bool gains = gain > VISIBLE_CHANGE * seconds && !no_rules;
    g_autofree char *name = g_path_get_basename(r->trace.path);
    string_list clauses = {0};

    APPEND(clauses, keep_printf("%s takes %s on %s of %s", name, replay_time(asked),
                                format_plural(asked->ranks, "rank").text,
                                replay_platform(asked, r->results)));
    if (gains)
        APPEND(clauses, keep_printf("%s (%s less) with %s", replay_time(best),
                                    format_percent(gain, seconds).text,
                                    strcmp(best->label, "optimized") == 0 ? "the best rules found"
                                                                          : best->label));
    add_machines(&clauses, r->results);

    string times = join_clauses(clauses);
    if (no_rules)
        return keep_printf("Nothing to gain: %s; no other algorithm was found that saves more than "
                           "the model's error, %s",
                           times, format_percent(*r->header.platform->model_error, 1).text);
    if (r->failed.count)
        return keep_printf("%s; %s failed", times,
                           format_plural((int64_t)r->failed.count, "other choice").text);
    return best && !gains ? keep_printf("%s; no other algorithm that was tried is faster", times)
                          : times;
}
