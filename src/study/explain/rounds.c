#include "study/explain/rounds.h"

#include "study/explain/block_ownership.h"
#include "verify/lockstep.h"

typedef struct {
    int64_t messages, least, most, moved;
    int shift, mask; /* -1 once two messages differ in it */
} summary;

typedef struct {
    int round, from, to;
    int64_t bytes;
} transfer;

typedef struct {
    int round;
    int64_t bytes;
} load;

typedef struct {
    watcher watcher;
    int ranks;
    GArray *rounds, *transfers;
    load *sent, *received; /* [rank] */
    problem *why;
} scribe;

static int64_t add_load(load *l, int round, int64_t bytes)
{
    *l = (load){round, bytes + (l->round == round ? l->bytes : 0)};
    return l->bytes;
}

static bool delivered(watcher *w, step_ref send, step_ref recv, int round)
{
    scribe *s = (scribe *)w;
    const step *out = ref_step(send);
    transfer t = {round, ref_rank(send), ref_rank(recv),
                  out->payload == PAYLOAD_SIZES ? 0 : step_bytes(send.schedule, out)};
    summary first = {
        .least = t.bytes, .shift = (t.to - t.from + s->ranks) % s->ranks, .mask = t.to ^ t.from};

    if (round >= MAX_ROUNDS)
        return fail(s->why, PROBLEM_INPUT,
                    "this call has more than %d rounds; take a smaller size or longer segments",
                    MAX_ROUNDS);
    if (s->rounds->len == (unsigned)round)
        g_array_append_val(s->rounds, first);
    if (s->transfers->len <= MAX_TRANSFERS)
        g_array_append_val(s->transfers, t);

    summary *r = &g_array_index(s->rounds, summary, round);
    int64_t sent = add_load(&s->sent[t.from], round, t.bytes);
    int64_t received = add_load(&s->received[t.to], round, t.bytes);
    r->messages++;
    r->least = MIN(r->least, t.bytes);
    r->most = MAX(r->most, t.bytes);
    r->moved = MAX(r->moved, MAX(sent, received));
    r->shift = r->shift == first.shift ? r->shift : -1;
    r->mask = r->mask == first.mask ? r->mask : -1;
    return true;
}

static json_t *describe_rounds(const scribe *s, bool listed)
{
    json_t *rows = json_array();

    for (unsigned i = 0; i < s->rounds->len; i++) {
        const summary *r = &g_array_index(s->rounds, summary, i);
        json_array_append_new(rows, json_pack("{si sI sI sI sI so* so* so*}", "round", i + 1,
                                              "messages", (json_int_t)r->messages, "least_bytes",
                                              (json_int_t)r->least, "most_bytes",
                                              (json_int_t)r->most, "bytes", (json_int_t)r->moved,
                                              "shift", r->shift < 0 ? NULL : json_integer(r->shift),
                                              "xor", r->mask < 0 ? NULL : json_integer(r->mask),
                                              "transfers", listed ? json_array() : NULL));
    }
    for (unsigned i = 0; listed && i < s->transfers->len; i++) {
        const transfer *t = &g_array_index(s->transfers, transfer, i);
        json_array_append_new(
            json_object_get(json_array_get(rows, t->round), "transfers"),
            json_pack("{si si sI}", "from", t->from, "to", t->to, "bytes", (json_int_t)t->bytes));
    }
    return rows;
}

json_t *cost_value(const cost *c)
{
    return json_pack("{sf sf sf sf sf}", "rounds", c->rounds, "messages", c->messages, "bytes",
                     c->bytes, "reduced", c->reduced, "busiest", c->busiest);
}

json_t *rounds_tell(const choice *ran, const collsim_call *calls, problem *why)
{
    g_autoptr(GArray) rounds = g_array_new(FALSE, FALSE, sizeof(summary));
    g_autoptr(GArray) transfers = g_array_new(FALSE, FALSE, sizeof(transfer));
    g_autofree load *loads = g_new0(load, 2 * (size_t)calls->size);
    scribe s = {{.delivered = delivered}, calls->size, rounds, transfers, loads,
                loads + calls->size,      why};
    tally counted;

    if (!lockstep_run(ran, calls, &s.watcher, &counted, why))
        return NULL;

    bool listed = transfers->len <= MAX_TRANSFERS;
    json_t *count = cost_value(&counted.cost);
    json_object_set_new(count, "scratch", json_integer(counted.scratch));

    g_autoptr(json_t) story =
        json_pack("{so so}", "counted", count, "results", describe_rounds(&s, listed));
    return !listed || block_ownership_add(story, ran, calls, why) ? g_steal_pointer(&story) : NULL;
}
