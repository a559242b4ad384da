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

double kernel_seconds(const kernel_cost *cost, double flops, int64_t bytes)
{
    return cost->node->model->blas_latency +
           fmax(flops * cost->per_flop, copy_seconds(cost->node->model, bytes));
}
