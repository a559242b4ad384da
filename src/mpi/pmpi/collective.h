/* Serving and recording a collective call. */
#ifndef MPI_PMPI_COLLECTIVE_H
#define MPI_PMPI_COLLECTIVE_H

#include "mpi/pmpi/pending.h"
#include "mpi/pmpi/staging.h"
#include "mpi/runtime/operation.h"

/* Each serves a whole MPI call, from session_enter to session_leave. */
int collective_run(const char *routine, arguments given);
int collective_start(const char *routine, arguments given, MPI_Request *request);

/* The collective that MPI makes inside the current call, such as a split's allgather. It is
 * recorded, but run only if the session is intercepting. */
void collective_implicit(session *s, arguments given);

/* These serve the collectives that `arguments` cannot describe. The caller takes a `pending` from
 * collective_pending and fills in its event. It adds either the MPI's own request, if there is one,
 * or an inactive operation and its staged blocks. collective_proceed then records the call and,
 * unless `request` is given, waits for it. `size` is the communicator's. */
pending collective_pending(event_kind kind, MPI_Comm comm);
int collective_proceed(session *s, pending *call, int size, MPI_Request *request);

/* Counts a call in the usage. `r` is NULL if the MPI's own algorithm serves it. */
void collective_count(const session *s, collsim_collective collective, const communicator *c,
                      collsim_request r);

/* Follows the program's own calls of the library. */
extern const interposer_hooks collective_hooks;

/* The MPI's own algorithm; nonblocking if `request` is not NULL. */
int native_call(const arguments *given, MPI_Request *request);

#endif
