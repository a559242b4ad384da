#include "study/tune/column.h"

#include "base/arith.h"
#include "study/tune/space.h"

#include <math.h>

/* Rules reach past the sizes that were tuned only where winners have stopped changing: down from a
 * size whose time is all latency, and up from one whose time is nearly all bandwidth. */
#define SHORT_BYTES 64
#define LONG_BYTES MIB

static point *point_at(const GPtrArray *points, unsigned index)
{
    return points->pdata[index];
}

static point *add_point(column *c, GPtrArray *owner, unsigned index, int64_t bytes)
{
    point *p = point_new(c->machine, c->collective, c->listed, bytes);

    p->max_messages = c->question->max_messages;
    g_ptr_array_add(owner, p);
    g_ptr_array_insert(c->points, (int)index, p);
    return p;
}

column *column_new(column begun, const GArray *sizes)
{
    column *c = g_memdup2(&begun, sizeof begun);

    c->grid = g_ptr_array_new_with_free_func((GDestroyNotify)point_free);
    c->probes = g_ptr_array_new_with_free_func((GDestroyNotify)point_free);
    c->points = g_ptr_array_new();
    c->finalists = g_array_new(FALSE, FALSE, sizeof(choice));
    if (c->collective == COLLSIM_BARRIER)
        add_point(c, c->grid, 0, 0);
    for (unsigned i = 0; c->collective != COLLSIM_BARRIER && i < sizes->len; i++)
        add_point(c, c->grid, i, g_array_index(sizes, int64_t, i));
    return c;
}

void column_free(column *c)
{
    g_ptr_array_unref(c->grid);
    g_ptr_array_unref(c->probes);
    g_ptr_array_unref(c->points);
    g_array_unref(c->finalists);
    g_free(c);
}

static bool sees_size(const column *c)
{
    return target_sees_size(&c->question->target, c->collective);
}

static choice fallback(const column *c)
{
    return target_fallback(&c->question->target, c->collective);
}

/* Open MPI's two forms of reduce_scatter have an algorithm each under most names. */
static bool may_serve(const column *c, const point *p, const choice *tried)
{
    const target *t = &c->question->target;

    if (t->library == FOR_OPENMPI && c->collective == COLLSIM_REDUCE_SCATTER &&
        target_offers(t, tried) &&
        c->listed == (bool)(algorithm_needs(tried->algorithm) & COLLSIM_NEEDS_EQUAL_BLOCKS))
        return false;
    return target_honours(t, tried, (int)c->ranks.most, p->bytes);
}

void column_enter(column *c, search *s)
{
    const target *t = &c->question->target;
    choice unruled = fallback(c);

    for (unsigned i = 0; i < c->grid->len; i++) {
        point *p = point_at(c->grid, i);
        g_autoptr(GArray) tried = space_candidates(t, c->collective, c->machine->ranks, p->bytes);

        if (t->library != FOR_COLLSIM)
            g_array_append_val(tried, unruled);
        for (unsigned k = 0; k < tried->len; k++)
            if (may_serve(c, p, &g_array_index(tried, choice, k)))
                point_enter(p, &g_array_index(tried, choice, k));
        for (library l = FOR_OPENMPI; l <= FOR_MPICH; l++) {
            choice own = target_fallback(&(target){.library = l}, c->collective);
            search_request(s, p, point_contender(p, &own), INFINITY);
        }
    }
}

static const choice *finalist(const column *c, unsigned index)
{
    return &g_array_index(c->finalists, choice, index);
}

static void add_finalist(column *c, const choice *added)
{
    for (unsigned i = 0; i < c->finalists->len; i++)
        if (choice_equal(finalist(c, i), added))
            return;
    g_array_append_vals(c->finalists, added, 1);
}

static contender *contender_of(const column *c, point *p, const choice *tried)
{
    if (!may_serve(c, p, tried) || (sees_size(c) && space_is_too_fine(tried, p->bytes)))
        return NULL;
    return point_contender(p, tried);
}

/* The time within which a choice is as good as the best. */
static double good_enough(const column *c, const point *p)
{
    const contender *best = point_best(p);
    return fmax(point_floor(p) * (1 + c->question->tolerance), best ? best->seconds : 0);
}

void column_challenge(column *c, search *s)
{
    choice unruled = fallback(c);

    /* A library's own choice may have bad thresholds between the points, so where rules see the
     * size it only stands for schedules that they cannot name. */
    if (c->question->target.library != FOR_COLLSIM && !sees_size(c))
        add_finalist(c, &unruled);
    for (unsigned i = 0; i < c->grid->len; i++)
        if (point_best(point_at(c->grid, i)))
            add_finalist(c, &point_best(point_at(c->grid, i))->name);
    for (unsigned i = 0; i < c->grid->len; i++) {
        point *p = point_at(c->grid, i);
        for (unsigned k = 0; k < c->finalists->len; k++)
            search_request(s, p, contender_of(c, p, finalist(c, k)),
                           sees_size(c) ? good_enough(c, p) : INFINITY);
    }
}

/* How a finalist does from one of the grid's points on. */
typedef struct {
    const choice *choice;
    unsigned end;  /* the first point at which it will not do */
    bool familiar; /* the previous column has it there */
    double loss;   /* the logarithm of the product of its times over the best */
} run;

static run run_from(const column *c, const column *previous, const choice *tried, unsigned first)
{
    run r = {tried, first,
             previous && sees_size(c) &&
                 choice_equal(&point_at(previous->grid, first)->chosen, tried),
             0};

    for (; r.end < c->grid->len; r.end++) {
        point *p = point_at(c->grid, r.end);
        const contender *t = contender_of(c, p, tried), *best = point_best(p);
        if (!t || !t->timed || !best || (sees_size(c) && t->seconds > good_enough(c, p)))
            break;
        r.loss += best->seconds > 0 ? log(t->seconds / best->seconds) : t->seconds;
    }
    return r;
}

static bool is_better(const run *a, const run *b)
{
    if (a->end != b->end)
        return a->end > b->end;
    return a->familiar != b->familiar ? a->familiar : a->loss < b->loss;
}

/* Taking the longest run each time gives the fewest. Where no finalist will do, nothing is ruled.
 */
void column_choose(column *c, const column *previous)
{
    choice unruled = fallback(c);

    for (unsigned first = 0; first < c->grid->len;) {
        run best = {
            .choice = &unruled, .end = sees_size(c) ? first + 1 : c->grid->len, .loss = INFINITY};

        for (unsigned k = 0; k < c->finalists->len; k++) {
            run r = run_from(c, previous, finalist(c, k), first);
            best = is_better(&r, &best) ? r : best;
        }
        for (; first < best.end; first++)
            point_at(c->grid, first)->chosen = *best.choice;
    }
}

/* Time changes slowly around the best segment, so a change of segment is not worth locating. */
static bool is_crossover(const point *low, const point *high)
{
    return !differ_in_segment_only(&low->chosen, &high->chosen);
}

void column_probe(column *c, GPtrArray *added)
{
    for (unsigned i = c->points->len - 1; i > 0; i--) {
        const point *low = point_at(c->points, i - 1), *high = point_at(c->points, i);
        int64_t bytes = size_midway(low->bytes, high->bytes);
        if (!is_crossover(low, high) || bytes == high->bytes)
            continue;

        point *p = add_point(c, c->probes, i, bytes);
        p->chosen = low->chosen;
        point_enter(p, &low->chosen);
        if (may_serve(c, p, &high->chosen))
            point_enter(p, &high->chosen);
        g_ptr_array_add(added, p);
    }
}

void column_settle(column *c)
{
    for (unsigned i = 0; i < c->probes->len; i++) {
        point *p = point_at(c->probes, i);
        if (point_best(p))
            p->chosen = point_best(p)->name;
    }
}

GArray *column_rules(const column *c)
{
    GArray *found = g_array_new(FALSE, FALSE, sizeof(rule));
    const point *low = point_at(c->points, 0);
    rule open = {
        c->ranks, {low->bytes > SHORT_BYTES && sees_size(c) ? low->bytes : 0, 0}, low->chosen};

    for (unsigned i = 1; i < c->points->len; low = point_at(c->points, i++)) {
        const point *high = point_at(c->points, i);
        if (choice_equal(&low->chosen, &high->chosen))
            continue;

        int64_t from = is_crossover(low, high) ? high->bytes : size_midway(low->bytes, high->bytes);
        open.bytes.most = from - 1;
        g_array_append_val(found, open);
        open = (rule){c->ranks, {from, 0}, high->chosen};
    }
    open.bytes.most = low->bytes < LONG_BYTES && sees_size(c) ? low->bytes : INT64_MAX;
    return g_array_append_val(found, open);
}
