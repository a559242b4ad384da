/* Proofs of algorithms. A plugin's are made in a child process, before anything else uses it. */
#ifndef STUDY_PLUGIN_VERIFY_H
#define STUDY_PLUGIN_VERIFY_H

#include "study/result/result.h"
#include "trace/trace.h"
#include "verify/sweep.h"

// clang-format off
RECORD(check_row,
    FIELD(collsim_collective, collective)
    FIELD(string, algorithm)
    FIELD(int64_t, proved) FIELD(int64_t, refused) FIELD(int64_t, skipped) /* calls */
    OPTIONAL(string, plugin)
    FIELD(row_status, status)
    OPTIONAL(int, ranks) OPTIONAL(string, call) /* that failed */
    OPTIONAL(string, reason))                   /* unless the status is ROW_OK */
// clang-format on

/* Sweeps an algorithm over these rank counts; `sweep` remembers the proofs of built-in ones. A
 * plugin's failure is shown with the fewest ranks that fail, even if those were not asked for, and
 * what it prints becomes a note. */
check_row check_algorithm(string_list *notes, verify_sweep *sweep, const choice *asked, bool vary,
                          int_list rank_counts);

/* Unless it is built in, proves an algorithm at the default rank counts and for each test_case in
 * `calls`. Fails with a counter-example. Calls that are too large are noted, and counted in
 * `*skipped` unless that is NULL. */
bool plugin_verify(string_list *notes, const choice *asked, const GArray *calls, int64_t *skipped,
                   GError **error);

/* As plugin_verify, for the calls that a trace makes. */
bool plugin_verify_for_trace(string_list *notes, const choice *asked, trace *t, GError **error);

#endif
