/* What one message costs. The simulator, its bounds, --why, calibration and programs under SMPI all
 * ask here. */
#ifndef MODEL_MESSAGE_H
#define MODEL_MESSAGE_H

#include "model/node.h"

enum {
    ENVELOPE_BYTES = 16 /* added to every message, as SMPI does */
};

/* Where a platform has none. Posting a send takes a few hundred instructions, and matching a
 * receive fewer. */
#define TYPICAL_SEND_OVERHEAD 200e-9
#define KERNEL_SEND_OVERHEAD 2e-6 /* over TCP */
#define RECV_OVERHEAD_SHARE 0.5   /* of the sender's */
#define TYPICAL_EAGER_LIMIT 32768 /* common libraries have 8 to 64 KiB on fast networks */
#define EAGER_COPY_SECONDS 7e-11  /* for a byte, out of the buffer that the NIC has filled */

typedef enum {
    SEND_STANDARD, /* and ready */
    SEND_SYNCHRONOUS,
    SEND_BUFFERED
} send_mode;

/* What a message's price depends on in the schedule that sends it. Zeroed outside collectives. */
typedef struct {
    int64_t buffers; /* bytes, on the sender's node */
    collsim_stream stream;
    int folded; /* as in its schedule */
} schedule_part;

typedef struct {
    int64_t bytes;
    send_mode mode;
    bool blocking;
    schedule_part part;
} message_spec;

/* One that is no part of a collective. */
static inline message_spec lone_message(int64_t bytes, send_mode mode, bool blocking)
{
    message_spec message = {bytes, mode, blocking, {0, {0, COLLSIM_PLAIN, 0}, 0}};
    return message;
}

typedef enum {
    WAY_LINKS,   /* between hosts that are not detailed: over the links, and no more */
    WAY_NETWORK, /* between detailed nodes: over the links, and through both nodes */
    WAY_MEMORY   /* inside a detailed node: over no link */
} message_way;

/* What each end of a message shares with other messages. */
typedef enum {
    RESOURCE_CORE,   /* the rank's */
    RESOURCE_FLOW,   /* the rank's share of the NICs, or a GPU's own link; in one direction */
    RESOURCE_MEMORY, /* the node's */
    RESOURCE_NIC,    /* the node's, or a GPU's rail; in one direction */
    RESOURCE_DUPLEX, /* the node's NICs, in both directions together */
    RESOURCES
} node_resource;

enum {
    END_SENDER,
    END_RECEIVER,
    ENDS
};

typedef struct {
    message_way way;
    bool eager;    /* it leaves before its receive is posted */
    bool detached; /* the sender does not wait for it to arrive */
    bool queued;   /* it leaves after the stream's earlier ones to that rank, with no handshake */

    /* In the call that sends it, and in the one that waits for it. Work takes longer on a core that
     * ranks share; an overhead does not. */
    core_work send_work, recv_work;
    double send_overhead, recv_overhead;

    /* It loads each link of its route as wire_bytes / bandwidth_factor bytes would, and at the same
     * time each resource for so many seconds. */
    int64_t wire_bytes;
    double bandwidth_factor;
    double max_rate; /* bytes per second, however free the links are; or 0 */
    double load[ENDS][RESOURCES];
    double least_seconds; /* that the transfer takes, even on an idle machine */

    int folded; /* the rails that it stands for (schedule/folding.h); or 0 */

    /* What it adds, if it is relayed to the receiver's rail inside the sender's node. */
    double relay_load, relay_latency;

    /* The terms of its latency; see message_on_route. */
    double latency_factor, hop_factor, near_latency, own_latency;
} message_cost;

/* For a message from a rank on one node to a rank on another, or on the same. */
message_cost message_price(const node_model *from, const node_model *to, message_spec message);

/* The bytes that it adds to the load of each link. */
static inline double message_load(const message_cost *message)
{
    return message->way == WAY_MEMORY ? 0 : (double)message->wire_bytes / message->bandwidth_factor;
}

typedef struct {
    double latency;   /* in which it loads nothing */
    double handshake; /* the part of that which passes even while its receive is not yet posted */
    double transfer;  /* in which it loads the links and resources, if it has them to itself */
} message_times;

/* On a route of this latency, whose narrowest link has this bandwidth. */
message_times message_on_route(const message_cost *message, double latency, double bandwidth);

/* The seconds from the start of a blocking send to the end of a receive that is waiting for it, on
 * an idle machine. */
double message_alone(const message_cost *message, double latency, double bandwidth);

#endif
