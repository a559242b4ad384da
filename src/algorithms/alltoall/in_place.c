/* All-to-all within one buffer, with scratch memory for a single block. For each distance a rank
 * sets aside the block for its right-hand peer, which frees the place for that peer's block; once
 * the block for its left-hand peer has gone, that place is free too. This is what Open MPI runs for
 * MPI_IN_PLACE, whichever algorithm is asked for.
 *
 *   rank 2 of 5:  from 3, to 1;  from 1, to 3;  from 4, to 0;  from 0, to 4
 */
#include "algorithms/alltoall/forms.h"
#include "algorithms/common/ring.h"

static void send_unless_empty(collsim_schedule *s, int peer, collsim_range block)
{
    if (block.count)
        collsim_send(s, peer, block);
    collsim_wait_all(s);
}

static void build(collsim_schedule *s, const collsim_call *call)
{
    collsim_range room = collsim_scratch(s, largest_block(call, call->input, call->input_blocks));

    copy_own_block(s, call);
    for (int distance = 1; distance <= call->size / 2 && room.count; distance++) {
        int right = collsim_wrap(call, call->rank + distance);
        int left = collsim_wrap(call, call->rank - distance);
        collsim_range aside = collsim_part(room, 0, collsim_input_block(call, right).count);

        collsim_copy(s, collsim_input_block(call, right), aside);
        post_receive(s, call, distance);
        if (left != right) {
            send_unless_empty(s, left, collsim_input_block(call, left));
            post_receive(s, call, -distance);
        }
        send_unless_empty(s, right, aside);
    }
}

/* MPICH goes through all pairs of ranks in one order, which takes twice as many rounds. */
static void build_mpich(collsim_schedule *s, const collsim_call *call)
{
    collsim_range room = collsim_scratch(s, largest_block(call, call->input, call->input_blocks));

    for (int peer = 0; peer < call->size; peer++) {
        collsim_range block = collsim_output_block(call, peer);
        collsim_range aside = collsim_part(room, 0, block.count);

        collsim_copy(s, block, aside);
        if (peer == call->rank)
            collsim_copy(s, aside, block);
        else
            collsim_exchange(s, peer, aside, peer, block);
    }
}

ALLTOALL_AND_V(
    in_place, .name = "in_place",
    .summary = "swap with the ranks at distances 1, 2, ... on both sides, within one buffer",
    .source = "Open MPI 4.1", .needs = COLLSIM_NEEDS_IN_PLACE, .in_place = true,
    .cost = {.rounds = "p-1", .messages = "p(p-1)", .bytes = "(p-1)n"}, .build = build);

ALLTOALL_AND_V(mpich_pairwise_sendrecv_replace, .name = "mpich/pairwise_sendrecv_replace",
               .summary = "swap with every rank in rank order, within one buffer",
               .source = "MPICH 4.0", .needs = COLLSIM_NEEDS_IN_PLACE, .in_place = true,
               .cost = {.rounds = "max(0,2p-3)",
                        .messages = "p(p-1)",
                        .bytes = "max(0,2p-3)n",
                        .busiest = "(p-1)n"},
               .build = build_mpich);
