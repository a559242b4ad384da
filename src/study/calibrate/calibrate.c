#include "study/calibrate/calibrate.h"

#include "base/format.h"
#include "base/words.h"
#include "calibrate/probes.h"
#include "platform/units.h"
#include "study/calibrate/gpus.h"
#include "study/calibrate/validate.h"

#include <math.h>

#define POOR_FIT 0.15       /* a median error */
#define MISSED_FIT 0.3      /* a median error: more than a platform has that was never fitted */
#define MISSED_PINGPONG 0.2 /* an error that no more than a quarter of its sizes may have */

/* What all networks, or all nodes, lie within. */
typedef struct {
    const char *name;
    double min_latency, max_latency, min_bandwidth, max_bandwidth;
} plausible;

static const plausible any_network = {"network", 200e-9, 0.5, 1e6, 1e12};
static const plausible any_node = {"node", 20e-9, 0.5, 1e7, 1e12};

#define MIN_BYTES_IN_FLIGHT 50 /* latency times bandwidth: less than one packet */
#define MIN_FAR_SHARE 0.8      /* of the near latency; noise explains no less */

/* The platform keeps what its users need to know about the fit. It predicts nothing better than it
 * matches its own input. */
static void annotate_platform(const calibrate_result *result, const calibration *q,
                              bool saw_network)
{
    cluster_spec *spec = q->cluster_spec;
    double error = result->accuracy.summary.mean_error;
    double typical = has_collectives(q->measured) ? ERROR_WITH_COLLECTIVES
                     : saw_network                ? ERROR_POINT_TO_POINT
                                                  : ERROR_NOMINAL;
    string_list assumed = {0};

    FOR_EACH (p, result->figures)
        if (p->basis == BASIS_ASSUMED)
            APPEND(assumed, p->name);
    cluster_spec_set(spec, BASIS_PROPERTY, "calibrated");
    cluster_spec_set(spec, VALID_UP_TO_PROPERTY, count_to_text(result->valid_up_to).text);
    cluster_spec_set(spec, MODEL_ERROR_PROPERTY,
                     number_to_text(fmax(ceil(error * 100) / 100, typical)).text);
    if (assumed.count)
        cluster_spec_set(spec, ASSUMED_PROPERTY, join_strings(assumed, ", "));
}

static bool check_room(const calibration *q, GError **error)
{
    wiring plan;

    if (!cluster_spec_wire(q->cluster_spec, &plan, error))
        return false;
    FOR_EACH (t, q->measured->timings) {
        int nodes = (t->ranks - 1) / t->ranks_per_node + 1;

        if (nodes > plan.nodes || t->ranks_per_node > q->cluster_spec->cores)
            return fault_at(
                error, t->file, t->line, "this ran on %s with %s each; raise --nodes or %s",
                format_plural(nodes, "node").text, format_plural(t->ranks_per_node, "rank").text,
                q->cluster_spec->gpu ? "--gpus" : "--cores");
    }
    return plan.nodes > 1 || q->measured->probes[PROBE_NEAR].count == 0 ||
           fault_set(error, FAULT_INPUT, "a network needs two nodes or more; raise --nodes");
}

/* A figure that was not fitted is given as NAN, and passes. */
static bool is_plausible(const plausible *range, double latency, double bandwidth)
{
    return !(latency < range->min_latency || latency > range->max_latency ||
             bandwidth < range->min_bandwidth || bandwidth > range->max_bandwidth ||
             latency * bandwidth < MIN_BYTES_IN_FLIGHT);
}

static bool check_figures(const plausible *range, double latency, bool latency_fitted,
                          double bandwidth, bool bandwidth_fitted, GError **error)
{
    return is_plausible(range, latency_fitted ? latency : NAN,
                        bandwidth_fitted ? bandwidth : NAN) ||
           fault_set(error, FAULT_INPUT,
                     "the fit gives %s and %s, which no %s has; check the units of the sizes and "
                     "the times",
                     format_seconds(latency).text, format_rate(bandwidth, "B/s").text, range->name);
}

static bool check_machine(const model_params *fit, GError **error)
{
    double latency = one_way_seconds(fit, 0), bandwidth = 1 / curve_at(&fit->wire, G_MAXINT);
    bool has_latency = fit->basis[FIT_LATENCY] == BASIS_FITTED, inside = fit->inside.length;
    bool has_rate =
        fit->basis[FIT_BANDWIDTH] == BASIS_FITTED || fit->basis[FIT_FLOW] == BASIS_FITTED;

    if (!check_figures(&any_network, latency, has_latency, bandwidth, has_rate, error) ||
        !check_figures(&any_node, fit->node_latency, inside, fit->node_bandwidth, inside, error))
        return false;
    if (has_latency && fit->basis[FIT_FAR_LATENCY] != BASIS_ASSUMED &&
        fit->far_latency < MIN_FAR_SHARE * latency)
        return fault_set(error, FAULT_INPUT,
                         "far nodes take %s, and near ones %s; check which is which",
                         format_seconds(fit->far_latency).text, format_seconds(latency).text);
    return true;
}

static bool fit_all(const calibration *q, const setup *s, fitted_machine *fitted, GError **error)
{
    measurements *m = q->measured;
    model_params *known = &fitted->known;

    for (fit_target which = 0; which < FIT_TARGETS; which++)
        known->basis[which] = q->given[which] ? BASIS_GIVEN : BASIS_ASSUMED;
    if (!probes_fit(m, q->cluster_spec, known, error))
        return false;
    if (m->timings.count == 0 && !known->flight.length)
        return fault_set(error, FAULT_INPUT,
                         "too little data: nothing was timed between two nodes; measure there, as "
                         "with 'mpirun -np 2 --map-by node collsim measure -o FILE'");
    return check_machine(known, error) && fit_timings(m, s, fitted, error);
}

/* The error that a quarter of a ping-pong's sizes reach. */
static double worst_quartile(const calibrate_result *result, probe kind)
{
    double_list errors = {0};

    FOR_EACH (row, result->accuracy.results)
        if (row->time && strcmp(row->algorithm, probe_name(kind)) == 0)
            APPEND(errors, fabs(row->time->error));
    return quantile(errors, 0.75);
}

static bool check_fit(const calibrate_result *result, GError **error)
{
    double median = result->accuracy.summary.median_error;
    double quartile =
        fmax(worst_quartile(result, PROBE_NEAR), worst_quartile(result, PROBE_INSIDE));

    return (quartile <= MISSED_PINGPONG && median <= MISSED_FIT) ||
           fault_set(
               error, FAULT_INPUT,
               "the fit misses much of its own input by %s or more; check the units, that "
               "the data are from one idle machine, and that the topology options describe it",
               format_percent(fmax(quartile, median), 1).text);
}

static void note_poor_fit(accuracy_result *result)
{
    double median = result->summary.median_error;

    if (median > POOR_FIT)
        note_add(&result->header.notes,
                 "the fit is poor, with a median error of %s; check that the data are from one "
                 "machine and that the topology options describe it",
                 format_percent(median, 1).text);
}

static void note_warnings(accuracy_result *result, const calibration *q, const model_params *fit)
{
    string_list *notes = &result->header.notes;

    note_poor_fit(result);
    if (fit->far_latency > 0 && fit->far_latency < one_way_seconds(fit, 0))
        note_add(notes,
                 "the latency between leaf switches, %s, is below that on one switch, so it is "
                 "raised to that",
                 format_seconds(fit->far_latency).text);
    if ((q->given[FIT_LATENCY] && fit->basis[FIT_LATENCY] == BASIS_FITTED) ||
        (q->given[FIT_BANDWIDTH] && fit->basis[FIT_BANDWIDTH] == BASIS_FITTED))
        note_add(notes, "the latency or bandwidth that you gave is not used, because the "
                        "measurements decide it");
}

/* Compares the fitted machine with what it was fitted to. */
static bool assess(calibrate_result *result, const measurements *m, const platform *p,
                   const setup *s, GError **error)
{
    if (!add_predictions(&result->accuracy, m, p, s, error))
        return false;
    if (!assess_accuracy(&result->accuracy))
        return fault_set(error, FAULT_INPUT,
                         "too little data: measure a ping-pong or a collective");
    FOR_EACH (row, result->accuracy.results)
        if (row->time)
            result->valid_up_to = MAX(result->valid_up_to, row->bytes);
    return true;
}

static bool calibrate_cores(calibrate_result *result, const calibration *q, const setup *s,
                            fitted_machine *fitted, GError **error)
{
    if (!fit_all(q, s, fitted, error))
        return false;

    g_autofree model_params *fit = g_memdup2(&fitted->known, sizeof *fit);
    unknowns_apply(&fitted->unknowns, fit);
    if (!check_machine(fit, error) || !model_params_apply(fit, q->cluster_spec, error))
        return false;

    g_autoptr(platform) p = platform_at(fitted, &fitted->unknowns, error);
    if (!p || !assess(result, q->measured, p, s, error))
        return false;
    result->figures = describe_parameters(fit, q->cluster_spec, result->valid_up_to);
    result->ranges = describe_pingpong(fit);
    if (!check_fit(result, error) || !advise_measurement(fitted, s, &result->measure_next, error))
        return false;
    note_warnings(&result->accuracy, q, fit);
    annotate_platform(result, q, fit->basis[FIT_LATENCY] == BASIS_FITTED);
    return true;
}

static bool calibrate_gpus(calibrate_result *result, const calibration *q, const setup *s,
                           cluster_spec *given, fitted_machine *fitted, GError **error)
{
    if (!gpus_fit(q, s, given, fitted, error))
        return false;

    g_autoptr(platform) p = platform_at(fitted, &fitted->unknowns, error);
    cluster_spec_clear(q->cluster_spec);
    cluster_spec_copy(q->cluster_spec, given);
    if (!p || !gpu_unknowns_apply(&fitted->unknowns, fitted->nccl, q->cluster_spec, error) ||
        !assess(result, q->measured, p, s, error) || !check_fit(result, error))
        return false;
    result->figures = gpus_describe(q, fitted, p);
    note_poor_fit(&result->accuracy);
    annotate_platform(result, q, true);
    return true;
}

calibrate_result *study_calibrate(const calibration *question, const setup *s, GError **error)
{
    g_autofree fitted_machine *fitted = g_new0(fitted_machine, 1);
    calibrate_result result = {.accuracy.header = result_header_new("calibrate", NULL)};
    g_auto(cluster_spec) given;
    setup own = *s;

    own.pool.cache = false; /* the fit's platforms are never used again */
    own.placement.oversubscribe = true;
    cluster_spec_copy(&given, question->cluster_spec);
    fitted->cluster_spec = &given;
    return check_room(question, error) &&
                   (given.gpu ? calibrate_gpus(&result, question, &own, &given, fitted, error)
                              : calibrate_cores(&result, question, &own, fitted, error))
               ? KEEP(calibrate_result, result)
               : NULL;
}
