/* A collective's times from ever larger samples of its loops, and when to trust them. */
#ifndef SIM_ESTIMATES_H
#define SIM_ESTIMATES_H

#include "job/jobs.h"

/* A delay that goes round a ring reaches the last rank in jumps, which a short sample may miss. The
 * mean rank then seems to be the later, and is the better estimate while it is no more so. */
#define MEAN_EXCESS 0.025

#define NEAR_LOAD 0.03 /* between an estimate and `by_load`, if that part of a node is busy */

typedef struct {
    collective_times ends; /* of the run with an empty sample */
    int64_t middle;        /* the rounds that it lacks, in the longest loop */
    bool costly;           /* the whole run would take long, or only its last rank matters */
    bool alike;            /* all rounds are the same */
    bool over_ranks;       /* as in loop_sample */
    bool changes_peers;    /* from round to round */
    bool needs_load;       /* only a time near `by_load` is to be trusted */

    int count;
    collective_times latest[3]; /* the newest first */
    double rounds;              /* in the newest sample */
    double growth;              /* from the sample before to the newest, as a factor */
    double by_load; /* the time, if its rounds go as fast as that part of a node allows */
} estimates;

/* Scales up what a sample has added to the run of the ends. It has `share` of the middle rounds,
 * and they add at most `load` seconds to the work of any part of a node. */
void estimates_add(estimates *e, collective_times sample, double load, double share);

/* A time that the whole run is very likely to exceed. */
double estimates_at_least(const estimates *e);

/* If they agree well enough, sets the result and returns true. If `costly`, that may lack the times
 * of the first and the mean rank. */
bool estimates_settle(const estimates *e, collective_times *result);

/* Whether larger samples are unlikely to settle. */
bool estimates_are_hopeless(const estimates *e);

#endif
