/* Which collective a test of nccl-tests timed, on which GPUs, and by which algorithm. Each function
 * returns NULL, or else why the test or the row cannot be used. */
#ifndef CALIBRATE_NCCL_JOB_H
#define CALIBRATE_NCCL_JOB_H

#include "calibrate/nccl_log.h"

/* Sets the timing's collective or pattern, its ranks and its ranks per node. `marks_in_place` tells
 * that some test of the file has N/A for the in-place check alone. */
const char *nccl_find_job(const source *s, const nccl_test *test, bool marks_in_place, timing *t);

/* Sets the label and `maybe_in_switch` of a collective's timing, whose other fields are known. */
const char *nccl_find_algorithm(const source *s, const nccl_test *test, const nccl_row *row,
                                timing *t);

#endif
