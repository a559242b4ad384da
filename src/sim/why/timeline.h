/* What each rank does when, in bounded memory. */
#ifndef SIM_WHY_TIMELINE_H
#define SIM_WHY_TIMELINE_H

#include "sim/why/activity.h"

typedef struct timeline timeline;

/* For a run that is known to take `seconds`. */
timeline *timeline_new(int ranks, double seconds, unsigned max_spans);

/* A rank's stretches come in order. */
void timeline_add(timeline *t, int rank, charge c, double start, double end);

rank_timeline timeline_report(const timeline *t);

/* So that no more than 64 groups of neighbours cover the ranks. It is a power of two, as the sizes
 * of nodes and the patterns of algorithms tend to be. */
int ranks_per_group(int ranks);

#endif
