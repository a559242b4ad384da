/* The cells that have to be simulated, and what becomes of their results, wherever they run. */
#ifndef STUDY_CELLS_BATCH_H
#define STUDY_CELLS_BATCH_H

#include "study/cells/cache.h"
#include "study/cells/cell.h"

/* Cells of one key. */
typedef struct {
    char *key;
    const cell *first;
    json_t *result;
    int losses; /* how often it was killed from outside */
} task;

typedef struct {
    const setup *setup;
    const char *simulator; /* the identity that workers must have, or NULL for any */
    cache *cache;          /* or NULL */
    GPtrArray *tasks;      /* by platform, and then the longest first */
    unsigned finished;
} batch;

/* Takes over a worker's answer. A task that was killed stays without a result, to be tried again,
 * until that has happened `most_losses` times. Fails if the simulation found its input bad. */
bool batch_answer(batch *b, task *t, json_t *answer, int max_losses, GError **error);

/* The tasks without a result, in order. */
GPtrArray *batch_remaining(const batch *b);

void batch_show_progress(const batch *b, const char *doing);

#endif
