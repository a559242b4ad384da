/* Our choice of reduce: a tree while latency counts, and an algorithm that shares out the combining
 * once bandwidth does. */
#include "algorithms/common/auto.h"

static const char *choose(const collsim_call *call)
{
    int64_t bytes = call_bytes(call);

    if (call->size <= 2)
        return "binomial";
    if (is_on_gpus(call))
        return bytes <= 128 * KIB ? "binomial" : "rabenseifner";
    /* Scattered ranks first reduce inside their nodes; MPICH's does so by halving. */
    if (call->commutative && is_scattered(call))
        return bytes <= 4 * KIB ? "hierarchical" : "mpich/ch4_alpha";
    if (bytes < 4 * KIB)
        return "knomial";
    if (bytes < 8 * KIB)
        return "binomial";
    if (!call->commutative)
        return call->count >= call->size ? "rabenseifner" : "binomial";
    /* Short segments fill the trees soon, and inside a node need no rendezvous. */
    if (bytes <= (is_crowded(call) ? 256 : 32) * KIB)
        return "double_binary_tree:segment=2KiB";
    return choose_pipelined(call);
}

COLLSIM_ALGORITHM(reduce_auto) = {
    .collective = COLLSIM_REDUCE,
    .name = "auto",
    .summary = "a tree for short vectors, halving or pipelines for long ones",
    .choose = choose,
};
