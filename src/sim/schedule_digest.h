/* A digest of all ranks' schedules, which tells when two algorithms do exactly the same. */
#ifndef SIM_SCHEDULE_DIGEST_H
#define SIM_SCHEDULE_DIGEST_H

#include "base/record.h"
#include "schedule/schedule.h"

/* Kept text, or NULL if some rank has a stage that is still to be built. */
string schedule_digest(collsim_schedule *const *schedules, int ranks);

#endif
