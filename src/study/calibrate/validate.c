#include "study/calibrate/validate.h"

#include "calibrate/segments.h"
#include "study/calibrate/prediction.h"

typedef struct {
    accuracy_result *result;
    const platform *platform;
    prediction_set all; /* a cell for each row that is ROW_OK */
} validation;

static accuracy_row *add_row(accuracy_result *result, string collective, const timing *t)
{
    return APPEND(result->results, {collective, keep_string(t->label), t->ranks, t->ranks_per_node,
                                    t->bytes, t->seconds, .status = ROW_OK});
}

static void set_prediction(accuracy_row *row, double seconds)
{
    row->time = KEEP(predicted_time, {seconds, seconds / row->measured_seconds - 1});
}

static timing probe_timing(probe kind, sample measured)
{
    return (timing){.collective = COLLSIM_BCAST,
                    .label = probe_name(kind),
                    .ranks = 2,
                    .ranks_per_node = kind == PROBE_INSIDE ? 2 : 1,
                    .bytes = measured.bytes,
                    .seconds = measured.seconds};
}

void add_probe_row(accuracy_result *result, probe kind, sample measured, double predicted)
{
    timing t = probe_timing(kind, measured);
    set_prediction(add_row(result, "probe", &t), predicted);
}

static bool plan_row(validation *v, accuracy_row *row, const timing *t, GError **error)
{
    prediction expected;

    if (!prediction_set_add(&v->all, v->platform, t, &expected, NULL, error))
        return false;
    if (!expected.cell) {
        row->status = ROW_NOT_APPLICABLE;
        row->reason = keep_string(expected.refusal.text);
        note_add(&v->result->header.notes, "timings are left out where %s", row->reason);
    }
    return true;
}

/* One leg of a ping-pong is a broadcast between two ranks, which sends nothing for 0 bytes. */
static bool plan_pingpong(validation *v, sample_list samples, probe kind, GError **error)
{
    sample_list few = samples_thinned(samples);
    choice one_send;
    problem why;

    if (!choice_parse(COLLSIM_BCAST, "binomial", &one_send, &why))
        return fault_from(error, &why);
    FOR_EACH (s, few) {
        timing t = probe_timing(kind, *s);
        accuracy_row *row = add_row(v->result, "probe", &t);

        t.choice = one_send;
        t.bytes = MAX(t.bytes, 1);
        if (!plan_row(v, row, &t, error))
            return false;
    }
    return true;
}

static bool plan_all(validation *v, const measurements *m, GError **error)
{
    FOR_EACH (t, m->timings) {
        const char *name = t->block_form ? "reduce_scatter_block" : collective_name(t->collective);

        if (!plan_row(v, add_row(v->result, name, t), t, error))
            return false;
    }
    return plan_pingpong(v, m->probes[PROBE_NEAR], PROBE_NEAR, error) &&
           plan_pingpong(v, m->probes[PROBE_INSIDE], PROBE_INSIDE, error);
}

bool add_predictions(accuracy_result *result, const measurements *m, const platform *p,
                     const setup *s, GError **error)
{
    validation v = {result, p, prediction_set_new(s)};
    /* A ping-pong is simulated as a broadcast, but does not pay for entering a collective. */
    double entering = s->local_cost ? platform_number(p, PARAMETER(call)->name) : 0;
    bool done = plan_all(&v, m, error) && prediction_set_run(&v.all, error);
    unsigned next = 0;

    FOR_EACH (row, result->results)
        if (done && row->status == ROW_OK)
            set_prediction(row, predicted_seconds(v.all.cells->pdata[next++]) -
                                    (strcmp(row->collective, "probe") == 0 ? entering : 0));
    prediction_set_clear(&v.all);
    FOR_EACH (note, m->notes)
        note_add(&result->header.notes, "%s", *note);
    return done;
}

accuracy_result *study_validate(const measurements *m, const setup *s, GError **error)
{
    accuracy_result *result = KEEP(accuracy_result, {.header = result_header_new("validate", s)});
    string_list unused = {0};

    if (!add_predictions(result, m, s->platforms->pdata[0], s, error))
        return NULL;
    for (probe kind = 0; kind < PROBES; kind++)
        if (m->probes[kind].count && kind != PROBE_NEAR && kind != PROBE_INSIDE)
            APPEND(unused, probe_name(kind));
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
