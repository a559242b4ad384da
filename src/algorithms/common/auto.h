/* What the `auto` of several collectives have in common.
 *
 * A choice sees the call, but not the platform. So each rule names the algorithm whose worst
 * slowdown over the shipped platforms is least; tests/bench/bench_auto.py measures the outcome.
 */
#ifndef ALGORITHMS_COMMON_AUTO_H
#define ALGORITHMS_COMMON_AUTO_H

#include "algorithms/common/nodes.h"
#include "base/arith.h"
#include "schedule/call.h"

static inline int ranks_per_node(const collsim_call *call)
{
    return call->topology ? call->topology->fullest : 1;
}

/* There each copy and reduction starts a kernel, so few long steps beat a pipeline. A node also has
 * several NICs, of which a ring of all ranks would use only one. */
static inline bool is_on_gpus(const collsim_call *call)
{
    return call->topology && call->topology->gpus.count > 0;
}

/* Whether so many ranks share a node that they compete for its memory and its NIC. */
static inline bool is_crowded(const collsim_call *call)
{
    return ranks_per_node(call) >= 4;
}

/* Whether the first node's ranks are not consecutive: the sign of a cyclic or random placement,
 * under which even neighbours in rank order talk over the network. */
static inline bool is_scattered(const collsim_call *call)
{
    int last = node_size(call, 0) - 1;

    return rank_on_node(call, 0, last) != last;
}

/* Whether the first node has every m-th rank, of m nodes. */
static inline bool is_cyclic(const collsim_call *call)
{
    for (int place = 0; place < node_size(call, 0); place++)
        if (rank_on_node(call, 0, place) != (int64_t)place * node_count(call))
            return false;
    return true;
}

/* Open MPI's han, the one pipeline that goes node by node, needs this. */
static inline bool has_equal_nodes(const collsim_call *call)
{
    return (int64_t)node_count(call) * ranks_per_node(call) == call->size;
}

/* Whether the last node is so empty that a multi-leader algorithm has few leaders. */
static inline bool has_few_leaders(const collsim_call *call)
{
    return 4 * node_size(call, node_count(call) - 1) <= ranks_per_node(call);
}

/* The segmented broadcast or reduce for a long vector. A line of all ranks enters each node once,
 * but pays only if the vector has several segments for each rank. Trees fill sooner. */
static inline const char *choose_pipelined(const collsim_call *call)
{
    int64_t bytes = call_bytes(call), share = bytes / call->size;

    if (bytes > 16 * MIB)
        return share >= 512 * KIB ? "pipeline:segment=256KiB" : "double_binary_tree:segment=256KiB";
    if (share >= 16 * KIB)
        return "pipeline:segment=8KiB";
    return bytes < MIB ? "double_binary_tree:segment=8KiB" : "double_binary_tree:segment=32KiB";
}

#endif
