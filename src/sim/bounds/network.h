/* The least time that links and nodes need for messages, whatever else is under way. SimGrid may
 * end a wait one tick early, so each is taken a tick shorter. */
#ifndef SIM_BOUNDS_NETWORK_H
#define SIM_BOUNDS_NETWORK_H

#include "sim/resources.h"

static inline double less_a_tick(double seconds)
{
    return seconds > ENGINE_TICK ? seconds - ENGINE_TICK : 0;
}

/* Work for a link or a part of a node. None of it can start before `release`, and none is of use
 * until `tail` seconds after its end. */
typedef struct {
    double release, work, tail;
} load;

static inline double load_end(load l)
{
    return l.release + l.work + l.tail;
}

/* Makes `known` whichever ends last of itself, `added`, and both together. */
void load_add(load *known, load added);

/* All the loads of one resource, and some that start late. */
typedef struct {
    load all, late;
    double before; /* the work of all, at the last drain */
} backlog;

/* A link whose bandwidth is shared by the messages that cross it. */
typedef struct {
    double bandwidth;
    backlog backlog;
} shared_link;

typedef struct {
    double latency, bandwidth;
    int shared_count;
    shared_link *shared[];
} route;

typedef struct network network;

network *network_new(const world *w);

/* Between two ranks. It lives as long as the network. */
const route *network_route(network *n, int from, int to);

/* A message on its way. From `release` on, it needs `volume / bandwidth` seconds of each link, and
 * its loads of each node's resources; it arrives no sooner than `tail` after that. */
typedef struct {
    double release, tail, volume, arrival;
} transfer_estimate;

/* Given when its send and its receive are posted. */
transfer_estimate estimate_transfer(const route *p, const message_cost *cost, double sent,
                                    double posted);

load link_load(const shared_link *l, const transfer_estimate *message);

/* Adds a message to the load of its route's shared links. */
void network_load_links(const route *p, const transfer_estimate *message);

/* Adds to a resource of a rank or of its node. Returns the load as that resource has it. */
load network_load_node(network *n, const sim_rank *rank, node_resource which, int end, load added);

/* The time before which links and nodes cannot be done with their loads, which are then forgotten.
 * The work that they have beyond that of the last call counts `again` times more. */
double network_drain(network *n, double again);

#endif
