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

static inline bool is_relayed(const sim_rank *from, const sim_rank *to)
{
    return from->node != to->node && gpu_relays(from->node, from->rail, to->rail);
}

static inline const sim_rank *rank_in_node(const sim_rank *in_node, int place)
{
    const collsim_topology *t = in_node->world->topology;

    return &in_node->world->ranks[t->members[t->first[t->node_of[in_node->index]] + place]];
}

/* The first rank of a node that has this rail. */
static inline const sim_rank *first_on_rail(const sim_rank *in_node, int rail)
{
    return rank_in_node(in_node, gpu_first_on_rail(in_node->node, rail));
}

/* A number below ENDS * RESOURCES times the ranks, which is the same for all who share a resource.
 * The cores of an oversubscribed node are one resource. */
static inline size_t resource_index(const sim_rank *rank, node_resource which, int end)
{
    bool own = which == RESOURCE_FLOW || (which == RESOURCE_CORE && !is_oversubscribed(rank->node));
    if (which == RESOURCE_FLOW && rank->node->gpus) /* several ranks may share a GPU */
        rank = rank_in_node(rank, rank->place % rank->node->gpus);

    size_t owner =
        own ? rank->index : first_on_rail(rank, which == RESOURCE_NIC ? rank->rail : 0)->index;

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
