/* Rabenseifner's allreduce. At distances 1, 2, 4, ... a rank gives away half of what it is still
 * responsible for, and reduces the other half; then the finished pieces retrace those steps. Ranks
 * beyond a power of two are folded in first, and are handed the result last.
 *
 *   round 0:  0 <-> 1   2 <-> 3   halves of the vector, reduced
 *   round 1:  0 <-> 2   1 <-> 3   quarters, reduced
 *   round 2:  0 <-> 2   1 <-> 3   finished quarters
 *   round 3:  0 <-> 1   2 <-> 3   finished halves
 */
#include "algorithms/allreduce/butterflies.h"
#include "base/arith.h"

int64_t half_of_the_elements(int64_t count, int places)
{
    (void)places;
    return count / 2;
}

/* MPICH cuts the vector into a block for each place first, the longer ones in front. */
static int64_t half_of_the_blocks(int64_t count, int places)
{
    return count / places * (places / 2) + min64(count % places, places / 2);
}

static collsim_range half(collsim_range piece, int64_t lower, bool upper)
{
    return upper ? collsim_part(piece, lower, piece.count - lower) : collsim_part(piece, 0, lower);
}

static void among_places(partial *sum, const fold *f, butterfly b, halving_rule *lower_half)
{
    struct {
        int peer;
        collsim_range kept, given;
    } steps[32];
    collsim_range piece = sum->work;
    int step = 0;

    for (; step < floor_log2(f->places); step++) {
        int64_t lower = lower_half(piece.count, f->places >> step);
        bool upper = butterfly_keeps_upper(b, f->place, step);

        steps[step].peer = fold_rank(f, butterfly_peer(b, f->place, step));
        steps[step].given = half(piece, lower, !upper);
        steps[step].kept = piece = half(piece, lower, upper);
        partial_exchange(sum, steps[step].peer, steps[step].given, piece);
    }
    collsim_copy(sum->s, partial_piece(sum, piece), piece);
    while (step-- > 0)
        collsim_exchange(sum->s, steps[step].peer, steps[step].kept, steps[step].peer,
                         steps[step].given);
}

void halve_and_double(partial sum, butterfly_kind kind, halving_rule *lower_half)
{
    fold f = fold_of(sum.call);

    partial_fold(&sum, &f);
    if (!f.idle)
        among_places(&sum, &f, (butterfly){kind, f.places}, lower_half);
    unfold(sum.s, &f, sum.work);
}

static void build(collsim_schedule *s, const collsim_call *call)
{
    halve_and_double(partial_begin(s, call, call->output), BUTTERFLY_DOUBLING,
                     half_of_the_elements);
}

static void build_mpich(collsim_schedule *s, const collsim_call *call)
{
    halve_and_double(partial_begin_copy(s, call, call->output), BUTTERFLY_DOUBLING,
                     half_of_the_blocks);
}

/* In Open MPI each rank of a pair reduces half of the vector, and the odd one sends its half. */
static void build_openmpi(collsim_schedule *s, const collsim_call *call)
{
    fold f = fold_onto_evens(call);
    partial sum = partial_begin_copy(s, call, call->output);
    collsim_range lower = half(sum.work, call->count / 2, false);
    collsim_range upper = half(sum.work, call->count / 2, true);

    if (f.idle) {
        partial_exchange(&sum, f.partner, lower, upper);
        collsim_send(s, f.partner, upper);
    } else {
        if (f.partner >= 0) {
            partial_exchange(&sum, f.partner, upper, lower);
            collsim_recv(s, f.partner, upper);
        }
        among_places(&sum, &f, (butterfly){BUTTERFLY_DOUBLING, f.places}, half_of_the_elements);
    }
    unfold(s, &f, call->output);
}

COLLSIM_ALGORITHM(allreduce_rabenseifner) = {
    .collective = COLLSIM_ALLREDUCE,
    .name = "rabenseifner",
    .summary = "reduce-scatter by recursive halving, then allgather by recursive doubling",
    .source = "Rabenseifner, ICCS 2004",
    .in_place = true,
    .cost = {HALVE_AND_DOUBLE_COST},
    .build = build,
};

COLLSIM_ALGORITHM(allreduce_mpich_reduce_scatter_allgather) = {
    .collective = COLLSIM_ALLREDUCE,
    .name = "mpich/reduce_scatter_allgather",
    .summary = "Rabenseifner's, after a copy to the output",
    .source = "MPICH 4.0",
    .needs = COLLSIM_NEEDS_BUILTIN_OP | COLLSIM_NEEDS_COUNT_POWER_OF_TWO,
    .in_place = true,
    .cost = {HALVE_AND_DOUBLE_COST},
    .build = build_mpich,
};

COLLSIM_ALGORITHM(allreduce_openmpi_rabenseifner) = {
    .collective = COLLSIM_ALLREDUCE,
    .name = "openmpi/rabenseifner",
    .summary = "Rabenseifner's, after a copy to the output; surplus ranks reduce half a vector",
    .source = "Open MPI 4.1",
    .needs = COLLSIM_NEEDS_COMMUTATIVE | COLLSIM_NEEDS_COUNT_POWER_OF_TWO,
    .in_place = true,
    .cost = {.rounds = "2lg+min(1,p-q)",
             .messages = "2q log2(q)+4(p-q)",
             .bytes = "2(q-1)n/q+2min(1,p-q)n",
             .reduced = "(q-1)n/q+min(1,p-q)n/2",
             .busiest = "2(q-1)n/q+min(1,p-q)n"},
    .build = build_openmpi,
};
