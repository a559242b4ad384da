#include "verify/lockstep.h"

#include "base/arith.h"
#include "schedule/executor.h"
#include "verify/races.h"

#include <glib.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    QUEUES_PER_RANK = 64
};

typedef struct rank_state rank_state;

/* One end of a message. It lives in its transfer's slot. */
typedef struct end {
    rank_state *owner;
    int index; /* of its step */
    enum {
        END_CLOSED,
        END_OPEN,
        END_ARRIVED /* but not yet waited for */
    } state;
    struct end *next;    /* in its queue */
    struct end *partner; /* of a send, once matched */
} end;

typedef struct {
    end *head, *tail;
} queue;

typedef struct {
    double sent, received, reduced;
} load;

typedef struct world world;

struct rank_state {
    executor executor;
    world *world;
    end *ends;
    int missing; /* arrivals that its wait still needs */
    bool finished;
    int round; /* that `now` belongs to */
    load now, total;
};

struct world {
    int size, round;
    rank_state *ranks;
    rank_state **ready;
    int ready_count;
    queue *unmatched;              /* by receiver, and then by a hash of the sender */
    queue in_flight;               /* the sends of this round */
    double max_moved, max_reduced; /* by one rank in this round */
    watcher *watcher;
    tally tally;
    problem *why;
};

static step_ref ref_of(const end *e)
{
    return (step_ref){e->owner->executor.schedule, e->index};
}

static const step *step_of(const end *e)
{
    return ref_step(ref_of(e));
}

static int rank_of(const end *e)
{
    return ref_rank(ref_of(e));
}

/* ---- Counting -------------------------------------------------------------------------------- */

static void charge(rank_state *p, load added)
{
    world *w = p->world;

    if (p->round != w->round)
        p->now = (load){0};
    p->round = w->round;
    p->now.sent += added.sent;
    p->now.received += added.received;
    p->now.reduced += added.reduced;
    p->total.sent += added.sent;
    p->total.received += added.received;
    w->max_moved = fmax(w->max_moved, fmax(p->now.sent, p->now.received));
    w->max_reduced = fmax(w->max_reduced, p->now.reduced);
}

static double payload(const rank_state *p, const step *t)
{
    return t->payload == PAYLOAD_SIZES ? 0 : (double)step_bytes(p->executor.schedule, t);
}

static void close_round(world *w)
{
    w->tally.cost.bytes += w->max_moved;
    w->tally.cost.reduced += w->max_reduced;
    w->max_moved = w->max_reduced = 0;
    w->round++;
}

static void close_tally(world *w)
{
    w->tally.cost.rounds = w->round - 1;
    for (const rank_state *p = w->ranks; p < w->ranks + w->size; p++) {
        const collsim_schedule *s = p->executor.schedule;
        w->tally.cost.busiest = fmax(w->tally.cost.busiest, fmax(p->total.sent, p->total.received));
        w->tally.scratch = max64(w->tally.scratch, s->scratch * s->call.element_size);
    }
}

/* ---- Messages -------------------------------------------------------------------------------- */

static void enqueue(queue *q, end *e)
{
    e->next = NULL;
    *(q->head ? &q->tail->next : &q->head) = e;
    q->tail = e;
}

static int tag_of(const end *e)
{
    return step_stream(e->owner->executor.schedule, step_of(e)).tag;
}

/* Takes the oldest end that matches `e`, if there is one. */
static end *take_partner(queue *q, const end *e)
{
    const step *own = step_of(e);

    for (end *other = q->head, *before = NULL; other; before = other, other = other->next) {
        const step *theirs = step_of(other);
        if (tag_of(other) != tag_of(e))
            continue;
        if (theirs->kind == own->kind) {
            if (other->owner == e->owner && theirs->peer == own->peer)
                return NULL; /* an older end of this kind is still unmatched */
        } else if (rank_of(other) == own->peer && theirs->peer == rank_of(e)) {
            *(before ? &before->next : &q->head) = other->next;
            if (q->tail == other)
                q->tail = before;
            return other;
        }
    }
    return NULL;
}

static int64_t length_of(const step *t)
{
    return t->payload == PAYLOAD_SIZES ? t->items : t->count;
}

static const char *unit_of(const step *t)
{
    return t->payload == PAYLOAD_SIZES ? "sizes" : "elements";
}

static void arrive(end *e)
{
    rank_state *p = e->owner;

    e->state = END_ARRIVED;
    if (p->missing == 0)
        return;

    const step *wait = &p->executor.schedule->steps[p->executor.next];
    int slot = step_of(e)->slot;
    if (p->executor.leader) /* any of its streams may now go on */
        p->missing = 0;
    else if (slot >= wait->slot && slot < wait->slot + wait->slots)
        p->missing--;
    if (p->missing == 0)
        p->world->ready[p->world->ready_count++] = p;
}

static bool deliver(world *w, end *send, end *recv)
{
    const step *out = step_of(send), *in = step_of(recv);

    if (length_of(out) != length_of(in) ||
        (out->payload == PAYLOAD_SIZES) != (in->payload == PAYLOAD_SIZES))
        return fail(w->why, PROBLEM_ALGORITHM,
                    "rank %d, step %d: lengths differ: it receives %" PRId64
                    " %s, but rank %d, step %d sends %" PRId64 " %s",
                    rank_of(recv), recv->index, length_of(in), unit_of(in), rank_of(send),
                    send->index, length_of(out), unit_of(out));
    if (out->payload == PAYLOAD_SIZES && out->items > 0)
        memmove(in->sizes, out->sizes, out->items * sizeof *out->sizes);

    w->tally.cost.messages++;
    charge(send->owner, (load){.sent = payload(send->owner, out)});
    charge(recv->owner, (load){.received = payload(recv->owner, in)});
    arrive(send);
    arrive(recv);
    return !w->watcher->delivered ||
           w->watcher->delivered(w->watcher, ref_of(send), ref_of(recv), w->round);
}

/* ---- The backend ----------------------------------------------------------------------------- */

static outcome prepare(executor *e)
{
    rank_state *p = (rank_state *)e;

    g_free(p->ends);
    p->ends = g_new0(end, e->schedule->slots + 1);
    return OUTCOME_DONE;
}

static outcome transfer(executor *e, const step *t)
{
    rank_state *p = (rank_state *)e;
    world *w = p->world;
    bool sends = t->kind == STEP_SEND;
    size_t from = sends ? e->schedule->call.rank : t->peer;
    size_t to = sends ? t->peer : e->schedule->call.rank;
    queue *q = &w->unmatched[to * min_int(w->size, QUEUES_PER_RANK) + from % QUEUES_PER_RANK];
    end *own = &p->ends[t->slot];

    *own = (end){.owner = p, .index = e->next, .state = END_OPEN};
    end *other = take_partner(q, own);
    if (other) {
        end *send = sends ? own : other;
        send->partner = sends ? other : own;
        enqueue(&w->in_flight, send);
    } else {
        enqueue(q, own);
    }
    return outcome_of(!w->watcher->started || w->watcher->started(w->watcher, ref_of(own)));
}

static outcome await(executor *e, const step *t)
{
    rank_state *p = (rank_state *)e;
    watcher *watching = p->world->watcher;
    end *first = p->ends + t->slot, *last = first + t->slots;
    int open = 0;

    for (const end *own = first; own < last; own++)
        open += own->state == END_OPEN;
    if (open > t->keep) {
        p->missing = open - t->keep;
        return OUTCOME_BLOCKED;
    }
    for (end *own = first; own < last && t->keep == 0; own++) {
        if (own->state == END_ARRIVED && watching->completed &&
            !watching->completed(watching, ref_of(own)))
            return OUTCOME_FAILED;
        own->state = END_CLOSED;
    }
    return OUTCOME_DONE;
}

static outcome work(executor *e, const step *t)
{
    rank_state *p = (rank_state *)e;
    watcher *watching = p->world->watcher;

    if (t->kind == STEP_COMBINE)
        charge(p, (load){.reduced = payload(p, t)});
    return outcome_of(!watching->worked ||
                      watching->worked(watching, (step_ref){e->schedule, e->next}));
}

static const backend lockstep = {prepare, transfer, await, work};

/* ---- When ranks are stuck -------------------------------------------------------------------- */

/* The first transfer that keeps a blocked rank waiting. */
static const end *blocking_end(const rank_state *p)
{
    const end *e = p->ends + p->executor.schedule->steps[p->executor.next].slot;

    while (e->state != END_OPEN)
        e++;
    return e;
}

static const rank_state *awaited(const rank_state *p)
{
    return &p->world->ranks[step_of(blocking_end(p))->peer];
}

static bool report_cycle(const world *w, const rank_state *start)
{
    char text[sizeof w->why->text];
    const rank_state *p = start;
    size_t used = 0;

    do {
        const end *e = blocking_end(p);
        used +=
            snprintf(text + used, sizeof text - used, "%srank %d, step %d: %s%s rank %d",
                     used ? "; " : "", rank_of(e), e->index, used ? "" : "deadlock: ",
                     step_of(e)->kind == STEP_SEND ? "waits to send to" : "waits to receive from",
                     step_of(e)->peer);
        p = awaited(p);
    } while (p != start && used < sizeof text / 2);
    return fail(w->why, PROBLEM_ALGORITHM, "%s%s%s", text, p == start ? "" : "; and so on",
                awaited(start) == start ? ", which is itself"
                : step_of(blocking_end(start))->kind == STEP_SEND
                    ? " (a send may last until its receive has begun)"
                    : "");
}

/* Following who waits for whom leads to a rank that has finished, or else into a cycle. */
static bool report_stuck(const world *w, const rank_state *p)
{
    for (int hops = 0; hops < w->size; hops++, p = awaited(p)) {
        const end *e = blocking_end(p);
        if (awaited(p)->finished)
            return fail(w->why, PROBLEM_ALGORITHM,
                        "rank %d, step %d: %s: rank %d ends without %s it", rank_of(e), e->index,
                        step_of(e)->kind == STEP_SEND ? "message left over" : "message missing",
                        step_of(e)->peer, step_of(e)->kind == STEP_SEND ? "receiving" : "sending");
    }
    return report_cycle(w, p);
}

/* ---- The run --------------------------------------------------------------------------------- */

static bool build_schedules(world *w, const choice *asked, const collsim_call *calls)
{
    for (int rank = 0; rank < w->size; rank++) {
        collsim_schedule *s = schedule_build(asked, &calls[rank], w->why);
        if (!s)
            return false;
        w->ranks[rank] = (rank_state){
            .executor = {.backend = &lockstep, .schedule = s, .why = w->why}, .world = w};
        if (!s->streams != !w->ranks->executor.schedule->streams)
            return fail(w->why, PROBLEM_ALGORITHM,
                        "rank %d has streams, but rank %d has none; call collsim_fork on all ranks",
                        s->streams ? rank : 0, s->streams ? 0 : rank);
        if (!streams_are_independent(s, w->why))
            return false;
        w->ready[w->ready_count++] = &w->ranks[rank];
    }
    return true;
}

static bool run_round(world *w)
{
    for (int i = 0; i < w->ready_count; i++) {
        outcome result = executor_advance(&w->ready[i]->executor);
        if (result == OUTCOME_FAILED)
            return false;
        w->ready[i]->finished = result == OUTCOME_DONE;
    }
    w->ready_count = 0;
    for (end *send = w->in_flight.head; send; send = send->next)
        if (!deliver(w, send, send->partner))
            return false;
    w->in_flight = (queue){0};
    close_round(w);
    return true;
}

static bool run_rounds(world *w)
{
    while (w->ready_count > 0)
        if (!run_round(w))
            return false;
    for (const rank_state *p = w->ranks; p < w->ranks + w->size; p++)
        if (!p->finished)
            return report_stuck(w, p);
    close_tally(w);
    return true;
}

bool lockstep_run(const choice *asked, const collsim_call *calls, watcher *w, tally *counted,
                  problem *why)
{
    int size = calls->size;
    g_autofree rank_state *ranks = g_new0(rank_state, size);
    g_autofree rank_state **ready = g_new(rank_state *, size);
    g_autofree queue *unmatched = g_new0(queue, (size_t)size * min_int(size, QUEUES_PER_RANK));
    watcher no_watcher = {0};
    world all = {.size = size,
                 .ranks = ranks,
                 .ready = ready,
                 .unmatched = unmatched,
                 .watcher = w ? w : &no_watcher,
                 .why = why};
    bool done = build_schedules(&all, asked, calls) && run_rounds(&all);

    if (counted)
        *counted = all.tally;
    for (int rank = 0; rank < size; rank++) {
        schedule_free(ranks[rank].executor.schedule);
        g_free(ranks[rank].ends);
    }
    return done;
}
