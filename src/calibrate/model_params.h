/* What calibration knows about a machine, and how that is said in SimGrid's terms.
 *
 * A lone message of n bytes between near nodes takes flight(n) + (n + 16) wire(n), and below the
 * eager limit also send(n) + recv(n). Only the wire's part occupies links.
 */
#ifndef CALIBRATE_MODEL_PARAMS_H
#define CALIBRATE_MODEL_PARAMS_H

#include "model/local_cost.h"
#include "platform/cluster_spec.h"

enum {
    ENVELOPE = 16, /* bytes that SMPI adds to a message */

    /* Common MPI libraries stop sending eagerly between 8 and 64 KiB on fast networks. */
    DEFAULT_EAGER_LIMIT = 16 << 10
};

/* A 4 KiB page costs about a microsecond to fault in and clear. */
#define DEFAULT_TOUCH_RATE 4e9

typedef enum {
    PARAM_LATENCY,
    PARAM_BANDWIDTH,
    PARAM_FAR_LATENCY,
    PARAM_EAGER_LIMIT,
    PARAM_SEND,
    PARAM_RECV,
    PARAM_NODE_LATENCY,
    PARAM_NODE_BANDWIDTH,
    PARAM_REDUCE,
    PARAM_COPY,
    PARAM_SPILL,
    PARAM_TOUCH,
    PARAM_CALL,
    FIGURES
} figure;

typedef enum {
    BASIS_ASSUMED,
    BASIS_GIVEN,
    BASIS_FITTED
} basis;

typedef struct {
    curve pingpong;          /* seconds one way, as fitted; without ranges if not measured */
    curve flight;            /* seconds; the last range has no slope */
    curve wire;              /* seconds per byte, without slopes */
    curve send, isend, recv; /* seconds */
    int64_t eager_limit;     /* the smallest message that waits for its receiver */
    double far_latency;      /* one way between a fat tree's leaves; 0 for the default */
    curve inside;            /* seconds one way inside a node, if measured; or else: */
    double node_latency, node_bandwidth;
    local_cost work; /* but for its `node`, which follows from `inside` */
    basis basis[FIGURES];
} model_params;

/* Sets the blueprint's network, settings and costs. */
void model_params_apply(const model_params *f, cluster_spec *b);

/* What a blocking message costs its two ranks. */
struct curve_range overheads_at(const model_params *f, int64_t bytes);

/* The seconds of a lone message between near nodes. */
double one_way_seconds(const model_params *f, int64_t bytes);

/* Of 0, the eager limit and every size above which one of the curves changes, ascending. The list
 * of curves ends with NULL. */
GArray *boundaries_of(const model_params *f, const curve *const *curves);

/* A host's share of the smallest message's time, where nothing tells it: posting a send and
 * matching a receive take a few hundred instructions. */
double default_send_overhead(double latency);
double default_recv_overhead(double latency);

static inline curve constant_curve(double value)
{
    return (curve){1, {{0, value, 0}}};
}

#endif
