#include "study/calibrate/advice.h"

#include "study/calibrate/prediction.h"

#include <math.h>

enum {
    MAX_NODES = 4,
    MAX_RANKS_TRIED = 256
};

#define MIN_EFFECT 0.01

typedef enum {
    ADVISE_PINGPONG,
    ADVISE_INSIDE,
    ADVISE_MEMORY,
    ADVISE_PAIRS,
    ADVISE_BOTH_WAYS,
    ADVISE_COLLECTIVE,
    ADVICES
} advice_kind;

static const char *const measurement_names[ADVICES] = {
    [ADVISE_PINGPONG] = "osu_latency between two nodes",
    [ADVISE_INSIDE] = "osu_latency between two ranks of one node, for --inside-node",
    [ADVISE_MEMORY] = "STREAM on all cores of a node",
    [ADVISE_PAIRS] = "osu_mbw_mr between two full nodes",
    [ADVISE_BOTH_WAYS] = "osu_bibw between two nodes",
    [ADVISE_COLLECTIVE] = "osu_allreduce on full nodes, up to 64 MiB",
};

/* ADVICES for what no benchmark shows on its own. */
static advice_kind decided_by(fit_target which)
{
    switch (which) {
    case FIT_NODE_LATENCY:
    case FIT_NODE_BANDWIDTH:
    case FIT_NODE_SMALL:
        return ADVISE_INSIDE;
    case FIT_BANDWIDTH:
    case FIT_SEND:
    case FIT_ISEND:
        return ADVISE_PAIRS;
    case FIT_DUPLEX:
        return ADVISE_BOTH_WAYS;
    case FIT_LATENCY:
    case FIT_FLOW:
        return ADVISE_PINGPONG;
    default:
        break;
    }
    if (which < FIT_TABLE)
        return ADVICES;
    if (which == fitted_as(PARAMETER(memory_bandwidth)))
        return ADVISE_MEMORY;
    if (which == fitted_as(PARAMETER(message_rate)))
        return ADVISE_PAIRS;
    return machine_parameters[which - FIT_TABLE].flags & PARAMETER_NODE ? ADVICES
                                                                        : ADVISE_COLLECTIVE;
}

/* Returns whether there were any. */
static bool raise_assumed(const fitted_machine *fitted, advice_kind kind, unknowns *u)
{
    bool any = false;

    for (int i = 0; i < u->count; i++) {
        unknown *cost = &u->values[i];
        fit_target which = u->roles[i].target;

        if (!cost->pinned || fitted->known.basis[which] != BASIS_ASSUMED ||
            decided_by(which) != kind)
            continue;
        cost->value = fmin(cost->value * exp(cost->spread), cost->max > 0 ? cost->max : INFINITY);
        any = true;
    }
    return any;
}

/* Algorithms of few rounds, which are quick to simulate, from latency to memory. */
static timing_list workload_of(const cluster_spec *spec, int nodes)
{
    static const struct {
        collsim_collective collective;
        const char *algorithm;
        int64_t sizes[3];
    } calls[] = {
        {COLLSIM_ALLREDUCE, "rabenseifner", {4 << 10, 256 << 10, 16 << 20}},
        {COLLSIM_BCAST, "binomial", {8, 16 << 10, 4 << 20}},
        {COLLSIM_ALLGATHER, "bruck", {8, 1 << 10, 64 << 10}},
    };
    int per_node = MIN(spec->cores, MAX_RANKS_TRIED / 2);
    timing t = {.ranks = per_node * MIN(nodes, MIN(MAX_NODES, MAX_RANKS_TRIED / per_node)),
                .ranks_per_node = per_node};
    timing_list all = {0};

    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++) {
        t.collective = calls[i].collective;
        choice_parse(t.collective, calls[i].algorithm, &t.choice, NULL);
        for (size_t k = 0; k < G_N_ELEMENTS(calls[i].sizes); k++) {
            t.bytes = calls[i].sizes[k];
            APPEND(all, t);
        }
    }
    return all;
}

static bool add_workload(prediction_set *all, const platform *p, timing_list workload,
                         GError **error)
{
    prediction expected;

    FOR_EACH (t, workload)
        if (!prediction_set_add(all, p, t, &expected, NULL, error))
            return false;
    return true;
}

/* Of the `variant`th platform's cells against the first's. */
static double mean_change(const GPtrArray *cells, guint variants, guint variant)
{
    guint each = cells->len / variants;
    double sum = 0;

    for (guint i = 0; i < each; i++) {
        const cell *before = cells->pdata[i], *after = cells->pdata[variant * each + i];

        if (before->result.collective->seconds > 0)
            sum += fabs(after->result.collective->seconds / before->result.collective->seconds - 1);
    }
    return sum / each;
}

bool advise_measurement(const fitted_machine *fitted, const setup *s, measurement_advice **best,
                        GError **error)
{
    g_autoptr(GPtrArray) platforms = g_ptr_array_new_with_free_func((GDestroyNotify)platform_free);
    g_auto(prediction_set) all = prediction_set_new(s);
    advice_kind tried[ADVICES + 1];

    *best = NULL;
    for (int kind = -1; kind < ADVICES; kind++) {
        unknowns raised = fitted->unknowns;
        if (kind >= 0 && !raise_assumed(fitted, kind, &raised))
            continue;

        platform *p = platform_at(fitted, &raised, error);
        if (!p)
            return false;
        tried[platforms->len] = kind;
        g_ptr_array_add(platforms, p);
        if (!add_workload(&all, p, workload_of(fitted->cluster_spec, (int)p->hosts->len), error))
            return false;
    }
    if (!prediction_set_run(&all, error))
        return false;
    for (guint i = 1; i < platforms->len; i++) {
        double effect = mean_change(all.cells, platforms->len, i);

        if (effect > (*best ? (*best)->effect : MIN_EFFECT))
            *best = KEEP(measurement_advice, {measurement_names[tried[i]], effect});
    }
    return true;
}
