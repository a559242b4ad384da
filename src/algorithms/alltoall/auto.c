/* The default all-to-all: few messages for tiny blocks, little contention for long ones. The ranks
 * of an alltoallv know different sizes, so its choice depends only on the number of ranks. */
#include "algorithms/alltoall/forms.h"
#include "base/arith.h"
#include "schedule/call.h"

static const char *choose(const collsim_call *call)
{
    if (call->collective == COLLSIM_ALLTOALLV)
        return call->size <= 256 ? "linear" : "pairwise";
    if (call->in_place && call_bytes(call) > 32 * KIB)
        return "in_place";
    if (call_bytes(call) <= 256 && call->size > 32)
        return "bruck";
    return call_bytes(call) <= 32 * KIB && call->size <= 256 ? "linear" : "pairwise";
}

ALLTOALL_AND_V(auto, .name = "auto", .summary = "collsim's choice, by ranks and size",
               .choose = choose);
