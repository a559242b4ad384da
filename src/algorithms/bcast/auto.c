/* Our choice of broadcast: a tree while latency counts, and an algorithm that spreads the bytes
 * over all links once bandwidth does. */
#include "algorithms/common/nodes.h"
#include "base/arith.h"
#include "schedule/call.h"

static const char *choose(const collsim_call *call)
{
    int64_t bytes = call_bytes(call);

    if (call->size <= 2)
        return "binomial";
    if (is_placed_round_robin(call))
        return "hierarchical";
    if (bytes <= 4 * KIB)
        return "knomial";
    if (bytes > 256 * KIB)
        return bytes > 16 * MIB ? "double_binary_tree:segment=256KiB"
                                : "double_binary_tree:segment=32KiB";
    /* In recursive doubling all the ranks of a node would pull the same bytes through its link. */
    return bytes > 16 * KIB && !is_hierarchical(call) ? "scatter_doubling"
                                                      : "double_binary_tree:segment=32KiB";
}

COLLSIM_ALGORITHM(bcast_auto) = {
    .collective = COLLSIM_BCAST,
    .name = "auto",
    .summary = "a tree for short vectors, pieces or pipelines for long ones",
    .choose = choose,
};
