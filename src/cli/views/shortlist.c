#include "cli/views/shortlist.h"

#include "base/format.h"
#include "plugin/plugin.h"
#include "study/compare/ranking.h"

#include <math.h>

/* A contender is among so many fastest in some column. */
enum {
    PLACES_IN_ONLY_COLUMN = 5,
    PLACES = 3
};

static bool is_faster(double a, double b)
{
    return a < b && (isinf(b) || !times_tie(a, b));
}

static bool is_default(string algorithm)
{
    for (const library_default *d = library_defaults; d->algorithm; d++)
        if (strcmp(algorithm, d->algorithm) == 0)
            return true;
    return strcmp(algorithm, "auto") == 0;
}

static bool is_from_plugin(const shortlist_line *line)
{
    choice chosen;
    return choice_parse(line->collective, line->algorithm, &chosen, NULL) &&
           plugin_of(chosen.algorithm);
}

static bool has_time(const shortlist_line *line)
{
    FOR_EACH (column, line->columns)
        if (column->schedule)
            return true;
    return false;
}

/* Of equally fast lines, a fixed algorithm comes first, so that it names their schedule. */
static int fastest_first(const void *a, const void *b)
{
    const shortlist_line *x = a, *y = b;

    for (size_t i = x->columns.count; i-- > 0;) {
        double own = x->columns.at[i].seconds, other = y->columns.at[i].seconds;
        if (is_faster(own, other) || is_faster(other, own))
            return own < other ? -1 : 1;
    }
    return is_default(x->algorithm) - is_default(y->algorithm);
}

static bool same_schedules(const shortlist_line *a, const shortlist_line *b)
{
    for (size_t i = 0; i < a->columns.count; i++)
        if (g_strcmp0(a->columns.at[i].schedule, b->columns.at[i].schedule) != 0 ||
            a->columns.at[i].seconds != b->columns.at[i].seconds)
            return false;
    return has_time(a);
}

/* Moves each line up behind the last earlier one with the same schedules. */
static void gather_repeats(shortlist_lines lines)
{
    for (size_t i = 1; i < lines.count; i++) {
        shortlist_line moved = lines.at[i];
        size_t place = i;

        while (place > 0 && !same_schedules(&lines.at[place - 1], &moved))
            place--;
        if (place == 0)
            continue;
        moved.repeats = true;
        memmove(&lines.at[place + 1], &lines.at[place], (i - place) * sizeof moved);
        lines.at[place] = moved;
    }
}

static int places_for(shortlist_lines lines)
{
    return lines.at->columns.count == 1 ? PLACES_IN_ONLY_COLUMN : PLACES;
}

/* An empty call takes no time, and makes nobody a contender. */
static bool contends(shortlist_lines lines, const shortlist_line *line)
{
    for (size_t i = 0; i < line->columns.count; i++) {
        double own = line->columns.at[i].seconds;
        int ahead = 0;

        FOR_EACH (other, lines)
            ahead += !other->repeats && is_faster(other->columns.at[i].seconds, own);
        if (own > 0 && isfinite(own) && ahead < places_for(lines))
            return true;
    }
    return false;
}

void shortlist(shortlist_lines lines, bool all)
{
    shortlist_line *head = lines.at;

    SORT(lines, fastest_first);
    gather_repeats(lines);
    FOR_EACH (line, lines) {
        head = line->repeats ? head : line;
        line->shown = all || line->pinned || is_from_plugin(line) ||
                      (is_default(line->algorithm) && has_time(line)) ||
                      (!line->repeats && contends(lines, line));
        head->shown = head->shown || line->shown;
    }
}

string shortlist_name(const shortlist_line *line, string name)
{
    return line->repeats ? keep_printf("  = %s", name) : name;
}

void shortlist_remark(shortlist_lines lines, string_list *remarks)
{
    int slower = 0, repeated = 0, refused = 0;
    bool head_shown = false, shows_repeat = false;
    string_list causes = {0};

    FOR_EACH (line, lines) {
        head_shown = line->repeats ? head_shown : line->shown;
        shows_repeat = shows_repeat || (line->shown && line->repeats);
        if (!line->shown)
            ++*(!has_time(line) ? &refused : head_shown ? &repeated : &slower);
    }
    if (shows_repeat)
        APPEND(*remarks, "= marks an algorithm with the same schedule as the one above it.");
    if (slower)
        APPEND(causes, keep_printf("%d outside the fastest %d", slower, places_for(lines)));
    if (repeated)
        APPEND(causes, keep_printf("%d with a schedule that is shown", repeated));
    if (refused)
        APPEND(causes, keep_printf("%d not applicable", refused));
    if (causes.count)
        APPEND(*remarks,
               keep_printf("--all shows %s: %s.",
                           format_plural(slower + repeated + refused, "hidden algorithm").text,
                           join_clauses(causes)));
}
