/* Collectives with so many messages that a full simulation takes long, or does not fit in memory.
 */
#ifndef JOB_WHOLE_RUNS_H
#define JOB_WHOLE_RUNS_H

#include "job/pool.h"

/* Tells the user how long a cell will take, if it is about to be such a simulation. Returns why it
 * cannot be tried, or NULL. */
string whole_run_announce(const cell *c, const pool_options *options);

/* If the cell's loops could not be sampled, or its messages have only been counted, changes its job
 * to the next to try, and returns true. */
bool whole_run_fall_back(cell *c);

#endif
