/* The collectives: their names, and the shapes of their buffers. */
#ifndef SCHEDULE_COLLECTIVE_H
#define SCHEDULE_COLLECTIVE_H

#include "base/problem.h"
#include "collsim/schedule.h"

typedef enum {
    SHAPE_NONE,
    SHAPE_SINGLE, /* the call's count */
    SHAPE_EQUAL,  /* a block of that count for each rank */
    SHAPE_LISTED  /* a block of its own size for each rank */
} buffer_shape;

static inline bool has_blocks(buffer_shape shape)
{
    return shape == SHAPE_EQUAL || shape == SHAPE_LISTED;
}

typedef struct {
    const char *name;
    buffer_shape input, output;
    bool root_input, root_output; /* only the root has that buffer */
    bool rooted, reduces;
} collective_info;

const collective_info *collective_of(collsim_collective collective);
const char *collective_name(collsim_collective collective);

/* Whether the input and the output are each one vector, without blocks. */
bool is_of_one_vector(collsim_collective collective);

/* The bus bandwidth of nccl-tests, in bytes per second, for a call of that size (the vector or one
 * block) and time. It is 0 for what they do not define: a barrier, a scan, or no time at all. */
double bus_bandwidth(collsim_collective collective, int ranks, int64_t bytes, double seconds);

/* Reads "allreduce", "all-reduce", "MPI_Allreduce", "broadcast" and their like. */
bool collective_parse(const char *text, size_t length, collsim_collective *collective,
                      problem *why);

#endif
