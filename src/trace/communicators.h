/* A trace's communicators. Each is known by its members and by its ordinal among those with the
 * same members, which is all that separately recorded ranks can agree on. */
#ifndef TRACE_COMMUNICATORS_H
#define TRACE_COMMUNICATORS_H

#include "trace/trace.h"

typedef struct communicators communicators;

/* Starts with the world, which is number 0. */
communicators *communicators_new(int ranks);
void communicators_free(communicators *all);

/* Counts ordinals afresh, for another file's declarations. */
void communicators_restart(communicators *all);

/* The number of the next communicator with these ranks of the world; -1 if one is listed twice. */
int communicators_declare(communicators *all, const int *members, int size);

/* The sum of their sizes, where those with the same members count once. */
int64_t communicators_members(const communicators *all);

#endif
