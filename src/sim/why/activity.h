/* What a stretch of time is spent on. */
#ifndef SIM_WHY_ACTIVITY_H
#define SIM_WHY_ACTIVITY_H

#include "job/observation.h"

typedef struct {
    int part; /* as part_of() in sim/time_profile.h */
    rank_activity activity;
} charge;

#endif
