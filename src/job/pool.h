/* Gives cells their results: from the cache, or else from workers, here or under Slurm. */
#ifndef JOB_POOL_H
#define JOB_POOL_H

#include "job/cell.h"
#include "job/protocol.h"

typedef struct {
    bool wanted;
    char **options; /* for sbatch, or NULL */
    char *folder;   /* that the nodes share, or NULL for the current one */
} slurm_options;

enum {
    CELL_EFFORT = 500 /* starting a cell costs about as much as this many messages */
};

/* The progress of a study that runs the pool many times. */
typedef struct {
    string text;   /* "3 of 20 tables done" */
    int64_t began; /* by g_get_monotonic_time() */
    double share;  /* of its work that is done */
} study_progress;

/* None of these changes a result, though a limit may fail a cell. */
typedef struct {
    int jobs;
    bool cache;
    bool force; /* try a cell that seems not to fit in memory */
    cell_limits limits;
    slurm_options slurm;
    const study_progress *progress; /* or NULL to show that of the cells alone */
} pool_options;

/* Gives every cell a result, JOB_OK or JOB_FAILED; equal cells are simulated once, and share what
 * their results point to. Shows progress. Fails if a simulation finds its input bad; and with
 * FAULT_INTERRUPTED if the caller has blocked interrupts and one arrives. */
bool pool_run(GPtrArray *cells, const pool_options *options, GError **error);

#endif
