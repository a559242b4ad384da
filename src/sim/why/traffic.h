/* Who sends how much to whom, and through which links and parts of nodes. */
#ifndef SIM_WHY_TRAFFIC_H
#define SIM_WHY_TRAFFIC_H

#include "job/observation.h"
#include "sim/world.h"

typedef struct traffic traffic;

/* `all_routes` is as in observation_spec. */
traffic *traffic_new(const world *w, bool all_routes);

/* `own` messages are the program's, which no choice of algorithms changes. */
void traffic_add(traffic *t, const sim_rank *from, const sim_rank *to, int64_t bytes,
                 const message_cost *cost, bool own);

/* The work that a rank does in MPI's calls. */
void traffic_add_work(traffic *t, const sim_rank *rank, core_work work);

/* Makes a sample's traffic that of the whole run (sim/scaling.h). */
void traffic_scale_up(traffic *sample, traffic *ends, double share);

traffic_matrix traffic_between_groups(const traffic *t);

busiest_rank traffic_busiest_rank(const traffic *t);

/* For a run of so many seconds. */
link_usage traffic_links(traffic *t, double seconds);

/* The link or part of a node that the program's own messages keep busy longest. */
typedef struct {
    double seconds;
    string name;
} bottleneck;
bottleneck traffic_own_limit(traffic *t);

#endif
