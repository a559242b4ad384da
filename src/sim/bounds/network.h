/* The least time that the network needs for messages, whatever else is under way. SimGrid may end
 * a wait one tick early, so each is taken a tick shorter. */
#ifndef SIM_BOUNDS_NETWORK_H
#define SIM_BOUNDS_NETWORK_H

#include "sim/world.h"

/* Work for a link, none of which can start before `release`. */
typedef struct {
    double release, work;
} load;

static inline double load_end(load l)
{
    return l.release + l.work;
}

/* Makes `known` whichever ends last of itself, `added`, and both together. */
void load_add(load *known, load added);

/* A link whose bandwidth is shared by the messages that cross it. */
typedef struct {
    double bandwidth;
    load all, late;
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

/* A message on its way: from `release` on, it needs `volume / bandwidth` seconds of each link. */
typedef struct {
    double release, volume, arrival;
} transfer_estimate;

/* Sends a message at `start`, and adds it to the load of its route's shared links. */
transfer_estimate network_send(const route *p, double start, const message_cost *cost);

load link_load(const shared_link *l, const transfer_estimate *message);

/* The time before which the links cannot have carried their messages, which are then forgotten. */
double network_drain(network *n);

#endif
