/* What the library keeps for one rank. */
#ifndef MPI_RUNTIME_PROCESS_H
#define MPI_RUNTIME_PROCESS_H

#include "collsim/request.h"
#include "mpi/runtime/backend.h"
#include "schedule/rules.h"

struct arguments;

/* Hooks by which an interposer sees the program's own calls of the library. */
typedef struct {
    /* Does the work of request_run for a blocking collective. */
    int (*run)(collsim_request r, const struct arguments *given);
    void (*begun)(collsim_request r); /* any request */
    /* For communicators that the library makes for the program. */
    int (*split)(MPI_Comm comm, int colour, int key, MPI_Comm *part);
    int (*release)(MPI_Comm *comm);
} interposer_hooks;

typedef struct {
    collsim_error last_error;
    struct context *world; /* not an attribute: SMPI's ranks share those of MPI_COMM_WORLD */
    const node_model *node;
    rules rules; /* of COLLSIM_RULES */
    bool rules_read;
    const interposer_hooks *hooks; /* or NULL */
    void (*yield)(void); /* set if the rank's threads take turns, so that none may block */
    void (*own_work)(bool begins); /* see below; it may be NULL */
    collsim_request open;          /* oldest first */
    MPI_Request *awaited;          /* room for the MPI requests that they wait for */
    int awaited_capacity;
    poll_backoff idle;
    MPI_Op valid_op; /* the last predefined operator and type that were found to go together */
    MPI_Datatype valid_type;
} process;

/* These bracket work that must not be measured as the program's computation. They nest. */
static inline void own_work_begin(const process *self)
{
    if (self->own_work)
        self->own_work(true);
}

static inline void own_work_end(const process *self)
{
    if (self->own_work)
        self->own_work(false);
}

/* The calling rank's state. NULL outside MPI_Init and MPI_Finalize. */
process *process_self(collsim_error *error);

#endif
