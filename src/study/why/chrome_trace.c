#include "study/why/chrome_trace.h"

#include "base/files.h"
#include "base/format.h"
#include "study/result/result.h"

#define MICROSECONDS 1e6

char *entry_title(const json_t *entry)
{
    GString *title = g_string_new(text_field(entry, "label"));

    if (text_field(entry, "algorithm"))
        g_string_printf(title, "%s by %s", text_field(entry, "collective"),
                        text_field(entry, "algorithm"));
    if (integer_field(entry, "bytes"))
        g_string_append_printf(title, ", %s", format_bytes(integer_field(entry, "bytes")).text);
    g_string_append_printf(title, ", %s ranks of %s",
                           format_count(integer_field(entry, "ranks")).text,
                           text_field(entry, "platform"));
    return g_string_free(title, FALSE);
}

/* Takes over the event. */
static void add_event(GString *events, json_t *event)
{
    g_autofree char *text = json_dumps(event, JSON_COMPACT | JSON_REAL_PRECISION(RESULT_FIGURES));

    g_string_append_printf(events, "%s%s", events->len ? ",\n" : "", text);
    json_decref(event);
}

static void add_name(GString *events, const char *what, int process, int thread, json_t *name)
{
    add_event(events, json_pack("{ss ss si si s{so}}", "ph", "M", "name", what, "pid", process,
                                "tid", thread, "args", "name", name));
}

static json_t *item(const json_t *columns, const char *column, size_t i)
{
    return json_array_get(json_object_get(columns, column), i);
}

/* Viewers take thread 0 for the idle task, so rank r is thread r + 1. */
static void add_entry(GString *events, const json_t *entry, int process)
{
    const json_t *timeline = json_object_get(entry, "timeline");
    const json_t *spans = json_object_get(timeline, "spans");
    size_t count = json_array_size(json_object_get(spans, "rank"));
    g_autofree char *title = entry_title(entry);

    add_name(events, "process_name", process, 0,
             json_is_true(json_object_get(timeline, "complete"))
                 ? json_string(title)
                 : json_sprintf("%s (only the first %s spans)", title,
                                format_count((int64_t)count).text));
    for (int rank = 0; rank < integer_field(entry, "ranks"); rank++)
        add_name(events, "thread_name", process, rank + 1, json_sprintf("rank %d", rank));
    for (size_t i = 0; i < count; i++) {
        const char *operation = json_string_value(item(spans, "operation", i));
        const char *activity = json_string_value(item(spans, "activity", i));
        double start = MICROSECONDS * json_number_value(item(spans, "start", i));
        double end = MICROSECONDS * json_number_value(item(spans, "end", i));
        json_t *name = strcmp(operation, activity) == 0
                           ? json_string(activity)
                           : json_sprintf("%s: %s", operation, activity);

        add_event(events,
                  json_pack("{ss so ss si sI sf sf}", "ph", "X", "name", name, "cat", activity,
                            "pid", process, "tid", json_integer_value(item(spans, "rank", i)) + 1,
                            "ts", start, "dur", end - start));
    }
}

bool chrome_trace_write(const json_t *entries, const char *path, GError **error)
{
    g_autoptr(GString) events = g_string_new(NULL);
    const json_t *entry;
    size_t i;

    json_array_foreach (entries, i, entry)
        add_entry(events, entry, (int)i + 1);
    g_string_prepend(events, "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n");
    g_string_append(events, "\n]}\n");
    return write_whole(path, events->str, events->len, error);
}
