#include "study/tune/column.h"

#include "base/arith.h"
#include "study/tune/space.h"

#include <math.h>

/* Rules reach past the sizes that were tuned only where winners have stopped changing: down from a
 * size whose time is all latency, and up from one whose time is nearly all bandwidth. */
#define SHORT_BYTES 64
#define LONG_BYTES MIB

static int by_size(const void *a, const void *b)
{
    int64_t x = (*(point *const *)a)->bytes, y = (*(point *const *)b)->bytes;
    return (x > y) - (x < y);
}

static point *add_point(column *c, point_list *part, int64_t bytes)
{
    point *p = point_new(c->machine, c->collective, c->listed, bytes);

    p->max_messages = c->question->max_messages;
    APPEND(*part, p);
    return *APPEND(c->points, p);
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
    return target_honours(t, tried, (int)c->ranks.max, p->bytes);
}

static int64_t_list sizes_of(const column *c)
{
    const tuning *q = c->question;

    if (c->collective == COLLSIM_BARRIER)
        return (int64_t_list){KEEP(int64_t, 0), 1, 1};
    return q->sizes.count ? q->sizes : space_default_sizes(&q->target, c->collective);
}

void column_start(column *c, search *s)
{
    const target *t = &c->question->target;
    int64_t_list sizes = sizes_of(c);

    FOR_EACH (bytes, sizes) {
        point *p = add_point(c, &c->grid, *bytes);
        choice_list candidates = space_candidates(t, c->collective, c->machine->ranks, *bytes);

        if (t->library != FOR_COLLSIM)
            APPEND(candidates, fallback(c));
        FOR_EACH (tried, candidates)
            if (may_serve(c, p, tried))
                point_add_candidate(p, tried);
        for (library l = FOR_OPENMPI; l <= FOR_MPICH; l++)
            search_request(s, p, library_schedule(p, l), INFINITY);
    }
}

static void add_finalist(column *c, choice added)
{
    FOR_EACH (known, c->finalists)
        if (choice_equal(known, &added))
            return;
    APPEND(c->finalists, added);
}

static schedule_time *schedule_of(const column *c, point *p, const choice *tried)
{
    if (!may_serve(c, p, tried) || (sees_size(c) && space_is_too_fine(tried, p->bytes)))
        return NULL;
    return point_schedule(p, tried);
}

/* The time within which a choice is as good as the best. */
static double good_enough(const column *c, const point *p)
{
    const schedule_time *best = point_best(p);
    return fmax(point_lower_bound(p) * (1 + c->question->tolerance), best ? best->seconds : 0);
}

void column_time_finalists(column *c, search *s)
{
    /* A library's own choice may have bad thresholds between the points, so where rules see the
     * size it only stands for schedules that they cannot name. */
    if (c->question->target.library != FOR_COLLSIM && !sees_size(c))
        add_finalist(c, fallback(c));
    FOR_EACH (p, c->grid)
        if (point_best(*p))
            add_finalist(c, point_best(*p)->name);
    FOR_EACH (p, c->grid)
        FOR_EACH (finalist, c->finalists)
            search_request(s, *p, schedule_of(c, *p, finalist),
                           sees_size(c) ? good_enough(c, *p) : INFINITY);
}

/* How a finalist does from one of the grid's points on. */
typedef struct {
    const choice *choice;
    size_t end;       /* the first point at which it will not do */
    bool as_previous; /* the previous column has it there */
    double loss;      /* the logarithm of the product of its times over the best */
} run;

static run run_from(const column *c, const column *previous, const choice *tried, size_t first)
{
    run r = {tried, first,
             previous && sees_size(c) && choice_equal(&previous->grid.at[first]->chosen, tried), 0};

    for (; r.end < c->grid.count; r.end++) {
        point *p = c->grid.at[r.end];
        const schedule_time *t = schedule_of(c, p, tried), *best = point_best(p);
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
    return a->as_previous != b->as_previous ? a->as_previous : a->loss < b->loss;
}

/* The longest run each time gives the fewest rules. Where no finalist will do, there is none. */
void column_choose(column *c, const column *previous)
{
    choice no_rule = fallback(c);

    for (size_t first = 0; first < c->grid.count;) {
        run best = {
            .choice = &no_rule, .end = sees_size(c) ? first + 1 : c->grid.count, .loss = INFINITY};

        FOR_EACH (finalist, c->finalists) {
            run r = run_from(c, previous, finalist, first);
            best = is_better(&r, &best) ? r : best;
        }
        for (; first < best.end; first++)
            c->grid.at[first]->chosen = *best.choice;
    }
}

/* Time changes slowly around the best segment, so a change of segment is not worth locating. */
static bool is_crossover(const point *low, const point *high)
{
    return !differ_in_segment_only(&low->chosen, &high->chosen);
}

void column_bisect(column *c, point_list *added)
{
    for (size_t i = c->points.count - 1; i > 0; i--) {
        const point *low = c->points.at[i - 1], *high = c->points.at[i];
        int64_t bytes = size_midway(low->bytes, high->bytes);
        if (!is_crossover(low, high) || bytes == high->bytes)
            continue;

        point *p = *APPEND(*added, add_point(c, &c->midpoints, bytes));
        p->chosen = low->chosen;
        point_add_candidate(p, &low->chosen);
        if (may_serve(c, p, &high->chosen))
            point_add_candidate(p, &high->chosen);
    }
    SORT(c->points, by_size);
}

void column_choose_midpoints(column *c)
{
    FOR_EACH (p, c->midpoints)
        if (point_best(*p))
            (*p)->chosen = point_best(*p)->name;
}

rule_list column_rules(const column *c)
{
    rule_list found = {0};
    const point *low = c->points.at[0];
    rule open = {
        c->ranks, {low->bytes > SHORT_BYTES && sees_size(c) ? low->bytes : 0, 0}, low->chosen};

    for (size_t i = 1; i < c->points.count; low = c->points.at[i++]) {
        const point *high = c->points.at[i];
        if (choice_equal(&low->chosen, &high->chosen))
            continue;

        int64_t from = is_crossover(low, high) ? high->bytes : size_midway(low->bytes, high->bytes);
        open.bytes.max = from - 1;
        APPEND(found, open);
        open = (rule){c->ranks, {from, 0}, high->chosen};
    }
    open.bytes.max = low->bytes < LONG_BYTES && sees_size(c) ? low->bytes : INT64_MAX;
    APPEND(found, open);
    return found;
}
