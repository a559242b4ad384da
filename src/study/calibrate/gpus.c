#include "study/calibrate/gpus.h"

#include "base/format.h"
#include "schedule/topology.h"
#include "study/calibrate/validate.h"

#include <math.h>

enum {
    FIRST_WITH_NVLS = 9,    /* the generation of Hopper */
    FIRST_LIKE_OURS = 22304 /* the version of NCCL from which its tuning model has our latencies */
};

#define TYPICAL_LATENCY 1e-6
#define SLOWEST_PORT 12.5e9 /* that a machine with GPUs is taken to have */
#define ABOVE_NOMINAL 1.15  /* a rate that no link reaches, over the figure that we have for it */
#define CLEARLY_BETTER 0.7  /* of the misfit, for other protocols to be believed */
#define GOOD_MISFIT 1.0     /* for each timing, where no other settings need be tried */

static bool is_call(const timing *t, collsim_collective collective)
{
    return !t->pattern.kind && t->collective == collective;
}

/* The bytes per second that so many ranks must have exchanged with the others, whatever the
 * algorithm. */
static double least_rate(const timing *t, int inside)
{
    double outside = t->ranks - inside, blocks = outside > 0;

    if (is_call(t, COLLSIM_ALLREDUCE))
        blocks = 2 * outside / t->ranks;
    if (is_call(t, COLLSIM_ALLGATHER) || is_call(t, COLLSIM_REDUCE_SCATTER))
        blocks = outside;
    if (is_call(t, COLLSIM_ALLTOALL))
        blocks = outside * inside;
    return blocks * (double)t->bytes / t->seconds;
}

/* ---- The timings to fit ---------------------------------------------------------------------- */

/* No ring or tree moves an allreduce's data faster than the GPUs' links do. */
static bool outruns_links(const timing *t, const cluster_spec *spec)
{
    return is_call(t, COLLSIM_ALLREDUCE) && is_of_nccl(t) &&
           spec->gpu->generation >= FIRST_WITH_NVLS &&
           least_rate(t, 1) > ABOVE_NOMINAL * MAX(spec->node_bandwidth, spec->gpu->nvlink_rate);
}

static bool is_reduced_in_switch(const timing *t, timing_list all, const cluster_spec *spec)
{
    FOR_EACH (other, all)
        if (is_call(t, COLLSIM_ALLREDUCE) && other->ranks == t->ranks &&
            other->ranks_per_node == t->ranks_per_node &&
            choice_equal(&other->choice, &t->choice) && outruns_links(other, spec))
            return true;
    return false;
}

static bool has_stand_in(const timing *t, timing_list all)
{
    FOR_EACH (other, all)
        if (is_of_nccl(other) && !other->pattern.kind && !other->maybe_in_switch &&
            !overlaps_next_call(other) && other->ranks == t->ranks &&
            other->ranks_per_node == t->ranks_per_node)
            return true;
    return false;
}

/* Why a timing would mislead the fit; or NULL. */
static string objection_to(const timing *t, timing_list all, const cluster_spec *spec,
                           bool has_nccl)
{
    if (is_reduced_in_switch(t, all, spec))
        return keep_printf(
            "the allreduces on %s are faster than the GPUs' links allow, so the "
            "switch reduced them (NVLS), which collsim does not model; they are left "
            "out, and NCCL_NVLS_ENABLE=0 avoids that",
            format_plural(t->ranks, "GPU").text);
    if (overlaps_next_call(t))
        return "broadcasts and reductions are left out of the fit, since calls that are queued "
               "back to back overlap";
    if (t->maybe_in_switch && has_stand_in(t, all))
        return "allreduces that the switch may have reduced are left out of the fit, where other "
               "timings cover as many GPUs";
    if (t->pattern.kind == PATTERN_SENDRECV && has_stand_in(t, all))
        return "sendrecv is left out of the fit, where collectives cover as many GPUs; NCCL gives "
               "one pair only some of its channels, which collsim does not model";
    if (has_nccl && !is_of_nccl(t) && t->bytes > SMALL_MESSAGE)
        return "the rates are fitted to NCCL's timings; of MPI's, only those of small messages are "
               "used, for its latency";
    return NULL;
}

/* With nothing else to go by, broadcasts and the like will do. */
static void choose_timings(measurements *m, const cluster_spec *spec)
{
    timing_list all = all_timings(m), kept = {0};
    string_list objections = {0};
    bool has_nccl = false;

    FOR_EACH (t, all)
        has_nccl = has_nccl || is_of_nccl(t);
    FOR_EACH (t, all) {
        string objection = objection_to(t, all, spec, has_nccl);

        if (objection)
            note_add(&objections, "%s", objection);
        else
            APPEND(kept, *t);
    }
    if (kept.count == 0 && objections.count == 1 && overlaps_next_call(all.at))
        kept = all;
    else
        FOR_EACH (objection, objections)
            note_add(&m->notes, "%s", *objection);
    m->timings = kept;
    memset(m->probes, 0, sizeof m->probes);
}

/* ---- The network, where the user has not described it ---------------------------------------- */

static double node_rate_in(const timing *t)
{
    return least_rate(t, t->ranks_per_node);
}

static shown_rates rates_shown(const measurements *m, const cluster_spec *spec)
{
    int rails = MIN(spec->nics, spec->cores);
    shown_rates shown = {0};

    FOR_EACH (t, m->timings) {
        double nics =
            (rail_of_gpu(t->ranks_per_node - 1, spec->cores, rails) + 1.0) * spec->nics / rails;

        shown.nic = fmax(shown.nic, node_rate_in(t) / nics);
        if (t->ranks == t->ranks_per_node)
            shown.link = fmax(shown.link, least_rate(t, 1));
    }
    return shown;
}

static double greatest_node_rate(const measurements *m)
{
    double rate = 0;

    FOR_EACH (t, m->timings)
        rate = fmax(rate, node_rate_in(t));
    return rate;
}

/* The most that one of the user's NICs can carry. */
static double nic_limit(const cluster_spec *given)
{
    return ABOVE_NOMINAL * (given->bandwidth > 0 ? given->bandwidth : given->gpu->pcie_rate);
}

static int fewest_nics(const cluster_spec *given, double node_rate)
{
    int most = MIN(given->cores, COLLSIM_MAX_RAILS), nics = 1;

    while (nics < most && nics * nic_limit(given) < node_rate)
        nics = MIN(2 * nics, most);
    return nics;
}

/* For nodes that have so many NICs, and send about so many bytes a second; or 0 if that is unknown.
 */
static void set_network(cluster_spec *spec, const cluster_spec *given, int nics, double node_rate)
{
    spec->nics = nics;
    spec->port_rate = spec->bandwidth = given->bandwidth;
    if (given->bandwidth == 0) {
        spec->port_rate = SLOWEST_PORT * exp2(ceil(log2(fmax(node_rate / nics / SLOWEST_PORT, 1))));
        spec->bandwidth = node_rate > 0 ? node_rate / nics : spec->port_rate;
    }
    if (given->latency == 0)
        spec->latency = TYPICAL_LATENCY;
}

/* ---- The fit --------------------------------------------------------------------------------- */

static bool leaves_protocol_to_nccl(const measurements *m)
{
    FOR_EACH (t, m->timings)
        if (!t->pattern.kind && is_of_nccl(t) && t->collective != COLLSIM_ALLTOALL &&
            t->choice.parameters[parameter_index(t->choice.algorithm, "protocol",
                                                 strlen("protocol"))] == 0)
            return true;
    return false;
}

/* Sites and network plugins turn protocols off, and a log need not say so. */
static bool try_fewer_protocols(measurements *m, const setup *s, fitted_machine *fitted,
                                double misfit, GError **error)
{
    static const int without_ll128 = 1 | 4, simple_only = 4;
    const int others[] = {without_ll128, simple_only};
    g_autofree fitted_machine *tried = g_memdup2(fitted, sizeof *fitted);
    double least = CLEARLY_BETTER * misfit;

    for (size_t i = !fitted->cluster_spec->nvlink; i < G_N_ELEMENTS(others); i++) {
        tried->nccl.protocols = others[i];
        if (!fit_gpu_timings(m, s, tried, &misfit, error))
            return false;
        if (misfit < least) {
            least = misfit;
            *fitted = *tried;
        }
    }
    return true;
}

static double fitted_nic_rate(const fitted_machine *fitted)
{
    const unknowns *u = &fitted->unknowns;

    return u->roles[0].target == FIT_BANDWIDTH ? 1 / u->values[0].value : 0;
}

/* A ring may have sent twice as much as the times prove, so a guess of the NICs can turn out low.
 */
static bool fit_network(const calibration *q, const setup *s, cluster_spec *spec,
                        fitted_machine *fitted, double *misfit, GError **error)
{
    const cluster_spec *given = q->cluster_spec;
    measurements *m = q->measured;
    double node_rate = greatest_node_rate(m);
    bool guessed = !q->nics_given && !m->gpus.nics;
    int nics = q->nics_given ? given->nics : guessed ? fewest_nics(given, node_rate) : m->gpus.nics;

    if (node_rate == 0 && given->bandwidth == 0 && given->nodes != 1)
        return fault_set(error, FAULT_INPUT,
                         "too little data: nothing was timed on two nodes; add such a log, or "
                         "describe the network with --network and --nics");
    do {
        set_network(spec, given, nics, node_rate);
        fitted->shown = rates_shown(m, spec);
        if (!fit_gpu_timings(m, s, fitted, misfit, error))
            return false;
        node_rate = nics * fitted_nic_rate(fitted);
    } while (guessed && (nics = fewest_nics(given, node_rate)) > spec->nics);

    if (!q->nics_given && node_rate > 0)
        note_add(&m->notes, "a node is taken to have %s, %s; --nics says otherwise",
                 format_plural(spec->nics, "NIC").text,
                 guessed ? "the fewest that explain the times" : "as the logs show");
    if (fitted_nic_rate(fitted) > nic_limit(given))
        note_add(
            &m->notes,
            "the times need %s from each NIC, which is more than it can have; check --nics and "
            "--network, and that the switches did not reduce the data",
            format_rate(fitted_nic_rate(fitted), "B/s").text);
    return true;
}

bool gpus_fit(const calibration *q, const setup *s, cluster_spec *spec, fitted_machine *fitted,
              GError **error)
{
    measurements *m = q->measured;
    double misfit = 0;

    choose_timings(m, spec);
    if (m->timings.count == 0 && m->notes.count)
        return fault_set(error, FAULT_INPUT, "nothing is left to fit: %s",
                         m->notes.at[m->notes.count - 1]);
    if (m->gpus.version && m->gpus.version < FIRST_LIKE_OURS && leaves_protocol_to_nccl(m))
        note_add(&m->notes,
                 "the logs are of NCCL 2.%d, which may change its algorithm or protocol at other "
                 "sizes than collsim does; collsim follows 2.30",
                 m->gpus.version / 100 % 100);
    fitted->nccl.channels = MIN(m->gpus.channels, (int)PARAMETER(nccl_channels)->range[0].max);
    return fit_network(q, s, spec, fitted, &misfit, error) &&
           (misfit < GOOD_MISFIT * (double)m->timings.count || !leaves_protocol_to_nccl(m) ||
            try_fewer_protocols(m, s, fitted, misfit, error));
}

/* ---- What was found -------------------------------------------------------------------------- */

static const char *const protocol_titles[NCCL_PROTOCOLS] = {"LL", "LL128", "Simple"};

static basis basis_of(const calibration *q, const unknowns *u, fit_target which, int level)
{
    return gpu_is_fitted(u, which, level) ? BASIS_FITTED
           : q->given[which]              ? BASIS_GIVEN
                                          : BASIS_ASSUMED;
}

static string spell(double value, bool rate)
{
    return keep_string(rate ? format_rate(value, "B/s").text : format_seconds(value).text);
}

fitted_parameter_list gpus_describe(const calibration *q, const fitted_machine *fitted,
                                    const platform *p)
{
    const cluster_spec *spec = q->cluster_spec;
    const unknowns *u = &fitted->unknowns;
    g_autofree machine_model *m = g_new(machine_model, 1);
    fitted_parameter_list all = {0};
    string_list allowed = {0};

    APPEND(all, {"bandwidth", spell(spec->bandwidth, true), basis_of(q, u, FIT_BANDWIDTH, 0)});
    APPEND(all, {"node bandwidth", spell(spec->node_bandwidth, true),
                 basis_of(q, u, FIT_NODE_BANDWIDTH, 0)});
    APPEND(all, {"latency", spell(spec->mpi_latency, false), basis_of(q, u, FIT_LATENCY, 0)});
    APPEND(all,
           {"node latency", spell(spec->node_latency, false), basis_of(q, u, FIT_NODE_LATENCY, 0)});
    machine_model_read(platform_setting, p, 0, m, NULL);
    APPEND(all, {"launch of a channel", spell(m->channel_launch, false),
                 basis_of(q, u, fitted_as(PARAMETER(channel_launch)), 0)});
    APPEND(all, {"launch of the proxy", spell(m->proxy_launch, false),
                 basis_of(q, u, fitted_as(PARAMETER(proxy_launch)), 0)});
    for (int i = 0; i < NCCL_PROTOCOLS; i++) {
        if (fitted->nccl.protocols >> i & 1)
            APPEND(allowed, protocol_titles[i]);
        for (const machine_parameter *row = machine_parameters; row->name; row++)
            if (row->form == FORM_TRIPLE && row->fit.label)
                APPEND(all, {keep_printf("%s %s", protocol_titles[i], row->fit.label),
                             spell(parameter_values(row, m)[i], row == PARAMETER(channel_rate)),
                             basis_of(q, u, fitted_as(row), i)});
    }
    if (allowed.count)
        APPEND(all, {"protocols", join_strings(allowed, ", "), BASIS_FITTED});
    return all;
}
