/* Our choice of broadcast: a wide tree while latency counts, and segments once bandwidth does. */
#include "algorithms/common/auto.h"

static const char *choose(const collsim_call *call)
{
    int64_t bytes = call_bytes(call);

    if (call->size <= 2)
        return "binomial";
    if (is_on_gpus(call))
        return bytes <= 256 * KIB ? "knomial" : bytes < 4 * MIB ? "binomial" : "hpl_long";
    /* Only leaders bring the vector into a node of scattered ranks just once. */
    if (is_scattered(call))
        return bytes > 2 * KIB && has_equal_nodes(call) ? "openmpi/han" : "hierarchical";
    if (bytes >= (is_crowded(call) ? 32 : 12) * KIB)
        return choose_pipelined(call);
    /* A parent's messages share its NIC, so longer ones want fewer children. */
    if (is_hierarchical(call) || (bytes > 4 * KIB && node_count(call) > 1))
        return "knomial:radix=4";
    return bytes <= 64 && node_count(call) > 64 ? "knomial:radix=16" : "knomial:radix=8";
}

COLLSIM_ALGORITHM(bcast_auto) = {
    .collective = COLLSIM_BCAST,
    .name = "auto",
    .summary = "a tree for short vectors, pipelines for long ones",
    .choose = choose,
};
