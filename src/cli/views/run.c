/* A program's run, or its runs on several rank counts and platforms, in the terminal. */
#include "study/run/run.h"
#include "base/format.h"
#include "cli/table.h"
#include "cli/terminal.h"
#include "cli/views/views.h"
#include "study/run/recording.h"
#include "study/why/cause.h"

#define SMALLEST_SHARE 0.0005 /* less would be shown as 0.0% */

static void print_trace(const trace_facts *recorded)
{
    if (recorded)
        say("Recorded %s events of %s in %s.", format_count(recorded->events).text,
            format_plural(recorded->ranks, "rank").text, recorded->path);
}

void view_record(const void *result)
{
    const record_result *r = result;

    view_unmodelled(r->trace);
    print_trace(r->trace);
}

static string program_of(const run_row *row)
{
    return keep_block(g_path_get_basename(row->program));
}

static string how_counted(const run_row *row)
{
    if (strcmp(row->computation, "none") == 0)
        return "in communication alone";
    return keep_printf("with %s computation", row->computation);
}

static void print_split(const run_row *row)
{
    string_list parts = {0};

    FOR_EACH (part, *row->split)
        if (part->value >= SMALLEST_SHARE * row->seconds && part->value > 0)
            APPEND(parts, keep_printf("%s %s", operation_words(part->key),
                                      format_percent(part->value, row->seconds).text));
    if (parts.count)
        say("  The mean rank's time: %s", join_strings(parts, ", "));
}

void view_run(const void *result)
{
    const run_result *r = result;
    const run_row *row = r->results.at;

    view_unmodelled(r->trace);
    heading("%s takes %s of simulated time on %s of %s, %s.", program_of(row),
            format_seconds(row->seconds).text, format_plural(row->ranks, "rank").text,
            row->platform, how_counted(row));
    print_split(row);
    if (row->algorithms.count) {
        table *t = table_new("call|collective|algorithm|>calls");

        FOR_EACH (use, row->algorithms)
            table_cells(t, use->routine, use->collective,
                        use->refusal ? keep_printf("%s (fallback to auto)", use->algorithm)
                                     : use->algorithm,
                        format_count(use->calls).text);
        table_print(t);
    }
    print_trace(r->trace);
}

/* Where the kind of scaling is unknown, both efficiencies are shown. */
static bool shows(const run_result *r, scaling_kind kind)
{
    return r->scaling && (*r->scaling == kind || *r->scaling == SCALING_UNKNOWN);
}

static bool takes_time(const run_result *r, string part)
{
    FOR_EACH (row, r->results)
        if (*MAP_FIND(*row->shares, part) >= SMALLEST_SHARE)
            return true;
    return false;
}

static table *new_curve(const run_result *r)
{
    table *t = table_new(">ranks|>per node|>time");

    if (shows(r, SCALING_STRONG))
        table_column(t, shows(r, SCALING_WEAK) ? "efficiency if strong" : "efficiency");
    if (shows(r, SCALING_WEAK))
        table_column(t, shows(r, SCALING_STRONG) ? "if weak" : "efficiency");
    FOR_EACH (part, *r->results.at->shares)
        if (takes_time(r, part->key))
            table_column(t, operation_words(part->key));
    return t;
}

static void add_point(table *t, const run_result *r, const run_row *row)
{
    const scaling_figures *f = row->scaling;

    table_cells(t, format_count(row->ranks).text, format_count(row->ranks_per_node).text,
                format_seconds(row->seconds).text);
    if (shows(r, SCALING_STRONG))
        table_cell(t, "%s", f ? format_percent(f->strong_efficiency, 1).text : "");
    if (shows(r, SCALING_WEAK))
        table_cell(t, "%s", f ? format_percent(f->weak_efficiency, 1).text : "");
    FOR_EACH (part, *row->shares)
        if (takes_time(r, part->key))
            table_cells(t, format_percent(part->value, 1).text);
}

static void print_curve(const run_result *r, string platform_name)
{
    bool known = r->scaling && *r->scaling != SCALING_UNKNOWN;
    table *t = NULL;

    FOR_EACH (row, r->results) {
        if (strcmp(row->platform, platform_name) != 0)
            continue;
        if (!t) {
            heading("On %s%s, with the mean rank's time by operation", platform_name,
                    known ? keep_printf(" (%s scaling)", scaling_kind_name(*r->scaling)) : "");
            t = new_curve(r);
        }
        add_point(t, r, row);
    }
    if (t)
        table_print(t);
}

static void print_differences(run_row_list rows)
{
    table *t = table_new(">ranks|platform|>time|>against the first|>computation|>communication");

    FOR_EACH (row, rows) {
        double computation = row->difference->computation_difference;
        double communication = row->difference->communication_difference;

        table_cells(t, format_count(row->ranks).text, row->platform,
                    format_seconds(row->seconds).text,
                    format_seconds_change(computation + communication, row->seconds).text,
                    format_seconds_change(computation, row->seconds).text,
                    format_seconds_change(communication, row->seconds).text);
    }
    heading("Where the platforms differ");
    table_print(t);
}

/* The first run that has a time, beside the most ranks and the other platforms. */
static void print_answer(const run_result *r)
{
    const run_row *first = r->results.at, *largest = first, *fastest = NULL, *slowest = NULL;

    FOR_EACH (row, r->results)
        if (strcmp(row->platform, first->platform) == 0 && row->ranks > largest->ranks)
            largest = row;
    FOR_EACH (row, r->results) {
        if (row->ranks != largest->ranks)
            continue;
        fastest = fastest && fastest->seconds <= row->seconds ? fastest : row;
        slowest = slowest && slowest->seconds > row->seconds ? slowest : row;
    }

    if (fastest != slowest) {
        heading("On %s, %s takes %s on %s and %s on %s, %s.",
                format_plural(largest->ranks, "rank").text, program_of(first),
                format_seconds(fastest->seconds).text, fastest->platform,
                format_seconds(slowest->seconds).text, slowest->platform, how_counted(first));
        return;
    }

    const double *efficiency =
        largest != first && largest->scaling ? largest->scaling->efficiency : NULL;
    heading("%s takes %s on %s of %s%s, %s%s.", program_of(first),
            format_seconds(first->seconds).text, format_plural(first->ranks, "rank").text,
            first->platform,
            largest == first ? ""
                             : keep_printf(" and %s on %s", format_seconds(largest->seconds).text,
                                           format_count(largest->ranks).text),
            how_counted(first),
            efficiency
                ? keep_printf(": an efficiency of %s in %s scaling",
                              format_percent(*efficiency, 1).text, scaling_kind_name(*r->scaling))
                : "");
}

void view_series(const void *result)
{
    const run_result *r = result;

    print_answer(r);
    FOR_EACH (described, *r->header.platforms)
        print_curve(r, described->name);
    if (r->results.at->difference)
        print_differences(r->results);
    FOR_EACH (run, *r->failed)
        say("  The run on %s of %s failed.", format_plural(run->ranks, "rank").text, run->platform);
    FOR_EACH (row, r->results)
        print_trace(row->trace);
}
