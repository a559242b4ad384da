/* Recursive-doubling allgather. Ranks swap all that they have at distances 1, 2, 4, ... Ranks
 * beyond a power of two are folded in first, and are handed the other blocks last.
 *
 *   round 0:  0 -b0-> 1      1 -b1-> 0      2 -b2-> 3      3 -b3-> 2
 *   round 1:  0 -b0,b1-> 2   2 -b2,b3-> 0   1 -b0,b1-> 3   3 -b2,b3-> 1
 */
#include "algorithms/allgather/doubling.h"
#include "algorithms/allgather/forms.h"
#include "algorithms/common/fold.h"
#include "algorithms/common/runs.h"
#include "base/arith.h"

/* The blocks of the aligned group of `n` places that `place` is in. */
static block_run group_run(const fold *f, int place, int n)
{
    return (block_run){fold_first(f, place & -n), fold_ranks(f, place & -n, n)};
}

static void among_places(collsim_schedule *s, const collsim_call *call, const fold *f, butterfly b)
{
    int piece = butterfly_piece(b, f->place);

    if (piece != f->place) {
        run_irecv(s, call, fold_rank(f, piece), group_run(f, piece, 1));
        run_isend(s, call, fold_rank(f, butterfly_holder(b, f->place)), group_run(f, f->place, 1));
        collsim_wait_all(s);
    }
    for (int step = floor_log2(f->places) - 1, n = 1; step >= 0; step--, n *= 2)
        run_exchange(s, call, fold_rank(f, butterfly_peer(b, f->place, step)),
                     group_run(f, piece, n), group_run(f, piece ^ n, n));
}

void double_blocks(collsim_schedule *s, const collsim_call *call, butterfly_kind kind)
{
    fold f = fold_of(call);

    collsim_copy(s, call->input, collsim_output_block(call, call->rank));
    if (f.idle) {
        collsim_send(s, f.partner, call->input);
        run_irecv(s, call, f.partner, (block_run){f.partner, call->size - 1});
        return;
    }
    if (f.partner >= 0)
        collsim_recv(s, f.partner, collsim_output_block(call, f.partner));
    among_places(s, call, &f, (butterfly){kind, f.places});
    if (f.partner >= 0)
        run_isend(s, call, f.partner, (block_run){call->rank, call->size - 1});
}

static void build(collsim_schedule *s, const collsim_call *call)
{
    double_blocks(s, call, BUTTERFLY_HALVING);
}

static void build_mpich(collsim_schedule *s, const collsim_call *call)
{
    collsim_call packed = packed_call(s, call);

    collsim_include(s, &packed, "recursive_doubling");
    for (int rank = 0; rank < call->size; rank++)
        if (rank != call->rank || !call->in_place)
            collsim_copy(s, collsim_output_block(&packed, rank), collsim_output_block(call, rank));
}

ALLGATHER_AND_V(recursive_doubling, .name = "recursive_doubling",
                .summary = "swap all blocks so far at distances 1, 2, 4, ...",
                .source = "Thakur, Rabenseifner and Gropp, IJHPCA 19(1), 2005",
                .cost = {.rounds = "2lg-log2(q)",
                         .messages = "q log2(q)+2(p-q)",
                         .bytes = "(p-1)n+min(1,p-q)p n",
                         .busiest = "(p-1)n"},
                .build = build);

COLLSIM_ALGORITHM(allgatherv_mpich_recursive_doubling) = {
    .collective = COLLSIM_ALLGATHERV,
    .name = "mpich/recursive_doubling",
    .summary = "recursive doubling in scratch memory, then a copy of every block",
    .source = "MPICH 4.0",
    .needs = COLLSIM_NEEDS_POWER_OF_TWO,
    .cost = {.rounds = "lg", .messages = "p lg", .bytes = "(p-1)n"},
    .build = build_mpich,
};
