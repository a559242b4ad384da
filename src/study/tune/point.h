/* One call on one machine, and what is known of the algorithms' times for it. */
#ifndef STUDY_TUNE_POINT_H
#define STUDY_TUNE_POINT_H

#include "study/export/export.h"
#include "study/setup.h"

/* What is known of one schedule's time. Several choices may resolve to the same schedule. */
typedef struct {
    choice ran;
    choice name; /* the first candidate that has it; without an algorithm if none has */
    double messages;
    bool timed, failed;
    double seconds; /* its time if it is timed; until then, a lower bound */
} timing;

PLAIN_LIST(timing_list, timing *)

typedef struct {
    const machine *machine;
    collsim_call call;
    int64_t bytes;
    double max_messages;
    bool skipped;        /* some candidate had more than that */
    timing_list timings; /* in the order in which they were added */
    choice chosen;
} point;

PLAIN_LIST(point_list, point *)

/* A kept point. `listed` makes a reduce_scatter MPI_Reduce_scatter rather than
 * MPI_Reduce_scatter_block. */
point *point_new(const machine *m, collsim_collective collective, bool listed, int64_t bytes);

/* The timing of the choice's schedule, which is added if it is new. NULL if the choice cannot serve
 * the call, or needs too many messages. */
timing *point_timing(point *p, const choice *c);

/* As point_timing, for what an MPI library chooses by itself. */
timing *library_timing(point *p, library l);

/* As point_timing, and lets the choice win. */
void point_add_candidate(point *p, const choice *c);

/* The fastest candidate that has been timed, or NULL. */
const timing *point_best(const point *p);

/* A time that no candidate beats, timed or not. */
double point_lower_bound(const point *p);

#endif
