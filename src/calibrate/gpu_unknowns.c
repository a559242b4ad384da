#include "calibrate/gpu_unknowns.h"

#include "platform/units.h"

#include <math.h>

enum {
    DIGITS = 4,
    ALL_PROTOCOLS = (1 << COLLSIM_PROTOCOLS) - 1
};

static bool is_rate(fit_target which)
{
    return which == FIT_BANDWIDTH || which == FIT_NODE_BANDWIDTH ||
           which == fitted_as(PARAMETER(channel_rate));
}

/* Unknowns are costs, so a rate's is its inverse. `least` is for rates, and may be 0. */
static void add(unknowns *u, unsigned done, struct role role, double typical, double spread,
                double least)
{
    double cost = is_rate(role.target) ? 1 / fmax(typical, least) : typical;

    if (!(role.needs & done))
        return;
    u->roles[u->count] = role;
    u->values[u->count++] =
        (unknown){cost, cost, .spread = spread, .max = least > 0 ? 1 / least : 0};
}

void gpu_unknowns_choose(unknowns *u, const cluster_spec *spec, shown_rates shown,
                         activity_list activities)
{
    const struct {
        const machine_parameter *row;
        unsigned messages;
        double spread;
    } costs[] = {
        {PARAMETER(launch), WORK_SENDS_INSIDE | WORK_SENDS_BETWEEN, 0.5},
        {PARAMETER(link_step), WORK_SENDS_INSIDE, 0.5},
        {PARAMETER(network_step), WORK_SENDS_BETWEEN, 0.7},
        {PARAMETER(channel_rate), WORK_SENDS_INSIDE | WORK_SENDS_BETWEEN, 0.5},
    };
    g_autofree machine_model *m = g_new(machine_model, 1);
    unsigned done = 0, inside = WORK_SENDS_INSIDE * ALL_PROTOCOLS;
    unsigned between = WORK_SENDS_BETWEEN * ALL_PROTOCOLS;
    unsigned by_nccl = (inside | between) & ~(unsigned)(WORK_SENDS_INSIDE | WORK_SENDS_BETWEEN);

    gpu_describe(spec->gpu, spec->cores, spec->nvlink, m);
    FOR_EACH (a, activities)
        done |= a->work;
    u->count = 0;
    add(u, done, (struct role){FIT_BANDWIDTH, 0, between}, spec->bandwidth, 0.5, shown.nic);

    /* A link that comes near its nominal rate is the one that we took it for, and those vary
     * little. */
    add(u, done, (struct role){FIT_NODE_BANDWIDTH, 0, inside}, spec->node_bandwidth,
        2 * shown.link > spec->node_bandwidth ? 0.1 : 0.5, shown.link);
    add(u, done, (struct role){FIT_LATENCY, 0, WORK_SENDS_BETWEEN}, spec->latency, 1, 0);
    add(u, done, (struct role){FIT_NODE_LATENCY, 0, WORK_SENDS_INSIDE}, spec->node_latency, 1, 0);
    add(u, done, (struct role){fitted_as(PARAMETER(channel_launch)), 0, by_nccl}, m->channel_launch,
        0.8, 0);
    add(u, done, (struct role){fitted_as(PARAMETER(proxy_launch)), 0, by_nccl & between},
        m->proxy_launch, 0.8, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(costs); i++)
        for (int p = 0; p < NCCL_PROTOCOLS; p++)
            add(u, done,
                (struct role){fitted_as(costs[i].row), p, costs[i].messages << (COLLSIM_LL + p)},
                parameter_values(costs[i].row, m)[p], costs[i].spread, 0);
}

static double *place_of(struct role role, cluster_spec *spec, machine_model *m)
{
    switch (role.target) {
    case FIT_BANDWIDTH:
        return &spec->bandwidth;
    case FIT_NODE_BANDWIDTH:
        return &spec->node_bandwidth;
    case FIT_LATENCY:
        return &spec->mpi_latency;
    case FIT_NODE_LATENCY:
        return &spec->node_latency;
    default:
        return parameter_values(&machine_parameters[role.target - FIT_TABLE], m) + role.level;
    }
}

bool gpu_unknowns_apply(const unknowns *u, nccl_settings nccl, cluster_spec *spec, GError **error)
{
    g_autofree machine_model *m = g_new(machine_model, 1);

    gpu_describe(spec->gpu, spec->cores, spec->nvlink, m);
    spec->mpi_latency = spec->latency;
    for (int i = 0; i < u->count; i++) {
        double cost = u->values[i].value;

        *place_of(u->roles[i], spec, m) =
            number_rounded(is_rate(u->roles[i].target) ? 1 / cost : cost, DIGITS);
    }
    cluster_spec_set_protocol(spec,
                              fmin(default_send_overhead(spec->mpi_latency), spec->mpi_latency / 2),
                              TYPICAL_EAGER_LIMIT);
    if (!cluster_spec_describe_nodes(spec, error))
        return false;
    for (int i = 0; i < u->count; i++)
        if (u->roles[i].target >= FIT_TABLE)
            cluster_spec_set_parameter(spec, &machine_parameters[u->roles[i].target - FIT_TABLE],
                                       m);
    for (int p = 0; p < NCCL_PROTOCOLS; p++)
        m->nccl_protocols[p] = nccl.protocols >> p & 1;
    m->nccl_channels = nccl.channels;
    if (nccl.protocols)
        cluster_spec_set_parameter(spec, PARAMETER(nccl_protocols), m);
    if (nccl.channels)
        cluster_spec_set_parameter(spec, PARAMETER(nccl_channels), m);
    return true;
}

bool gpu_is_fitted(const unknowns *u, fit_target target, int level)
{
    for (int i = 0; i < u->count; i++)
        if (u->roles[i].target == target && u->roles[i].level == level)
            return !u->values[i].pinned;
    return false;
}
