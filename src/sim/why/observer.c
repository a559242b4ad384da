#include "sim/why/observer.h"

#include "sim/scaling.h"
#include "sim/time_profile.h"
#include "sim/why/bound.h"
#include "sim/why/path.h"
#include "sim/why/timeline.h"
#include "sim/why/traffic.h"

#include <math.h>

/* Hops remembered by one path, and by all together. */
enum {
    MAX_HOPS = 1000,
    MAX_HOPS_IN_ALL = 1 << 20
};

typedef double seconds_by_charge[OPERATIONS][ACTIVITIES];

typedef struct {
    path *path; /* ends when the rank last did anything */
    charge busy_with;
    core_work handling;    /* see observe_handling */
    double transfer_share; /* of the time that it is busy */
    int flights;           /* to or from it */
    double flights_since;
    double entered, late; /* its current call: when, and its seconds of waiting for late ranks */
    double computed;
} watched;

struct observer {
    const world *world;
    watched *ranks;
    double began;
    double grain; /* seconds between the hops that a path remembers */
    seconds_by_charge mean_rank;
    timeline *timeline;
    traffic *traffic;
};

struct flight {
    observer *observer;
    path *path;
    int from, to, by, part;
};

observer *observer_new(world *w, const job_spec *job, double seconds)
{
    observer *o = g_new(observer, 1);
    *o = (observer){
        .world = w,
        .ranks = g_new0(watched, w->size),
        .began = engine_now(),
        .grain = seconds / CLAMP(MAX_HOPS_IN_ALL / w->size, 1, MAX_HOPS),
        .timeline = timeline_new(w->size, seconds, job->observe->max_spans),
        .traffic = traffic_new(w, job->observe->all_routes),
    };
    for (int i = 0; i < w->size; i++) {
        o->ranks[i].path = path_new(o->began);
        if (job->collective)
            w->ranks[i].operation = job->collective->call.collective;
    }
    return o;
}

static watched *watched_of(const sim_rank *rank)
{
    return &rank->world->observer->ranks[rank->index];
}

static void spend(const sim_rank *rank, charge c, double start, double end)
{
    observer *o = rank->world->observer;

    if (end <= start)
        return;
    o->mean_rank[c.part][c.activity] += (end - start) / o->world->size;
    timeline_add(o->timeline, rank->index, c, start, end);
}

void observe_call(const sim_rank *rank)
{
    watched *w = watched_of(rank);

    w->entered = w->path->entered = engine_now();
    w->late = 0;
}

void observe_handling(const sim_rank *rank, core_work work)
{
    watched_of(rank)->handling = work;
}

void observe_busy(const sim_rank *rank, core_work work, double sleep)
{
    watched *w = watched_of(rank);
    bool works = work_alone(work) > 0;

    w->busy_with = (charge){part_of(rank->operation), works ? ACTIVITY_LOCAL : ACTIVITY_TRANSFER};
    w->transfer_share = works ? work_alone(w->handling) / work_alone(work) : 0;
    if (w->busy_with.part == OPERATION_COMPUTE) {
        w->busy_with.activity = ACTIVITY_COMPUTE;
        w->computed += works ? work.seconds : sleep;
    } else if (rank->operation == OPERATION_TEST && !works) {
        w->busy_with.activity = ACTIVITY_WAITING;
    } else if (works) {
        traffic_add_work(rank->world->observer->traffic, rank, work);
    }
    w->handling = (core_work){0};
}

static void busy_until(const sim_rank *rank, charge c, double end)
{
    watched *w = watched_of(rank);

    spend(rank, c, w->path->end, end);
    w->path = path_extend(w->path, c, end);
}

void observe_freed(const sim_rank *rank)
{
    watched *w = watched_of(rank);
    double now = engine_now(), handled = now - (1 - w->transfer_share) * (now - w->path->end);

    if (w->transfer_share > 0)
        busy_until(rank, (charge){w->busy_with.part, ACTIVITY_TRANSFER}, handled);
    busy_until(rank, w->busy_with, now);
}

static void count_flight(watched *w)
{
    if (w->flights++ == 0)
        w->flights_since = engine_now();
}

flight *observe_departure(const sim_rank *from, const sim_rank *to, const sim_rank *by,
                          int64_t bytes, const message_cost *cost)
{
    observer *o = by->world->observer;
    flight *f = g_new(flight, 1);

    /* At the very start both ends are ready, and a path reads best from where the data is. */
    const sim_rank *cause = engine_now() > o->began ? by : from;

    *f = (flight){
        .observer = o,
        .path = path_copy(watched_of(cause)->path),
        .from = from->index,
        .to = to->index,
        .by = cause->index,
        .part = part_of(by->operation),
    };
    count_flight(watched_of(from));
    count_flight(watched_of(to));
    traffic_add(o->traffic, from, to, bytes, cost, f->part >= COLLSIM_COLLECTIVES);
    return f;
}

/* A blocked rank goes on because of this message, which also tells what it was blocked by. If the
 * message's path came into the call later than the rank did, that much of the rank's waiting in the
 * call is for a late rank, even where the delay takes some rounds to reach it. */
static void wake(const sim_rank *rank, const flight *f, double departure)
{
    watched *w = watched_of(rank);
    double now = engine_now(), blocked = w->path->end;

    if (rank->busy || blocked == now)
        return;

    double moving = fmax(blocked, w->flights_since);
    double joined = fmin(blocked + fmax(0, f->path->entered - w->entered - w->late), moving);
    w->late += joined - blocked;
    spend(rank, (charge){f->part, ACTIVITY_LATE}, blocked, joined);
    spend(rank, (charge){f->part, ACTIVITY_WAITING}, joined, moving);
    spend(rank, (charge){f->part, ACTIVITY_TRANSFER}, moving, now);

    path_free(w->path);
    w->path = path_copy(f->path);
    path_hop(w->path, (hop){f->by, rank->index, departure, now}, f->observer->grain);
}

void observe_arrival(flight *f, const sim_rank *sender, const sim_rank *receiver)
{
    double departure = f->path->end;

    f->path = path_extend(f->path, (charge){f->part, ACTIVITY_TRANSFER}, engine_now());
    if (sender)
        wake(sender, f, departure);
    if (receiver)
        wake(receiver, f, departure);
    f->observer->ranks[f->from].flights--;
    f->observer->ranks[f->to].flights--;
    path_free(f->path);
    g_free(f);
}

void observe_one_sided_message(const sim_rank *from, const sim_rank *to, const message_cost *cost)
{
    traffic_add(from->world->observer->traffic, from, to, cost->wire_bytes - ENVELOPE_BYTES, cost,
                true);
}

/* No other rank has taken part, so the rank's own path goes on. */
void observe_one_sided_end(const sim_rank *rank, bool locks)
{
    if (!rank->busy)
        busy_until(rank, (charge){OPERATION_SEND, locks ? ACTIVITY_WAITING : ACTIVITY_TRANSFER},
                   engine_now());
}

/* Since its last message, the kernel has only been starting or copying. */
void observe_kernel_end(const sim_rank *kernels)
{
    if (!kernels->owner->busy)
        busy_until(kernels->owner, (charge){part_of(kernels->operation), ACTIVITY_LOCAL},
                   engine_now());
}

static operation_time_list report_charges(const seconds_by_charge seconds)
{
    operation_time_list rows = {0};

    for (int part = 0; part < OPERATIONS; part++) {
        const double *by = seconds[part];
        double sum = 0;

        for (int a = 0; a < ACTIVITIES; a++)
            sum += by[a];
        if (sum != 0)
            APPEND(rows, {part_name(part), sum, by[ACTIVITY_COMPUTE], by[ACTIVITY_TRANSFER],
                          by[ACTIVITY_LOCAL], by[ACTIVITY_WAITING], by[ACTIVITY_LATE]});
    }
    return rows;
}

static int last_rank(const observer *o)
{
    int last = 0;

    for (int i = 0; i < o->world->size; i++)
        if (o->ranks[i].path->end > o->ranks[last].path->end)
            last = i;
    return last;
}

static void charges_of(const path *p, seconds_by_charge seconds)
{
    for (int i = 0; i < p->length; i++)
        seconds[p->shares[i].charge.part][p->shares[i].charge.activity] = p->shares[i].seconds;
}

static lower_bound report_bound(const observer *o, const job_spec *job)
{
    double computed = 0;

    if (job->collective) {
        uniform_call call = job->collective->call;
        return bound_collective(o->world, call.collective, call.root,
                                call.count * call.element_size);
    }
    for (int i = 0; i < o->world->size; i++)
        computed = fmax(computed, o->ranks[i].computed);
    return bound_program(computed, traffic_own_limit(o->traffic));
}

traffic_matrix observer_traffic(const observer *o)
{
    return traffic_between_groups(o->traffic);
}

/* For a run whose critical path has these parts, and so many messages. */
static observation report(const observer *o, const job_spec *job, const seconds_by_charge critical,
                          int64_t messages)
{
    int last = last_rank(o);

    return (observation){
        .critical_path = {report_charges(critical), last, messages, path_hops(o->ranks[last].path)},
        .mean_rank = report_charges(o->mean_rank),
        .lower_bound = report_bound(o, job),
        .links = traffic_links(o->traffic, job->observe->seconds),
        .busiest_rank = KEEP(busiest_rank, traffic_busiest_rank(o->traffic)),
        .traffic = observer_traffic(o),
        .timeline = timeline_report(o->timeline),
    };
}

observation observer_report(const observer *o, const job_spec *job)
{
    const path *critical = o->ranks[last_rank(o)].path;
    seconds_by_charge seconds = {0};

    charges_of(critical, seconds);
    return report(o, job, seconds, critical->messages);
}

/* Scales up `sample`, and then fits it to a sum between `least` and `most`. */
static void scale_charges(seconds_by_charge sample, const seconds_by_charge ends, double share,
                          double least, double most)
{
    double sum = 0;

    for (int part = 0; part < OPERATIONS; part++)
        for (int a = 0; a < ACTIVITIES; a++)
            sum += sample[part][a] = scale_up(ends[part][a], sample[part][a], share);
    for (int part = 0; part < OPERATIONS && sum > 0; part++)
        for (int a = 0; a < ACTIVITIES; a++)
            sample[part][a] *= CLAMP(sum, least, most) / sum;
}

observation observer_report_scaled(observer *sample, const observer *ends, double share,
                                   const job_spec *job)
{
    const path *longer = sample->ranks[last_rank(sample)].path;
    const path *shorter = ends->ranks[last_rank(ends)].path;
    seconds_by_charge critical = {0}, at_ends = {0};
    double seconds = job->observe->seconds;
    int64_t messages = scale_count_up(shorter->messages, longer->messages, share);

    charges_of(longer, critical);
    charges_of(shorter, at_ends);
    scale_charges(critical, at_ends, share, seconds, seconds);
    scale_charges(sample->mean_rank, ends->mean_rank, share, 0, seconds);
    traffic_scale_up(sample->traffic, ends->traffic, share);

    observation whole = report(sample, job, critical, MAX(messages, longer->messages));
    whole.sample = KEEP(observed_sample, {share, longer->end - sample->began});
    return whole;
}
