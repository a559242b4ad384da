/* The default all-to-all: blocks travel together while messages cost more than bytes, and otherwise
 * go straight to their ranks, with a limit on the transfers that are open. The ranks of an
 * alltoallv know different sizes, so its choice depends only on the number of ranks. */
#include "algorithms/common/auto.h"
#include "algorithms/alltoall/forms.h"

static const char *choose(const collsim_call *call)
{
    const char *direct = call->size <= 512 ? "linear" : "scattered";

    if (call->collective == COLLSIM_ALLTOALLV || is_on_gpus(call))
        return direct;

    int64_t bytes = call_bytes(call);
    if (bytes > 32 * KIB) {
        if (call->in_place)
            return "in_place";
        /* One transfer of each rank is enough to keep a crowded node's NIC busy. */
        return is_crowded(call) ? "pairwise" : "scattered";
    }
    /* Regrouping inside the nodes leaves a rank one message for each node. Where even those are
     * many and tiny, Bruck's is faster; its high radix forwards a block only once or twice. */
    bool regroups = is_crowded(call) && is_hierarchical(call);
    int together = regroups ? ranks_per_node(call) : 1;
    if (call->size / together > 64 && bytes * together <= 256)
        return "bruck:radix=16";
    return regroups && bytes <= KIB ? "node_aware" : direct;
}

ALLTOALL_AND_V(auto, .name = "auto", .summary = "collsim's choice, by ranks, size and nodes",
               .choose = choose);
