/* MPICH's choice of reduce-scatter, by the bytes in all blocks, and its aliases of our algorithms.
 * Its MPI_Reduce_scatter_block has the same algorithms and makes the same choice. */
#include "base/arith.h"
#include "schedule/call.h"

static const char *choose(const collsim_call *call)
{
    if (call->commutative)
        return call->input.count * call->element_size < 512 * KIB ? "mpich/recursive_halving"
                                                                  : "mpich/pairwise";
    if (is_power_of_two(call->size) && blocks_are_equal(call->input_blocks, call->size))
        return "mpich/noncommutative";
    return "mpich/recursive_doubling";
}

COLLSIM_ALGORITHM(reduce_scatter_mpich_default) = {
    .collective = COLLSIM_REDUCE_SCATTER,
    .name = "mpich/default",
    .summary = "MPICH's own choice",
    .source = "MPICH 4.0, generic.json",
    .choose = choose,
};

COLLSIM_ALGORITHM(reduce_scatter_mpich_noncommutative) = {
    .collective = COLLSIM_REDUCE_SCATTER,
    .name = "mpich/noncommutative",
    .summary = "butterfly on blocks in bit-reversed order",
    .source = "MPICH 4.0",
    .same_as = "butterfly_permuted",
};

COLLSIM_ALGORITHM(reduce_scatter_mpich_pairwise) = {
    .collective = COLLSIM_REDUCE_SCATTER,
    .name = "mpich/pairwise",
    .summary = "each block goes straight to its owner, one peer at a time",
    .source = "MPICH 4.0",
    .needs = COLLSIM_NEEDS_COMMUTATIVE,
    .same_as = "pairwise",
};

COLLSIM_ALGORITHM(reduce_scatter_mpich_recursive_doubling) = {
    .collective = COLLSIM_REDUCE_SCATTER,
    .name = "mpich/recursive_doubling",
    .summary = "swap all blocks but the group's own at distances 1, 2, 4, ...",
    .source = "MPICH 4.0",
    .same_as = "recursive_doubling",
};
