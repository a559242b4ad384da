/* Bruck's allgather. A rank that has the blocks of d ranks, from its own on, fetches the next d
 * from the rank at distance d. With radix k it does so from k - 1 ranks at once. Blocks go straight
 * to their places in the output, so no rotation follows.
 *
 *   rank 0 of 6, round 0:  b1 from 1
 *                round 1:  b2,b3 from 2
 *                round 2:  b4,b5 from 4
 */
#include "algorithms/allgather/forms.h"
#include "algorithms/common/runs.h"
#include "base/arith.h"

static void build(collsim_schedule *s, const collsim_call *call)
{
    int64_t radix = call->parameters[0];

    collsim_copy(s, call->input, collsim_output_block(call, call->rank));
    for (int64_t held = 1; held < call->size; held *= radix) {
        int64_t reach = min64(held * radix, call->size);

        for (int64_t distance = held; distance < reach; distance += held) {
            int n = (int)min64(held, reach - distance);
            int from = collsim_wrap(call, call->rank + distance);

            run_irecv(s, call, from, (block_run){from, n});
            run_isend(s, call, collsim_wrap(call, call->rank - distance),
                      (block_run){call->rank, n});
        }
        collsim_wait_all(s);
    }
}

/* The libraries gather the blocks in the order in which they come, from this rank's own on. */
static void gather_rotated(collsim_schedule *s, const collsim_call *call, collsim_range rotated)
{
    collsim_copy(s, call->input, collsim_part(rotated, 0, call->input.count));
    for (int held = 1, n; held < call->size; held += n) {
        int from = collsim_wrap(call, (int64_t)call->rank + held);

        n = min_int(held, call->size - held);
        collsim_exchange(s, collsim_wrap(call, call->rank - held),
                         collsim_part(rotated, 0, run_count(call, (block_run){call->rank, n})),
                         from,
                         collsim_part(rotated, run_count(call, (block_run){call->rank, held}),
                                      run_count(call, (block_run){from, n})));
    }
}

static void build_mpich(collsim_schedule *s, const collsim_call *call)
{
    collsim_range rotated = collsim_scratch(s, run_count(call, (block_run){0, call->size}));
    int64_t offset = 0;

    gather_rotated(s, call, rotated);
    for (int done = 0, n; done < call->size; done += n) {
        int first = collsim_wrap(call, (int64_t)call->rank + done);

        n = call->output_blocks.counts ? 1 : call->size - max_int(first, done);
        collsim_range home = collsim_span(call->output, call->output_blocks, first, n);
        collsim_copy(s, collsim_part(rotated, offset, home.count), home);
        offset += home.count;
    }
}

static void build_openmpi(collsim_schedule *s, const collsim_call *call)
{
    collsim_range all = call->output;
    int64_t lower = call->rank * call->count, upper = all.count - lower;

    gather_rotated(s, call, all);
    if (call->rank > 0) {
        collsim_range aside = collsim_scratch(s, upper);

        collsim_copy(s, collsim_part(all, 0, upper), aside);
        collsim_copy(s, collsim_part(all, upper, lower), collsim_part(all, 0, lower));
        collsim_copy(s, aside, collsim_part(all, lower, upper));
    }
}

ALLGATHER_AND_V(bruck, .name = "bruck",
                .summary = "fetch all that the ranks at distances 1, 2, 4, ... have; any radix",
                .source = "Bruck, Ho, Kipnis, Upfal and Weathersby, IEEE TPDS 8(11), 1997",
                .parameters = {{"radix", "factor by which a rank's blocks grow in a round", 2, 2,
                                1024, false}},
                .cost = {.rounds = "ceil(log(radix,p))",
                         .messages = "p min(p-1,(radix-1)ceil(log(radix,p)))",
                         .bytes = "(p-1)n"},
                .build = build);

ALLGATHER_AND_V(mpich_brucks, .name = "mpich/brucks",
                .summary = "Bruck's in scratch memory, then a copy to the output",
                .source = "MPICH 4.0",
                .cost = {.rounds = "lg", .messages = "p lg", .bytes = "(p-1)n"},
                .build = build_mpich);

COLLSIM_ALGORITHM(allgather_openmpi_bruck) = {
    .collective = COLLSIM_ALLGATHER,
    .name = "openmpi/bruck",
    .summary = "Bruck's in the output, then a rotation through scratch memory",
    .source = "Open MPI 4.1",
    .cost = {.rounds = "lg", .messages = "p lg", .bytes = "(p-1)n"},
    .build = build_openmpi,
};
