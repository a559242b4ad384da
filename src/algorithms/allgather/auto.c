/* The default allgather. All the candidates move the same bytes: the logarithmic ones save rounds,
 * and the ring, which only talks to neighbours, spares the network when blocks are long. Ranks that
 * share a node would each fetch every block over one link: Bine's longest messages stay inside a
 * node of consecutive ranks, and otherwise a leader fetches for all. */
#include "algorithms/allgather/forms.h"
#include "algorithms/common/nodes.h"
#include "base/arith.h"
#include "schedule/call.h"
#include "schedule/topology.h"

static const char *choose(const collsim_call *call)
{
    int64_t bytes = call_bytes(call);

    if (bytes >= 16 * KIB)
        return "ring";
    if (is_hierarchical(call) && call->topology->fullest >= 4 && bytes * call->size >= 8 * KIB) {
        if (is_power_of_two(call->size) && topology_is_consecutive(call->topology))
            return "bine";
        if (call->collective == COLLSIM_ALLGATHER)
            return "hierarchical";
    }
    return is_power_of_two(call->size) ? "recursive_doubling" : "bruck";
}

ALLGATHER_AND_V(auto, .name = "auto", .summary = "collsim's choice, by ranks, size and nodes",
                .choose = choose);
