#include "study/why/chrome_trace.h"

#include "base/codec.h"
#include "base/files.h"
#include "base/format.h"
#include "study/result/result.h"

#define MICROSECONDS 1e6

string run_title(const why_run *run)
{
    GString *title = g_string_new(run->label);

    if (run->algorithm)
        g_string_printf(title, "%s by %s", run->collective, run->algorithm);
    if (run->bytes && *run->bytes)
        g_string_append_printf(title, ", %s", format_bytes(*run->bytes).text);
    g_string_append_printf(title, ", %s ranks of %s", format_count(run->ranks).text, run->platform);
    return keep_block(g_string_free(title, FALSE));
}

/* Takes over the event. */
static void add_event(GString *events, json_t *event)
{
    g_autofree char *text = json_dumps(event, JSON_COMPACT | JSON_REAL_PRECISION(RESULT_DIGITS));

    g_string_append_printf(events, "%s%s", events->len ? ",\n" : "", text);
    json_decref(event);
}

static void add_name(GString *events, const char *what, int process, int thread, json_t *name)
{
    add_event(events, json_pack("{ss ss si si s{so}}", "ph", "M", "name", what, "pid", process,
                                "tid", thread, "args", "name", name));
}

/* Viewers take thread 0 for the idle task, so rank r is thread r + 1. */
static void add_entry(GString *events, const why_entry *entry, int process)
{
    const rank_timeline *timeline = &entry->seen.timeline;
    const span_columns *spans = timeline->spans ? timeline->spans : timeline->first_spans;
    string title = run_title(&entry->run);

    add_name(events, "process_name", process, 0,
             timeline->spans ? json_string(title)
                             : json_sprintf("%s (only the first %s spans)", title,
                                            format_count((int64_t)spans->rank.count).text));
    for (int rank = 0; rank < entry->run.ranks; rank++)
        add_name(events, "thread_name", process, rank + 1, json_sprintf("rank %d", rank));
    for (size_t i = 0; i < spans->rank.count; i++) {
        string operation = spans->operation.at[i];
        string activity = rank_activity_name(spans->activity.at[i]);
        double start = MICROSECONDS * spans->start.at[i], end = MICROSECONDS * spans->end.at[i];
        json_t *name = strcmp(operation, activity) == 0
                           ? json_string(activity)
                           : json_sprintf("%s: %s", operation, activity);

        add_event(events, json_pack("{ss so ss si si sf sf}", "ph", "X", "name", name, "cat",
                                    activity, "pid", process, "tid", spans->rank.at[i] + 1, "ts",
                                    start, "dur", end - start));
    }
}

bool chrome_trace_write(why_entry_list entries, const char *path, GError **error)
{
    g_autoptr(GString) events = g_string_new(NULL);

    for (size_t i = 0; i < entries.count; i++)
        add_entry(events, &entries.at[i], (int)i + 1);
    g_string_prepend(events, "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n");
    g_string_append(events, "\n]}\n");
    return write_whole(path, events->str, events->len, error);
}
