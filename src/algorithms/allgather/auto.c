/* The default allgather. All the candidates bring a rank the same bytes. They differ in rounds, in
 * copying, and in how often a block enters a node. */
#include "algorithms/common/auto.h"
#include "algorithms/allgather/forms.h"

/* Leaders fetch each block once for their node, and so does a ring of consecutive ranks. Without
 * leaders, Bine's longest messages stay inside a node of consecutive ranks, and the circulant's
 * inside one of a cyclic placement. Under a random one, han's broadcast supplies the leaders. */
static const char *choose_for_crowded_nodes(const collsim_call *call)
{
    int64_t bytes = call_bytes(call);
    bool equal_blocks = call->collective == COLLSIM_ALLGATHER;

    if (is_scattered(call)) {
        if (equal_blocks)
            return bytes < KIB ? "multi_leader" : "multi_leader_ring";
        if (bytes >= 512 && !is_cyclic(call) && has_equal_nodes(call))
            return "openmpi5/gatherv_bcast";
        return "circulant";
    }
    if (bytes >= KIB && bytes * ranks_per_node(call) >= 32 * KIB)
        return "ring";
    return equal_blocks && !has_few_leaders(call) ? "multi_leader" : "bine";
}

static const char *choose_for_gpus(const collsim_call *call)
{
    bool equal_blocks = call->collective == COLLSIM_ALLGATHER;

    if (call_bytes(call) < 4 * KIB)
        return equal_blocks ? "recursive_doubling" : "bine";
    return equal_blocks && is_hierarchical(call) ? "multi_leader_ring" : "sparbit";
}

/* Bruck's has the fewest rounds, but copies all the blocks. Bine's and Sparbit copy none, and send
 * most bytes to near ranks; Sparbit serves any number of ranks, but with a message a block. */
static const char *choose(const collsim_call *call)
{
    int64_t bytes = call_bytes(call);

    if (is_on_gpus(call))
        return choose_for_gpus(call);
    if (is_crowded(call) && is_hierarchical(call))
        return choose_for_crowded_nodes(call);
    if (is_power_of_two(call->size) && call->size >= 64 && bytes * call->size > 128 * KIB)
        return "bine";
    return bytes <= 2 * KIB ? "bruck:radix=4" : "sparbit";
}

ALLGATHER_AND_V(auto, .name = "auto", .summary = "collsim's choice, by ranks, size and nodes",
                .choose = choose);
