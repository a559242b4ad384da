/* Requests, and the engine that advances all those of a rank together.
 *
 * A request is a state machine. Whenever it stops, it names the MPI requests that it waits for; the
 * engine waits for any of those of any request, and resumes its owner.
 */
#ifndef MPI_RUNTIME_REQUEST_H
#define MPI_RUNTIME_REQUEST_H

#include "mpi/runtime/context.h"

/* `begin` and `resume` return whether the request still waits; one that fails sets its error. */
typedef struct {
    bool (*begin)(collsim_request r);
    /* `finished` is one of those awaited, and now null; if it failed, the error is already set. A
     * request that is being abandoned gets NULL, and an error. */
    bool (*resume)(collsim_request r, MPI_Request *finished, const MPI_Status *status);
    void (*clear)(collsim_request r); /* frees what the kind has added */
} request_kind;

typedef enum {
    REQUEST_INACTIVE,
    REQUEST_OPEN,
    REQUEST_COMPLETE /* and not yet reported */
} request_stage;

/* A kind embeds this at the start of its own state. */
struct collsim_request_state {
    const request_kind *kind;
    context *context;
    collsim_request next_open;
    request_stage stage;
    bool persistent;
    MPI_Request *awaited; /* some may be null, but not all */
    int awaited_count;
    void *value;
    collsim_status status;
    collsim_error error;
};

#define EMPTY_STATUS ((collsim_status){.source = MPI_ANY_SOURCE, .tag = MPI_ANY_TAG})

/* Allocates a zeroed, inactive request of `size` bytes. Its errors name the same routine as
 * `error`. */
void *request_new(const request_kind *kind, size_t size, context *c, collsim_error *error);
void request_free(collsim_request r);

/* Frees a request, which may be NULL or still open. */
void request_abandon(collsim_request r);

/* Checks the place where a public call is to leave a request, and empties it. */
bool request_clear(collsim_request *place, collsim_error *error);

void request_begin(collsim_request r);

/* Begins a request and waits for it, as a blocking call does. Returns the reported code. */
int request_run(collsim_request r, collsim_status *status);

/* Gives up transfers after a failure. A peer may still read what was being sent. */
void transfer_abandon(MPI_Request *transfer, bool is_receive);

/* The result of a wait or a test that has completed a transfer. SMPI reports a truncated message
 * only in the status, so set its MPI_ERROR to MPI_SUCCESS before the call. */
static inline int transfer_result(int result, const MPI_Status *status)
{
    return result == MPI_SUCCESS ? status->MPI_ERROR : result;
}

/* MPI requests of the program's own, to be awaited together with the library's. */
typedef struct {
    MPI_Request *requests;
    int count;
    int index; /* of the one that completed, or MPI_UNDEFINED */
    int result;
    MPI_Status status;
} foreign_requests;

/* Waits for one transfer of an open request and resumes that, or for one of `foreign`, which may be
 * NULL. Returns at once if there is nothing to wait for, and after one test if threads take
 * turns. Fails only if the engine itself does. */
bool progress_wait(process *self, foreign_requests *foreign, collsim_error *error);

/* Advances the open requests as far as they go without waiting. */
bool progress_sweep(process *self, collsim_error *error);

/* The same, as one test of a loop: if nothing moves, a little simulated time passes. */
bool progress_poll(process *self, collsim_error *error);

#endif
