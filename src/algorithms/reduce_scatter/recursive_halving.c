/* Recursive-halving reduce-scatter. At distances p/2, p/4, ..., a rank sends the blocks of the
 * other half of its group and reduces those of its own. Ranks beyond a power of two are folded in
 * first, and are handed their blocks last.
 *
 *   round 0:  0 -b2,b3-> 2   2 -b0,b1-> 0   1 -b2,b3-> 3   3 -b0,b1-> 1
 *   round 1:  0 -b1-> 1      1 -b0-> 0      2 -b3-> 3      3 -b2-> 2
 */
#include "algorithms/reduce_scatter/halving.h"

/* The blocks of the aligned group of `n` places that `place` is in. */
static collsim_range group_blocks(const partial *sum, const fold *f, int place, int n)
{
    return collsim_span(sum->work, sum->call->input_blocks, fold_first(f, place & -n),
                        fold_ranks(f, place & -n, n));
}

void halve_blocks(partial *sum, const fold *f, butterfly b)
{
    int piece = butterfly_piece(b, f->place);

    for (int step = 0, n = f->places / 2; n > 0; step++, n /= 2)
        partial_exchange(sum, fold_rank(f, butterfly_peer(b, f->place, step)),
                         group_blocks(sum, f, piece ^ n, n), group_blocks(sum, f, piece, n));
}

static void halve(partial sum)
{
    const collsim_call *call = sum.call;
    fold f = fold_of(call);
    collsim_range handed = call->output;

    partial_fold(&sum, &f);
    if (!f.idle) {
        halve_blocks(&sum, &f, (butterfly){BUTTERFLY_HALVING, f.places});
        collsim_copy(sum.s, collsim_block(sum.held, call->input_blocks, call->rank), call->output);
        if (f.partner >= 0)
            handed = collsim_block(sum.held, call->input_blocks, f.partner);
    }
    if (handed.count || !sum.skips_empty)
        unfold(sum.s, &f, handed);
}

static void build(collsim_schedule *s, const collsim_call *call)
{
    halve(partial_begin(s, call, collsim_scratch(s, call->input.count)));
}

static void build_libraries(collsim_schedule *s, const collsim_call *call)
{
    partial sum = partial_begin_copy(s, call, collsim_scratch(s, call->input.count));

    sum.spare = collsim_scratch(s, call->input.count); /* as in the libraries; half would do */
    sum.skips_empty = true;
    halve(sum);
}

#define COST                                                                                       \
    .rounds = "2lg-log2(q)", .messages = "q log2(q)+2(p-q)", .bytes = "(p-1)n+min(1,p-q)(p+1)n",   \
    .reduced = "(p-1)n+min(1,p-q)p n", .busiest = "(p-1)n+min(1,p-q)(p-1)n"

COLLSIM_ALGORITHM(reduce_scatter_recursive_halving) = {
    .collective = COLLSIM_REDUCE_SCATTER,
    .name = "recursive_halving",
    .summary = "give away half of the remaining blocks at distances p/2, p/4, ...",
    .source = "Thakur, Rabenseifner and Gropp, IJHPCA 19(1), 2005",
    .needs = COLLSIM_NEEDS_COMMUTATIVE,
    .in_place = true,
    .cost = {COST},
    .build = build,
};

COLLSIM_ALGORITHM(reduce_scatter_mpich_recursive_halving) = {
    .collective = COLLSIM_REDUCE_SCATTER,
    .name = "mpich/recursive_halving",
    .summary = "recursive halving on a copy of the input, without empty messages",
    .source = "MPICH 4.0",
    .needs = COLLSIM_NEEDS_COMMUTATIVE,
    .in_place = true,
    .cost = {COST},
    .build = build_libraries,
};
