/* MPICH's choice of allreduce. By default MPICH uses `smp` only for 0 bytes. */
#include "algorithms/common/nodes.h"
#include "base/arith.h"
#include "schedule/call.h"

static const char *choose(const collsim_call *call)
{
    int64_t bytes = call_bytes(call);

    if (bytes == 0 && call->commutative && is_hierarchical(call))
        return "mpich/smp";
    if (bytes <= 8 || !call->builtin_op || call->count < floor_power_of_two(call->size))
        return "mpich/recursive_doubling";
    return "mpich/reduce_scatter_allgather";
}

COLLSIM_ALGORITHM(allreduce_mpich_default) = {
    .collective = COLLSIM_ALLREDUCE,
    .name = "mpich/default",
    .summary = "MPICH's own choice",
    .source = "MPICH 4.0, generic.json",
    .choose = choose,
};
