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

/* Reads "allreduce", "all-reduce", "MPI_Allreduce", "broadcast" and their like. */
bool collective_parse(const char *text, size_t length, collsim_collective *collective,
                      problem *why);

#endif
