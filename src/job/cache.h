/* The results of finished cells, kept under $XDG_CACHE_HOME/collsim. An entry that is missing,
 * damaged or cannot be written only costs a simulation, so studies share the cache without locks,
 * and any part of it may be removed at any moment.
 */
#ifndef JOB_CACHE_H
#define JOB_CACHE_H

#include "job/jobs.h"

typedef struct {
    const char *top;    /* holds a folder for each simulator */
    const char *folder; /* this simulator's */
    bool written;       /* since it was opened */
} cache;

/* The entries of the simulator with this identity. */
cache cache_open(const char *simulator);

bool cache_get(const cache *c, const char *key, job_result *result);

/* Once a day, also removes what killed writers have left, and the entries least recently used while
 * there are more than a gibibyte of them. */
bool cache_put(cache *c, const char *key, const job_result *result, GError **error);

#endif
