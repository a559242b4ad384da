/* Proofs of algorithms, as a result with a row for each. */
#ifndef STUDY_CHECKING_H
#define STUDY_CHECKING_H

#include "study/plugin_verify.h"

RECORD(check_settings, FIELD(int_list, ranks))
RESULT(check_result, FIELD(check_settings, settings) FIELD(check_row_list, results))

/* NULL stands for every collective or every algorithm. If there are
 * plugins, "every collective" means only their algorithms. An algorithm that is named with
 * parameters is proved only with those. `ranks` is ascending, or empty for the default. */
check_result *study_check(const collsim_collective *only, const char *algorithm, int64_t_list ranks,
                          GError **error);

#endif
