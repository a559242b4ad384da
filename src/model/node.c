#include "model/node.h"

#include "model/gpu.h"

#include <math.h>

/* The typical memory is never too slow for one pair of ranks, up to what a core can copy. */
#define FASTEST_PAIR 25e9

/* Servers have gained memory channels more slowly than cores. Even a small one has two or three. */
double typical_memory_bandwidth(int cores)
{
    return 20e9 * sqrt(fmax(cores, 9));
}

double typical_cache_size(int cores)
{
    return (double)cores * (1 << 20);
}

curve node_time_of(double latency, double bandwidth, double small)
{
    int64_t knee = TYPICAL_NODE_EAGER_LIMIT;

    return (curve){2,
                   {{0, latency, 1 / bandwidth + small},
                    {knee, latency + small * (double)knee, 1 / bandwidth}}};
}

void node_add_detail(node_model *node, loopback inside)
{
    const machine_model *m = node->model;

    node->detailed = node->cores > 1 || m->memory_bandwidth > 0 || m->gpus > 0;
    node->gpus = (int)m->gpus;
    node->rails = node->gpus ? model_gpus(m).rails : 1;
    node->loopback = inside;
    node->memory_bandwidth = m->memory_bandwidth > 0
                                 ? m->memory_bandwidth
                                 : fmax(typical_memory_bandwidth(node->cores),
                                        MESSAGE_PASSES * fmin(inside.bandwidth, FASTEST_PAIR));
    node->cache_bandwidth = node->memory_bandwidth * fmax(m->cache_speedup, 1);
    node->cache_size = m->cache_size > 0 ? m->cache_size : typical_cache_size(node->cores);
}

bool nodes_alike(const node_model *a, const node_model *b)
{
    return a->model == b->model && a->cores == b->cores && a->ranks == b->ranks &&
           a->loopback.latency == b->loopback.latency &&
           a->loopback.bandwidth == b->loopback.bandwidth &&
           a->loopback.small == b->loopback.small &&
           a->loopback.shared_bandwidth == b->loopback.shared_bandwidth;
}

double cache_misses(const node_model *node, double working_set)
{
    return working_set > node->cache_size ? 1 - node->cache_size / working_set : 0;
}

double memory_seconds(const node_model *node, double traffic, double working_set)
{
    if (!node->detailed || node->gpus) /* a GPU's memory is its own */
        return 0;

    double misses = cache_misses(node, working_set);
    return traffic * (misses / node->memory_bandwidth + (1 - misses) / node->cache_bandwidth);
}

double nic_seconds(const node_model *node, double bytes)
{
    const machine_model *m = node->model;

    return (node->gpus ? node->rails : 1) * ((m->message_rate > 0 ? 1 / m->message_rate : 0) +
                                             (m->nic_rate > 0 ? bytes / m->nic_rate : 0));
}
