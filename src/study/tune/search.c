#include "study/tune/search.h"

#include "base/format.h"

#include <math.h>

/* A rough bound that is this many times another candidate's is not worth refining. */
#define BOUND_MARGIN 1.25

#define SAMPLING_ERROR 0.03

bool search_request(search *s, const point *p, schedule_time *t, double until)
{
    if (!t || t->timed || t->failure || t->seconds > until)
        return false;
    if (!t->request) {
        APPEND(s->requests, {p, t, 0});
        t->request = s->requests.count;
    }

    time_request *r = &s->requests.at[t->request - 1];
    r->until = s->question->exhaustive ? INFINITY : fmax(r->until, until);
    return true;
}

string describe_simulation(const point *p, const schedule_time *t)
{
    return keep_printf("%s by %s on %d ranks at %s", collective_name(p->call.collective),
                       choice_to_text(&t->ran).text, p->machine->ranks,
                       format_bytes(p->bytes).text);
}

static double best_seconds(const point *p)
{
    const schedule_time *best = point_best(p);
    return best ? best->seconds : INFINITY;
}

/* The share by which a candidate must be able to beat the best, to be worth its simulation. */
static double least_gain(const search *s, const point *p)
{
    const schedule_time *best = point_best(p);

    return fmax(s->question->tolerance / 2,
                best && best->simulated == SIMULATED_SAMPLED ? SAMPLING_ERROR : 0);
}

static int by_messages(const void *a, const void *b)
{
    double x = (*(schedule_time *const *)a)->messages, y = (*(schedule_time *const *)b)->messages;
    return (x > y) - (x < y);
}

/* The candidates that are still worth simulating, the cheapest first. */
static GPtrArray *open_candidates(const search *s, const point *p)
{
    GPtrArray *open = g_ptr_array_new();
    double worthwhile = fmin(best_seconds(p) / (1 + least_gain(s, p)), point_time_to_beat(p));

    FOR_EACH (t, p->schedules)
        if ((*t)->name.algorithm && !(*t)->timed && !(*t)->failure &&
            (s->question->exhaustive || (*t)->seconds < worthwhile))
            g_ptr_array_add(open, *t);
    g_ptr_array_sort(open, by_messages);
    return open;
}

/* Among the candidates whose bounds are about the lowest, takes the cheapest to simulate. Its time
 * may rule out the others. */
static schedule_time *take_most_promising(const search *s, GPtrArray *open)
{
    double lowest = INFINITY;
    unsigned index = 0;

    for (unsigned i = 0; i < open->len; i++)
        lowest = fmin(lowest, ((schedule_time *)open->pdata[i])->seconds);
    while (((schedule_time *)open->pdata[index])->seconds >
           lowest * (1 + s->question->tolerance / 4))
        index++;
    return g_ptr_array_steal_index(open, index);
}

bool search_point(search *s, point *p)
{
    const tuning *q = s->question;

    if (search_request(s, p, p->fallback, INFINITY))
        return true;

    g_autoptr(GPtrArray) open = open_candidates(s, p);
    if (open->len == 0)
        return false;
    /* Bounds need links and hosts of constant speed. */
    if (!p->bounded && !q->exhaustive && p->machine->spec.fixed_speeds) {
        p->bounded = true;
        APPEND(s->unbounded, p);
        return true;
    }

    /* The first rounds do most to lower the best time. Later ones grow, so that there are few. */
    unsigned count = q->exhaustive ? open->len : 1U << p->rounds++ / 2;
    double until = fmin(best_seconds(p) * (1 + q->tolerance), point_time_to_beat(p));
    for (unsigned k = 0; k < count && open->len; k++)
        search_request(s, p, take_most_promising(s, open), until);
    return true;
}

static void add_bounds_cell(const search *s, const point *p, GPtrArray *cells)
{
    g_autoptr(GPtrArray) open = open_candidates(s, p);
    g_autofree choice *ran = g_new(choice, open->len);
    double effort = 0;

    for (unsigned i = 0; i < open->len; i++) {
        const schedule_time *t = open->pdata[i];
        ran[i] = t->ran;
        effort = fmax(effort, sampled_effort(p->machine, t->messages));
    }

    cell *c = cells_add_bounds(cells, p->machine, &p->call, ran, open->len, effort);
    c->job.bounds->sampled = !s->question->full;
    c->job.bounds->margin = KEEP(double, BOUND_MARGIN);
    c->job.bounds->above = KEEP(double, fmin(best_seconds(p), point_time_to_beat(p)));
}

/* A cell that fails leaves its bounds at 0, which only costs time. */
static void take_bounds(const search *s, const point *p, const double_list *bounds)
{
    g_autoptr(GPtrArray) open = open_candidates(s, p);

    for (unsigned i = 0; bounds && i < open->len; i++)
        ((schedule_time *)open->pdata[i])->seconds = bounds->at[i];
}

static bool take_time(search_counts *counts, const time_request *r, const job_result *outcome,
                      GError **error)
{
    schedule_time *t = r->time;

    t->request = 0;
    if (outcome->status != JOB_OK) {
        counts->failed++;
        t->failure = outcome->reason;
    } else if (outcome->stopped) {
        counts->stopped++;
        t->seconds = *outcome->stopped;
    } else if (outcome->collective->simulated == SIMULATED_SAMPLED ||
               outcome->collective->seconds >= t->seconds * (1 - SAMPLING_ERROR)) {
        t->simulated = outcome->collective->simulated;
        counts->simulated++;
        t->seconds = outcome->collective->seconds;
        t->timed = true;
    } else {
        return fault_set(error, FAULT_RUN,
                         "%s is faster than its lower bound, so bounds cannot be trusted on this "
                         "platform; tune with --exhaustive",
                         describe_simulation(r->point, t));
    }
    return true;
}

bool search_round(search *s, const pool_options *pool, GError **error)
{
    g_autoptr(GPtrArray) cells = cells_new();
    unsigned next = 0;

    FOR_EACH (p, s->unbounded)
        add_bounds_cell(s, *p, cells);
    FOR_EACH (r, s->requests) {
        cell *c = cells_add_collective(cells, r->point->machine, &r->point->call, &r->time->ran,
                                       r->time->messages);
        if (!s->question->full)
            cell_allow_shortcuts(c);
        c->job.collective->last_rank_only = c->job.collective->shortcuts != SHORTCUTS_NONE;
        if (isfinite(r->until))
            c->job.collective->until = KEEP(double, r->until);
    }
    if (!pool_run(cells, pool, error))
        return false;
    FOR_EACH (p, s->unbounded)
        take_bounds(s, *p, ((cell *)cells->pdata[next++])->result.bounds);
    FOR_EACH (r, s->requests)
        if (!take_time(s->counts, r, &((cell *)cells->pdata[next++])->result, error))
            return false;
    s->unbounded.count = s->requests.count = 0;
    return true;
}
