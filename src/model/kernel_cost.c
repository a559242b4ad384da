#include "model/kernel_cost.h"

#include <math.h>

kernel_cost kernel_cost_of(const node_model *node, int index)
{
    /* Steps of the golden ratio cover an interval evenly, however many are taken. */
    double from_median = fmod(0.5 + index * (sqrt(5) - 1) / 2, 1) - 0.5;
    double slowness =
        1 + (node->model->blas_spread[from_median > 0] - 1) * fabs(from_median) / 0.45;

    return (kernel_cost){node, slowness / node->speed};
}

/* A BLAS multiplies block by block: it packs a block of A and one of B, and loads and stores one of
 * C. Each entry then serves in as many products as the dimension that it lacks, up to the block's
 * order. See Goto and van de Geijn, ACM Trans. Math. Softw. 34(3), 2008. */
static double extra_moves(double dimension, double block)
{
    return dimension < block ? 1 / dimension - 1 / block : 0;
}

double dgemm_extra_moves(dgemm_shape s, double block)
{
    double per_product =
        extra_moves(s.k, block) + (extra_moves(s.m, block) + extra_moves(s.n, block)) / 2;

    return per_product / 2;
}

double dgemm_seconds(const kernel_cost *cost, dgemm_shape s)
{
    const machine_model *m = cost->node->model;
    double slowdown = 1 + m->dgemm_overhead * dgemm_extra_moves(s, m->dgemm_block);

    return m->blas_latency + dgemm_flops(s) * slowdown * cost->per_flop;
}

double dgemm_seconds_shared(const kernel_cost *cost, dgemm_shape s, double held)
{
    const node_model *node = cost->node;
    double traffic = sizeof(double) * (s.m * s.k + s.k * s.n + COPY_PASSES * s.m * s.n);
    double memory = node->detailed
                        ? fmax(node->ranks, node->gpus) * traffic *
                              cache_misses(node, node->ranks * held) / node->memory_bandwidth
                        : 0;

    return fmax(dgemm_seconds(cost, s), memory);
}
