/* What one message costs. The simulator, its bounds, --why, calibration and programs under SMPI all
 * ask here. */
#ifndef MODEL_MESSAGE_H
#define MODEL_MESSAGE_H

#include "model/parameters.h"

enum {
    ENVELOPE_BYTES = 16 /* added to every message, as SMPI does */
};

typedef enum {
    SEND_STANDARD, /* and ready */
    SEND_SYNCHRONOUS,
    SEND_BUFFERED
} send_mode;

/* There is one for each host, which all its ranks share. */
typedef struct {
    const machine_model *model;
    double speed; /* of one core, in flop/s */
    int cores;
    int busy_cores; /* that run dgemm while a message is sent; 0 outside grid algorithms */
} node_model;

typedef struct {
    bool eager;    /* it leaves before its receive is posted */
    bool detached; /* the sender does not wait for it to arrive */

    /* Seconds. Work takes longer on a core that ranks share; an overhead does not. */
    double send_work, send_overhead, recv_overhead;

    /* After its route's latency times `latency_factor`, the message loads each link of the route as
     * wire_bytes / bandwidth_factor bytes would. */
    double latency_factor, bandwidth_factor;
    int64_t wire_bytes;
    double max_rate; /* bytes per second, however free the links are; or 0 */
} message_cost;

/* For a message from a rank on one node to a rank on another, or on the same. */
message_cost message_price(const node_model *from, const node_model *to, int64_t bytes,
                           send_mode mode, bool blocking);

/* The bytes that it adds to the load of each link. */
static inline double message_load(const message_cost *message)
{
    return (double)message->wire_bytes / message->bandwidth_factor;
}

/* The lowest latency factor and the highest bandwidth factor that a message of any size gets. */
message_cost message_best_case(const node_model *from, const node_model *to);

#endif
