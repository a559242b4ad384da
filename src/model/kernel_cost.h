/* The time that the kernels of linear algebra take on one core. A node's speed is taken to be that
 * of dgemm. */
#ifndef MODEL_KERNEL_COST_H
#define MODEL_KERNEL_COST_H

#include "model/local_cost.h"
#include "model/message.h"

typedef struct {
    const node_model *node;
    double per_flop; /* seconds */
} kernel_cost;

/* For a core of the job's node of this index. Successive nodes are spread evenly over the
 * percentiles of speed, the first at the median. */
kernel_cost kernel_cost_of(const node_model *node, int index);

/* A call that does `flops` and moves as much memory as a copy of `bytes`: the slower decides. */
double kernel_seconds(const kernel_cost *cost, double flops, int64_t bytes);

#endif
