/* A rank's threads take turns in the interposer, under one lock. A thread releases it while MPI
 * blocks, since it may be waiting for another thread. Calls then overlap, which a trace cannot
 * hold. SMPI cannot serve overlapping calls, so there the lock is kept. */
#ifndef MPI_PMPI_TURNS_H
#define MPI_PMPI_TURNS_H

#include "mpi/pmpi/session.h"

/* These nest, and do nothing unless the session is threaded. */
void turn_take(session *s);
void turn_take_for_call(session *s, const char *routine);
bool turn_try(session *s);
void turn_end(session *s);

/* For a call that waits by polling: lets the other threads in. */
void turn_yield(void);

/* A thread's state in the session, saved while it has released the lock. */
typedef struct {
    int holds;
    const char *routine;
    trace_message awaited;
} suspended_turn;

suspended_turn turn_suspend(void);
void turn_resume(const suspended_turn *turn);

#ifdef SMPI_H
#define UNLOCKED(call) (call)
#else
#define UNLOCKED(call)                                                                             \
    ({                                                                                             \
        suspended_turn turn_ = turn_suspend();                                                     \
        __typeof__(call) result_ = (call);                                                         \
        turn_resume(&turn_);                                                                       \
        result_;                                                                                   \
    })
#include "mpi/pmpi/blocking.h"
#endif

#endif
