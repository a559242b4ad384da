#include "study/tune/search.h"

#include "base/format.h"
#include "schedule/collective.h"
#include "study/result/untyped.h"

#include <math.h>

/* A rough bound that is so many times another's is not worth sharpening. */
#define HOPELESS 1.25

typedef struct {
    const point *point;
    contender *contender;
    double until;
} request;

search search_new(const setup *s, json_t *result, double tolerance, bool exhaustive)
{
    return (search){s, result, tolerance, exhaustive,
                    .requests = g_array_new(FALSE, FALSE, sizeof(request))};
}

void search_clear(search *s)
{
    g_array_unref(s->requests);
}

void search_request(search *s, const point *p, contender *t, double until)
{
    if (!t || t->timed || t->failed || t->seconds > until)
        return;
    for (unsigned i = s->requests->len; i-- > 0;) {
        request *r = &g_array_index(s->requests, request, i);
        if (r->point != p)
            break;
        if (r->contender == t) {
            r->until = fmax(r->until, until);
            return;
        }
    }
    g_array_append_vals(s->requests, &(request){p, t, s->exhaustive ? INFINITY : until}, 1);
}

static char *describe(const request *r)
{
    return g_strdup_printf("%s by %s on %d ranks at %s", collective_name(r->point->call.collective),
                           choice_spell(&r->contender->ran).text, r->point->machine->ranks,
                           format_bytes(r->point->bytes).text);
}

static bool take_result(search *s, const request *r, const job_result *outcome, GError **error)
{
    g_autofree char *what = describe(r);
    contender *t = r->contender;

    if (outcome->status != JOB_OK) {
        result_note(s->result, "%s failed, and is left out: %s", what, outcome->reason);
        s->failed++;
        t->failed = true;
    } else if (outcome->stopped) {
        s->stopped++;
        t->seconds = *outcome->stopped;
    } else if (outcome->collective->seconds >= t->seconds) {
        s->simulated++;
        t->seconds = outcome->collective->seconds;
        t->timed = true;
    } else {
        return fault_set(error, FAULT_RUN,
                         "%s is faster than its lower bound, so bounds cannot be trusted on this "
                         "platform; tune with --exhaustive",
                         what);
    }
    return true;
}

bool search_round(search *s, GError **error)
{
    g_autoptr(GPtrArray) cells = cells_new();

    for (unsigned i = 0; i < s->requests->len; i++) {
        const request *r = &g_array_index(s->requests, request, i);
        cell *c = cells_add_collective(cells, r->point->machine, &r->point->call,
                                       &r->contender->ran, r->contender->messages);
        if (isfinite(r->until))
            c->job.collective->until = KEEP(double, r->until);
    }
    if (cells->len && !pool_run(cells, &s->setup->pool, error))
        return false;
    for (unsigned i = 0; i < cells->len; i++)
        if (!take_result(s, &g_array_index(s->requests, request, i),
                         &((cell *)cells->pdata[i])->result, error))
            return false;
    g_array_set_size(s->requests, 0);
    return true;
}

static double best_seconds(const point *p)
{
    const contender *best = point_best(p);
    return best ? best->seconds : INFINITY;
}

static int by_messages(const void *a, const void *b)
{
    double x = (*(contender *const *)a)->messages, y = (*(contender *const *)b)->messages;
    return (x > y) - (x < y);
}

/* The competitors that may yet be worth half the tolerance, the cheapest to simulate first. */
static GPtrArray *open_contenders(const search *s, const point *p)
{
    GPtrArray *open = g_ptr_array_new();
    double worthwhile = best_seconds(p) / (1 + s->tolerance / 2);

    for (unsigned i = 0; i < p->contenders->len; i++) {
        contender *t = p->contenders->pdata[i];
        if (t->name.algorithm && !t->timed && !t->failed &&
            (s->exhaustive || t->seconds < worthwhile))
            g_ptr_array_add(open, t);
    }
    g_ptr_array_sort(open, by_messages);
    return open;
}

static void add_bounds_cell(GPtrArray *cells, const point *p, const GPtrArray *open)
{
    g_autofree choice *ran = g_new(choice, open->len);
    double effort = 0;

    for (unsigned i = 0; i < open->len; i++) {
        const contender *t = open->pdata[i];
        ran[i] = t->ran;
        effort = t->messages;
    }

    cell *c = cells_add_bounds(cells, p->machine, &p->call, ran, open->len, effort);
    c->job.bounds->margin = KEEP(double, HOPELESS);
    if (isfinite(best_seconds(p)))
        c->job.bounds->above = KEEP(double, best_seconds(p));
}

/* Bounds rest on each link's and host's one speed. A cell that fails leaves its bounds at 0, which
 * only costs time. */
static bool find_bounds(const search *s, const GPtrArray *points, GError **error)
{
    g_autoptr(GPtrArray) cells = cells_new();
    g_autoptr(GPtrArray) lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);

    for (unsigned i = 0; i < points->len; i++) {
        const point *p = points->pdata[i];
        g_autoptr(GPtrArray) open = open_contenders(s, p);
        if (open->len && p->machine->spec.fixed_speeds) {
            add_bounds_cell(cells, p, open);
            g_ptr_array_add(lists, g_steal_pointer(&open));
        }
    }
    if (!pool_run(cells, &s->setup->pool, error))
        return false;
    for (unsigned i = 0; i < cells->len; i++) {
        const double_list *bounds = ((cell *)cells->pdata[i])->result.bounds;
        const GPtrArray *open = lists->pdata[i];
        for (unsigned k = 0; k < open->len; k++)
            ((contender *)open->pdata[k])->seconds = bounds ? bounds->at[k] : 0;
    }
    return true;
}

/* Of those whose bounds are about the lowest, the cheapest: its time may rule out the others. */
static contender *take_most_promising(const search *s, GPtrArray *open)
{
    double lowest = INFINITY;
    unsigned index = 0;

    for (unsigned i = 0; i < open->len; i++)
        lowest = fmin(lowest, ((contender *)open->pdata[i])->seconds);
    while (((contender *)open->pdata[index])->seconds > lowest * (1 + s->tolerance / 4))
        index++;
    return g_ptr_array_steal_index(open, index);
}

bool search_best(search *s, const GPtrArray *points, GError **error)
{
    if (!s->exhaustive && !find_bounds(s, points, error))
        return false;

    /* The first rounds do most to lower the best time. Later ones grow, so that there are few. */
    for (unsigned round = 0;; round++) {
        unsigned share = s->exhaustive ? G_MAXUINT : 1U << round / 2;

        for (unsigned i = 0; i < points->len; i++) {
            const point *p = points->pdata[i];
            g_autoptr(GPtrArray) open = open_contenders(s, p);
            for (unsigned k = 0; k < share && open->len; k++)
                search_request(s, p, take_most_promising(s, open),
                               best_seconds(p) * (1 + s->tolerance));
        }
        if (s->requests->len == 0)
            return true;
        if (!search_round(s, error))
            return false;
    }
}
