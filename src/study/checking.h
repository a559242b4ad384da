/* Proofs of algorithms, as a result with a row for each. */
#ifndef STUDY_CHECKING_H
#define STUDY_CHECKING_H

#include "study/result/untyped.h"
#include "verify/sweep.h"

/* NULL stands for every collective, every algorithm, or the usual numbers of ranks. An algorithm
 * that is named with parameters is proved with those alone. `ranks` holds ascending int64_t, so an
 * algorithm's row tells of its failure with the fewest. Returns NULL for a bad question.
 * Where there are plugins, "every collective" means their algorithms alone. */
json_t *study_check(const collsim_collective *only, const char *algorithm, GArray *ranks,
                    GError **error);

/* The row of a survey that has ended at so many ranks, with a failure or PROBLEM_NONE. */
json_t *check_row(const verify_sweep *v, const choice *asked, const problem *failure, int ranks);

#endif
