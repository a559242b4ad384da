/* Our choice of reduce: a tree while latency counts, and an algorithm that shares out the combining
 * once bandwidth does. */
#include "algorithms/common/nodes.h"
#include "base/arith.h"
#include "schedule/call.h"

static const char *choose(const collsim_call *call)
{
    int64_t bytes = call_bytes(call);

    if (call->size <= 2)
        return "binomial";
    if (call->commutative && is_placed_round_robin(call) && bytes <= 16 * KIB)
        return "hierarchical";
    if (bytes <= 4 * KIB)
        return "knomial";
    if (call->commutative && bytes >= 512 * KIB)
        return bytes > 16 * MIB ? "double_binary_tree:segment=256KiB"
                                : "double_binary_tree:segment=32KiB";
    return call->count >= call->size ? "rabenseifner" : "binomial";
}

COLLSIM_ALGORITHM(reduce_auto) = {
    .collective = COLLSIM_REDUCE,
    .name = "auto",
    .summary = "a tree for short vectors, halving or pipelines for long ones",
    .choose = choose,
};
