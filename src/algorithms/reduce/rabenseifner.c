/* Rabenseifner's reduce. Recursive halving leaves each rank with one piece of the result, and a
 * binomial gather brings the pieces to the root. Nearest partners go first, which keeps rank order.
 *
 *   halving:  0 <-n/2-> 1   2 <-n/2-> 3,  then 0 <-n/4-> 2   1 <-n/4-> 3
 *   gather:   2 -n/4-> 0    3 -n/4-> 1,   then 1 -n/2-> 0
 *
 * Only a power of two of the ranks get a place in the halving. The others are the first odd ranks,
 * and each first gives its vector to the rank before it.
 */
#include "algorithms/common/fold.h"
#include "algorithms/reduce/up_tree.h"

typedef struct {
    bool copies_input; /* at the start, as the libraries do */
    bool pairs_share;  /* a rank without a place combines half of its pair's vectors */
    bool even_pieces;  /* cuts fall between the blocks of an even split, not in the middle */
} variant;

typedef struct {
    collsim_schedule *s;
    const collsim_call *call;
    variant variant;
    fold fold;
    int rounds;
    bool untouched; /* this rank's partial result is still its input, and not yet in `sum` */
    collsim_range sum, spare;
} reduction;

/* Some elements of the vector, whichever buffer they are in. */
typedef struct {
    int64_t offset, count;
} window;

static collsim_range part_of(window w, collsim_range vector)
{
    return collsim_part(vector, w.offset, w.count);
}

static int place_for(const reduction *r, int rank)
{
    return rank < 2 * r->fold.pairs ? rank / 2 : rank - r->fold.pairs;
}

static bool has_place(const reduction *r, int rank)
{
    return fold_rank(&r->fold, place_for(r, rank)) == rank;
}

/* What is left to a place after some rounds of halving. */
static window window_of(const reduction *r, int place, int rounds)
{
    int places = 1 << r->rounds;
    window w = {0, r->variant.even_pieces ? places : r->call->count};

    for (int round = 0; round < rounds; round++) {
        int64_t lower = w.count / 2;
        w = place >> round & 1 ? (window){w.offset + lower, w.count - lower}
                               : (window){w.offset, lower};
    }
    if (!r->variant.even_pieces)
        return w;

    collsim_range blocks =
        collsim_span(r->sum, collsim_split(r->call->count, places), (int)w.offset, (int)w.count);
    return (window){blocks.offset - r->sum.offset, blocks.count};
}

static collsim_range held(const reduction *r)
{
    return r->untouched ? r->call->input : r->sum;
}

/* Where a peer's vector should arrive, so that the two combine into `sum` without a copy. */
static collsim_range receive_buffer(const reduction *r)
{
    return r->untouched ? r->sum : r->spare;
}

static void combine_received(reduction *r, int peer, window w)
{
    collsim_range sum = part_of(w, r->sum), spare = part_of(w, r->spare);

    if (r->untouched) {
        collsim_combine(r->s, part_of(w, r->call->input), sum);
    } else if (r->call->commutative || peer < r->call->rank) {
        collsim_combine(r->s, spare, sum);
    } else {
        collsim_combine(r->s, sum, spare);
        collsim_copy(r->s, spare, sum);
    }
    r->untouched = false;
}

static void swap_and_combine(reduction *r, int peer, window given, window kept)
{
    collsim_exchange(r->s, peer, part_of(given, held(r)), peer, part_of(kept, receive_buffer(r)));
    combine_received(r, peer, kept);
}

static void merge_pair(reduction *r)
{
    int peer = r->fold.partner;
    bool stays = !r->fold.idle;
    window all = {0, r->call->count};
    window lower = {0, all.count / 2}, upper = {lower.count, all.count - lower.count};

    if (r->variant.pairs_share && stays) {
        swap_and_combine(r, peer, upper, lower);
        collsim_recv(r->s, peer, part_of(upper, r->sum));
    } else if (r->variant.pairs_share) {
        swap_and_combine(r, peer, lower, upper);
        collsim_send(r->s, peer, part_of(upper, r->sum));
    } else if (stays) {
        collsim_recv(r->s, peer, receive_buffer(r));
        combine_received(r, peer, all);
    } else {
        collsim_send(r->s, peer, held(r));
    }
}

static void halve(reduction *r)
{
    int place = r->fold.place;

    for (int round = 0; round < r->rounds; round++) {
        int partner = place ^ 1 << round;
        swap_and_combine(r, fold_rank(&r->fold, partner), window_of(r, partner, round + 1),
                         window_of(r, place, round + 1));
    }
}

/* A root without a place takes over rank 0's, and its piece. */
static void gather(const reduction *r)
{
    int rank = r->call->rank, root = r->call->root;
    int root_place = has_place(r, root) ? place_for(r, root) : 0;
    int place = rank == root ? root_place : place_for(r, rank);
    collsim_range first_piece = part_of(window_of(r, 0, r->rounds), r->sum);

    if (!has_place(r, root) && rank == root)
        collsim_recv(r->s, 0, first_piece);
    if (!has_place(r, root) && rank == 0)
        collsim_send(r->s, root, first_piece);
    if (rank != root && (place == root_place || !has_place(r, rank)))
        return;

    for (int round = r->rounds; round > 0; round--) {
        int bit = 1 << (round - 1), partner = place ^ bit;
        int peer = partner == root_place ? root : fold_rank(&r->fold, partner);

        if ((place ^ root_place) & bit) {
            collsim_send(r->s, peer, part_of(window_of(r, place, round), r->sum));
            return;
        }
        collsim_recv(r->s, peer, part_of(window_of(r, partner, round), r->sum));
    }
}

static void build_variant(collsim_schedule *s, const collsim_call *call, variant chosen)
{
    reduction r = {
        .s = s,
        .call = call,
        .variant = chosen,
        .rounds = floor_log2(call->size),
        .fold = fold_onto_evens(call),
        .untouched = !chosen.copies_input && call->commutative && !call->in_place && call->size > 1,
    };

    r.sum = room_for_result(s, call);
    r.spare = collsim_scratch(s, call->count);
    if (!r.untouched)
        collsim_copy(s, call->input, r.sum);
    if (r.fold.partner >= 0)
        merge_pair(&r);
    if (!r.fold.idle)
        halve(&r);
    gather(&r);
}

static void build(collsim_schedule *s, const collsim_call *call)
{
    build_variant(s, call, (variant){.pairs_share = true});
}

static void build_openmpi(collsim_schedule *s, const collsim_call *call)
{
    build_variant(s, call, (variant){.copies_input = true, .pairs_share = true});
}

static void build_mpich(collsim_schedule *s, const collsim_call *call)
{
    build_variant(s, call, (variant){.copies_input = true, .even_pieces = true});
}

COLLSIM_ALGORITHM(reduce_rabenseifner) = {
    .collective = COLLSIM_REDUCE,
    .name = "rabenseifner",
    .summary = "reduce-scatter by recursive halving, then binomial gather",
    .source = "Rabenseifner, ICCS 2004",
    .in_place = true,
    .cost = {.rounds = "2log2(q) + 2min(1, p-q)",
             .messages = "q log2(q) + q-1 + 3(p-q)",
             .bytes = "2(q-1)n/q + min(1, p-q) n",
             .reduced = "(q-1)n/q + min(1, p-q) n/2"},
    .build = build,
};

COLLSIM_ALGORITHM(reduce_openmpi_rabenseifner) = {
    .collective = COLLSIM_REDUCE,
    .name = "openmpi/rabenseifner",
    .summary = "recursive halving and binomial gather, on a copy of the input",
    .source = "Open MPI 4.1, coll_base_reduce.c",
    .needs = COLLSIM_NEEDS_COMMUTATIVE | COLLSIM_NEEDS_COUNT_POWER_OF_TWO,
    .in_place = true,
    .cost = {.rounds = "2log2(q) + 2min(1, p-q)",
             .messages = "q log2(q) + q-1 + 3(p-q)",
             .bytes = "2(q-1)n/q + min(1, p-q) n",
             .reduced = "(q-1)n/q + min(1, p-q) n/2"},
    .build = build_openmpi,
};

COLLSIM_ALGORITHM(reduce_mpich_reduce_scatter_gather) = {
    .collective = COLLSIM_REDUCE,
    .name = "mpich/reduce_scatter_gather",
    .summary = "recursive halving and binomial gather; spare ranks hand over whole vectors",
    .source = "MPICH 4.0, reduce_intra_reduce_scatter_gather.c",
    .needs = COLLSIM_NEEDS_BUILTIN_OP | COLLSIM_NEEDS_COUNT_POWER_OF_TWO,
    .in_place = true,
    .cost = {.rounds = "2log2(q) + min(1, p-q)",
             .messages = "q log2(q) + p-1",
             .bytes = "2(q-1)n/q + min(1, p-q) n",
             .reduced = "(q-1)n/q + min(1, p-q) n"},
    .build = build_mpich,
};
