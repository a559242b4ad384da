#include "study/why/why.h"

#include "base/format.h"
#include "study/cells/pool.h"
#include "study/result/result.h"
#include "study/why/chrome_trace.h"

enum {
    MAX_SUBJECTS = 6,
    SPANS_IN_RESULT = 8000,
    SPANS_IN_FILE = 500000
};

typedef enum {
    NO_LATENCY,
    DOUBLE_BANDWIDTH,
    NO_CONTENTION,
    FREE_LOCAL_WORK,
    CHANGES
} change;

static const char *const change_names[CHANGES] = {"no_latency", "double_bandwidth", "no_contention",
                                                  "free_local_work"};

static machine *changed_machine(const machine *m, change c)
{
    scales factors = machine_scales(m->value);

    if (c == NO_CONTENTION)
        return machine_with(m, "uncontended", json_true());
    if (c == FREE_LOCAL_WORK)
        return machine_with(m, "local_cost", json_false());
    if (c == NO_LATENCY)
        factors.latency = 0;
    else
        factors.bandwidth *= 2;
    return machine_with(m, "scales", scales_value(factors));
}

static void add_observed(GPtrArray *cells, const cell *timed, int max_spans)
{
    json_t *job = json_copy(timed->job);

    json_object_set_new(job, "why",
                        json_pack("{sf si}", "seconds", number_field(timed->result, "seconds"),
                                  "most_spans", max_spans));
    cells_add(cells, timed->machine, job, 2 * timed->effort);
}

/* NULL if the observed run failed. */
static json_t *describe(const subject *of, const cell *observed, GError **error)
{
    static const char *const fields[] = {"label", "collective", "algorithm", "platform",
                                         "ranks", "bytes",      "seconds"};

    if (!field_is(observed->result, "status", "ok")) {
        fault_set(error, FAULT_RUN, "%s", text_field(observed->result, "reason"));
        return NULL;
    }

    json_t *entry = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        json_object_set(entry, fields[i], json_object_get(of->row, fields[i]));
    json_object_update(entry, json_object_get(observed->result, "why"));
    return entry;
}

static json_t *ratio_of(double seconds, double base)
{
    return base > 0 ? json_real(seconds / base) : NULL;
}

static void conclude(json_t *entry, cell *const *changed)
{
    json_t *bound = json_object_get(entry, "lower_bound"), *rows = json_array();
    json_t *timeline = json_object_get(entry, "timeline");
    double seconds = number_field(entry, "seconds");

    for (int c = 0; c < CHANGES; c++) {
        json_t *time = json_object_get(changed[c]->result, "seconds");
        json_array_append_new(
            rows, json_pack("{ss sO* so* sO*}", "change", change_names[c], "seconds", time, "ratio",
                            time ? ratio_of(json_number_value(time), seconds) : NULL, "reason",
                            json_object_get(changed[c]->result, "reason")));
    }
    json_object_set_new(entry, "sensitivity", rows);
    json_object_set_new(bound, "ratio", ratio_of(seconds, number_field(bound, "seconds")));
    if (json_is_false(json_object_get(timeline, "complete")))
        json_object_del(timeline, "spans");
    json_object_del(timeline, "complete");
}

static bool add_analyses(json_t *result, const subject *subjects, unsigned count, const setup *s,
                         GError **error)
{
    g_autoptr(GPtrArray) machines = g_ptr_array_new_with_free_func((GDestroyNotify)machine_free);
    g_autoptr(GPtrArray) cells = cells_new();
    json_t *entries = json_array();

    json_object_set_new(result, "why", entries);
    for (unsigned i = 0; i < count; i++) {
        const cell *timed = subjects[i].cell;

        add_observed(cells, timed, SPANS_IN_RESULT);
        for (int c = 0; c < CHANGES; c++) {
            machine *m = changed_machine(timed->machine, c);
            g_ptr_array_add(machines, m);
            cells_add(cells, m, json_incref(timed->job), timed->effort);
        }
    }
    if (!pool_run(cells, s, error))
        return false;
    for (unsigned i = 0; i < count; i++) {
        cell *const *own = (cell **)cells->pdata + (size_t)i * (1 + CHANGES);
        g_autoptr(json_t) shared = describe(&subjects[i], own[0], error);
        if (!shared)
            return false;

        json_t *entry = json_deep_copy(shared); /* two names for one algorithm share their cells */
        conclude(entry, own + 1);
        json_array_append_new(entries, entry);
    }
    return true;
}

static bool write_timeline(const subject *subjects, unsigned count, const setup *s, GError **error)
{
    g_autoptr(GPtrArray) cells = cells_new();
    g_autoptr(json_t) entries = json_array();
    setup uncached = *s;

    uncached.cache = false; /* the spans would fill it */
    for (unsigned i = 0; i < count; i++)
        add_observed(cells, subjects[i].cell, SPANS_IN_FILE / (int)count);
    if (!pool_run(cells, &uncached, error))
        return false;
    for (unsigned i = 0; i < count; i++)
        if (json_array_append_new(entries, describe(&subjects[i], cells->pdata[i], error)) < 0)
            return false;
    return chrome_trace_write(entries, s->timeline, error);
}

bool why_explain(json_t *result, const subject *subjects, unsigned count, const setup *s,
                 GError **error)
{
    return (!s->why || add_analyses(result, subjects, count, s, error)) &&
           (!s->timeline || write_timeline(subjects, count, s, error));
}

static bool is_notable(const json_t *row, const json_t *winner)
{
    return same_field(row, winner, "platform") && same_field(row, winner, "ranks") &&
           same_field(row, winner, "bytes") &&
           (same_field(row, winner, "algorithm") || field_is(row, "algorithm", "openmpi/default") ||
            field_is(row, "algorithm", text_field(winner, "runner_up")));
}

bool why_compare(json_t *result, const GArray *subjects, const setup *s, GError **error)
{
    const json_t *winners = json_object_get(result, "winners");
    const json_t *last = json_array_get(winners, json_array_size(winners) - 1);
    g_autoptr(GArray) chosen = g_array_new(FALSE, FALSE, sizeof(subject));
    bool all = subjects->len <= MAX_SUBJECTS;

    for (unsigned i = 0; i < subjects->len; i++) {
        const subject *next = &g_array_index(subjects, subject, i);
        if (field_is(next->row, "status", "ok") && (all || is_notable(next->row, last)))
            g_array_append_val(chosen, *next);
    }
    if (!all && s->why)
        result_note(result,
                    "--why explains %u of the %s times, from the last case; to choose others, "
                    "narrow -a, -n and -s to at most %d",
                    chosen->len, format_count(subjects->len).text, MAX_SUBJECTS);
    return why_explain(result, (const subject *)(void *)chosen->data, chosen->len, s, error);
}
