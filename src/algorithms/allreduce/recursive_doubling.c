/* Recursive-doubling allreduce. Ranks swap whole vectors at distances 1, 2, 4, ..., and both
 * reduce. Ranks beyond a power of two are folded in first, and are handed the result last.
 *
 *   round 0:  0 <-> 1   2 <-> 3
 *   round 1:  0 <-> 2   1 <-> 3
 */
#include "algorithms/allreduce/butterflies.h"
#include "base/arith.h"

void swap_vectors(partial sum, butterfly_kind kind)
{
    fold f = fold_of(sum.call);
    butterfly b = {kind, f.places};

    partial_fold(&sum, &f);
    if (f.idle) {
        unfold(sum.s, &f, sum.call->output);
        return;
    }
    for (int step = 0; step < floor_log2(f.places); step++)
        partial_exchange(&sum, fold_rank(&f, butterfly_peer(b, f.place, step)), sum.work, sum.work);
    unfold(sum.s, &f, sum.held);
    collsim_copy(sum.s, sum.held, sum.call->output);
}

static void build(collsim_schedule *s, const collsim_call *call)
{
    swap_vectors(partial_begin(s, call, call->output), BUTTERFLY_DOUBLING);
}

static void build_mpich(collsim_schedule *s, const collsim_call *call)
{
    swap_vectors(partial_begin_copy(s, call, call->output), BUTTERFLY_DOUBLING);
}

static void build_openmpi(collsim_schedule *s, const collsim_call *call)
{
    collsim_range work = call->size > 1 ? collsim_scratch(s, call->count) : call->output;

    swap_vectors(partial_alternate(partial_begin_copy(s, call, work), call->output),
                 BUTTERFLY_DOUBLING);
}

COLLSIM_ALGORITHM(allreduce_recursive_doubling) = {
    .collective = COLLSIM_ALLREDUCE,
    .name = "recursive_doubling",
    .summary = "swap whole vectors at distances 1, 2, 4, ...",
    .source = "Thakur, Rabenseifner and Gropp, IJHPCA 19(1), 2005",
    .in_place = true,
    .cost = {SWAP_VECTORS_COST},
    .build = build,
};

COLLSIM_ALGORITHM(allreduce_mpich_recursive_doubling) = {
    .collective = COLLSIM_ALLREDUCE,
    .name = "mpich/recursive_doubling",
    .summary = "recursive doubling, after a copy to the output",
    .source = "MPICH 4.0",
    .in_place = true,
    .cost = {SWAP_VECTORS_COST},
    .build = build_mpich,
};

COLLSIM_ALGORITHM(allreduce_openmpi_recursive_doubling) = {
    .collective = COLLSIM_ALLREDUCE,
    .name = "openmpi/recursive_doubling",
    .summary = "recursive doubling, back and forth between a copy and the output",
    .source = "Open MPI 4.1",
    .in_place = true,
    .cost = {SWAP_VECTORS_COST},
    .build = build_openmpi,
};
