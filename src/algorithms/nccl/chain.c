/* NCCL's broadcast and reduction: a pipeline along each of its rings, which starts or ends at the
 * root.
 *
 *   bcast from rank 1, on the ring 0 1 2 3:  1 -> 2 -> 3 -> 0
 *   reduce to rank 1:                        2 -> 3 -> 0 -> 1
 */
#include "algorithms/nccl/fifo.h"
#include "algorithms/nccl/paths.h"
#include "algorithms/nccl/tuning.h"

static void build_stream(collsim_schedule *s, const collsim_call *call, int number, int64_t pieces)
{
    bool reduces = call->collective == COLLSIM_REDUCE, is_root = call->rank == call->root;
    nccl_share share = nccl_fork_ring(s, call, number);
    nccl_path path = nccl_path_new(s, call, number, true);
    int own = nccl_position_of(&path, call->rank);
    int place = collsim_wrap(call, own - nccl_position_of(&path, call->root) - reduces);
    collsim_range input = nccl_share_of(reduces ? call->input : call->output, share);
    collsim_range output = nccl_share_of(call->output, share);
    nccl_stage stage = {.input = reduces || is_root ? &input : NULL,
                        .output = reduces == is_root ? &output : NULL};

    if (place > 0)
        nccl_add_peer(&stage.from, nccl_rank_at(&path, own - 1));
    if (place < call->size - 1)
        nccl_add_peer(&stage.to, nccl_rank_at(&path, own + 1));
    nccl_run_stage(s, stage, pieces, call->size);
}

static void build(collsim_schedule *s, const collsim_call *call)
{
    int streams = nccl_ring_streams(call, call->parameters[NCCL_CHANNELS]);

    if (call->size == 1 && call->collective == COLLSIM_REDUCE)
        collsim_copy(s, call->input, call->output);
    for (int number = 0; call->size > 1 && number < streams; number++)
        build_stream(s, call, number, nccl_pieces(call, call->count, streams));
}

static void settle(const collsim_call *call, int64_t *parameters)
{
    nccl_settle_choices(call, NCCL_RING, parameters);

    int64_t channels = parameters[NCCL_CHANNELS];
    int64_t bytes = ceil_div(call->count * call->element_size, channels);
    collsim_protocol protocol = (collsim_protocol)parameters[NCCL_PROTOCOL];
    nccl_settle_segment(call, parameters, call->count, nccl_ring_streams(call, channels),
                        nccl_pipeline_pieces(protocol, bytes, nccl_slot_bytes(protocol)));
}

#define CHAIN(id, ...)                                                                             \
    NCCL_ALGORITHM(id, .name = "nccl/ring", .summary = "a pipeline along a ring through each NIC", \
                   .parameters = NCCL_PIPELINE_PARAMETERS, .build = build, .settle = settle,       \
                   __VA_ARGS__)

CHAIN(bcast_nccl_ring, .collective = COLLSIM_BCAST,
      .cost = {.rounds = "p-2+ceil(s/(8r))",
               .messages = "(p-1)s",
               .bytes = "n+(p-2)min(n,8r n/s)",
               .busiest = "n"});

CHAIN(reduce_nccl_ring, .collective = COLLSIM_REDUCE, .needs = COLLSIM_NEEDS_COMMUTATIVE,
      .in_place = true,
      .cost = {.rounds = "p-2+ceil(s/(8r))",
               .messages = "(p-1)s",
               .bytes = "n+(p-2)min(n,8r n/s)",
               .reduced = "n+(p-2)min(n,8r n/s)",
               .busiest = "n"});
