#include "study/why/chrome_trace.h"

#include "base/codec.h"
#include "base/files.h"
#include "base/format.h"
#include "study/result/result.h"

#define MICROSECONDS 1e6

// clang-format off
RECORD(event_arguments, FIELD(string, name))

/* In the format's own names: `ph` is "M" for a name, which is in `args`, and "X" for a span. */
RECORD(chrome_event,
    FIELD(string, ph) FIELD(string, name) OPTIONAL(string, cat) FIELD(int, pid) FIELD(int, tid)
    OPTIONAL(double, ts) OPTIONAL(double, dur) OPTIONAL(event_arguments, args))
// clang-format on

static void add_event(GString *events, chrome_event event)
{
    g_autoptr(json_t) json = record_encode(chrome_event_type(), &event);
    g_autofree char *text = json_dumps(json, JSON_COMPACT | JSON_REAL_PRECISION(RESULT_DIGITS));

    g_string_append_printf(events, "%s%s", events->len ? ",\n" : "", text);
}

static void add_name(GString *events, string what, int process, int thread, string name)
{
    add_event(events, (chrome_event){"M", what, .pid = process, .tid = thread,
                                     .args = &(event_arguments){name}});
}

/* Viewers take thread 0 for the idle task, so rank r is thread r + 1. */
static void add_entry(GString *events, const why_entry *entry, int process)
{
    const rank_timeline *timeline = &entry->seen.timeline;
    const span_columns *spans = timeline->spans ? timeline->spans : timeline->first_spans;
    string title = run_title(&entry->run);

    if (entry->seen.sample)
        title = keep_printf("%s (a sample of %s of its rounds)", title,
                            format_percent(entry->seen.sample->share, 1).text);
    add_name(events, "process_name", process, 0,
             timeline->spans ? title
                             : keep_printf("%s (only the first %s spans)", title,
                                           format_count((int64_t)spans->rank.count).text));
    for (int rank = 0; rank < entry->run.ranks; rank++)
        add_name(events, "thread_name", process, rank + 1, keep_printf("rank %d", rank));
    for (size_t i = 0; i < spans->rank.count; i++) {
        string operation = spans->operation.at[i];
        string activity = rank_activity_name(spans->activity.at[i]);
        double start = MICROSECONDS * spans->start.at[i], end = MICROSECONDS * spans->end.at[i];
        string name = strcmp(operation, activity) == 0 ? activity
                                                       : keep_printf("%s: %s", operation, activity);

        add_event(events, (chrome_event){"X", name, activity, process, spans->rank.at[i] + 1,
                                         &start, &(double){end - start}, NULL});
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
