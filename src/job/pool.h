/* The one path from cells to results: the cache, and else workers, here or under Slurm. */
#ifndef JOB_POOL_H
#define JOB_POOL_H

#include "job/cell.h"
#include "job/protocol.h"

typedef struct {
    bool wanted;
    char **options; /* for sbatch, or NULL */
    char *folder;   /* that the nodes share, or NULL for the current one */
} slurm_options;

/* None of these changes a result, though a limit may fail a cell. */
typedef struct {
    int jobs;
    bool cache;
    cell_limits limits;
    slurm_options slurm;
} pool_options;

/* Gives every cell a result, JOB_OK or JOB_FAILED; equal cells are simulated once, and share what
 * their results point to. Fails if a simulation finds its input bad. Shows progress if standard
 * error is a terminal. */
bool pool_run(GPtrArray *cells, const pool_options *options, GError **error);

#endif
