/* The time that the kernels of linear algebra take on one core. The host's speed is taken to be
 * that of dgemm; what SimGrid's XML cannot express is read from properties of the outermost zone.
 */
#ifndef MODEL_KERNEL_COST_H
#define MODEL_KERNEL_COST_H

#include "model/local_cost.h"

/* Seconds that a call of dgemm or dtrsm takes besides its work. */
#define BLAS_LATENCY_PROPERTY "collsim/blas-latency"
/* "0.96,1.07": the time of dgemm on the nodes at the 5th and 95th percentiles, over the median. */
#define BLAS_SPREAD_PROPERTY "collsim/blas-spread"
/* "1.9e9,1.8e9": the bytes per second that one message reaches between nodes, and inside a node,
 * while all the other cores run dgemm. */
#define LOADED_RATES_PROPERTY "collsim/loaded-rates"

typedef struct {
    double latency;
    double spread[2];
    double loaded_rates[2]; /* 0: no limit */
} kernel_params;

bool kernel_params_read(property_reader *property, const void *platform, kernel_params *result,
                        problem *why);

typedef struct {
    double latency, per_flop; /* seconds */
    const local_cost *memory;
} kernel_cost;

/* For a core of `speed` flop/s on the job's node of this number. Successive nodes are spread evenly
 * over the percentiles, the first at the median. */
kernel_cost kernel_cost_of(const kernel_params *figures, const local_cost *memory, double speed,
                           int node);

/* A call that does `flops` and moves as much memory as a copy of `bytes`: the slower decides. */
double kernel_seconds(const kernel_cost *cost, double flops, int64_t bytes);

#endif
