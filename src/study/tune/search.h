/* Finding each point's fastest candidate with as few simulations as it takes.
 *
 * All points advance together, a round of cells at a time. What a round holds depends only on the
 * results of earlier ones, so neither the job count nor the cache changes the answer.
 */
#ifndef STUDY_TUNE_SEARCH_H
#define STUDY_TUNE_SEARCH_H

#include "study/tune/point.h"
#include "study/tune/tune.h"

typedef struct {
    const point *point;
    schedule_time *time;
    double until;
} time_request;

PLAIN_LIST(time_request_list, time_request)

typedef struct {
    const tuning *question;
    const setup *setup;
    tune_result *result;        /* whose `search` counts the cells; each failure gets a note */
    time_request_list requests; /* for the next round */
} search;

/* Asks for a time, unless it is known, or known to be over `until`. NULL is ignored. */
void search_request(search *s, const point *p, schedule_time *t, double until);

/* Simulates what has been asked for. */
bool search_round(search *s, GError **error);

/* Goes on until each point's best is within half the tolerance of its lower bound. */
bool search_best(search *s, point_list points, GError **error);

#endif
