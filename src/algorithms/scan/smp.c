/* MPICH's node-aware scan. Each node scans its own ranks, and its last rank hands the node's total
 * to the leader. The leaders scan those totals and shift the results up by one node; each leader
 * broadcasts what it gets, for its node's ranks to put in front of their results.
 *
 *   within nodes:    a   ab  |  c     cd
 *   among leaders:   ab      |  abcd
 *   shift and add:   a   ab  |  abc   abcd
 */
#include "algorithms/common/nodes.h"

/* Leaves the total of all earlier nodes in `before`, on every leader but the first. */
static void scan_leaders(collsim_schedule *s, const collsim_call *call, collsim_range before)
{
    collsim_group node = node_group(call), nodes = lowest_ranks_group(call);
    collsim_range own = call->output, through = collsim_scratch(s, call->count);

    if (node.size > 1) {
        own = collsim_scratch(s, call->count);
        collsim_recv(s, call->rank + node.size - 1, own);
    }

    collsim_call leaders = leaders_subcall(call, COLLSIM_SCAN, own, through);
    collsim_include(s, &leaders, "mpich/recursive_doubling");
    if (nodes.rank < nodes.size - 1)
        collsim_send(s, call->rank + node.size, through);
    if (nodes.rank > 0)
        collsim_recv(s, nodes.members ? nodes.members[nodes.rank - 1] : call->rank - 1, before);
}

static void build(collsim_schedule *s, const collsim_call *call)
{
    collsim_call node = node_subcall(call, COLLSIM_SCAN, call->input, call->output);
    collsim_range before = collsim_scratch(s, call->count);

    collsim_include(s, &node, "mpich/recursive_doubling");
    if (node.rank == 0)
        scan_leaders(s, call, before);
    else if (node.rank == node.size - 1)
        collsim_send(s, call->rank - node.rank, call->output);

    /* MPICH broadcasts a flag that says whether a total follows; here its messages are empty. */
    collsim_call flag = node_subcall(call, COLLSIM_BCAST, (collsim_range){0}, (collsim_range){0});
    collsim_include(s, &flag, "binomial");
    if (node_of(call, call->rank) > 0) {
        collsim_call bcast = node_subcall(call, COLLSIM_BCAST, before, before);
        collsim_include(s, &bcast, "mpich/default");
        collsim_combine(s, before, call->output);
    }
}

COLLSIM_ALGORITHM(scan_mpich_smp) = {
    .collective = COLLSIM_SCAN,
    .name = "mpich/smp",
    .summary = "a scan within nodes and one among them, then a broadcast within nodes",
    .source = "MPICH 4.0, scan_intra_smp",
    .needs = COLLSIM_NEEDS_CONSECUTIVE_NODES,
    .in_place = true,
    .cost = {.rounds = "2 ceil(log2(c)) + 1 + ceil(log2(m)) + m-1 + min(1, m-1) ceil(log2(c))",
             .messages = "p ceil(log2(c)) + m + m ceil(log2(m)) + m-1 + p-m + (m-1)(c-1)",
             .bytes = "(ceil(log2(c)) + ceil(log2(m)) + m + 2 min(1, m-1) ceil(log2(c)))n",
             .reduced = "(2 ceil(log2(c)) + 2 ceil(log2(m)) + m-1)n",
             /* From three nodes on it is the second leader, whose broadcast is at least n. */
             .busiest = "(ceil(log2(c)) + min(1, c-1) + floor(log2(m)) + "
                        "min(1, max(0, m-2)) min(ceil(log2(c)), max(1, 6-c)))n"},
    .build = build,
};
