/* The default allreduce: fewest rounds for short vectors, fewest bytes for long ones, and a
 * hierarchical algorithm where a node's ranks would compete for its NIC. */
#include "algorithms/common/nodes.h"
#include "base/arith.h"
#include "schedule/call.h"
#include "schedule/topology.h"

static const char *choose(const collsim_call *call)
{
    int64_t bytes = call_bytes(call);
    bool crowded = call->commutative && is_hierarchical(call) && call->topology->fullest >= 4;

    if (bytes <= 8 * KIB || call->size <= 2)
        return crowded && bytes >= 512 ? "hierarchical" : "recursive_doubling";
    if (!call->commutative)
        return "rabenseifner";
    /* Rabenseifner's and the ring keep most bytes on a node only if its ranks are consecutive. */
    if (crowded && !topology_is_consecutive(call->topology))
        return "hierarchical_circulant";
    if (is_power_of_two(call->size))
        return "rabenseifner";
    if (bytes / call->size >= 32 * KIB)
        return "ring";
    return crowded ? "hierarchical_circulant" : "circulant";
}

COLLSIM_ALGORITHM(allreduce_auto) = {
    .collective = COLLSIM_ALLREDUCE,
    .name = "auto",
    .summary = "collsim's choice, by ranks, size and nodes",
    .choose = choose,
};
