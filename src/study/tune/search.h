/* Timing contenders, and no more of them than it takes to know the best.
 *
 * All points advance together, a round of cells at a time. What a round holds depends only on the
 * results of earlier ones, so neither the job count nor the cache changes the answer.
 */
#ifndef STUDY_TUNE_SEARCH_H
#define STUDY_TUNE_SEARCH_H

#include "study/tune/point.h"

typedef struct {
    const setup *setup;
    json_t *result; /* which gets a note for each failure */
    double tolerance;
    bool exhaustive;
    GArray *requests; /* for the next round */
    int simulated, stopped, failed;
} search;

search search_new(const setup *s, json_t *result, double tolerance, bool exhaustive);
void search_clear(search *s);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(search, search_clear)

/* Asks for a contender's time, unless it is known, or known to be over `until`. NULL is ignored. */
void search_request(search *s, const point *p, contender *t, double until);

/* Simulates what has been asked for. */
bool search_round(search *s, GError **error);

/* Goes on until each point's best is within half the tolerance of its floor. */
bool search_best(search *s, const GPtrArray *points, GError **error);

#endif
