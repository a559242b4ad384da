/* A stream's buffers. Each piece arrives in a slot, is reduced there, and leaves from it. A sender
 * may be 8 pieces ahead of its receiver. */
#ifndef ALGORITHMS_NCCL_FIFO_H
#define ALGORITHMS_NCCL_FIFO_H

#include "algorithms/nccl/nccl.h"

enum {
    FIFO_AHEAD = 8,
    FIFO_SLOTS = 2 * FIFO_AHEAD, /* for those that arrive, and those that leave */
    FIFO_PEERS = 3
};

typedef struct {
    int count;
    int ranks[FIFO_PEERS];
} nccl_peers;

static inline void nccl_add_peer(nccl_peers *peers, int rank)
{
    peers->ranks[peers->count++] = rank;
}

typedef struct {
    nccl_peers from, to;
    int64_t longest; /* piece, in elements */
    collsim_range memory;
    collsim_transfer receives[FIFO_SLOTS][FIFO_PEERS], sends[FIFO_SLOTS][FIFO_PEERS];
} fifo;

/* For pieces in the turns from 0 to `turns - 1`. */
void fifo_open(collsim_schedule *s, fifo *f, nccl_peers from, nccl_peers to, int64_t longest,
               int64_t turns);

collsim_range fifo_slot(const fifo *f, int64_t turn, int64_t count);

/* Starts a turn's receives, once the turn FIFO_AHEAD before it has been passed on. */
void fifo_expect(collsim_schedule *s, fifo *f, int64_t turn, int64_t count);

/* Waits for them, and returns the slot with their reduction. */
collsim_range fifo_take(collsim_schedule *s, fifo *f, int64_t turn, int64_t count);

/* Sends a turn's slot, or nothing for NULL, and waits until an older slot is free again. */
void fifo_pass_on(collsim_schedule *s, fifo *f, int64_t turn, const collsim_range *slot);

/* The pieces into which a pipeline cuts a channel's bytes, given NCCL's chunk. Under LL a GPU
 * passes on what its threads hold without waiting for the rest, which matters while the chunks are
 * few. */
int64_t nccl_pipeline_pieces(collsim_protocol protocol, int64_t bytes, int64_t chunk);

/* A stage of a pipeline. It reduces what arrives with its `input`, keeps that in its `output`, and
 * sends it on; one of the ranges may be NULL. All stages must agree on `pieces` and `warm_up`,
 * which is as in collsim_loop_over. */
typedef struct {
    nccl_peers from, to;
    const collsim_range *input, *output;
} nccl_stage;

void nccl_run_stage(collsim_schedule *s, nccl_stage stage, int64_t pieces, int warm_up);

#endif
