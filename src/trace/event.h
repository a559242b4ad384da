/* The trace model: one step of one rank, the same for every format. */
#ifndef TRACE_EVENT_H
#define TRACE_EVENT_H

#include "model/one_sided.h"
#include "schedule/neighbors.h"

enum {
    TRACE_ANY = -1,     /* source, tag or received size */
    TRACE_BLOCKING = -1 /* in place of a request */
};

/* MPI_Win_post and MPI_Win_complete are empty messages with these tags, on the window. */
enum {
    TAG_POST = 1,
    TAG_COMPLETE
};

typedef enum {
    EVENT_COMPUTE,  /* `flops` at the host's speed, and `seconds` */
    EVENT_SLEEP,    /* `seconds`, in which the processor is free */
    EVENT_SEND,     /* `send` */
    EVENT_RECV,     /* `recv` */
    EVENT_SENDRECV, /* both, blocking */
    EVENT_WAIT,     /* until all of `requests` are complete */
    EVENT_POLL,     /* one MPI_Test of `request`, which stays open for a later wait */
    EVENT_COLLECTIVE,
    EVENT_NEIGHBOR, /* a neighbourhood collective: `neighbors` */
    EVENT_ONE_SIDED /* `one_sided`; the communicator stands for the window */
} event_kind;

/* Messages to or from MPI_PROC_NULL, and cancelled ones, make no events. */
typedef struct {
    int peer; /* a rank of the communicator */
    int tag;
    int64_t bytes; /* of a receive: the most that it takes */
} trace_message;

typedef struct {
    collsim_collective collective;
    int root;      /* a rank of the communicator */
    int64_t bytes; /* the vector, or this rank's own block */
    /* Bytes by rank of the communicator, where MPI tells this rank: what it sends in a scatterv or
     * alltoallv, and the blocks of a reduce_scatter; what it gets in the other v-forms. Else NULL,
     * as in a reduce_scatter whose blocks are all `bytes`. */
    const int64_t *input_bytes, *output_bytes;
    int64_t element_size; /* divides every size; 1 unless the collective reduces */
    bool in_place, commutative, builtin_op;
    bool gaps; /* listed blocks do not lie back to back, so several need packing for one message */
} trace_collective;

typedef struct {
    event_kind kind;
    const char *file; /* lives as long as the trace */
    int64_t line;
    int communicator; /* 0 is the world */
    /* Of a send, receive, collective or access. Readers number a rank's open requests from 0 and
     * reuse the numbers, so that they index a table. Requests and accesses that are open at the end
     * of a rank are waited for. */
    int request;
    double flops, seconds;
    trace_message send, recv;
    send_mode mode;
    const int *requests;
    int request_count;
    trace_collective call;
    neighborhood neighbors;
    one_sided_call one_sided;
    /* The recorded run made a choice here that depends on timing, and replay repeats it: which
     * message a wildcard receive took, or which requests an MPI_Waitany or MPI_Test completed. */
    bool frozen;
} trace_event;

/* Whether it has a schedule, which advances only inside MPI's calls. */
static inline bool event_is_collective(const trace_event *e)
{
    return e->kind == EVENT_COLLECTIVE || e->kind == EVENT_NEIGHBOR;
}

#endif
