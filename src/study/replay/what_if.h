/* A machine other than the platform says: "latency=0.5,bandwidth=2,speed=4,placement=cyclic". */
#ifndef STUDY_REPLAY_WHAT_IF_H
#define STUDY_REPLAY_WHAT_IF_H

#include "study/setup.h"

/* Multiplies the setup's scales by those in the list, and replaces its placement, ranks-per-node or
 * seed. Errors name the `option` that gave the list. */
bool what_if_apply(setup *s, const char *list, const char *option, GError **error);

#endif
