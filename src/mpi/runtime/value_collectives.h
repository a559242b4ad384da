/* Collectives on values. */
#ifndef MPI_RUNTIME_VALUE_COLLECTIVES_H
#define MPI_RUNTIME_VALUE_COLLECTIVES_H

#include "collsim/value.h"

/* collsim_bcast_value, in the name of a public routine. */
int broadcast_value(const char *routine, void *value, const collsim_type *type, int root,
                    MPI_Comm comm);

#endif
