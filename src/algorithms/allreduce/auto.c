/* The default allreduce: fewest rounds for short vectors, fewest bytes for long ones, and leaders
 * where a node's ranks would compete for its NIC. */
#include "algorithms/common/auto.h"

/* The longer the vector, the more leaders share out the combining. Rabenseifner's and the ring need
 * none, but keep most bytes inside a node only if its ranks are consecutive. */
static const char *choose_for_crowded_nodes(const collsim_call *call)
{
    int64_t bytes = call_bytes(call);

    if (bytes <= 128)
        return "hierarchical";
    if (bytes <= KIB)
        return "multi_leader:leaders=4";
    if (!is_scattered(call)) {
        if (bytes / call->size >= 2 * KIB && bytes / node_count(call) >= 64 * KIB)
            return "ring";
        if (bytes > 2 * KIB && has_few_leaders(call))
            return "rabenseifner";
    }
    return bytes / ranks_per_node(call) <= 2 * KIB ? "multi_leader" : "multi_leader_ring";
}

static const char *choose_for_gpus(const collsim_call *call)
{
    int64_t bytes = call_bytes(call);

    if (bytes <= 64 * KIB)
        return "recursive_doubling";
    return bytes >= 16 * MIB && is_hierarchical(call) && call->commutative ? "multi_leader_ring"
                                                                           : "rabenseifner";
}

static const char *choose(const collsim_call *call)
{
    int64_t bytes = call_bytes(call), share = bytes / call->size;
    bool crowded = is_crowded(call);

    if (is_on_gpus(call))
        return choose_for_gpus(call);
    if (crowded && is_hierarchical(call) && call->commutative)
        return choose_for_crowded_nodes(call);
    /* A higher radix saves rounds where a rank has a NIC to itself. */
    if (bytes <= (crowded ? 2 : 6) * KIB)
        return crowded ? "recursive_doubling" : "recursive_multiplying";
    if (!call->commutative || is_power_of_two(call->size))
        return "rabenseifner";
    /* A ring's many rounds cost less inside a node. */
    if (share >= (crowded ? 2 : 8) * KIB)
        return "ring";
    if (crowded)
        return "rabenseifner";
    /* The circulant's longest messages go farthest, which congests a torus or a dragonfly. */
    return share >= 2 * KIB && call->size > 48 ? "double_binary_tree" : "circulant";
}

COLLSIM_ALGORITHM(allreduce_auto) = {
    .collective = COLLSIM_ALLREDUCE,
    .name = "auto",
    .summary = "collsim's choice, by ranks, size and nodes",
    .choose = choose,
};
