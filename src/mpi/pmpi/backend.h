/* All that the interposer does differently under SMPI and on a real MPI. */
#ifndef MPI_PMPI_BACKEND_H
#define MPI_PMPI_BACKEND_H

#include "mpi/pmpi/turns.h"

/* The calling rank's session. */
session *pmpi_backend_session(void);

/* Its stopwatch; NULL for a thread that is no rank's. */
stopwatch *pmpi_backend_stopwatch(void);

/* What a new thread needs from its creator to call MPI for the same rank; it may be NULL. */
void *pmpi_backend_acting_rank(void);
void pmpi_backend_act_for(void *rank);

/* MPI_Init_thread, or MPI_Init if `provided` is NULL. Tells whether threads need to take turns. */
int pmpi_backend_init(int *argc, char ***argv, int required, int *provided, bool *threaded);

/* Called just before MPI_Init, and just after the session has opened. */
void pmpi_backend_prepare(void);
void pmpi_backend_open(session *s);

/* Collective, from MPI_Finalize. */
void pmpi_backend_close(session *s);

/* Whether another MPI program has spawned these ranks. They must not write to its recording. */
bool pmpi_backend_is_spawned(void);

/* Seconds on the simulated clock, or on the wall clock. */
double pmpi_backend_clock(void);

/* Lets a stretch of computation pass on the simulated clock. Returns the seconds to record. */
double pmpi_backend_compute(double seconds);

/* The flops of so many seconds on this rank's processor; 0 where its speed is unknown. */
double pmpi_backend_flops(double seconds);

/* Collective over the world, and free of simulated time: whether `holds` on any rank. */
bool pmpi_backend_any(const session *s, bool holds);

/* MPI_Test, free of simulated time. */
int pmpi_backend_test(MPI_Request *request, int *done, MPI_Status *status);

/* Lets time pass after a poll that found nothing, and returns how much. */
double pmpi_backend_idle(session *s);

/* Tells the user why, and ends every rank. */
_Noreturn void pmpi_backend_fail(const char *message);

/* Makes a communicator ready for our algorithms. */
context *pmpi_backend_attach(MPI_Comm comm, collsim_error *error);

/* One rank's arguments to a split. */
typedef struct {
    int colour, key;
} split_key;

/* Under SMPI, creating a communicator takes no time between pmpi_backend_creating(true) and
 * (false). The next three do the work of MPI's calls after the collective that stands for their
 * cost. `split_keys` has every rank's, if the session is intercepting. */
void pmpi_backend_creating(bool begins);
int pmpi_backend_split(MPI_Comm comm, split_key own, const split_key *split_keys, MPI_Comm *made);
int pmpi_backend_split_type(MPI_Comm comm, split_key own, split_key *split_keys, MPI_Info info,
                            MPI_Comm *made);
int pmpi_backend_cart_sub(MPI_Comm comm, const int remain[], MPI_Comm *made);

#endif
