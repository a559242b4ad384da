#include "study/compare/answer.h"

#include "base/format.h"
#include "study/compare/cases.h"
#include "study/compare/ranking.h"

#define CLEAR_LEAD 1.05 /* a library's choice that is less behind is not worth a mention */

enum {
    MAX_CLAUSES = 3
};

/* `auto` goes by the name of what it runs. */
static string name_of(const compare_winner *w)
{
    return strcmp(w->algorithm, "auto") == 0 ? w->ran : w->algorithm;
}

static const char *caveat(const compare_result *r, const compare_case *c, double lead)
{
    return lead <= 1 + model_error_of(r, c->rows) ? ", which is within the model's error" : "";
}

/* The row of the library that the machine's users most likely have, if that is clearly behind. */
static const compare_row *lagging_default(const compare_case *c, string *owner)
{
    for (const library_default *d = library_defaults; d->algorithm; d++) {
        for (const compare_row *row = c->rows; row < c->rows + c->count; row++) {
            if (row->slowdown && strcmp(row->algorithm, d->algorithm) == 0) {
                *owner = d->library;
                return *row->slowdown >= CLEAR_LEAD ? row : NULL;
            }
        }
    }
    return NULL;
}

static string of_one_case(const compare_result *r, const compare_case *c)
{
    const compare_winner *w = c->winner;
    string asked = case_to_text(r, c->rows, CASE_AXES), owner;
    const compare_row *usual = lagging_default(c, &owner);

    if (!usual && !w->margin)
        return keep_printf("%s takes %s with %s", asked, format_seconds(w->seconds).text,
                           name_of(w));

    double lead = usual ? *usual->slowdown : *w->margin;
    return keep_printf(
        "%s is fastest with %s (%s), %s %s%s", asked, name_of(w), format_seconds(w->seconds).text,
        lead < 1.005 ? "just ahead of" : keep_printf("%s faster than", format_ratio(lead).text),
        usual ? keep_printf("%s's choice", owner) : w->runner_up, caveat(r, c, lead));
}

/* ---- Over sizes ------------------------------------------------------------------------------ */

static string winners_by_size(case_list cases)
{
    const compare_case *first = cases.at, *last = &cases.at[cases.count - 1];
    string_list runs = {0};

    FOR_EACH (c, cases) {
        if (c != last && strcmp(name_of(c->winner), name_of(c[1].winner)) == 0)
            continue;

        quantity from = format_bytes(first->rows->bytes), to = format_bytes(c->rows->bytes);
        APPEND(runs, c == first ? keep_printf("with %s at %s", name_of(c->winner), to.text)
                                : keep_printf("with %s from %s to %s", name_of(c->winner),
                                              from.text, to.text));
        first = c + 1;
    }
    if (runs.count <= MAX_CLAUSES)
        return join_clauses(runs);
    return keep_printf("%s, and %s (others win in between)", runs.at[0], runs.at[runs.count - 1]);
}

static string worst_default(const compare_result *r, case_list cases)
{
    string text = "", owner;
    double worst = 0;

    FOR_EACH (c, cases) {
        const compare_row *usual = lagging_default(c, &owner);
        if (!usual || *usual->slowdown <= worst)
            continue;
        worst = *usual->slowdown;
        text = keep_printf("; %s's choice is up to %s slower, at %s%s", owner,
                           format_ratio(worst).text, format_bytes(usual->bytes).text,
                           caveat(r, c, worst));
    }
    return text;
}

/* ---- Over machines --------------------------------------------------------------------------- */

static string place_on(const compare_row *row, case_axis axis)
{
    switch (axis) {
    case AXIS_PLATFORM:
        return keep_printf("on %s", row->platform);
    case AXIS_RANKS:
        return keep_printf("on %s", format_plural(row->ranks, "rank").text);
    case AXIS_RANKS_PER_NODE:
        return keep_printf("at %d per node", row->ranks_per_node);
    case AXIS_BYTES:
        return keep_printf("at %s", format_bytes(row->bytes).text);
    default:
        return row->swept.what_if ? keep_printf("with %s", row->swept.what_if) : "as it is";
    }
}

/* Of many cases, the first, the fastest and the slowest. An algorithm is named where it changes. */
static string best_times(case_list cases, case_axis axis)
{
    const compare_case *fastest = cases.at, *slowest = cases.at;
    string_list clauses = {0};
    string named = "";

    FOR_EACH (c, cases) {
        fastest = c->winner->seconds < fastest->winner->seconds ? c : fastest;
        slowest = c->winner->seconds >= slowest->winner->seconds ? c : slowest;
    }
    FOR_EACH (c, cases) {
        if (cases.count > MAX_CLAUSES && c != cases.at && c != fastest && c != slowest)
            continue;

        string name = name_of(c->winner);
        APPEND(clauses, keep_printf("%s %s%s", format_seconds(c->winner->seconds).text,
                                    place_on(c->rows, axis),
                                    strcmp(name, named) == 0 ? "" : keep_printf(" (by %s)", name)));
        named = name;
    }
    return join_clauses(clauses);
}

/* ---- The sentence ---------------------------------------------------------------------------- */

/* A collective's last case that has a time; on the machine as it is, if there is such a case. */
static const compare_case *last_of(case_list cases, collsim_collective collective)
{
    const compare_case *last = NULL;

    FOR_EACH (c, cases)
        if (c->winner && c->rows->collective == collective &&
            (!c->rows->swept.what_if || !last || last->rows->swept.what_if))
            last = c;
    return last;
}

/* The cases with a time that differ from one only along an axis. */
static case_list along(const compare_result *r, case_list cases, const compare_case *one,
                       case_axis axis)
{
    case_list line = {0};

    FOR_EACH (c, cases)
        if (c->winner && same_case(r, c->rows, one->rows, axis))
            APPEND(line, *c);
    return line;
}

static string of_one_collective(const compare_result *r, case_list cases, const compare_case *last)
{
    static const case_axis telling[] = {AXIS_WHAT_IF, AXIS_RANKS_PER_NODE, AXIS_PLATFORM,
                                        AXIS_BYTES, AXIS_RANKS};

    for (const case_axis *axis = telling; axis < telling + G_N_ELEMENTS(telling); axis++) {
        case_list line = along(r, cases, last, *axis);
        string asked = case_to_text(r, last->rows, *axis);

        if (line.count > 1 && *axis == AXIS_BYTES && last->count > 1)
            return keep_printf("%s is fastest %s%s", asked, winners_by_size(line),
                               worst_default(r, line));
        if (line.count > 1)
            return keep_printf("%s takes %s", asked, best_times(line, *axis));
    }
    return of_one_case(r, last);
}

static string of_several(const compare_result *r, case_list lasts)
{
    string_list clauses = {0};

    FOR_EACH (c, lasts) {
        const compare_row *row = c->rows;
        string asked = case_to_text(r, row, CASE_AXES);
        bool same_machine = c != lasts.at && strcmp(row->platform, c[-1].rows->platform) == 0 &&
                            row->ranks == c[-1].rows->ranks &&
                            row->ranks_per_node == c[-1].rows->ranks_per_node;
        int length = (int)(same_machine ? strstr(asked, " on ") - asked : -1);

        APPEND(clauses, keep_printf("%.*s takes %s with %s", length, asked,
                                    format_seconds(c->winner->seconds).text, name_of(c->winner)));
    }
    return join_clauses(clauses);
}

string compare_answer(const compare_result *result)
{
    case_list cases = cases_of(result), lasts = {0};

    FOR_EACH (c, cases) {
        bool is_new = c == cases.at || c->rows->collective != c[-1].rows->collective;
        const compare_case *last = is_new ? last_of(cases, c->rows->collective) : NULL;
        if (last)
            APPEND(lasts, *last);
    }
    if (lasts.count == 0)
        return "No algorithm could be timed";
    return lasts.count == 1 ? of_one_collective(result, cases, lasts.at)
                            : of_several(result, lasts);
}
