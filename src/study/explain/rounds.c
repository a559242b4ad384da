#include "study/explain/rounds.h"

#include "study/explain/block_ownership.h"

enum {
    MAX_TRANSFERS = 50000, /* that are listed */
    MAX_ROUNDS = 100000
};

/* The bytes that a rank has sent, or received, in its latest round. */
typedef struct {
    int round;
    int64_t bytes;
} load;

typedef struct {
    watcher watcher;
    int ranks;
    round_row_list *rounds;
    int64_t transfers;
    load *sent, *received; /* [rank] */
    problem *why;
} recorder;

static int64_t add_load(load *l, int round, int64_t bytes)
{
    *l = (load){round, bytes + (l->round == round ? l->bytes : 0)};
    return l->bytes;
}

static bool delivered(watcher *w, step_ref send, step_ref recv, int round)
{
    recorder *r = (recorder *)w;
    const step *out = ref_step(send);
    int from = ref_rank(send), to = ref_rank(recv), shift = (to - from + r->ranks) % r->ranks;
    int64_t bytes = out->payload == PAYLOAD_SIZES ? 0 : step_bytes(send.schedule, out);

    if (round >= MAX_ROUNDS)
        return fail(r->why, PROBLEM_INPUT,
                    "this call has more than %d rounds; take a smaller size or longer segments",
                    MAX_ROUNDS);
    if (r->rounds->count == (size_t)round)
        APPEND(*r->rounds, {round + 1, .least_bytes = bytes, .shift = KEEP(int, shift),
                            .xor_ = KEEP(int, to ^ from), KEEP(round_transfer_list, {0})});

    round_row *row = &r->rounds->at[round];
    int64_t sent = add_load(&r->sent[from], round, bytes);
    int64_t received = add_load(&r->received[to], round, bytes);
    if (++r->transfers <= MAX_TRANSFERS)
        APPEND(*row->transfers, {from, to, .bytes = bytes});
    row->messages++;
    row->least_bytes = MIN(row->least_bytes, bytes);
    row->most_bytes = MAX(row->most_bytes, bytes);
    row->bytes = MAX(row->bytes, MAX(sent, received));
    if (row->shift && *row->shift != shift)
        row->shift = NULL;
    if (row->xor_ && *row->xor_ != (to ^ from))
        row->xor_ = NULL;
    return true;
}

bool rounds_collect(const choice *ran, const collsim_call *calls, call_rounds *all, problem *why)
{
    g_autofree load *loads = g_new0(load, 2 * (size_t)calls->size);
    recorder r = {{.delivered = delivered}, calls->size, &all->rounds, 0, loads,
                  loads + calls->size,      why};

    *all = (call_rounds){0};
    if (!lockstep_run(ran, calls, &r.watcher, &all->counted, why))
        return false;
    if (r.transfers <= MAX_TRANSFERS)
        return block_ownership_add(all, ran, calls, why);
    FOR_EACH (row, all->rounds)
        row->transfers = NULL;
    return true;
}
