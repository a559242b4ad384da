/* The windows that the interposer tracks, and what its one-sided calls share.
 *
 * Under `collsim run` it serves them itself: data move at once, and the engine gives the times, as
 * it does in a replay. Elsewhere the MPI serves them, and they are only recorded.
 */
#ifndef MPI_PMPI_WINDOW_H
#define MPI_PMPI_WINDOW_H

#include "mpi/pmpi/pending.h"

/* Empty messages to or from a group, for MPI_Win_post and its like. */
typedef struct {
    int count;
    MPI_Request *requests; /* null, unless the window is simulated */
    int *numbers;          /* in the trace */
} signals;

typedef enum {
    LOCK_NONE,
    LOCK_TAKEN,
    LOCK_ASSUMED /* by MPI_MODE_NOCHECK */
} __attribute__((packed)) lock_state;

typedef struct {
    uintptr_t handle;
    MPI_Win win;
    int number; /* in the trace, where it is a communicator */
    int rank, size;
    MPI_Group group;

    struct simulated_window *simulated; /* or NULL */
    MPI_Comm comm;                      /* of a simulated one, for its barriers and signals */

    lock_state *locks; /* [1 + target], once there has been one */
    signals exposure;  /* from MPI_Win_post to MPI_Win_wait */
    int *targets;      /* from MPI_Win_start to MPI_Win_complete; otherwise NULL */
    int target_count;
} window;

/* NULL if it is not tracked; then the call under way is counted as unmodelled. */
window *window_use(session *s, MPI_Win win);

static inline bool window_is_simulated(const window *w)
{
    return w && w->simulated;
}

/* As session_raise and session_check, for the window's error handler. */
int window_raise(session *s, MPI_Win win, const collsim_error *error);
int window_check(session *s, MPI_Win win, int result);

/* Makes a call take its time, if the window is simulated, and records it. */
void window_perform(session *s, const window *w, one_sided_call call);

/* A flush of all targets, and a barrier. */
void window_fence(session *s, const window *w);

/* ---- The simulation -------------------------------------------------------------------------- */

typedef struct {
    int flavor;
    void *base; /* in, or out if the flavor allocates */
    MPI_Aint size;
    int unit;
    MPI_Info info;
} window_memory;

typedef struct {
    const void *address;
    int count;
    MPI_Datatype type;
} window_buffer;

/* Any access, as MPI_Get_accumulate would make it. The target's buffer has no address. */
typedef struct {
    window_buffer origin, result, target;
    int rank;
    MPI_Aint displacement;
    MPI_Op op;
    const void *compare; /* or NULL */
} window_access;

typedef struct one_sided_request one_sided_request;

typedef struct {
    /* Sets the window's `win`, `comm` and `simulated`. */
    int (*create)(session *s, window *w, MPI_Comm comm, window_memory *memory);
    void (*destroy)(session *s, window *w);

    bool (*move_data)(session *s, const window *w, const window_access *access,
                      collsim_error *error);

    /* Returns once the call's own cost has passed. The request completes as window_call says
     * (engine/window.h). */
    one_sided_request *(*start)(const window *w, one_sided_call call);
    bool (*wait)(one_sided_request *request, double max_seconds); /* returns whether it is done */
    void (*release)(one_sided_request *request);                  /* done or not */
} window_simulator;

/* Defined by the backend. NULL on a real MPI, and under plain smpirun. */
const window_simulator *window_simulation(void);

#endif
