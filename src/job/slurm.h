/* A batch as Slurm job arrays, over a folder that the nodes share. */
#ifndef JOB_SLURM_H
#define JOB_SLURM_H

#include "job/batch.h"

enum {
    DEFAULT_SLURM_TASKS = 32
};

/* Checks the folder, the options and Slurm's commands, before anything is submitted. */
bool slurm_check(const slurm_options *options, GError **error);

/* Distributes the cells over the options' number of jobs, and submits again those that get lost. On
 * an error or an interrupt the array is cancelled; its files are always removed. */
bool slurm_run(batch *b, GError **error);

#endif
