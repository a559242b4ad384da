/* NCCL's ring: a reduce-scatter, an allgather, or both in a row. It visits all GPUs of a node and
 * then the next node, and each path enters the nodes by another NIC. Long blocks make several
 * trips, a chunk at a time, and a long chunk travels as two slices.
 *
 *   2 nodes of 2 GPUs, 2 NICs each:  path 0:  0 -> 1 => 2 -> 3 => 0
 *                                    path 1:  1 -> 0 => 3 -> 2 => 1
 */
#include "algorithms/common/ring.h"
#include "algorithms/nccl/fifo.h"
#include "algorithms/nccl/paths.h"
#include "algorithms/nccl/tuning.h"
#include "schedule/folding.h"
#include "schedule/topology.h"

enum {
    SLICES = 2,
    SHORTEST_SLICE = 32 << 10, /* bytes of one channel */
    SIMPLE_CHUNK = 4           /* slots */
};

/* One stream of one rank. In hop h of an allreduce's 2(p-1), it sends the block of position
 * own-1-h and receives that of own-2-h. A reduce-scatter has the first half, an allgather the rest.
 */
typedef struct {
    const collsim_call *call;
    nccl_path path;
    nccl_share share;
    int own, first_hop, hops;
    int64_t pieces; /* of a block */
    int slices;
    int period; /* the hops from one node to the next, which are one round of the loop */
    collsim_loop loop;
} ring_stream;

typedef struct {
    int hop;
    int64_t piece;
} ring_message;

static int64_t longest_block(const collsim_call *call)
{
    if (call->collective == COLLSIM_REDUCE_SCATTER)
        return largest_block(call, call->input, call->input_blocks);
    return call->collective == COLLSIM_ALLGATHER ? call->count : ceil_div(call->count, call->size);
}

static ring_message message_at(const ring_stream *r, int64_t index)
{
    int64_t built = index / r->slices;
    int64_t hop = collsim_round(&r->loop, built / r->period) * r->period + built % r->period;

    return (ring_message){r->first_hop + (int)(hop % r->hops),
                          hop / r->hops * r->slices + index % r->slices};
}

static collsim_range block_at(ring_stream *r, int position, bool of_output)
{
    const collsim_call *call = r->call;

    if (call->collective == COLLSIM_ALLREDUCE)
        return collsim_block(of_output ? call->output : call->input,
                             collsim_split(call->count, call->size), position);

    int rank = nccl_rank_at(&r->path, position);
    if (call->collective == COLLSIM_ALLGATHER)
        return of_output ? collsim_output_block(call, rank) : call->input;
    return of_output ? call->output : collsim_input_block(call, rank);
}

/* The piece that a message carries: as it leaves this rank, or as it arrives. */
static collsim_range piece_at(ring_stream *r, ring_message m, bool arrives, bool of_output)
{
    int position = collsim_wrap(r->call, (int64_t)r->own - 1 - arrives - m.hop);

    return nccl_parts(nccl_share_of(block_at(r, position, of_output), r->share), m.piece,
                      m.piece + 1, r->pieces);
}

static int64_t length_of(ring_stream *r, int64_t index, bool arrives)
{
    return piece_at(r, message_at(r, index), arrives, false).count;
}

static void take_arrival(collsim_schedule *s, ring_stream *r, fifo *f, int64_t turn)
{
    ring_message m = message_at(r, turn - r->slices);
    collsim_range input = piece_at(r, m, true, false), slot = fifo_take(s, f, turn, input.count);

    if (m.hop < r->call->size - 1)
        collsim_combine(s, input, slot);
    if (m.hop >= r->call->size - 2)
        collsim_copy(s, slot, piece_at(r, m, true, true));
}

/* Except at the start of a trip, the slot already holds what has just arrived. */
static collsim_range fill_slot(collsim_schedule *s, ring_stream *r, const fifo *f, int64_t turn)
{
    ring_message m = message_at(r, turn);
    collsim_range input = piece_at(r, m, false, false), slot = fifo_slot(f, turn, input.count);

    if (m.hop == r->first_hop)
        collsim_copy(s, input, slot);
    if (m.hop == r->first_hop && r->call->collective == COLLSIM_ALLGATHER)
        collsim_copy(s, input, piece_at(r, m, false, true));
    return slot;
}

/* Message i leaves in turn i, and arrives for the turn that forwards it. */
static void run_stream(collsim_schedule *s, ring_stream *r, int64_t longest)
{
    int64_t hops = r->pieces / r->slices * r->hops;

    r->loop = collsim_loop_over(s, 0, ceil_div(hops, r->period), 1);

    int64_t messages = r->slices * (hops - (r->loop.end - r->loop.rounds) * r->period);
    int64_t turns = messages + r->slices, expected = r->slices;
    fifo f;

    fifo_open(s, &f, (nccl_peers){1, {nccl_rank_at(&r->path, r->own - 1)}},
              (nccl_peers){1, {nccl_rank_at(&r->path, r->own + 1)}}, longest, turns);
    for (int64_t turn = 0; turn < turns; turn++) {
        for (; expected < min64(turn + FIFO_AHEAD, turns); expected++)
            fifo_expect(s, &f, expected, length_of(r, expected - r->slices, true));
        if (turn >= r->slices)
            take_arrival(s, r, &f, turn);

        collsim_range slot = turn < messages ? fill_slot(s, r, &f, turn) : (collsim_range){0};
        fifo_pass_on(s, &f, turn, turn < messages ? &slot : NULL);
    }
}

static void build(collsim_schedule *s, const collsim_call *call)
{
    int streams = nccl_ring_streams(call, call->parameters[NCCL_CHANNELS]);
    int64_t block = longest_block(call), pieces = nccl_pieces(call, block, streams);
    ring_stream r = {
        call,
        .first_hop = call->collective == COLLSIM_ALLGATHER ? call->size - 1 : 0,
        .hops = (call->collective == COLLSIM_ALLREDUCE ? 2 : 1) * (call->size - 1),
        .slices = (int)min64(pieces, SLICES),
        .period = call->topology && call->topology->nodes > 1 ? call->topology->fullest : 1,
    };

    if (call->size == 1) {
        collsim_copy(s, call->input, call->output);
        return;
    }
    r.pieces = ceil_div(pieces, r.slices) * r.slices;
    if (call->parameters[NCCL_CHANNELS] % topology_rails(call->topology) == 0 &&
        schedule_fold_rails(s, call))
        streams = 1;
    for (int number = 0; number < streams; number++) {
        r.share = nccl_fork_ring(s, call, number);
        r.path = nccl_path_new(s, call, number, true);
        r.own = nccl_position_of(&r.path, call->rank);
        run_stream(s, &r, ceil_div(ceil_div(block, r.share.all) * r.share.count, r.pieces));
    }
}

static void settle(const collsim_call *call, int64_t *parameters)
{
    nccl_settle_choices(call, NCCL_RING, parameters);

    collsim_protocol protocol = (collsim_protocol)parameters[NCCL_PROTOCOL];
    int64_t block = longest_block(call), channels = parameters[NCCL_CHANNELS];
    int64_t bytes = ceil_div(block * call->element_size, channels);
    int64_t trips = ceil_div(bytes, nccl_slot_bytes(protocol) *
                                        (protocol == COLLSIM_SIMPLE ? SIMPLE_CHUNK : 1));

    nccl_settle_segment(call, parameters, block, nccl_ring_streams(call, channels),
                        trips > 1 || bytes >= (int64_t)SLICES * SHORTEST_SLICE ? SLICES * trips
                                                                               : 1);
}

#define RING(id, ...)                                                                              \
    NCCL_ALGORITHM(id, .name = "nccl/ring", .parameters = NCCL_PIPELINE_PARAMETERS,                \
                   .build = build, .settle = settle, __VA_ARGS__)

RING(allreduce_nccl_ring, .collective = COLLSIM_ALLREDUCE,
     .summary = "a ring through each NIC, in chunks: reduce-scatter, then allgather",
     .needs = COLLSIM_NEEDS_COMMUTATIVE, .in_place = true,
     .cost = {.rounds = "2(p-1)ceil(s/(2p r))",
              .messages = "2p(p-1)ceil(s/p)",
              .bytes = "2(p-1)n/p",
              .reduced = "(p-1)n/p"});

RING(allgather_nccl_ring, .collective = COLLSIM_ALLGATHER,
     .summary = "a ring through each NIC, in chunks",
     .cost = {.rounds = "(p-1)ceil(s/(2r))", .messages = "p(p-1)s", .bytes = "(p-1)n"});

RING(reduce_scatter_nccl_ring, .collective = COLLSIM_REDUCE_SCATTER,
     .summary = "a ring through each NIC, in chunks", .needs = COLLSIM_NEEDS_COMMUTATIVE,
     .cost = {.rounds = "(p-1)ceil(s/(2r))",
              .messages = "p(p-1)s",
              .bytes = "(p-1)n",
              .reduced = "(p-1)n"});
