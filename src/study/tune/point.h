/* One call on one machine, and what is known of the algorithms' times for it. */
#ifndef STUDY_TUNE_POINT_H
#define STUDY_TUNE_POINT_H

#include "study/setup.h"

/* A schedule, under however many names. */
typedef struct {
    choice ran;
    choice name; /* the first under which it competes; without an algorithm if it does not */
    double messages;
    bool timed, failed;
    double seconds; /* its time if it is timed; until then, a time that it cannot beat */
} contender;

typedef struct {
    const machine *machine;
    collsim_call call;
    int64_t *blocks; /* which the call may list */
    int64_t bytes;
    double max_messages;
    bool skipped;          /* some candidate had more than that */
    GPtrArray *contenders; /* in the order of entry */
    GHashTable *by_spelling;
    choice chosen;
} point;

/* `listed` makes a reduce_scatter MPI_Reduce_scatter rather than MPI_Reduce_scatter_block. */
point *point_new(const machine *m, collsim_collective collective, bool listed, int64_t bytes);
void point_free(point *p);

/* The contender of the schedule that a choice has here, which is added if it is new. NULL if the
 * choice cannot serve the call, or needs too many messages. */
contender *point_contender(point *p, const choice *c);

/* As point_contender, and makes it compete. */
contender *point_enter(point *p, const choice *c);

/* The fastest competitor that has been timed, or NULL. */
const contender *point_best(const point *p);

/* A time that no competitor beats, timed or not. */
double point_floor(const point *p);

#endif
