#include "study/tune/search.h"

#include "base/format.h"

#include <math.h>

/* A rough bound that is so many times another candidate's is not worth refining. */
#define BOUND_MARGIN 1.25

void search_request(search *s, const point *p, schedule_time *t, double until)
{
    if (!t || t->timed || t->failed || t->seconds > until)
        return;
    for (size_t i = s->requests.count; i-- > 0 && s->requests.at[i].point == p;) {
        time_request *r = &s->requests.at[i];
        if (r->time == t) {
            r->until = fmax(r->until, until);
            return;
        }
    }
    APPEND(s->requests, {p, t, s->question->exhaustive ? INFINITY : until});
}

static string describe(const time_request *r)
{
    return keep_printf("%s by %s on %d ranks at %s", collective_name(r->point->call.collective),
                       choice_to_text(&r->time->ran).text, r->point->machine->ranks,
                       format_bytes(r->point->bytes).text);
}

static bool take_result(tune_result *result, const time_request *r, const job_result *outcome,
                        GError **error)
{
    schedule_time *t = r->time;

    if (outcome->status != JOB_OK) {
        note_add(&result->header.notes, "%s failed, and is left out: %s", describe(r),
                 outcome->reason);
        result->search.failed++;
        t->failed = true;
    } else if (outcome->stopped) {
        result->search.stopped++;
        t->seconds = *outcome->stopped;
    } else if (outcome->collective->seconds >= t->seconds) {
        result->search.simulated++;
        t->seconds = outcome->collective->seconds;
        t->timed = true;
    } else {
        return fault_set(error, FAULT_RUN,
                         "%s is faster than its lower bound, so bounds cannot be trusted on this "
                         "platform; tune with --exhaustive",
                         describe(r));
    }
    return true;
}

bool search_round(search *s, GError **error)
{
    g_autoptr(GPtrArray) cells = cells_new();

    FOR_EACH (r, s->requests) {
        cell *c = cells_add_collective(cells, r->point->machine, &r->point->call, &r->time->ran,
                                       r->time->messages);
        if (isfinite(r->until))
            c->job.collective->until = KEEP(double, r->until);
    }
    if (cells->len && !pool_run(cells, &s->setup->pool, error))
        return false;
    for (unsigned i = 0; i < cells->len; i++)
        if (!take_result(s->result, &s->requests.at[i], &((cell *)cells->pdata[i])->result, error))
            return false;
    s->requests.count = 0;
    return true;
}

static double best_seconds(const point *p)
{
    const schedule_time *best = point_best(p);
    return best ? best->seconds : INFINITY;
}

static int by_messages(const void *a, const void *b)
{
    double x = (*(schedule_time *const *)a)->messages, y = (*(schedule_time *const *)b)->messages;
    return (x > y) - (x < y);
}

/* The candidates that may yet beat the best by half the tolerance, the cheapest to simulate first.
 */
static GPtrArray *open_candidates(const search *s, const point *p)
{
    GPtrArray *open = g_ptr_array_new();
    double worthwhile = best_seconds(p) / (1 + s->question->tolerance / 2);

    FOR_EACH (t, p->schedules)
        if ((*t)->name.algorithm && !(*t)->timed && !(*t)->failed &&
            (s->question->exhaustive || (*t)->seconds < worthwhile))
            g_ptr_array_add(open, *t);
    g_ptr_array_sort(open, by_messages);
    return open;
}

static void add_bounds_cell(GPtrArray *cells, const point *p, const GPtrArray *open)
{
    g_autofree choice *ran = g_new(choice, open->len);
    double effort = 0;

    for (unsigned i = 0; i < open->len; i++) {
        const schedule_time *t = open->pdata[i];
        ran[i] = t->ran;
        effort = t->messages;
    }

    cell *c = cells_add_bounds(cells, p->machine, &p->call, ran, open->len, effort);
    c->job.bounds->margin = KEEP(double, BOUND_MARGIN);
    if (isfinite(best_seconds(p)))
        c->job.bounds->above = KEEP(double, best_seconds(p));
}

/* Bounds need links and hosts of constant speed. A cell that fails leaves its bounds at 0, which
 * only costs time. */
static bool find_bounds(const search *s, point_list points, GError **error)
{
    g_autoptr(GPtrArray) cells = cells_new();
    g_autoptr(GPtrArray) lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);

    FOR_EACH (p, points) {
        g_autoptr(GPtrArray) open = open_candidates(s, *p);
        if (open->len && (*p)->machine->spec.fixed_speeds) {
            add_bounds_cell(cells, *p, open);
            g_ptr_array_add(lists, g_steal_pointer(&open));
        }
    }
    if (!pool_run(cells, &s->setup->pool, error))
        return false;
    for (unsigned i = 0; i < cells->len; i++) {
        const double_list *bounds = ((cell *)cells->pdata[i])->result.bounds;
        const GPtrArray *open = lists->pdata[i];
        for (unsigned k = 0; k < open->len; k++)
            ((schedule_time *)open->pdata[k])->seconds = bounds ? bounds->at[k] : 0;
    }
    return true;
}

/* Of those whose bounds are about the lowest, the cheapest: its time may rule out the others. */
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

bool search_best(search *s, point_list points, GError **error)
{
    if (!s->question->exhaustive && !find_bounds(s, points, error))
        return false;

    /* The first rounds do most to lower the best time. Later ones grow, so that there are few. */
    for (unsigned round = 0;; round++) {
        unsigned per_point = s->question->exhaustive ? G_MAXUINT : 1U << round / 2;

        FOR_EACH (p, points) {
            g_autoptr(GPtrArray) open = open_candidates(s, *p);
            for (unsigned k = 0; k < per_point && open->len; k++)
                search_request(s, *p, take_most_promising(s, open),
                               best_seconds(*p) * (1 + s->question->tolerance));
        }
        if (s->requests.count == 0)
            return true;
        if (!search_round(s, error))
            return false;
    }
}
