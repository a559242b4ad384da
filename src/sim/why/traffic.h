/* Who sends how much to whom, and over which links. */
#ifndef SIM_WHY_TRAFFIC_H
#define SIM_WHY_TRAFFIC_H

#include "job/observation.h"
#include "sim/world.h"

typedef struct traffic traffic;

traffic *traffic_new(const world *w);

/* `own` messages are the program's, which no choice of algorithms changes. */
void traffic_add(traffic *t, const sim_rank *from, const sim_rank *to, int64_t bytes,
                 const message_cost *cost, bool own);

traffic_matrix traffic_between_groups(const traffic *t);

/* For a run of so many seconds. */
link_usage traffic_links(const traffic *t, double seconds);

/* The longest that a shared link needs for the program's own messages, at its stated bandwidth. */
double traffic_own_seconds(const traffic *t);

#endif
