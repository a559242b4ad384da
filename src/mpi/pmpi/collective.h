/* Serving and recording a collective call. */
#ifndef MPI_PMPI_COLLECTIVE_H
#define MPI_PMPI_COLLECTIVE_H

#include "mpi/pmpi/communicator.h"
#include "mpi/runtime/arguments.h"

/* Each is a whole MPI call. */
int collective_run(const char *routine, arguments given);
int collective_start(const char *routine, arguments given, MPI_Request *request);

/* The collective behind the call under way. It is recorded, but made only if it is swapped. */
void collective_behind(session *s, arguments given);

/* Follows the program's own calls of the library. */
extern const onlooker collective_onlooker;

/* The MPI's own algorithm; nonblocking if `request` is not NULL. */
int native_call(const arguments *given, MPI_Request *request);

#endif
