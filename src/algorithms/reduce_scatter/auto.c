/* The default reduce-scatter: logarithmic, unless the blocks are long enough to hide a ring's
 * latency. The longest messages should travel least: Bine's go to neighbours in rank order, and the
 * circulant's stay inside a node of a cyclic placement. Under a random one, only han's reduce
 * keeps them inside the nodes. */
#include "algorithms/common/auto.h"

static const char *choose(const collsim_call *call)
{
    int64_t bytes = call_bytes(call);

    if (is_on_gpus(call))
        return call->commutative && is_scattered(call) ? "circulant" : "butterfly";
    if (!call->commutative)
        return bytes >= 16 * KIB ? "pairwise" : "butterfly";
    if (is_scattered(call)) {
        bool by_nodes = is_crowded(call) && !is_cyclic(call) && has_equal_nodes(call);

        return by_nodes && bytes >= 2 * KIB ? "openmpi5/non_overlapping" : "circulant";
    }
    if (is_crowded(call) && is_hierarchical(call))
        return bytes >= KIB && bytes * ranks_per_node(call) >= 16 * KIB ? "ring" : "bine";
    if (!is_power_of_two(call->size))
        return bytes >= 16 * KIB ? "ring" : "circulant";
    return call->size >= 32 && bytes >= KIB ? "bine" : "recursive_halving";
}

COLLSIM_ALGORITHM(reduce_scatter_auto) = {
    .collective = COLLSIM_REDUCE_SCATTER,
    .name = "auto",
    .summary = "collsim's choice, by ranks, size, operator and nodes",
    .choose = choose,
};
