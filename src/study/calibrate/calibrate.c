#include "study/calibrate/calibrate.h"

#include "calibrate/probes.h"
#include "calibrate/segments.h"
#include "platform/units.h"
#include "study/calibrate/accuracy.h"
#include "study/calibrate/fitting.h"
#include "study/calibrate/validate.h"
#include "study/result/untyped.h"

#include <math.h>

#define POOR_FIT 0.15 /* a median error */

static char *span(quantity first, quantity last, const char *how)
{
    if (strcmp(first.text, last.text) == 0)
        return g_strdup(first.text);
    return g_strdup_printf("%s to %s, %s", first.text, last.text, how);
}

static char *seconds_up_to(const curve *seconds, int64_t bytes)
{
    return span(format_seconds(curve_at(seconds, 0)), format_seconds(curve_at(seconds, bytes)),
                "by size");
}

static char *rates_up_to(const curve *rates, int64_t bytes)
{
    return span(format_rate(curve_at(rates, 0), "B/s"), format_rate(curve_at(rates, bytes), "B/s"),
                "by size");
}

static char *describe_spill(const machine_model *work)
{
    const int64_t huge = INT64_C(1) << 31;
    double spill = 1 / curve_at(&work->spill, huge);

    return g_strdup_printf("reduce at %s, copy at %s",
                           format_rate(1 / (1 / curve_at(&work->reduce, huge) + spill), "B/s").text,
                           format_rate(1 / (1 / curve_at(&work->copy, huge) + spill), "B/s").text);
}

static char *describe_parameter(const machine_parameter *p, const machine_model *m, int64_t largest)
{
    curve c = p->fit.label ? parameter_curve(p, m) : (curve){0};

    if (c.length == 0)
        return NULL;
    if (p == PARAMETER(spill))
        return describe_spill(m);
    return p->form == FORM_RATES ? rates_up_to(&c, largest) : seconds_up_to(&c, largest);
}

/* NULL for a figure that this machine does not have. */
static char *describe(const model_params *f, const cluster_spec *b, fit_target which,
                      int64_t largest)
{
    switch (which) {
    case FIT_LATENCY:
        return g_strdup(format_seconds(one_way_seconds(f, 0)).text);
    case FIT_BANDWIDTH:
        return g_strdup(format_rate(1 / curve_at(&f->wire, largest), "B/s").text);
    case FIT_FAR_LATENCY:
        if (b->topology != SHAPE_FAT_TREE)
            return NULL;
        return g_strdup(format_seconds(f->far_latency > 0
                                           ? fmax(f->far_latency, one_way_seconds(f, 0))
                                           : one_way_seconds(f, 0) + b->latency)
                            .text);
    case FIT_EAGER_LIMIT:
        return g_strdup(format_bytes(f->model.detached_below).text);
    case FIT_SEND:
        return seconds_up_to(&f->model.isend, f->model.detached_below - 1);
    case FIT_RECV:
        return seconds_up_to(&f->model.recv, f->model.detached_below - 1);
    case FIT_NODE_LATENCY:
        return g_strdup(format_seconds(f->node_latency).text);
    case FIT_NODE_BANDWIDTH:
        return g_strdup(format_rate(f->node_bandwidth, "B/s").text);
    default:
        return describe_parameter(&machine_parameters[which - FIT_TABLE], &f->model, largest);
    }
}

static json_t *describe_figures(const model_params *f, const cluster_spec *b, int64_t largest)
{
    static const char *const bases[] = {"assumed", "given", "fitted"};
    static const char *const names[FIT_TABLE] = {
        "latency",       "bandwidth",        "far latency",  "eager limit",
        "send overhead", "receive overhead", "node latency", "node bandwidth",
    };
    json_t *all = json_array();

    for (fit_target which = 0; which < FIT_TABLE || machine_parameters[which - FIT_TABLE].name;
         which++) {
        const char *name =
            which < FIT_TABLE ? names[which] : machine_parameters[which - FIT_TABLE].fit.label;
        g_autofree char *value = describe(f, b, which, largest);
        if (value)
            json_array_append_new(all, json_pack("{ss ss ss}", "name", name, "value", value,
                                                 "basis", bases[f->basis[which]]));
    }
    return all;
}

static json_t *describe_ranges(const curve *one_way)
{
    json_t *all = json_array();

    for (int i = 0; i < one_way->length; i++) {
        const struct curve_range *r = &one_way->ranges[i];
        json_array_append_new(all, json_pack("{sI sf so*}", "from", (json_int_t)r->above + (i > 0),
                                             "latency", r->constant, "bandwidth",
                                             r->slope > 0 ? json_real(1 / r->slope) : NULL));
    }
    return all;
}

static int64_t largest_size(const json_t *result)
{
    const json_t *row;
    int64_t largest = 0;
    size_t i;

    json_array_foreach (json_object_get(result, "results"), i, row)
        if (field_is(row, "status", "ok"))
            largest = MAX(largest, integer_field(row, "bytes"));
    return largest;
}

/* A fit follows its own input better than it predicts anything else. One to a ping-pong alone says
 * nothing of its error on collectives, and keeps that of a nominal platform. */
#define MIN_MODEL_ERROR 0.1

/* The platform keeps what its users need to know about the fit. */
static void record(const json_t *result, cluster_spec *b, bool saw_collectives)
{
    g_autoptr(GString) assumed = g_string_new(NULL);
    double error = number_field(json_object_get(result, "summary"), "mean_error");
    const json_t *item;
    size_t i;

    json_array_foreach (json_object_get(result, "figures"), i, item)
        if (field_is(item, "basis", "assumed"))
            g_string_append_printf(assumed, "%s%s", assumed->len ? ", " : "",
                                   text_field(item, "name"));

    g_autofree char *largest = g_strdup_printf("%.0f", number_field(result, "valid_up_to"));
    cluster_spec_set(b, BASIS_PROPERTY, "calibrated");
    cluster_spec_set(b, VALID_UP_TO_PROPERTY, largest);
    if (saw_collectives)
        cluster_spec_set(b, MODEL_ERROR_PROPERTY,
                         number_spell(fmax(ceil(error * 1e4) / 1e4, MIN_MODEL_ERROR)).text);
    if (assumed->len)
        cluster_spec_set(b, ASSUMED_PROPERTY, assumed->str);
}

static bool check_room(const calibration *q, GError **error)
{
    const GArray *timings = q->measured->timings;
    wiring plan;

    if (!cluster_spec_wire(q->cluster_spec, &plan, error))
        return false;
    for (unsigned i = 0; i < timings->len; i++) {
        const timing *t = &g_array_index(timings, timing, i);
        int nodes = (t->ranks - 1) / t->ranks_per_node + 1;

        if (nodes > plan.nodes || t->ranks_per_node > q->cluster_spec->cores)
            return fault_at(error, t->file, t->line,
                            "this ran on %d node%s with %d rank%s each; raise --nodes or --cores",
                            nodes, nodes == 1 ? "" : "s", t->ranks_per_node,
                            t->ranks_per_node == 1 ? "" : "s");
    }
    return plan.nodes > 1 || q->measured->probes[PROBE_NEAR]->len == 0 ||
           fault_set(error, FAULT_INPUT, "a network needs two nodes or more; raise --nodes");
}

static bool fit(const calibration *q, const setup *s, model_params *f, GError **error)
{
    measurements *m = q->measured;

    for (fit_target which = 0; which < FIT_TARGETS; which++)
        f->basis[which] = q->given[which] ? BASIS_GIVEN : BASIS_ASSUMED;
    if (!check_room(q, error) || !probes_fit(m, q->cluster_spec, f, error))
        return false;
    if (m->timings->len)
        return fit_collectives(m, q->cluster_spec, s, f, error);
    return f->flight.length ||
           fault_set(error, FAULT_INPUT,
                     "too little data: nothing was timed between two nodes; measure there, as with "
                     "'mpirun -np 2 --map-by node collsim measure -o FILE'");
}

static void note_doubts(json_t *result, const calibration *q, const model_params *f)
{
    double median = number_field(json_object_get(result, "summary"), "median_error");

    if (median > POOR_FIT)
        result_note(result,
                    "the fit is poor, with a median error of %s; check that the data are from one "
                    "machine and that the topology options describe it",
                    format_percent(median, 1).text);
    if (f->far_latency > 0 && f->far_latency < one_way_seconds(f, 0))
        result_note(result, "the far latency, %s, is below the near one, and is raised to that",
                    format_seconds(f->far_latency).text);
    if ((q->given[FIT_LATENCY] && f->basis[FIT_LATENCY] == BASIS_FITTED) ||
        (q->given[FIT_BANDWIDTH] && f->basis[FIT_BANDWIDTH] == BASIS_FITTED))
        result_note(result, "the measurements take the place of the latency or bandwidth given");
}

json_t *study_calibrate(const calibration *question, const setup *s, GError **error)
{
    const measurements *m = question->measured;
    g_autofree model_params *f = g_new0(model_params, 1);
    setup own = *s;

    own.pool.cache = false; /* no trial platform is ever seen again */
    own.placement.oversubscribe = true;

    g_autoptr(platform) p =
        fit(question, &own, f, error) ? platform_of(f, question->cluster_spec, error) : NULL;
    g_autoptr(json_t) result = result_new("calibrate", NULL);
    if (!p || !add_predictions(result, m, p, &own, error))
        return NULL;

    g_autoptr(GArray) stream = samples_thinned(m->probes[PROBE_STREAM]);
    for (unsigned i = 0; i < stream->len; i++)
        add_probe_row(result, PROBE_STREAM, *sample_at(stream, i),
                      stream_seconds(f, sample_at(stream, i)->bytes));
    if (!assess_accuracy(result)) {
        fault_set(error, FAULT_INPUT, "too little data: measure a ping-pong or a collective");
        return NULL;
    }

    int64_t largest = largest_size(result);
    json_object_update_new(result, json_pack("{so so sI}", "figures",
                                             describe_figures(f, question->cluster_spec, largest),
                                             "ranges", describe_ranges(&f->pingpong), "valid_up_to",
                                             (json_int_t)largest));
    note_doubts(result, question, f);
    record(result, question->cluster_spec, question->measured->timings->len > 0);
    return g_steal_pointer(&result);
}
