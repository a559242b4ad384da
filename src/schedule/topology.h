/* Which ranks share a node. */
#ifndef SCHEDULE_TOPOLOGY_H
#define SCHEDULE_TOPOLOGY_H

#include "collsim/schedule.h"

/* Groups `size` ranks by their labels, which are equal on one node. Returns a single allocation
 * for free(), or NULL if memory runs out. */
collsim_topology *topology_new(int size, const int *labels);

/* Gives the nodes GPUs, if there are any. `rails` has each rank's rail; if it is NULL, a node's
 * ranks take its GPUs in order. */
void topology_set_gpus(collsim_topology *topology, collsim_gpus gpus, const int *rails);

/* What to assume where nothing is known: A100s with NVLink, and 200 Gb/s on each rail. */
static inline collsim_gpus typical_gpus(int count, int rails)
{
    return (collsim_gpus){count, rails, .rail_rate = 25e9, .generation = 8, .nvlinks = 12};
}

/* The rail of a node's `index`th rank. Neighbouring GPUs share a NIC. */
static inline int rail_of_gpu(int index, int gpus, int rails)
{
    return (int)((int64_t)(index % gpus) * rails / gpus);
}

/* The rails over which a call can spread its traffic between nodes; at least 1. */
int topology_rails(const collsim_topology *topology);

/* Whether each node's ranks are consecutive. NULL is a rank on each node. */
bool topology_is_consecutive(const collsim_topology *topology);

/* Whether there are several nodes, and several ranks on one of them. The topology may be NULL. */
bool topology_shares_nodes(const collsim_topology *topology);

#endif
