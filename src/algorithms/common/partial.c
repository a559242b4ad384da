#include "algorithms/common/partial.h"

#include "schedule/call.h"

partial partial_begin(collsim_schedule *s, const collsim_call *call, collsim_range work)
{
    return (partial){.s = s, .call = call, .work = work, .held = call->input};
}

partial partial_begin_copy(collsim_schedule *s, const collsim_call *call, collsim_range work)
{
    collsim_copy(s, call->input, work);
    return (partial){.s = s, .call = call, .work = work, .held = work};
}

partial partial_alternate(partial copied, collsim_range second)
{
    copied.spare = second;
    copied.alternates = true;
    return copied;
}

collsim_range partial_piece(const partial *p, collsim_range piece)
{
    return collsim_part(p->held, piece.offset - p->work.offset, piece.count);
}

static bool may_go_left(const partial *p, int left, int right)
{
    return p->call->commutative || left < right;
}

/* Where to receive. A reduction overwrites its right operand, so if the received data can be that
 * operand, the input needs no copy. */
static collsim_range inbox(partial *p, int peer, collsim_range kept)
{
    if (p->alternates)
        return collsim_part(p->spare, kept.offset - p->work.offset, kept.count);
    if (!ranges_overlap(p->held, p->work) && may_go_left(p, p->call->rank, peer))
        return kept;
    if (p->spare.count < kept.count)
        p->spare = collsim_scratch(p->s, kept.count);
    return collsim_part(p->spare, 0, kept.count);
}

static void merge(partial *p, int peer, collsim_range arrived, collsim_range kept)
{
    collsim_range mine = partial_piece(p, kept);

    if (p->alternates && peer < p->call->rank) {
        collsim_combine(p->s, arrived, mine);
    } else if (p->alternates) {
        collsim_range emptied = p->held;

        collsim_combine(p->s, mine, arrived);
        p->held = p->spare;
        p->spare = emptied;
    } else if (!ranges_overlap(arrived, kept) && may_go_left(p, peer, p->call->rank)) {
        collsim_copy(p->s, mine, kept);
        collsim_combine(p->s, arrived, kept);
        p->held = p->work;
    } else {
        collsim_combine(p->s, mine, arrived);
        collsim_copy(p->s, arrived, kept);
        p->held = p->work;
    }
}

static void absorb(partial *p, int peer, collsim_range kept)
{
    collsim_range arrived = inbox(p, peer, kept);

    collsim_recv(p->s, peer, arrived);
    merge(p, peer, arrived, kept);
}

void partial_exchange(partial *p, int peer, collsim_range given, collsim_range kept)
{
    collsim_range arrived = inbox(p, peer, kept);

    if (arrived.count || !p->skips_empty)
        collsim_irecv(p->s, peer, arrived);
    if (given.count || !p->skips_empty)
        collsim_isend(p->s, peer, partial_piece(p, given));
    collsim_wait_all(p->s);
    merge(p, peer, arrived, kept);
}

void partial_fold(partial *p, const fold *f)
{
    if (f->idle)
        collsim_send(p->s, f->partner, p->held);
    else if (f->partner >= 0)
        absorb(p, f->partner, p->work);
}
