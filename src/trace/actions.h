/* The names of actions, as both text formats have them. */
#ifndef TRACE_ACTIONS_H
#define TRACE_ACTIONS_H

#include "base/words.h"
#include "collsim/schedule.h"
#include "trace/lines.h"

/* Makes a word lower case, in place. */
char *fold_case(char *word);

/* Reads "allreduce" and "iallreduce". */
bool collective_action_parse(const char *name, collsim_collective *collective, bool *nonblocking);

/* Reports the name that was searched for, with the nearest action or collective. Returns false. */
bool refuse_unknown_action(lines *in, nearest_name *nearest);

#endif
