/* Serving and recording a collective call. */
#ifndef MPI_PMPI_COLLECTIVE_H
#define MPI_PMPI_COLLECTIVE_H

#include "mpi/pmpi/communicator.h"
#include "mpi/runtime/arguments.h"

/* Each serves a whole MPI call, from session_enter to session_leave. */
int collective_run(const char *routine, arguments given);
int collective_start(const char *routine, arguments given, MPI_Request *request);

/* The collective that MPI makes inside the current call, such as a split's allgather. It is
 * recorded, but run only if the session is intercepting. */
void collective_implicit(session *s, arguments given);

/* Follows the program's own calls of the library. */
extern const interposer_hooks collective_hooks;

/* The MPI's own algorithm; nonblocking if `request` is not NULL. */
int native_call(const arguments *given, MPI_Request *request);

#endif
