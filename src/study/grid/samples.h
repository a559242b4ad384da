/* Samples of HPL that cannot be trusted.
 *
 * With a ring broadcast and look-ahead the process columns drift apart, and how much they get in
 * each other's way depends on all that went before. A sample that leaves out either panels or pivot
 * searches drifts differently, and misjudges the waiting by up to a tenth. */
#ifndef STUDY_GRID_SAMPLES_H
#define STUDY_GRID_SAMPLES_H

#include "job/pool.h"
#include "study/result/result.h"

/* Gives each finished cell with such a sample the result of its full run, or a note if that is too
 * long. Fails as pool_run does. */
bool replace_doubtful_samples(GPtrArray *cells, const pool_options *pool, result_header *header,
                              GError **error);

#endif
