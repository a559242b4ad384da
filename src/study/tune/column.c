#include "study/tune/column.h"

#include "base/arith.h"
#include "study/timed_call.h"
#include "study/tune/space.h"

#include <float.h>
#include <math.h>

/* Rules reach past the sizes that were tuned only where winners have stopped changing: down from a
 * size whose time is all latency, and up from one whose time is nearly all bandwidth. */
#define SHORT_BYTES 64
#define LONG_BYTES MIB
#define LONGEST_BYTES (INT64_C(1) << 36) /* no default changes its algorithm beyond */

/* If two sizes both keep the default and are within this factor, no size between them is tried. */
#define WIDEST_UNTRIED 4

static int by_size(const void *a, const void *b)
{
    int64_t x = (*(point *const *)a)->bytes, y = (*(point *const *)b)->bytes;
    return (x > y) - (x < y);
}

static bool sees_size(const column *c)
{
    return target_sees_size(&c->question->target, c->collective);
}

choice column_default(const column *c, library whose)
{
    const target *own = &c->question->target;
    return target_fallback(whose == own->library ? own : &(target){.library = whose},
                           c->collective);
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
    return target_allows(t, tried, &p->call) &&
           target_honours(t, tried, (int)c->ranks.max, p->bytes);
}

/* ---- The grid -------------------------------------------------------------------------------- */

/* The default is the first candidate, so no other name for its schedule can win. */
static point *new_point(const column *c, int64_t bytes, double min_gain)
{
    point *p = point_new(c->machine, c->collective, c->listed, bytes);

    p->min_gain = min_gain;
    p->chosen = fallback(c);
    p->fallback = point_add_candidate(p, &p->chosen);
    return p;
}

static int64_t_list sizes_of(const column *c)
{
    const tuning *q = c->question;

    if (c->collective == COLLSIM_BARRIER)
        return (int64_t_list){KEEP(int64_t, 0), 1, 1};
    return q->sizes.count ? q->sizes : space_default_sizes(&q->target, c->collective);
}

void column_plan(column *c, double min_gain)
{
    const tuning *q = c->question;
    int64_t_list sizes = sizes_of(c);

    FOR_EACH (bytes, sizes) {
        /* A size of 0 should not affect a choice that holds for all sizes. */
        if (*bytes == 0 && sizes.count > 1 && !sees_size(c))
            continue;

        point *p = *APPEND(c->grid, new_point(c, *bytes, min_gain));
        choice_list candidates = q->algorithms.count ? q->algorithms
                                                     : space_candidates(&q->target, c->collective,
                                                                        c->machine->ranks, *bytes);

        APPEND(c->points, p);
        FOR_EACH (tried, candidates)
            if (may_serve(c, p, tried))
                point_add_candidate(p, tried);
        c->effort += CELL_EFFORT;
        FOR_EACH (t, p->schedules)
            c->effort +=
                (c->question->full ? (*t)->messages : sampled_effort(c->machine, (*t)->messages)) /
                (double)p->schedules.count;
    }
    c->effort = fmax(c->effort, c->previous ? c->previous->effort : 0);
}

/* The result has the gains over both libraries' defaults. When tuning for one library, the other's
 * default is left out where it would take long to simulate. */
static void time_defaults(const column *c, search *s)
{
    FOR_EACH (p, c->grid) {
        search_request(s, *p, (*p)->fallback, INFINITY);
        for (library l = FOR_OPENMPI; l <= FOR_MPICH; l++) {
            choice theirs = column_default(c, l);
            schedule_time *t = point_schedule(*p, &theirs);

            if (t &&
                (c->question->target.library == FOR_COLLSIM || t->messages <= LONG_RUN_MESSAGES))
                search_request(s, *p, t, INFINITY);
        }
    }
}

/* Returns how many of the points have asked for something. */
static size_t search_points(search *s, point_list points)
{
    size_t open = 0;

    FOR_EACH (p, points)
        open += search_point(s, *p);
    return open;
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

static bool gains_at(const column *c, point *p, const choice *tried)
{
    return point_gains_by(p, schedule_of(c, p, tried));
}

/* The longest time with which a finalist may be chosen at a point. Where rules see the size, it
 * must gain, and be as good as the best. Where they do not, it must do no harm. */
static double acceptable_seconds(const column *c, const point *p)
{
    const schedule_time *best = point_best(p);

    if (!sees_size(c))
        return point_time_to_beat(p) * (1 + p->min_gain) * (1 + MAX_LOSS);
    if (!point_gains_by(p, best))
        return 0;
    return fmin(fmax(point_lower_bound(p) * (1 + c->question->tolerance), best->seconds),
                nextafter(point_time_to_beat(p), 0));
}

/* Times each point's best at the other points too, where it may be nearly as good. */
static void time_finalists(column *c, search *s)
{
    FOR_EACH (p, c->grid)
        if (point_gains_by(*p, point_best(*p)))
            add_finalist(c, point_best(*p)->name);
    FOR_EACH (p, c->grid)
        FOR_EACH (finalist, c->finalists)
            if (acceptable_seconds(c, *p) > 0)
                search_request(s, *p, schedule_of(c, *p, finalist), acceptable_seconds(c, *p));
}

/* How a finalist does from one of the grid's points on. */
typedef struct {
    const choice *choice;
    size_t end;       /* the first point at which it is not acceptable */
    bool as_previous; /* the previous column has it there */
    double surplus;   /* the sum of log(time to beat / its own time) */
} run;

static run run_from(const column *c, const choice *tried, size_t first)
{
    run r = {tried, first,
             c->previous && sees_size(c) &&
                 choice_equal(&c->previous->grid.at[first]->chosen, tried),
             0};

    for (; r.end < c->grid.count; r.end++) {
        point *p = c->grid.at[r.end];
        const schedule_time *t = schedule_of(c, p, tried);
        if (!t || !t->timed || t->seconds > acceptable_seconds(c, p))
            break;
        r.surplus += log(fmax(point_time_to_beat(p), DBL_MIN) / fmax(t->seconds, DBL_MIN));
    }
    return r;
}

static bool is_better(const run *a, const run *b)
{
    if (a->end != b->end)
        return a->end > b->end;
    return a->as_previous != b->as_previous ? a->as_previous : a->surplus > b->surplus;
}

/* Takes the longest run from each point on, which gives the fewest rules. Where rules cannot see
 * the size, a run must have all the points, and gain in the geometric mean. Without a run, the
 * default stays. */
static void choose(column *c)
{
    for (size_t first = 0; first < c->grid.count;) {
        run best = {.end = sees_size(c) ? first + 1 : c->grid.count};

        FOR_EACH (finalist, c->finalists) {
            run r = run_from(c, finalist, first);
            best = r.surplus > 0 && is_better(&r, &best) ? r : best;
        }
        for (; first < best.end; first++)
            c->grid.at[first]->chosen = best.choice ? *best.choice : fallback(c);
    }
}

/* ---- Between the points ---------------------------------------------------------------------- */

/* Whether the default runs the same algorithm for so many bytes as at the point. */
static bool default_is_same(const column *c, const point *p, int64_t bytes)
{
    call_terms terms = {c->collective, !c->listed, 0, bytes, DEFAULT_ELEMENT_SIZE};
    g_autofree int64_t *blocks = NULL;
    collsim_call call = timed_call(&terms, c->machine, &blocks);
    choice asked = fallback(c), ran;

    return !choice_resolve(&asked, &call, &ran, NULL) ||
           differ_in_segment_only(&ran, &p->fallback->ran);
}

/* Whether the default changes its algorithm in a gap that can still be halved. A gain may end there
 * at once. */
static bool default_changes(const column *c, const point *low, const point *high)
{
    if (size_midway(low->bytes, high->bytes) == high->bytes)
        return false;
    for (int64_t bytes = high->bytes; bytes > low->bytes; bytes -= 1 + bytes / 5)
        if (!default_is_same(c, low, bytes))
            return true;
    return false;
}

/* Whether the choice at `own` has been shown to gain at the other end of a gap too. */
static bool spans(const column *c, const point *own, point *other)
{
    return point_overrides(own) && point_overrides(other) && gains_at(c, other, &own->chosen);
}

static bool time_across(const column *c, search *s, const point *own, point *other)
{
    return search_request(s, other, schedule_of(c, other, &own->chosen), point_time_to_beat(other));
}

/* Where the default stays, its algorithm may still gain beyond the default's own threshold. */
static void add_contender(const column *c, point *p, const point *end)
{
    const choice *tried = point_overrides(end) ? &end->chosen : &end->same_as_default;

    if (tried->algorithm && may_serve(c, p, tried))
        point_add_candidate(p, tried);
}

static void add_midpoint(column *c, const point *low, const point *high)
{
    point *p = new_point(c, size_midway(low->bytes, high->bytes), low->min_gain);

    add_contender(c, p, low);
    add_contender(c, p, high);
    APPEND(c->midpoints, p);
}

/* Whether the choice, or the default's algorithm, changes in a gap that is worth halving. Time
 * changes slowly around the best segment, so a change of segment is not worth locating. */
static bool has_crossover(const column *c, const point *low, const point *high)
{
    if (!point_overrides(low) && !point_overrides(high))
        return high->bytes > WIDEST_UNTRIED * low->bytes && point_time_to_beat(low) > 0 &&
               default_changes(c, low, high);
    return !differ_in_segment_only(&low->chosen, &high->chosen) || default_changes(c, low, high);
}

/* Halves the gap if it has a crossover, or if neither end's choice spans it. Returns whether there
 * is more to simulate. */
static bool refine_gap(column *c, search *s, point *low, point *high)
{
    bool wide = size_midway(low->bytes, high->bytes) < high->bytes;

    if (!wide || !has_crossover(c, low, high)) {
        if (!point_overrides(low) || !point_overrides(high))
            return false;
        if (time_across(c, s, low, high) + time_across(c, s, high, low))
            return true;
        if (!wide || spans(c, low, high) || spans(c, high, low))
            return false;
    }
    add_midpoint(c, low, high);
    return true;
}

/* Returns whether there is more to simulate. */
static bool refine(column *c, search *s)
{
    bool more = false;

    if (search_points(s, c->midpoints))
        return true;
    FOR_EACH (p, c->midpoints) {
        if (point_gains_by(*p, point_best(*p)))
            (*p)->chosen = point_best(*p)->name;
        APPEND(c->points, *p);
    }
    SORT(c->points, by_size);
    c->midpoints.count = 0;
    for (size_t i = 1; sees_size(c) && i < c->points.count; i++)
        more |= refine_gap(c, s, c->points.at[i - 1], c->points.at[i]);
    search_points(s, c->midpoints);
    return more;
}

void column_advance(column *c, search *s)
{
    if (c->stage == COLUMN_WAITING) {
        time_defaults(c, s);
        c->stage = COLUMN_SEARCHING;
    } else if (c->stage == COLUMN_SEARCHING) {
        size_t open = search_points(s, c->grid);

        /* The shares are typical ones, for the estimate of the time left. */
        c->share = 0.7 - 0.5 * (double)open / (double)c->grid.count;
        if (open == 0) {
            time_finalists(c, s);
            c->stage = COLUMN_CHOOSING;
        }
    } else if (c->stage == COLUMN_CHOOSING &&
               (!c->previous || c->previous->stage >= COLUMN_REFINING)) {
        choose(c);
        c->stage = COLUMN_REFINING;
    }
    if (c->stage == COLUMN_REFINING && !refine(c, s)) {
        c->stage = COLUMN_DONE;
        c->share = 1;
    }
}

/* ---- The rules ------------------------------------------------------------------------------- */

/* Gives the choice the sizes after the last rule's, up to `max`. */
static void extend(rule_list *found, int64_t max, choice chosen)
{
    rule *last = &found->at[found->count - 1];

    if (max <= last->bytes.max)
        return;
    if (last->bytes.max < last->bytes.min || choice_equal(&last->choice, &chosen))
        *last = (rule){last->ranks, {last->bytes.min, max}, chosen};
    else
        APPEND(*found, {last->ranks, {last->bytes.max + 1, max}, chosen});
}

static void extend_over_gap(const column *c, rule_list *found, point *low, point *high)
{
    bool up = spans(c, low, high), down = spans(c, high, low);
    int64_t last = high->bytes - 1;

    if ((!up && !down) || default_changes(c, low, high)) {
        extend(found, last, fallback(c));
        return;
    }
    if (up)
        extend(found, down ? size_midway(low->bytes, high->bytes) - 1 : last, low->chosen);
    extend(found, last, high->chosen);
}

/* Beyond the tuned sizes, a choice holds only while the default keeps the algorithm that it beat.
 */
static int64_t reach_down(const column *c, const point *p)
{
    for (int64_t bytes = p->bytes; point_overrides(p) && bytes > 1; bytes /= 2)
        if (!default_is_same(c, p, bytes / 2))
            return bytes;
    return 0;
}

static int64_t reach_up(const column *c, const point *p)
{
    for (int64_t bytes = p->bytes; point_overrides(p) && bytes < LONGEST_BYTES; bytes *= 2)
        if (!default_is_same(c, p, 2 * bytes))
            return bytes;
    return INT64_MAX;
}

rule_list column_rules(const column *c)
{
    const point *first = c->points.at[0], *last = c->points.at[c->points.count - 1];
    int64_t least = first->bytes > SHORT_BYTES ? first->bytes : 0;
    rule_list found = {0};

    if (!sees_size(c) || c->collective == COLLSIM_BARRIER) {
        APPEND(found, {c->ranks, EVERYTHING, first->chosen});
        return found;
    }
    APPEND(found, {c->ranks, {least, least - 1}, fallback(c)});
    if (least == 0)
        extend(&found, reach_down(c, first) - 1, fallback(c));
    FOR_EACH (p, c->points) {
        if (*p != first)
            extend_over_gap(c, &found, p[-1], *p);
        extend(&found, (*p)->bytes, (*p)->chosen);
    }
    if (last->bytes >= LONG_BYTES) {
        extend(&found, reach_up(c, last), last->chosen);
        extend(&found, INT64_MAX, fallback(c));
    }
    return found;
}
