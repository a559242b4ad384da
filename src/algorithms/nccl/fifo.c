#include "algorithms/nccl/fifo.h"

static int places_in_slot(const fifo *f)
{
    return max_int(f->from.count, 1);
}

void fifo_open(collsim_schedule *s, fifo *f, nccl_peers from, nccl_peers to, int64_t longest,
               int64_t turns)
{
    *f = (fifo){from, to, .longest = longest};
    f->memory = collsim_scratch(s, min64(turns, FIFO_SLOTS) * places_in_slot(f) * longest);
}

static collsim_range place_of(const fifo *f, int64_t turn, int peer, int64_t count)
{
    return collsim_part(f->memory, (turn % FIFO_SLOTS * places_in_slot(f) + peer) * f->longest,
                        count);
}

collsim_range fifo_slot(const fifo *f, int64_t turn, int64_t count)
{
    return place_of(f, turn, 0, count);
}

void fifo_expect(collsim_schedule *s, fifo *f, int64_t turn, int64_t count)
{
    for (int i = 0; i < f->from.count; i++)
        f->receives[turn % FIFO_SLOTS][i] =
            collsim_irecv(s, f->from.ranks[i], place_of(f, turn, i, count));
}

collsim_range fifo_take(collsim_schedule *s, fifo *f, int64_t turn, int64_t count)
{
    for (int i = 0; i < f->from.count; i++)
        collsim_wait(s, f->receives[turn % FIFO_SLOTS][i]);
    for (int i = 1; i < f->from.count; i++)
        collsim_combine(s, place_of(f, turn, i, count), fifo_slot(f, turn, count));
    return fifo_slot(f, turn, count);
}

void fifo_pass_on(collsim_schedule *s, fifo *f, int64_t turn, const collsim_range *slot)
{
    for (int i = 0; slot && i < f->to.count; i++)
        f->sends[turn % FIFO_SLOTS][i] = collsim_isend(s, f->to.ranks[i], *slot);
    for (int i = 0; turn >= FIFO_AHEAD && i < f->to.count; i++)
        collsim_wait(s, f->sends[(turn - FIFO_AHEAD) % FIFO_SLOTS][i]);
}

int64_t nccl_pipeline_pieces(collsim_protocol protocol, int64_t bytes, int64_t chunk)
{
    const int64_t held = 4 * KIB; /* by 512 threads */

    return max64(ceil_div(bytes, chunk),
                 protocol == COLLSIM_LL ? min64(ceil_div(bytes, held), FIFO_AHEAD) : 1);
}

static collsim_range piece_of(collsim_range range, const collsim_loop *loop, int64_t turn)
{
    int64_t piece = collsim_round(loop, turn);

    return nccl_parts(range, piece, piece + 1, loop->end);
}

void nccl_run_stage(collsim_schedule *s, nccl_stage stage, int64_t pieces, int warm_up)
{
    collsim_loop loop = collsim_loop_over(s, 0, pieces, warm_up);
    collsim_range whole = stage.input ? *stage.input : *stage.output;
    fifo f;

    fifo_open(s, &f, stage.from, stage.to, ceil_div(whole.count, pieces), loop.rounds);
    for (int64_t turn = 0; turn < min64(FIFO_AHEAD, loop.rounds); turn++)
        fifo_expect(s, &f, turn, piece_of(whole, &loop, turn).count);
    for (int64_t turn = 0; turn < loop.rounds; turn++) {
        collsim_range slot = fifo_take(s, &f, turn, piece_of(whole, &loop, turn).count);

        if (stage.input)
            (stage.from.count ? collsim_combine
                              : collsim_copy)(s, piece_of(*stage.input, &loop, turn), slot);
        if (stage.output)
            collsim_copy(s, slot, piece_of(*stage.output, &loop, turn));
        fifo_pass_on(s, &f, turn, &slot);
        if (turn + FIFO_AHEAD < loop.rounds)
            fifo_expect(s, &f, turn + FIFO_AHEAD, piece_of(whole, &loop, turn + FIFO_AHEAD).count);
    }
}
