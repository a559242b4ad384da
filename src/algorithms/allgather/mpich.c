/* MPICH's choice of allgather, by the bytes in all blocks, and its aliases of our algorithms. */
#include "algorithms/allgather/forms.h"
#include "base/arith.h"
#include "schedule/call.h"

static const char *choose(const collsim_call *call)
{
    int64_t total = blocks_total(call->output_blocks, call->size) * call->element_size;

    if (is_power_of_two(call->size))
        return total < 512 * KIB ? "mpich/recursive_doubling" : "mpich/ring";
    return total < 80 * KIB ? "mpich/brucks" : "mpich/ring";
}

ALLGATHER_AND_V(mpich_default, .name = "mpich/default", .summary = "MPICH's own choice",
                .source = "MPICH 4.0, generic.json", .choose = choose);

COLLSIM_ALGORITHM(allgather_mpich_recursive_doubling) = {
    .collective = COLLSIM_ALLGATHER,
    .name = "mpich/recursive_doubling",
    .summary = "swap all blocks so far at distances 1, 2, 4, ...",
    .source = "MPICH 4.0",
    .needs = COLLSIM_NEEDS_POWER_OF_TWO,
    .same_as = "recursive_doubling",
};

COLLSIM_ALGORITHM(allgather_mpich_ring) = {
    .collective = COLLSIM_ALLGATHER,
    .name = "mpich/ring",
    .summary = "each block travels round the ring",
    .source = "MPICH 4.0",
    .same_as = "ring",
};

COLLSIM_ALGORITHM(allgatherv_mpich_ring) = {
    .collective = COLLSIM_ALLGATHERV,
    .name = "mpich/ring",
    .summary = "ring in segments of 32 KiB",
    .source = "MPICH 4.0",
    .same_as = "segmented_ring:segment=32KiB",
};
