/* What NCCL runs when nothing is asked for. Only an allreduce has two patterns to choose from. */
#include "algorithms/nccl/tuning.h"

static const char *choose_allreduce(const collsim_call *call)
{
    return nccl_choose_pattern(call) == NCCL_TREE ? "nccl/tree" : "nccl/ring";
}

#define DEFAULT(id, ...)                                                                           \
    NCCL_ALGORITHM(id##_nccl_default, .name = "nccl/default", .parameters = {NCCL_CHOICES},        \
                   .summary = "NCCL's own choice, by its tuning model", __VA_ARGS__)

DEFAULT(allreduce, .collective = COLLSIM_ALLREDUCE, .choose = choose_allreduce);
DEFAULT(allgather, .collective = COLLSIM_ALLGATHER, .same_as = "nccl/ring");
DEFAULT(reduce_scatter, .collective = COLLSIM_REDUCE_SCATTER, .same_as = "nccl/ring");
DEFAULT(bcast, .collective = COLLSIM_BCAST, .same_as = "nccl/ring");
DEFAULT(reduce, .collective = COLLSIM_REDUCE, .same_as = "nccl/ring");
DEFAULT(alltoall, .collective = COLLSIM_ALLTOALL, .same_as = "nccl/sendrecv");
