#include "sim/estimates.h"

#include "sim/scaling.h"

#include <math.h>
#include <string.h>

/* By how much an estimate may differ from the one before, given the rounds in its sample. Slow
 * changes of pace, as when a node's ranks drift out of step, show only in large samples. */
typedef struct {
    double rounds, change;
    double change_before; /* between the two estimates before that, or INFINITY */
} criterion;

static const criterion strict[] = {{30, 0.005, 0.01}, {0, 0, 0}};
static const criterion costly[] = {
    {30, 0.01, 0.02}, {60, 0.015, INFINITY}, {120, 0.025, INFINITY}, {0, 0, 0}};

#define STEADY 0.001     /* will do for any sample, if the mean rank is as steady */
#define OTHER_RANKS 0.01 /* for the times of the first and the mean rank */
#define WANDERING 0.04
#define WANDERING_ROUNDS 240
#define FIXED_ERROR 0.045 /* see settle_last_rank */

#define SHORTEST_ROUND 1e-8 /* seconds; rounds that add less are hidden behind other work */
#define FIRST_ERROR 0.5     /* a first estimate is seldom longer by more; each next, by half that */

void estimates_add(estimates *e, collective_times sample, double load, double share)
{
    const collective_times *ends = &e->ends;

    memmove(&e->latest[1], &e->latest[0], sizeof e->latest - sizeof *e->latest);
    e->latest[0] = (collective_times){
        scale_up(ends->seconds, sample.seconds, share),
        KEEP(double, scale_up(*ends->min_seconds, *sample.min_seconds, share)),
        KEEP(double, scale_up(*ends->mean_seconds, *sample.mean_seconds, share)),
        scale_count_up(ends->messages, sample.messages, share),
        scale_count_up(ends->sent_bytes, sample.sent_bytes, share),
        .simulated = SIMULATED_SAMPLED,
    };
    e->growth = e->count ? share * (double)e->middle / e->rounds : INFINITY;
    e->rounds = share * (double)e->middle;
    e->by_load = ends->seconds + load / share;
    e->count++;
}

double estimates_at_least(const estimates *e)
{
    return e->latest->seconds /
           (1 + (e->needs_load ? FIRST_ERROR : ldexp(FIRST_ERROR, 1 - e->count)));
}

static double apart(double later, double earlier)
{
    return fabs(later - earlier) / later;
}

static bool agree(const estimates *e)
{
    const collective_times *t = e->latest;
    double change = apart(t[0].seconds, t[1].seconds);
    double change_before = e->count > 2 ? apart(t[1].seconds, t[2].seconds) : INFINITY;
    double mean_change = fabs(*t[0].mean_seconds - *t[1].mean_seconds) / t->seconds;

    if (change <= STEADY && mean_change <= STEADY)
        return true;
    if (!e->costly) /* a change of pace may reach the last rank last */
        change = fmax(change, mean_change);
    for (const criterion *c = e->costly ? costly : strict; c->rounds > 0; c++)
        if (e->rounds >= c->rounds && change <= c->change && change_before <= c->change_before)
            return true;
    return false;
}

/* A few loops never settle, but wander about their time. NAN unless three large samples show it. */
static double middle_of_wandering(const estimates *e)
{
    const collective_times *t = e->latest;
    double least = fmin(t[0].seconds, fmin(t[1].seconds, t[2].seconds));
    double most = fmax(t[0].seconds, fmax(t[1].seconds, t[2].seconds));
    bool turned = (t[0].seconds - t[1].seconds) * (t[1].seconds - t[2].seconds) < 0;

    return e->costly && !e->needs_load && e->count > 2 && e->rounds >= WANDERING_ROUNDS && turned &&
                   apart(most, least) <= WANDERING
               ? (least + most) / 2
               : NAN;
}

/* NAN unless the last rank's time has settled. */
static double settle_last_rank(const estimates *e)
{
    const collective_times *t = e->latest;

    if (t->seconds - e->ends.seconds < SHORTEST_ROUND * (double)e->middle ||
        (!e->changes_peers && *t->mean_seconds > t->seconds * (1 + MEAN_EXCESS)))
        return NAN;

    /* Equal rounds that keep a part of a node busy have reached their pace. */
    if (e->alike && e->costly &&
        apart(t->seconds, e->by_load) <=
            NEAR_LOAD * fmin(1, 4 * (1 - e->ends.seconds / t->seconds)))
        return e->by_load;
    /* So have others, once the sample is large enough to stand for them. */
    if (e->costly && !e->over_ranks && e->rounds >= costly[1].rounds &&
        t->seconds >= e->by_load * (1 - NEAR_LOAD) &&
        t->seconds <= e->by_load * (1 + NEAR_LOAD / 3))
        return fmax(t->seconds, e->by_load);
    if (e->count < 2)
        return NAN;

    /* The run of the ends is unlike the others if all ranks send to one. That is a fixed error in
     * what a sample adds, which two samples together remove. */
    if (e->over_ranks)
        return apart(t[0].seconds, t[1].seconds) <= FIXED_ERROR && e->rounds >= costly[1].rounds
                   ? t[0].seconds + (t[0].seconds - t[1].seconds) / (e->growth - 1) *
                                        (1 - e->rounds / (double)e->middle)
                   : NAN;
    if (!agree(e))
        return middle_of_wandering(e);
    if (e->needs_load && apart(t->seconds, e->by_load) > NEAR_LOAD)
        return NAN;
    return e->changes_peers ? t->seconds : fmax(t->seconds, *t->mean_seconds);
}

bool estimates_are_hopeless(const estimates *e)
{
    return e->needs_load && e->rounds >= costly[1].rounds &&
           apart(e->latest->seconds, e->by_load) > NEAR_LOAD;
}

bool estimates_settle(const estimates *e, collective_times *result)
{
    const collective_times *t = e->latest;
    double last = settle_last_rank(e);
    bool others = e->count > 1 && *t->min_seconds > 0 &&
                  apart(*t[0].mean_seconds, *t[1].mean_seconds) <= OTHER_RANKS &&
                  apart(*t[0].min_seconds, *t[1].min_seconds) <= OTHER_RANKS;

    if (isnan(last) || !(others || e->costly))
        return false;
    *result = *t;
    result->seconds = last;
    result->mean_seconds = others ? KEEP(double, fmin(*t->mean_seconds, last)) : NULL;
    result->min_seconds =
        others ? KEEP(double, fmin(*t->min_seconds, *result->mean_seconds)) : NULL;
    return true;
}
