#include "algorithms/nccl/tuning.h"

#include "schedule/topology.h"

#include <math.h>

/* Times are in microseconds and rates in GB/s, as in NCCL. Triples are LL, LL128 and Simple. */

const char *const nccl_protocol_words[] = {"auto", "ll", "ll128", "simple"};

static const struct {
    double base[3], nvlink[3], pcie[3], network[3];
} latencies[] = {
    [NCCL_RING] = {{6.6, 14, 8.4}, {0.6, 1.9, 3.4}, {1, 2.5, 5.7}, {2.7, 4, 14}},
    [NCCL_TREE] = {{6.8, 14, 8.4}, {0.6, 1.25, 4}, {1, 1.9, 4}, {5, 8.5, 14}},
};

/* From Volta on. Arrays are for one node, two, and more. */
typedef struct {
    double nvlink;
    int paths;      /* that NCCL finds in a node, at most */
    double tree[3]; /* the most for each path */
    double tree_ll128[3], ring_ll128;
    double ll_inside; /* the most in all, on one node */
} generation;

static const generation generations[] = {
    {20, 6, {26.5, 18.5, 10}, {20, 20, 20}, 20, 39},
    {20, 12, {24, 23.6, 17.8}, {20, 20, 20}, 20, 87.7},
    {20.6, 12, {38.7, 41.4, 36}, {36.7, 36.7, 29}, 36.7, 141},
    {40.1, 16, {70, 42.8, 24}, {55.6, 31.67, 20}, 40, 282},
};

enum {
    VOLTA = 7,
    AMPERE = 8
};

#define PCIE_RATE 12.0
#define NIC_SHARE 0.96 /* of a port's rate, that a path counts on */

/* In tenths, by size from 64 bytes on: a tree is slower while its pipeline fills. */
static const int tree_tenths[3][23] = {
    {10, 10, 10, 10, 9, 8, 7, 7, 7, 7, 6, 5, 4, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10},
    {10, 10, 10, 10, 10, 9, 8, 8, 8, 7, 6, 6, 6, 6, 6, 6, 8, 9, 9, 9, 9, 10, 10},
    {9, 9, 9, 9, 9, 9, 9, 8, 7, 6, 6, 5, 5, 5, 5, 6, 7, 8, 7, 7, 8, 9, 9},
};

/* What NCCL's search of the hardware finds. */
typedef struct {
    collsim_gpus gpus;
    const generation *limits;
    int nodes, per_node;
    int paths;   /* that fit the links together; each later gets two channels */
    double rate; /* of each */
} graph;

static graph graph_of(const collsim_call *call)
{
    const collsim_topology *t = call->topology;
    graph g = {t && t->gpus.count ? t->gpus : typical_gpus(1, 1),
               .nodes = t ? t->nodes : call->size, .per_node = t ? t->fullest : 1};

    g.limits = &generations[g.gpus.generation - VOLTA];

    double link = g.gpus.nvlinks ? g.gpus.nvlinks * g.limits->nvlink : PCIE_RATE;
    g.paths =
        g.nodes > 1 ? topology_rails(t) : min_int(max_int(g.gpus.nvlinks, 1), g.limits->paths);
    g.rate = g.per_node > 1 ? link / g.paths : INFINITY;
    if (g.nodes > 1)
        g.rate = fmin(g.rate, NIC_SHARE * g.gpus.rail_rate / 1e9);
    if (g.rate >= 25 && (g.gpus.generation <= AMPERE || g.rate >= 50 || g.paths <= 4)) {
        g.paths *= 2;
        g.rate /= 2;
    }
    return g;
}

int nccl_all_channels(const collsim_call *call)
{
    graph g = graph_of(call);

    return g.nodes > 1 && g.gpus.channels ? g.gpus.channels : min_int(2 * g.paths, 32);
}

bool nccl_allows(const collsim_call *call, collsim_protocol protocol)
{
    collsim_gpus gpus = graph_of(call).gpus;

    if (gpus.protocols)
        return gpus.protocols >> (protocol - COLLSIM_LL) & 1;
    return protocol != COLLSIM_LL128 || gpus.nvlinks > 0;
}

int64_t nccl_slot_bytes(collsim_protocol protocol)
{
    return protocol == COLLSIM_LL ? 32 * KIB : protocol == COLLSIM_LL128 ? 576000 : 512 * KIB;
}

/* NCCL's size is the whole vector, whatever the collective. */
static double vector_bytes(const collsim_call *call)
{
    int64_t count = call->collective == COLLSIM_ALLGATHER        ? call->output.count
                    : call->collective == COLLSIM_REDUCE_SCATTER ? call->input.count
                                                                 : call->count;
    return (double)count * (double)call->element_size;
}

static double ll_limit(const graph *g)
{
    return g->nodes == 1 ? g->limits->ll_inside : g->nodes == 2 ? 39 : 20.4;
}

static double inside_latency(const graph *g, nccl_pattern pattern, int p)
{
    return (g->gpus.nvlinks ? latencies[pattern].nvlink : latencies[pattern].pcie)[p];
}

static double ring_time(const collsim_call *call, const graph *g, collsim_protocol protocol)
{
    int p = (int)protocol - COLLSIM_LL, trips = call->collective == COLLSIM_ALLREDUCE ? 2 : 1;
    double rate = g->paths * g->rate, bytes = vector_bytes(call);
    double inside = inside_latency(g, NCCL_RING, p);
    double network = latencies[g->per_node > 1 ? NCCL_RING : NCCL_TREE].network[p];

    if (protocol == COLLSIM_LL)
        rate = fmin(rate / 2, ll_limit(g));
    if (protocol == COLLSIM_LL128)
        rate = fmin(0.92 * rate, g->paths * g->limits->ring_ll128);
    if (call->collective == COLLSIM_BCAST || call->collective == COLLSIM_REDUCE)
        return latencies[NCCL_RING].base[p] + bytes / (1e3 * rate) +
               (g->nodes > 1 ? network : inside) *
                   (topology_rails(call->topology) > 1 ? call->size : 1);

    if (g->nodes > 1)
        inside = fmax(inside, protocol == COLLSIM_SIMPLE ? 3 : 1);

    double steps = trips * (call->size - 1.0), crossings = trips * (g->nodes - 1.0);
    double latency =
        latencies[NCCL_RING].base[p] + (steps - crossings) * inside + crossings * network;
    if (protocol == COLLSIM_SIMPLE && trips == 2 && g->nodes > 1 &&
        bytes >= 64.0 * nccl_all_channels(call) * call->size)
        latency *= g->gpus.generation < AMPERE ? 1.9 : 1.4;
    return latency + bytes * steps / call->size / (1e3 * rate);
}

static double tree_time(const collsim_call *call, const graph *g, collsim_protocol protocol)
{
    int p = (int)protocol - COLLSIM_LL, scale = min_int(g->nodes, 3) - 1;
    double bytes = vector_bytes(call);
    double rate = g->paths * fmin(0.92 * g->rate, g->limits->tree[scale]);
    int octave = bytes < 64 ? 0 : ilogb(bytes / 64);

    if (protocol == COLLSIM_LL)
        rate = fmin(rate / 3.8, ll_limit(g));
    if (protocol == COLLSIM_LL128)
        rate = fmin(rate * (g->nodes > 1 ? 15.0 / 16 : 7.0 / 9),
                    g->paths * g->limits->tree_ll128[scale]);
    if (g->per_node == 1) /* one GPU has all of a node's traffic */
        rate *= 0.85;
    if (octave < LENGTH(tree_tenths[p]))
        rate *= tree_tenths[p][octave] / 10.0;
    return latencies[NCCL_TREE].base[p] + bytes / (1e3 * rate / 2) +
           2 * ((g->per_node - 1) * inside_latency(g, NCCL_TREE, p) +
                floor_log2(g->nodes) * latencies[NCCL_TREE].network[p]);
}

/* With `*protocol`; or if that is 0, with the best, which it then sets. */
static double best_time(const collsim_call *call, nccl_pattern pattern, int64_t *protocol)
{
    graph g = graph_of(call);
    int64_t asked = *protocol;
    double least = INFINITY;

    for (collsim_protocol tried = COLLSIM_LL; tried <= COLLSIM_SIMPLE; tried++) {
        double time = (pattern == NCCL_RING ? ring_time : tree_time)(call, &g, tried);

        if ((asked ? tried == asked : nccl_allows(call, tried)) && (time < least || !*protocol)) {
            least = time;
            *protocol = tried;
        }
    }
    return least;
}

nccl_pattern nccl_choose_pattern(const collsim_call *call)
{
    int64_t ring = call->parameters[NCCL_PROTOCOL], tree = ring;

    return best_time(call, NCCL_TREE, &tree) < best_time(call, NCCL_RING, &ring) ? NCCL_TREE
                                                                                 : NCCL_RING;
}

/* A small call gets fewer channels, so that all their threads have work. */
void nccl_settle_choices(const collsim_call *call, nccl_pattern pattern, int64_t *parameters)
{
    static const int threads[] = {512, 640, 512}, bytes_each[] = {8, 8, 64};

    best_time(call, pattern, &parameters[NCCL_PROTOCOL]);

    int64_t p = parameters[NCCL_PROTOCOL] - COLLSIM_LL;
    double least = (double)threads[p] * bytes_each[p];
    if (pattern == NCCL_RING && parameters[NCCL_PROTOCOL] == COLLSIM_LL)
        least *= call->size;
    if (parameters[NCCL_CHANNELS] == 0)
        parameters[NCCL_CHANNELS] =
            (int64_t)fmax(1, fmin(nccl_all_channels(call), vector_bytes(call) / least));
}
