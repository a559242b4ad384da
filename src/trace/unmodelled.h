/* The calls of a trace that have no events: how many they were, and how long they took. */
#ifndef TRACE_UNMODELLED_H
#define TRACE_UNMODELLED_H

#include "trace/writer.h"

typedef struct unmodelled unmodelled;

unmodelled *unmodelled_new(int ranks);
void unmodelled_free(unmodelled *u);

/* `share` is of the rank's recorded time, from 0 to 1. */
void unmodelled_add(unmodelled *u, int rank, const char *name, int64_t calls, double share);

/* The greatest share of any rank. A mean would hide the case of one rank that writes files while
 * all the others wait for it. */
double unmodelled_share(const unmodelled *u);

/* The call with the greatest share; NULL if none has one. */
const char *unmodelled_longest(const unmodelled *u);

/* A list for the user, to be freed; NULL if there are none. */
char *unmodelled_note(const unmodelled *u);

/* Writes them all as rank 0's, so that the three calls above give the same answers again. */
void unmodelled_write(const unmodelled *u, trace_writer *w);

#endif
