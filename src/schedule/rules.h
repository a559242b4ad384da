/* Rules: which algorithm serves which calls. The library and the command read the same text.
 *
 *   collsim-rules 1
 *   # collective  ranks   bytes       algorithm
 *   allreduce     *       ..8KiB      recursive_doubling
 *   allreduce     2..64   8193..      ring
 *
 * The first rule that covers a call, and whose algorithm can serve it, decides.
 */
#ifndef SCHEDULE_RULES_H
#define SCHEDULE_RULES_H

#include "schedule/catalogue.h"

/* Both ends are included. */
typedef struct {
    int64_t min, max;
} interval;

#define EVERYTHING ((interval){0, INT64_MAX})

typedef struct {
    interval ranks;
    interval bytes; /* as call_bytes() counts them */
    choice choice;  /* which names the collective */
} rule;

/* A zeroed struct is an empty list. */
typedef struct {
    rule *list;
    int count;
} rules;

/* Whether all ranks of this collective's calls know one size, so that rules may depend on it. */
bool rules_see_size(collsim_collective collective);

bool rules_add(rules *all, rule added, problem *why);
void rules_clear(rules *all);

/* Each adds to `all`. A fault is reported as "NAME:LINE: cause", and leaves `all` cleared. */
bool rules_parse(rules *all, const char *text, const char *name, problem *why);
bool rules_load(rules *all, const char *path, problem *why);

/* The text of a rules file, for free(), with each line of `comment` (or NULL) as a comment. NULL if
 * memory runs out. */
char *rules_to_text(const rules *all, const char *comment);

/* NULL if no rule decides. */
const choice *rules_choose(const rules *all, const collsim_call *call);

#endif
