/* The resources that engine/node.cpp shares, for those who add up their loads. */
#ifndef SIM_RESOURCES_H
#define SIM_RESOURCES_H

#include "sim/world.h"

static inline bool is_oversubscribed(const node_model *node)
{
    return node->ranks > node->cores;
}

/* END_SENDER for both ends, unless the resource has one for each direction. */
static inline int resource_end(node_resource which, int end)
{
    return which == RESOURCE_FLOW || which == RESOURCE_NIC ? end : END_SENDER;
}

/* A number below ENDS * RESOURCES times the ranks, which is the same for all who share a resource.
 * The cores of an oversubscribed node are one resource. */
static inline size_t resource_index(const sim_rank *rank, node_resource which, int end)
{
    const collsim_topology *t = rank->world->topology;
    bool own = which == RESOURCE_FLOW || (which == RESOURCE_CORE && !is_oversubscribed(rank->node));
    size_t owner = own ? rank->index : t->leaders[t->node_of[rank->index]];

    return (owner * ENDS + resource_end(which, end)) * RESOURCES + which;
}

/* How much of that resource a second of load takes. */
static inline double resource_share(const sim_rank *rank, node_resource which)
{
    return which == RESOURCE_CORE && is_oversubscribed(rank->node) ? 1.0 / rank->node->cores : 1;
}

/* Work that needs no memory shares nothing with messages. */
static inline double work_load(core_work work, node_resource which)
{
    return which == RESOURCE_MEMORY                    ? work.memory
           : which == RESOURCE_CORE && work.memory > 0 ? work.seconds
                                                       : 0;
}

/* The engine may leave out a load of less than a tick. */
static inline double certain_load(double seconds)
{
    return seconds < ENGINE_TICK ? 0 : seconds;
}

#endif
