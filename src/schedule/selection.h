/* Which algorithm is asked to serve each collective. */
#ifndef SCHEDULE_SELECTION_H
#define SCHEDULE_SELECTION_H

#include "schedule/rules.h"

typedef struct {
    choice choices[COLLSIM_COLLECTIVES];
} selection;

/* `auto` for every collective. */
selection selection_auto(void);

/* Changes the collectives that a list such as "allreduce=ring,bcast=knomial:radix=4" names; of two
 * entries for one collective the later holds. A library's algorithm alone, as "nccl/default", names
 * all collectives that have it. A bad list changes nothing. */
bool selection_parse(selection *chosen, const char *list, problem *why);

/* Whether the collective has a choice other than `auto`. */
bool selection_names(const selection *chosen, collsim_collective collective);

/* The choice for a call: the collective's, or if that is `auto` and a rule applies, the rule's. */
const choice *selection_choose(const selection *chosen, const rules *all, const collsim_call *call);

#endif
