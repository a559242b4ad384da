#include "study/calibrate/validate.h"

#include "calibrate/segments.h"
#include "schedule/collective.h"
#include "study/calibrate/prediction.h"

/* The pattern that a probe times, or PATTERN_NONE. */
static traffic_pattern pattern_of(probe kind)
{
    if (kind == PROBE_NEAR || kind == PROBE_INSIDE)
        return (traffic_pattern){PATTERN_PINGPONG, 1};
    return (traffic_pattern){kind == PROBE_STREAM ? PATTERN_STREAM : PATTERN_NONE, STREAM_WINDOW};
}

timing_list all_timings(const measurements *m)
{
    timing_list all = {0};

    FOR_EACH (t, m->timings)
        APPEND(all, *t);
    for (probe kind = 0; kind < PROBES; kind++) {
        traffic_pattern timed = pattern_of(kind);
        sample_list few = timed.kind ? samples_thinned(m->probes[kind]) : (sample_list){0};

        FOR_EACH (s, few)
            APPEND(all, {timed, .label = probe_name(kind), .ranks = 2,
                         .ranks_per_node = kind == PROBE_INSIDE ? 2 : 1, .bytes = s->bytes,
                         .seconds = s->seconds * pattern_length(timed, 2)});
    }
    return all;
}

static string collective_of_row(const timing *t)
{
    if (t->pattern.kind)
        return "probe";
    return t->block_form ? "reduce_scatter_block" : collective_name(t->collective);
}

/* A pattern's row has the time of one message, as benchmarks print it. */
static void add_row(accuracy_result *result, const timing *t, const prediction *expected,
                    bool on_gpus)
{
    double length = t->pattern.kind ? pattern_length(t->pattern, t->ranks) : 1;
    accuracy_row *row = APPEND(result->results, {collective_of_row(t), keep_string(t->label),
                                                 t->ranks, t->ranks_per_node, t->bytes,
                                                 t->seconds / length, .status = ROW_OK});

    row->over_ranks = t->mean ? "mean" : NULL;
    if (t->pattern.kind && t->pattern.kind != PATTERN_PINGPONG)
        row->window = KEEP(int, t->pattern.window);
    if (expected->cell) {
        double seconds = predicted_seconds(expected->cell, t);
        row->time = KEEP(predicted_time, {seconds / length, seconds / t->seconds - 1});

        double bytes = t->pattern.kind ? 0 : bus_bandwidth(t->collective, t->ranks, t->bytes, 1);
        if (on_gpus && bytes > 0)
            row->bus = KEEP(bus_bandwidths, {bytes / t->seconds, bytes / seconds});
    } else {
        row->status = ROW_NOT_APPLICABLE;
        row->reason = keep_string(expected->refusal.text);
        note_add(&result->header.notes, "some timings are left out, because %s", row->reason);
    }
}

bool add_predictions(accuracy_result *result, const measurements *m, const platform *p,
                     const setup *s, GError **error)
{
    timing_list timings = all_timings(m);
    g_auto(prediction_set) all = prediction_set_new(s);
    g_autofree prediction *expected = g_new(prediction, timings.count);

    for (size_t i = 0; i < timings.count; i++)
        if (!prediction_set_add(&all, p, &timings.at[i], &expected[i], NULL, error))
            return false;
    if (!prediction_set_run(&all, error))
        return false;
    for (size_t i = 0; i < timings.count; i++)
        add_row(result, &timings.at[i], &expected[i], p->gpus.count);
    FOR_EACH (note, m->notes)
        note_add(&result->header.notes, "%s", *note);
    return true;
}

accuracy_result *study_validate(const measurements *m, const setup *s, GError **error)
{
    accuracy_result *result = KEEP(accuracy_result, {.header = result_header_new("validate", s)});
    string_list unused = {0};

    if (!add_predictions(result, m, s->platforms->pdata[0], s, error))
        return NULL;
    for (probe kind = 0; kind < PROBES; kind++)
        if (m->probes[kind].count && !pattern_of(kind).kind)
            APPEND(unused, probe_name(kind));
    FOR_EACH (t, m->timings)
        if (overlaps_next_call(t))
            note_add(&result->header.notes,
                     "broadcasts and reductions are predicted back to back, as they were timed; "
                     "they overlap, so compare gives one call a longer time");
    if (m->triads.count)
        APPEND(unused, "triad");
    if (m->dgemms.count)
        APPEND(unused, "dgemm");
    if (unused.count)
        note_add(&result->header.notes, "experiments that only calibrate uses are left out: %s",
                 join_strings(unused, ", "));
    if (assess_accuracy(result))
        return result;
    fault_set(error, FAULT_INPUT,
              "nothing here can be predicted; give a ping-pong, or timings of algorithms that "
              "apply to their ranks and sizes");
    return NULL;
}

const char *validation_columns(const accuracy_result *result)
{
    return keep_printf("collective,algorithm,ranks,ranks_per_node,bytes,measured_seconds,"
                       "predicted_seconds,error,status,reason%s",
                       has_bus_bandwidths(result->results)
                           ? ",measured_bus_bandwidth,predicted_bus_bandwidth"
                           : "");
}
