/* Point-to-point messages without payload, matched by MPI's rules. The model says when a message
 * leaves, when its sender may go on and what each call costs; SimGrid times the transfers.
 */
#ifndef SIM_MESSAGES_H
#define SIM_MESSAGES_H

#include "sim/world.h"
#include "trace/event.h"

typedef struct {
    int peer; /* a rank of the world; a receive's may be TRACE_ANY, as may its tag */
    int context, tag;
    int64_t bytes;
} envelope;

typedef enum {
    REQUEST_IDLE, /* not started, or already waited for */
    REQUEST_OPEN,
    REQUEST_COMPLETE
} request_state;

/* The caller owns a request, and keeps it in place while it is not idle. */
typedef struct sim_request {
    sim_rank *rank;
    envelope envelope;
    bool sends;
    bool detached; /* a send that is complete at once */
    uint8_t stream_tag;
    uint8_t stream_place; /* among the streams that run together, from 1; 0 outside them */
    request_state state;
    core_work packing;  /* copying: before a send, or once a receive is waited for */
    core_work handling; /* the message's own work, once a receive is waited for */
    double overhead;    /* seconds that waiting for it will add */
    double matched;     /* when it met its other end; unset in a send that does not wait */
    int64_t *sizes;     /* the one payload that is really delivered, or NULL */
    int64_t *received;  /* a total to which a receive adds its bytes, or NULL */
    origin origin;
    uint64_t order; /* of a receive, among what its rank's inbox has had */
    struct sim_wait *wait;
    GList in_inbox, in_wait;
} sim_request;

/* Starts a request whose rank, envelope, packing and sizes are set. A send may leave the rank busy,
 * and returns whether it did. */
bool request_send(sim_request *send, send_mode mode, bool blocking, schedule_part part);
void request_recv(sim_request *recv);

/* As MPI_Iprobe, for a receive from one rank that has not been started. Takes no time. */
bool request_would_match(const sim_request *recv);

/* Completes a request that stands for something other than a message. Wakes nobody. */
void request_complete(sim_request *request);

/* A rank's wait for some of its requests (waits.h). Zeroed, it is empty. */
typedef struct sim_wait {
    GQueue open, complete;
    const sim_request *last; /* the one most recently seen to its end */
    uint64_t streams;        /* the bits of all that have been */
} sim_wait;

/* As rank_occupy, for one end of a message. */
bool rank_handle_message(sim_rank *rank, core_work packing, core_work handling, double overhead,
                         sim_event *then);

typedef struct {
    int from, to, tag;
    int64_t bytes;
    origin origin;
} stray_message;

/* The earliest message sent to `rank` that no receive has matched; false if there is none. */
bool find_stray(const sim_rank *rank, stray_message *stray);

#endif
