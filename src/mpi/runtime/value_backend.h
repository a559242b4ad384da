/* The executor's backend for values: runs an ordinary schedule, in which each element is one packed
 * value and each message has a variable length. */
#ifndef MPI_RUNTIME_VALUE_BACKEND_H
#define MPI_RUNTIME_VALUE_BACKEND_H

#include "collsim/value.h"
#include "mpi/runtime/context.h"
#include "schedule/schedule.h"

typedef struct {
    const collsim_type *type;
    collsim_function *function;
    void *state;
} value_operator;

/* Runs a schedule of one stage to its end. `cells` holds the input's elements, then the output's,
 * then the scratch memory's; their data is for free(). A cell without data stands for a value that
 * could not be made: it travels and spreads like any other, so that no rank is left waiting. */
bool value_backend_run(context *c, collsim_schedule *s, collsim_bytes *cells, value_operator op,
                       collsim_error *error);

#endif
