/* The job of bounding a collective's time from below, far more cheaply than simulating it.
 *
 * The schedules are walked with the simulator's costs, but each message has the machine to itself.
 * Sharing counts only where no order of events could avoid it: a link, a node's memory and NICs,
 * and a rank's core and flow limit each need the sum of their loads. All that is left out could
 * only add time: the order of a window's completions, later stages, streams, and the ranks that are
 * not looked at, which are taken as always ready.
 */
#include "model/local_cost.h"
#include "sim/bounds/network.h"
#include "sim/collective.h"
#include "sim/jobs.h"
#include "sim/reply.h"

#include <math.h>

/* SimGrid shares bandwidth to about this precision. */
#define SHARING_PRECISION 1e-4

/* With more steps in all, walking every rank takes about as long as simulating a sample. */
#define MAX_WALKED_STEPS 2e5

/* A pipeline with more steps in all is bounded from three of its segments. */
#define MAX_PIPELINE_STEPS 1e4

/* One end of a message. */
typedef struct end {
    struct end *next; /* among the unmatched */
    struct walker *owner;
    const step *step;
    double posted;
    bool matched;
    const route *route;
    transfer_estimate transfer;
    double loads[RESOURCES]; /* of the message, on what its owner uses */
    double receiving;        /* the seconds that its owner spends once it has arrived */
} end;

/* A rank's link in one direction, and the messages over it that the rank has waited for. */
typedef struct {
    const shared_link *link;
    load load;
} port;

typedef struct walker {
    const sim_rank *rank;
    collsim_schedule *schedule; /* NULL if the rank is not looked at */
    int next;
    double clock;
    work_meter meter;
    end *ends, *unused, **open; /* open[slot] */
    port out, in;
    load awaited[ENDS][RESOURCES]; /* of its node's resources, by all that it has waited for */
    bool blocked;
    bool windowed; /* the cost of receiving may have been paid while waiting for any */
} walker;

/* The unmatched ends between two ranks, oldest first: all sends or all receives. */
typedef struct {
    end *first, *last;
    const route *route;
} channel;

typedef struct {
    const world *world;
    network *network;
    walker *walkers;
    GHashTable *channels; /* by pair of ranks */
    GPtrArray *ready;
    int64_t steps; /* of the ranks that have been looked at */
} walk;

/* Adds work that cannot start before `release` to the loads of a rank's node. */
static void load_work(walk *w, walker *r, core_work work, double release, bool awaited)
{
    static const node_resource used[] = {RESOURCE_CORE, RESOURCE_MEMORY};

    for (size_t i = 0; i < G_N_ELEMENTS(used) && work.memory > 0; i++) {
        load added = network_load_node(w->network, r->rank, used[i], END_SENDER,
                                       (load){release, work_load(work, used[i]), 0});
        if (awaited)
            load_add(&r->awaited[END_SENDER][used[i]], added);
    }
}

static void spend(walk *w, walker *r, core_work work)
{
    load_work(w, r, work, r->clock, true);
    r->clock += less_a_tick(work_alone(work));
}

static channel *channel_between(walk *w, int from, int to)
{
    void *pair = GSIZE_TO_POINTER((size_t)from * w->world->size + to);
    channel *c = g_hash_table_lookup(w->channels, pair);

    if (!c) {
        g_hash_table_insert(w->channels, pair, c = g_new0(channel, 1));
        c->route = network_route(w->network, from, to);
    }
    return c;
}

/* Of the message that a step sends or receives. */
static message_cost price(const walker *r, const step *t, bool blocking)
{
    const node_model *own = r->rank->node, *peer = r->rank->world->ranks[t->peer].node;
    bool sends = t->kind == STEP_SEND;

    return message_price(sends ? own : peer, sends ? peer : own,
                         (message_spec){step_bytes(r->schedule, t),
                                        SEND_STANDARD,
                                        blocking,
                                        {.buffers = sends ? r->meter.buffers : 0}});
}

/* A rank that is not looked at may or may not block in its send, so the lesser of each counts. */
static transfer_estimate estimate_unseen(const route *p, const end *recv, message_cost *cost)
{
    message_cost other = price(recv->owner, recv->step, true);
    transfer_estimate a, b = estimate_transfer(p, &other, 0, recv->posted);

    *cost = price(recv->owner, recv->step, false);
    a = estimate_transfer(p, cost, 0, recv->posted);
    for (int side = 0; side < ENDS; side++)
        for (int which = 0; which < RESOURCES; which++)
            cost->load[side][which] = MIN(cost->load[side][which], other.load[side][which]);
    return (transfer_estimate){MIN(a.release, b.release), MIN(a.tail, b.tail),
                               MIN(a.volume, b.volume), MIN(a.arrival, b.arrival)};
}

static void load_nodes(walk *w, end *const ends[ENDS], const message_cost *cost)
{
    const sim_rank *ranks[ENDS];

    for (int side = 0; side < ENDS; side++)
        ranks[side] =
            ends[side]->owner ? ends[side]->owner->rank : &w->world->ranks[ends[!side]->step->peer];

    bool relayed = is_relayed(ranks[END_SENDER], ranks[END_RECEIVER]); /* by another rank's NIC */
    for (int side = 0; side < ENDS; side++) {
        end *own = ends[side], *peer = ends[!side];
        const sim_rank *rank = ranks[side];

        for (node_resource which = 0; which < RESOURCES; which++) {
            load added = {own->transfer.release, cost->load[side][which], own->transfer.tail};
            if (added.work <= 0 || (side == END_SENDER && which == RESOURCE_NIC && relayed))
                continue;

            added = network_load_node(w->network, rank, which, side, added);
            own->loads[which] += added.work;
            if (cost->way == WAY_MEMORY && which == RESOURCE_MEMORY)
                peer->loads[which] += added.work;
        }
    }
}

static void match(walk *w, const route *p, end *e, end *other)
{
    end *send = e->step->kind == STEP_SEND ? e : other, *recv = send == e ? other : e;
    message_cost cost;

    if (send == e || send->owner) {
        cost = price(send->owner, send->step, send->step->blocking);
        send->transfer = estimate_transfer(p, &cost, send->posted, recv->posted);
    } else {
        send->transfer = estimate_unseen(p, recv, &cost);
    }
    recv->transfer = send->transfer;
    network_load_links(p, &send->transfer);
    if (cost.way != WAY_LINKS)
        load_nodes(w, (end *[]){send, recv}, &cost);
    if (recv->owner) {
        walker *r = recv->owner;
        core_work work =
            work_sum(meter_arrival(&r->meter, r->schedule, recv->step), cost.recv_work);

        load_work(w, r, work, MAX(recv->transfer.arrival, recv->posted), false);
        recv->receiving = less_a_tick(work_alone(work)) + less_a_tick(cost.recv_overhead);
    }
    e->route = other->route = p;
    e->matched = other->matched = true;
    if (other->owner && other->owner->blocked) {
        other->owner->blocked = false;
        g_ptr_array_add(w->ready, other->owner);
    }
}

static void post(walk *w, walker *r, const step *t)
{
    int self = r->rank->index;
    channel *c = t->kind == STEP_SEND ? channel_between(w, self, t->peer)
                                      : channel_between(w, t->peer, self);
    end *e = r->open[t->slot] = r->unused++, *oldest = c->first;

    *e = (end){.owner = r, .step = t, .posted = r->clock};
    if (!w->walkers[t->peer].schedule) {
        match(w, c->route, e, &(end){0});
    } else if (!oldest) {
        c->first = c->last = e;
    } else if (oldest->step->kind == t->kind) {
        c->last = c->last->next = e;
    } else {
        c->first = oldest->next;
        match(w, c->route, e, oldest);
    }
}

static void start_send(walk *w, walker *r, const step *t)
{
    message_cost cost = price(r, t, t->blocking);

    spend(w, r, work_sum(meter_step(&r->meter, r->schedule, t), cost.send_work));
    r->clock += less_a_tick(cost.send_overhead);
    post(w, r, t);
    if (cost.detached)
        r->open[t->slot] = NULL;
}

static void start_receive(walk *w, walker *r, const step *t)
{
    spend(w, r, meter_step(&r->meter, r->schedule, t));
    post(w, r, t);
}

/* When a transfer can be over, given those that its rank has already waited for. */
static double completion(walker *r, const end *e)
{
    int side = e->step->kind == STEP_SEND ? END_SENDER : END_RECEIVER;
    double over = e->transfer.arrival;

    for (node_resource which = 0; which < RESOURCES; which++) {
        load *awaited = &r->awaited[resource_end(which, side)][which];
        if (e->loads[which] <= 0)
            continue;

        load_add(awaited, (load){e->transfer.release, e->loads[which], e->transfer.tail});
        over = MAX(over, load_end(*awaited));
    }
    if (e->route->shared_count == 0)
        return over;

    const shared_link *l = e->route->shared[side == END_SENDER ? 0 : e->route->shared_count - 1];
    port *p = side == END_SENDER ? &r->out : &r->in;
    if (p->link != l)
        *p = (port){.link = l};
    load_add(&p->load, link_load(l, &e->transfer));
    return MAX(over, load_end(p->load));
}

static bool try_wait(walker *r, const step *t)
{
    end **open = r->open + t->slot;
    double latest = 0;
    load receives = {0}; /* which the rank sees to one at a time */

    if (t->keep > 0)
        return r->windowed = true;
    for (int i = t->slots - 1; i >= 0; i--)
        if (open[i] && !open[i]->matched)
            return false;
    for (int i = 0; i < t->slots; i++) {
        const end *e = g_steal_pointer(&open[i]);
        if (!e)
            continue;

        double cost = r->windowed ? 0 : e->receiving, over = completion(r, e);
        r->clock += cost;
        load_add(&receives, (load){e->transfer.arrival, cost, 0});
        latest = MAX(latest, over);
    }
    r->clock = fmax(r->clock, fmax(latest, load_end(receives)));
    return true;
}

static void advance(walk *w, walker *r)
{
    for (; r->next < r->schedule->length; r->next++) {
        const step *t = &r->schedule->steps[r->next];
        if (t->kind == STEP_SEND)
            start_send(w, r, t);
        else if (t->kind == STEP_RECV)
            start_receive(w, r, t);
        else if (t->kind != STEP_WAIT)
            spend(w, r, meter_step(&r->meter, r->schedule, t));
        else if ((r->blocked = !try_wait(r, t)))
            return;
    }
}

static void look_at(walk *w, const bounds_job *job, const char *algorithm, int rank,
                    loop_sample *sample)
{
    walker *r = &w->walkers[rank];
    int transfers = 0;

    if (r->schedule)
        return;
    r->rank = &w->world->ranks[rank];
    r->schedule = uniform_schedule(w->world, &job->call, algorithm, rank, sample);
    if (r->schedule->streams) /* only the steps before them surely come in order */
        r->schedule->length = r->schedule->streams[1].first;
    for (int i = 0; i < r->schedule->length; i++)
        transfers +=
            r->schedule->steps[i].kind == STEP_SEND || r->schedule->steps[i].kind == STEP_RECV;
    w->steps += r->schedule->length;
    r->ends = r->unused = g_new(end, transfers);
    r->open = g_new0(end *, r->schedule->slots);
    spend(w, r, meter_prepare(&r->meter, r->rank->node, r->schedule));
    g_ptr_array_add(w->ready, r);
}

/* Walks the ranks that are looked at, and forgets them. The work that they add to that of the last
 * walk counts `again` times more. */
static double walk_to_end(walk *w, double again)
{
    while (w->ready->len)
        advance(w, g_ptr_array_steal_index(w->ready, w->ready->len - 1));

    double drained = network_drain(w->network, again), finish = 0;
    for (walker *r = w->walkers; r < w->walkers + w->world->size; r++) {
        if (!r->rank)
            continue;
        finish = fmax(finish, r->clock);
        g_clear_pointer(&r->schedule, schedule_free);
        g_free(r->ends);
        g_free(r->open);
        *r = (walker){0};
    }
    g_hash_table_remove_all(w->channels);
    return fmax(drained, finish) * (1 - SHARING_PRECISION);
}

/* The root, and the ranks that are its busiest children in most trees. */
static double three_rank_bound(walk *w, const bounds_job *job, const char *algorithm)
{
    int size = w->world->size;
    const int ranks[] = {0, 1 % size, size / 2};

    for (size_t i = 0; i < G_N_ELEMENTS(ranks); i++)
        look_at(w, job, algorithm, ranks[i], NULL);
    return walk_to_end(w, 0);
}

static void look_at_all(walk *w, const bounds_job *job, const char *algorithm, loop_sample *sample)
{
    for (int rank = w->world->size - 1; rank >= 0; rank--)
        look_at(w, job, algorithm, rank, sample);
}

/* Every segment adds the same loads, so the first, the last and one more tell them all. They do not
 * tell the ranks' clocks: a pipeline may be slower to start than to go on. 0 if the algorithm is no
 * pipeline. */
static double pipeline_bound(walk *w, const bounds_job *job, const char *algorithm)
{
    loop_sample ends = {.shortest_middle = 2};

    schedule_free(uniform_schedule(w->world, &job->call, algorithm, job->call.root, &ends));
    if (ends.longest_warm_up == 0 || ends.longest_middle < 2)
        return 0;

    loop_sample one = {.stride = ends.longest_middle, .shortest_middle = ends.longest_middle};
    ends.shortest_middle = ends.longest_middle;
    look_at_all(w, job, algorithm, &ends);
    walk_to_end(w, 0);
    look_at_all(w, job, algorithm, &one);
    return walk_to_end(w, (double)ends.longest_middle - 1);
}

double_list simulate_bounds(world *w, const bounds_job *job)
{
    g_autofree walker *walkers = g_new0(walker, w->size);
    g_autoptr(GHashTable) channels = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GPtrArray) ready = g_ptr_array_new();
    walk all = {w, network_new(w), walkers, channels, ready, 0};
    double given = job->above ? *job->above : INFINITY, above = given;
    double margin = job->margin ? *job->margin : INFINITY;
    double_list bounds = {0};

    FOR_EACH (name, job->algorithms) {
        all.steps = 0;

        double bound = three_rank_bound(&all, job, *name);
        double steps = (double)all.steps / 3 * w->size;
        double as_pipeline = job->sampled && steps > MAX_PIPELINE_STEPS && bound <= given
                                 ? pipeline_bound(&all, job, *name)
                                 : 0;

        bound = fmax(bound, as_pipeline);
        if (as_pipeline == 0 && bound <= above && (!job->sampled || steps <= MAX_WALKED_STEPS)) {
            look_at_all(&all, job, *name, NULL);
            bound = fmax(bound, walk_to_end(&all, 0));
            above = fmin(above, margin * bound);
        }
        APPEND(bounds, bound);
    }
    return bounds;
}
