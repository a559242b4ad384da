/* Whether a schedule's streams give the same result however their steps interleave. */
#ifndef VERIFY_RACES_H
#define VERIFY_RACES_H

#include "schedule/schedule.h"

/* Fails if two streams that run together share memory that one of them writes, or could take each
 * other's messages. */
bool streams_are_independent(const collsim_schedule *s, problem *why);

#endif
