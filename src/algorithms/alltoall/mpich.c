/* MPICH's choice of all-to-all, by the bytes in one block, and its aliases of our algorithms. */
#include "algorithms/alltoall/forms.h"
#include "base/arith.h"
#include "schedule/call.h"

static const char *choose(const collsim_call *call)
{
    if (call->in_place)
        return "mpich/pairwise_sendrecv_replace";
    if (call->collective == COLLSIM_ALLTOALLV)
        return "mpich/scattered";
    if (call->size >= 8 && call_bytes(call) <= 256)
        return "mpich/brucks";
    return call_bytes(call) <= 32 * KIB ? "mpich/scattered" : "mpich/pairwise";
}

static const char *choose_pairwise(const collsim_call *call)
{
    return is_power_of_two(call->size) ? "pairwise_xor" : "pairwise";
}

ALLTOALL_AND_V(mpich_default, .name = "mpich/default", .summary = "MPICH's own choice",
               .source = "MPICH 4.0, generic.json", .choose = choose);

ALLTOALL_AND_V(mpich_scattered, .name = "mpich/scattered",
               .summary = "receives and sends in batches of 32", .source = "MPICH 4.0",
               .needs = COLLSIM_NEEDS_NOT_IN_PLACE, .same_as = "scattered:batch=32");

COLLSIM_ALGORITHM(alltoall_mpich_pairwise) = {
    .collective = COLLSIM_ALLTOALL,
    .name = "mpich/pairwise",
    .summary = "one send and one receive at a time; in pairs, for a power of two",
    .source = "MPICH 4.0",
    .needs = COLLSIM_NEEDS_NOT_IN_PLACE,
    .choose = choose_pairwise,
};
