/* Times that no algorithm can beat on this machine and placement, while links and processors keep
 * their stated speeds.
 *
 * The textbook's log p latencies are no such bound: here a rank may send to many at once.
 */
#ifndef SIM_WHY_BOUND_H
#define SIM_WHY_BOUND_H

#include "job/observation.h"
#include "sim/world.h"

/* For a call with equal blocks of `bytes`: one latency, and then the data that must pass through a
 * node's own links. */
lower_bound bound_collective(const world *w, collsim_collective collective, int root,
                             int64_t bytes);

/* For a program: the longest that one rank computes, or that one link needs for the program's own
 * messages at its stated bandwidth. */
lower_bound bound_program(double compute_seconds, double link_seconds);

#endif
