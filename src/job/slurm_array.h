/* The files of one job array. Task N is a worker that reads N.in and answers in N.out. */
#ifndef JOB_SLURM_ARRAY_H
#define JOB_SLURM_ARRAY_H

#include "job/batch.h"

typedef struct slurm_array slurm_array;

/* Distributes the batch's remaining cells over tasks, in a new folder within the shared one. */
slurm_array *slurm_array_new(batch *b, GError **error);

/* Removes the folder. */
void slurm_array_free(slurm_array *array);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(slurm_array, slurm_array_free)

int slurm_array_tasks(const slurm_array *array);

/* The script that each task runs, and its arguments. */
const char *const *slurm_array_command(const slurm_array *array);

/* Hands the answers that have come since the last call to the batch. */
bool slurm_array_collect(slurm_array *array, GError **error);
bool slurm_array_answered(const slurm_array *array);

/* Once the job is over: counts a loss against the cell at which each task stopped short. Returns
 * whether any task started at all. */
bool slurm_array_count_losses(slurm_array *array);

#endif
