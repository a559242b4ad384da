#include "study/calibrate/validate.h"

#include "calibrate/segments.h"
#include "schedule/collective.h"
#include "study/calibrate/accuracy.h"
#include "study/calibrate/prediction.h"
#include "study/result/untyped.h"

typedef struct {
    json_t *result;
    const platform *platform;
    prediction_set all;
    GPtrArray *rows; /* [cell] */
} validation;

static json_t *new_row(json_t *result, const char *collective, const timing *t)
{
    json_t *row =
        json_pack("{ss so si si sI sf}", "collective", collective, "algorithm", json_text(t->label),
                  "ranks", t->ranks, "ranks_per_node", t->ranks_per_node, "bytes",
                  (json_int_t)t->bytes, "measured_seconds", t->seconds);

    result_add(result, row);
    return row;
}

static void set_prediction(json_t *row, double seconds)
{
    json_object_update_new(row,
                           json_pack("{ss sf sf}", "status", "ok", "predicted_seconds", seconds,
                                     "error", seconds / number_field(row, "measured_seconds") - 1));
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

void add_probe_row(json_t *result, probe kind, sample measured, double predicted)
{
    timing t = probe_timing(kind, measured);
    set_prediction(new_row(result, "probe", &t), predicted);
}

static bool plan_row(validation *v, json_t *row, const timing *t, GError **error)
{
    prediction expected;

    if (!prediction_set_add(&v->all, v->platform, t, &expected, NULL, error))
        return false;
    if (expected.cell) {
        g_ptr_array_add(v->rows, row);
        return true;
    }
    json_object_update_new(
        row, json_pack("{ss ss}", "status", "not-applicable", "reason", expected.refusal.text));
    result_note(v->result, "timings are left out where %s", expected.refusal.text);
    return true;
}

/* One leg of a ping-pong is a broadcast between two ranks, which sends nothing for 0 bytes. */
static bool plan_pingpong(validation *v, const GArray *samples, probe kind, GError **error)
{
    g_autoptr(GArray) few = samples_thinned(samples);
    choice one_send;
    problem why;

    if (!choice_parse(COLLSIM_BCAST, "binomial", &one_send, &why))
        return fault_from(error, &why);
    for (unsigned i = 0; i < few->len; i++) {
        timing t = probe_timing(kind, *sample_at(few, i));
        json_t *row = new_row(v->result, "probe", &t);

        t.choice = one_send;
        t.bytes = MAX(t.bytes, 1);
        if (!plan_row(v, row, &t, error))
            return false;
    }
    return true;
}

static bool plan_all(validation *v, const measurements *m, GError **error)
{
    for (unsigned i = 0; i < m->timings->len; i++) {
        const timing *t = &g_array_index(m->timings, timing, i);
        const char *name = t->block_form ? "reduce_scatter_block" : collective_name(t->collective);

        if (!plan_row(v, new_row(v->result, name, t), t, error))
            return false;
    }
    return plan_pingpong(v, m->probes[PROBE_NEAR], PROBE_NEAR, error) &&
           plan_pingpong(v, m->probes[PROBE_INSIDE], PROBE_INSIDE, error);
}

bool add_predictions(json_t *result, const measurements *m, const platform *p, const setup *s,
                     GError **error)
{
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    validation v = {result, p, prediction_set_new(s), rows};
    double entering = s->local_cost ? platform_number(p, PARAMETER(call)->name) : 0;
    bool done = plan_all(&v, m, error) && prediction_set_run(&v.all, error);

    for (unsigned i = 0; done && i < rows->len; i++)
        set_prediction(rows->pdata[i],
                       predicted_seconds(v.all.cells->pdata[i]) -
                           (field_is(rows->pdata[i], "collective", "probe") ? entering : 0));
    prediction_set_clear(&v.all);
    for (unsigned i = 0; i < m->notes->len; i++)
        result_note(result, "%s", (const char *)m->notes->pdata[i]);
    return done;
}

static void note_unpredicted(json_t *result, const measurements *m)
{
    g_autoptr(GString) names = g_string_new(NULL);

    for (probe kind = 0; kind < PROBES; kind++)
        if (m->probes[kind]->len && kind != PROBE_NEAR && kind != PROBE_INSIDE)
            g_string_append_printf(names, "%s%s", names->len ? ", " : "", probe_name(kind));
    if (names->len)
        result_note(result, "experiments that only calibrate uses are left out: %s", names->str);
}

json_t *study_validate(const measurements *m, const setup *s, GError **error)
{
    g_autoptr(json_t) result = result_new("validate", s);

    if (!add_predictions(result, m, s->platforms->pdata[0], s, error))
        return NULL;
    note_unpredicted(result, m);
    if (!assess_accuracy(result)) {
        fault_set(error, FAULT_INPUT,
                  "nothing here can be predicted; give a ping-pong, or timings of algorithms that "
                  "apply to their ranks and sizes");
        return NULL;
    }
    return g_steal_pointer(&result);
}
