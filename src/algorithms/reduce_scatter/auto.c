/* The default reduce-scatter: logarithmic, unless the blocks are long enough to hide a ring's
 * latency. Where ranks share nodes, the longest messages should go to the nearest ranks. */
#include "algorithms/common/nodes.h"
#include "base/arith.h"
#include "schedule/call.h"

static const char *choose(const collsim_call *call)
{
    int64_t bytes = call_bytes(call);

    if (bytes >= 16 * KIB)
        return call->commutative ? "ring" : "pairwise";
    if (!call->commutative)
        return "butterfly";
    if (!is_power_of_two(call->size))
        return "circulant";
    return is_hierarchical(call) && bytes * call->size >= 8 * KIB ? "bine" : "recursive_halving";
}

COLLSIM_ALGORITHM(reduce_scatter_auto) = {
    .collective = COLLSIM_REDUCE_SCATTER,
    .name = "auto",
    .summary = "collsim's choice, by ranks, size, operator and nodes",
    .choose = choose,
};
