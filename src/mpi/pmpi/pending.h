/* The program's requests. The program gets MPI's own handle if that is unique. Otherwise, and for
 * our collectives, it gets a placeholder: a persistent request that is never started.
 *
 * Handles are not always unique: Open MPI and MPICH give one handle to all sends that complete
 * immediately, and any MPI reuses a handle once a test has completed its request, even if we have
 * not yet reported that to the program. */
#ifndef MPI_PMPI_PENDING_H
#define MPI_PMPI_PENDING_H

#include "mpi/pmpi/communicator.h"
#include "mpi/pmpi/turns.h"

typedef enum {
    PENDING_INACTIVE,
    PENDING_ACTIVE,
    PENDING_DONE /* and not yet reported */
} pending_stage;

typedef struct pending {
    uintptr_t key;
    MPI_Request handle;               /* the program's */
    MPI_Request inner;                /* MPI's, or null */
    collsim_request operation;        /* our collective, or NULL */
    struct staging *staged;           /* blocks to unpack when the operation ends, or NULL */
    struct one_sided_request *access; /* the request of a simulated window, or NULL */
    MPI_Comm comm;
    pending_stage stage;
    bool persistent, placeholder;
    bool isolated; /* safe only in MPI_Test and MPI_Wait: being cancelled, or not ours */
    bool cancelling;
    /* SMPI prices a persistent send as a blocking one, and packs its data too early; so there each
     * start posts a new one. */
    bool repost;
    p2p_message message;
    trace_event event;
    int number;             /* in the trace, or UNRECORDED */
    const char *unmodelled; /* the unmodelled call that started it, or NULL */
    int result;
    MPI_Status status;
    struct pending *next_collective;
} pending;

/* Tracks a request like `model`, whose event has not been recorded, and leaves its handle in
 * `*handle`. It is inactive. */
pending *pending_new(session *s, const pending *model, MPI_Request *handle);

/* Records its start. `size` is that of a collective's communicator. */
void pending_begin(session *s, pending *p, int size);

/* Tracks the request that an unmodelled call has made. Returns `result`, that call's. */
int pending_adopt(int result, MPI_Request *handle, bool persistent);

/* A handle's entry, which is created if the handle is unknown. NULL for a null handle. */
pending *pending_find(session *s, MPI_Request handle);

bool pending_is_known(const session *s, MPI_Request handle);

/* Brings a collective's stage up to date, and returns the stage. */
pending_stage pending_stage_of(pending *p);

/* The part of the time split that waiting for this request's operation belongs to. */
time_part pending_time_part(const pending *p);

/* MPI_Test, free of simulated time, and MPI_Wait. The request is active, and has no operation. */
int pending_test(pending *p, int *done, MPI_Status *status);
int pending_wait(pending *p);

/* Records how a request that is done has ended, once. Returns its number if a wait is to be
 * recorded, and otherwise UNRECORDED. */
int pending_record(session *s, pending *p);

/* Ends a request that is done, and updates its handle. */
void pending_retire(session *s, pending *p, MPI_Request *handle);

/* Frees a retired request, unless it is persistent. */
void pending_release(session *s, pending *p);

/* Waits for one of MPI's requests while our collectives go on. */
int pending_await(session *s, MPI_Request *inner, MPI_Status *status);

/* Lets our collectives end, and frees what was kept for them. */
void pending_drain(session *s);

/* Accounts for a poll that has found nothing. */
void pending_poll_failed(session *s);

/* A wait for inactive requests lets open collectives go on, so the trace gets a poll for it. */
void pending_record_empty_wait(session *s);

MPI_Status status_empty(int source);

/* The message that a receive took. */
trace_message status_message(const MPI_Status *status);

#endif
