/* The arguments of any collective call, as one value. */
#ifndef MPI_RUNTIME_ARGUMENTS_H
#define MPI_RUNTIME_ARGUMENTS_H

#include "collsim/schedule.h"

#include <mpi.h>

/* The arguments that describe one buffer of a call. */
typedef struct {
    const void *address;
    MPI_Datatype type;
    int count;
    bool listed; /* it has counts and displacements instead */
    const int *counts, *displacements;
} side;

typedef struct arguments {
    collsim_collective collective;
    side in, out; /* a bcast has only `out` */
    MPI_Op op;
    int root;
    MPI_Comm comm;
} arguments;

/* Whether this rank's part of the call works in one buffer. */
bool arguments_in_place(const arguments *given, int rank);

/* For each collective, such as bcast_arguments(buffer, count, type, root, comm). */
#define COLLECTIVE(Name, name, parameters, ...) arguments name##_arguments parameters;
#include "mpi/runtime/collectives.def"

#endif
