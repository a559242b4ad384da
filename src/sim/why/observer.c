#include "sim/why/observer.h"

#include "schedule/collective.h"
#include "sim/reply.h"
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
    int flights; /* to or from it */
    double flights_since;
    double entered, late; /* its current call: when, and its seconds of waiting for late ranks */
    double computed;
} watched;

struct observer {
    const world *world;
    watched *ranks;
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

static bool collective_in(const json_t *job, collsim_collective *collective)
{
    const char *name = json_string_value(json_object_get(job, "collective"));
    problem why;

    return name && collective_parse(name, strlen(name), collective, &why);
}

observer *observer_new(world *w, const json_t *job)
{
    json_t *asked = json_object_get(job, "why");
    collsim_collective collective;
    double seconds;
    int max_spans;

    if (!asked)
        return NULL;
    require_fields(asked, "{sF si}", "seconds", &seconds, "most_spans", &max_spans);

    observer *o = g_new(observer, 1);
    *o = (observer){
        .world = w,
        .ranks = g_new0(watched, w->size),
        .grain = seconds / CLAMP(MAX_HOPS_IN_ALL / w->size, 1, MAX_HOPS),
        .timeline = timeline_new(w->size, seconds, max_spans),
        .traffic = traffic_new(w),
    };
    bool timed_alone = collective_in(job, &collective);
    for (int i = 0; i < w->size; i++) {
        o->ranks[i].path = path_new();
        if (timed_alone)
            w->ranks[i].operation = collective;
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

void observe_busy(const sim_rank *rank, double seconds, bool work)
{
    watched *w = watched_of(rank);

    w->busy_with = (charge){part_of(rank->operation), work ? ACTIVITY_LOCAL : ACTIVITY_TRANSFER};
    if (w->busy_with.part == OPERATION_COMPUTE) {
        w->busy_with.activity = ACTIVITY_COMPUTE;
        w->computed += seconds;
    } else if (rank->operation == OPERATION_TEST) {
        w->busy_with.activity = ACTIVITY_WAITING;
    }
}

void observe_freed(const sim_rank *rank)
{
    watched *w = watched_of(rank);

    spend(rank, w->busy_with, w->path->end, engine_now());
    w->path = path_extend(w->path, w->busy_with, engine_now());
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
    const sim_rank *cause = engine_now() > 0 ? by : from;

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

static json_t *report_charges(const seconds_by_charge seconds)
{
    json_t *rows = json_array();

    for (int part = 0; part < OPERATIONS; part++) {
        double sum = 0;
        for (int a = 0; a < ACTIVITIES; a++)
            sum += seconds[part][a];
        if (sum == 0)
            continue;

        json_t *row = json_pack("{ss sf}", "operation", part_name(part), "seconds", sum);
        for (int a = 0; a < ACTIVITIES; a++)
            json_object_set_new(row, activity_name(a), json_real(seconds[part][a]));
        json_array_append_new(rows, row);
    }
    return rows;
}

static json_t *report_path(const path *p, int rank)
{
    seconds_by_charge seconds = {0};

    for (int i = 0; i < p->length; i++)
        seconds[p->shares[i].charge.part][p->shares[i].charge.activity] = p->shares[i].seconds;
    return json_pack("{so si sI so}", "operations", report_charges(seconds), "last_rank", rank,
                     "messages", p->messages, "hops", path_hops(p));
}

static json_t *report_bound(const observer *o, const json_t *job)
{
    collsim_collective collective;
    json_int_t count, element_size;
    int root;
    double computed = 0;

    if (collective_in(job, &collective) &&
        !json_unpack((json_t *)job, "{sI sI si}", "count", &count, "element_size", &element_size,
                     "root", &root))
        return bound_collective(o->world, collective, root, count * element_size);
    for (int i = 0; i < o->world->size; i++)
        computed = fmax(computed, o->ranks[i].computed);
    return bound_program(computed, traffic_own_seconds(o->traffic));
}

json_t *observer_report(const observer *o, const json_t *job)
{
    int last = 0;

    for (int i = 0; i < o->world->size; i++)
        if (o->ranks[i].path->end > o->ranks[last].path->end)
            last = i;

    const path *critical = o->ranks[last].path;
    return json_pack("{so so so so so so}", "critical_path", report_path(critical, last),
                     "mean_rank", report_charges(o->mean_rank), "lower_bound", report_bound(o, job),
                     "links", traffic_links(o->traffic, critical->end), "traffic",
                     traffic_matrix(o->traffic), "timeline", timeline_report(o->timeline));
}
