/* The cells that are not in the cache, and the handling of their results, here or under Slurm. */
#ifndef JOB_BATCH_H
#define JOB_BATCH_H

#include "job/cache.h"
#include "job/pool.h"

/* One simulation, which serves all the cells that have its key. */
typedef struct {
    char *key;
    const cell *first;
    bool done;
    job_result result;
    int losses; /* how often it was killed from outside */
} task;

/* Its cell's effort, with the cost of starting it. */
static inline double task_effort(const task *t)
{
    return cell_effort(t->first) + CELL_EFFORT;
}

typedef struct {
    const pool_options *options;
    const char *simulator; /* the identity that workers must have, or NULL for any */
    cache *cache;          /* or NULL */
    GPtrArray *tasks;      /* by platform, and then the longest first */
    unsigned finished;
    unsigned step; /* counts this process's batches, from 1 */
    int64_t began; /* by g_get_monotonic_time() */
    double effort, finished_effort;
} batch;

/* Records a worker's answer. A task that was killed is not done, and is tried again,
 * until that has happened `max_losses` times. Fails if the simulation found its input bad. */
bool batch_answer(batch *b, task *t, job_result answer, int max_losses, GError **error);

/* The tasks that are not done, in order. */
GPtrArray *batch_remaining(const batch *b);

/* Fails if a blocked interrupt is pending. */
bool batch_may_go_on(GError **error);

/* With an estimate of the time left, once some of the work is done. */
void batch_show_progress(const batch *b, const char *doing);

#endif
