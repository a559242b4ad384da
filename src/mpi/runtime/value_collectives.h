/* Collectives on values. */
#ifndef MPI_RUNTIME_VALUE_COLLECTIVES_H
#define MPI_RUNTIME_VALUE_COLLECTIVES_H

#include "collsim/value.h"

/* As collsim_bcast_value, but errors name `routine`. */
int broadcast_value(const char *routine, void *value, const collsim_type *type, int root,
                    MPI_Comm comm);

#endif
