/* The interposer's state for one rank, and the prologue and epilogue of each MPI call. */
#ifndef MPI_PMPI_SESSION_H
#define MPI_PMPI_SESSION_H

#include "mpi/pmpi/recorder.h"
#include "mpi/pmpi/stopwatch.h"
#include "mpi/pmpi/time_split.h"
#include "mpi/runtime/request.h"

/* Outside MPI_Init and MPI_Finalize a session is zeroed, and passes every call on to MPI. */
typedef struct {
    process *process;
    int rank, size;
    bool intercepting;  /* collectives run by our algorithms */
    recorder *recorder; /* or NULL */
    time_split split;

    stopwatch watch;
    double entered; /* the simulated time at which the call began */

    int thread_level;     /* as granted under SMPI */
    bool threaded;        /* see turns.h */
    pthread_mutex_t lock; /* of the turns */
    int suspended;        /* turns whose calls are blocked in MPI */

    const char *routine;   /* the call under way, or NULL */
    trace_message awaited; /* by a blocking send or receive; otherwise the peer is UNRECORDED */
    bool creating;         /* a communicator: see pmpi_backend_creating */
    bool probed;           /* a probe's result depended on timing, so the next receive is frozen */

    void *communicators, *requests, *messages, *windows; /* see handles.h */
    int communicators_created;
    struct pending *collectives;          /* nonblocking and not yet reported */
    int type_holders;                     /* requests that still need a datatype */
    struct deferred_free *deferred_frees; /* types and operators that those may still use */
    struct batch *spare_batches;
} session;

/* Ends the computation that came before the call. Calls nest, as callbacks may make them. */
session *session_enter(const char *routine);

/* Counts the computation since the last call. A thread that has the turn may also do so outside a
 * call. */
void session_count_work(session *s);

/* Advances the open collectives, and returns `result`. */
int session_leave(session *s, int result);

/* Whether a collective of ours is under way, so that no call may simply block. */
static inline bool session_is_busy(const session *s)
{
    return s->process && s->process->open;
}

/* Ends a run of failed polls, so that the next one starts with the shortest pause again. */
static inline void session_reset_backoff(session *s)
{
    if (s->process)
        s->process->idle = (poll_backoff){0};
}

/* Advances the open collectives as far as they go without waiting. */
void session_advance(session *s);

/* Between two polls of a blocking call: lets simulated time pass, and the rank's other threads
 * run. */
void session_idle(session *s);

/* Waits for a transfer of an open collective, or for one of `others`, which may be NULL. */
void session_wait(session *s, foreign_requests *others);

/* Takes the result of a PMPI call: a failure reaches the error handler exactly once. */
int session_check(session *s, MPI_Comm comm, int result);

/* Gives a failure of our own to the error handler, and returns its code. */
int session_raise(session *s, MPI_Comm comm, const collsim_error *error);

/* The same for a failure that is described by a fixed text. */
int session_refuse(session *s, MPI_Comm comm, int code, const char *cause);

/* Ends the whole program, with a message. */
_Noreturn void session_fail(const session *s, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* As realloc, but ends the program if memory runs out. */
void *session_resize(const session *s, void *memory, size_t bytes);

/* Counts a call that a trace cannot hold, and that is not between session_enter and session_leave.
 * It began at this time of pmpi_backend_clock. */
void session_unmodelled(const char *routine, double began);

#endif
