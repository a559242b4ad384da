/* Every appearance of data at a rank, in the order of a lockstep run. */
#ifndef STUDY_EXPLAIN_DATA_ARRIVALS_H
#define STUDY_EXPLAIN_DATA_ARRIVALS_H

#include "base/record.h"
#include "verify/dataflow.h"

typedef struct {
    int round;   /* from 1; local work belongs to the round before it, and so the input to 0 */
    int message; /* that brought it, counted from 0 in its round; or -1 */
    int rank, term;
    int64_t start, end; /* in the inputs of the term's ranks; 0 and 1 in a barrier */
} data_arrival;
PLAIN_LIST(data_arrival_list, data_arrival)

typedef struct {
    dataflow flow;
    watcher inner;
    data_arrival_list list;
    int round, message;
    int *heard;        /* in a barrier, [rank]: the term of the ranks it knows to have entered */
    GHashTable *known; /* likewise by step: what each send or receive passes on */
} data_arrivals;

/* The list ends early once it has `MAX_DATA_ARRIVALS`. Clear `all` afterwards, even if this fails.
 */
bool data_arrivals_collect(data_arrivals *all, const choice *ran, const collsim_call *calls,
                           problem *why);
void data_arrivals_clear(data_arrivals *all);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(data_arrivals, data_arrivals_clear)

enum {
    MAX_DATA_ARRIVALS = 200000
};

#endif
