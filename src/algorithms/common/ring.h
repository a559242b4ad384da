/* Open MPI's ring reduction, which its allreduce and its reduce-scatter share. */
#ifndef ALGORITHMS_COMMON_RING_H
#define ALGORITHMS_COMMON_RING_H

#include "collsim/schedule.h"

typedef struct ring {
    collsim_range work; /* holds this rank's contribution, and is reduced into */
    collsim_blocks blocks;
    int first;  /* the block that this rank sends first */
    int phases; /* each block is cut into this many pieces, and each has a trip of its own */
} ring;

/* Leaves block `first + 1` fully reduced. Sends are blocking, and receives are posted ahead. */
void ring_reduce(collsim_schedule *s, const collsim_call *call, ring r);

/* The elements in the largest of the call's blocks. */
int64_t largest_block(const collsim_call *call, collsim_range range, collsim_blocks blocks);

#endif
