/* Times that no algorithm can beat on this machine and placement, while links and processors keep
 * their stated speeds.
 *
 * The textbook's log p latencies are no such bound: here a rank may send to many at once.
 */
#ifndef SIM_WHY_BOUND_H
#define SIM_WHY_BOUND_H

#include "sim/why/traffic.h"

/* For a call with equal blocks of `bytes`: one latency, the data that must enter or leave a node,
 * and that which must pass through the nodes' memory. */
lower_bound bound_collective(const world *w, collsim_collective collective, int root,
                             int64_t bytes);

/* For a program: the longest that one rank computes, or that one link or part of a node needs for
 * the program's own messages. */
lower_bound bound_program(double compute_seconds, bottleneck messages);

#endif
