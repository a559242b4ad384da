/* A batch on this machine's cores. */
#ifndef JOB_LOCAL_H
#define JOB_LOCAL_H

#include "job/batch.h"

/* Runs as many cells at once as the options' jobs and the memory allow, and at least one. The
 * workers stay for the next batch, and end with the program. */
bool local_run(batch *b, GError **error);

#endif
