/* Timing one rail for all. Where an algorithm does the same on each rail, with the GPUs' places
 * rotated, a schedule for timing may have only the first rail's streams. The simulator then folds
 * the node likewise: all its NICs are one, and so are the links of GPUs that rotate into each
 * other.
 */
#ifndef SCHEDULE_FOLDING_H
#define SCHEDULE_FOLDING_H

#include "collsim/schedule.h"

/* For an algorithm that is about to fork such streams, and nothing else. Returns whether it is to
 * leave out the other rails'. */
bool schedule_fold_rails(collsim_schedule *s, const collsim_call *call);

#endif
