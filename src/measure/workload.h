/* A collective of the library with equal blocks, on buffers of its own. Reductions sum ints. */
#ifndef MEASURE_WORKLOAD_H
#define MEASURE_WORKLOAD_H

#include <collsim/schedule.h>

typedef struct {
    collsim_collective collective;
    int count, root;
    int *counts;
    void *in, *out;
} workload;

/* The bytes in its two buffers on each of `ranks`. */
double workload_bytes(collsim_collective collective, int64_t size, int ranks);

/* Fails if the size is not a whole count that fits an int, or memory runs out. Close it even
 * then. */
bool workload_open(workload *w, collsim_collective collective, int64_t size, int root);
void workload_close(workload *w);

/* On MPI_COMM_WORLD; returns an MPI error code. */
int workload_run(const workload *w);

#endif
