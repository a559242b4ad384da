/* A program from `collsim cc`, run on a simulated machine. */
#ifndef STUDY_RUN_RUN_H
#define STUDY_RUN_RUN_H

#include "study/replay/program.h"
#include "study/run/computation.h"

typedef struct {
    char **words; /* the program and its arguments */
    int ranks;
    const char *use;         /* as COLLSIM_USE, or NULL */
    const char *rules;       /* a file, or NULL */
    const char *trace;       /* to record, or NULL */
    bool trace_is_temporary; /* so that an error does not mention its path */
    computation_options computation;
    int input, output; /* the program's standard ones; -1 for ours */
} run_question;

// clang-format off
RECORD(run_settings,
    FIELD(bool, measure_cpu)
    OPTIONAL(string, use)
    OPTIONAL(string, rules)
    OPTIONAL(string, computation) /* as computation_kind has it */
    OPTIONAL(int, threads))

RECORD(routine_use,
    FIELD(string, routine)
    FIELD(string, collective)
    FIELD(string, algorithm)
    FIELD(int64_t, calls)
    OPTIONAL(string, refusal)) /* why the algorithm that was asked for did not serve them */

/* Whether the problem stays the same on more ranks, or grows with them. */
typedef enum { SCALING_UNKNOWN, SCALING_STRONG, SCALING_WEAK } scaling_kind;
ENUM(scaling_kind, "unknown", "strong", "weak")

/* A run against the one on `base_ranks` of the same platform. */
RECORD(scaling_figures,
    FIELD(int, base_ranks)
    FIELD(double, strong_efficiency)
    FIELD(double, weak_efficiency)
    OPTIONAL(double, efficiency) /* the one that applies, if that is known */
    OPTIONAL(double, work))      /* all ranks' computation, over the base's */

RECORD(run_row,
    FIELD(string, program)
    FIELD(string_list, arguments)
    FIELD(string, platform)
    FIELD(int, ranks)
    FIELD(int, ranks_per_node)
    FIELD(double, seconds)
    FIELD(routine_use_list, algorithms)
    FIELD(int, exit_status)
    /* Only results that an earlier release saved lack the next four. */
    OPTIONAL(string, computation)           /* as in the settings */
    OPTIONAL(double, computation_seconds)   /* of the busiest rank */
    OPTIONAL(double, communication_seconds) /* the rest of the time */
    OPTIONAL(double_map, split)             /* as in replay_profile */
    /* The others are for a series of runs. */
    OPTIONAL(bool, replayed) /* the times are those of a replay of the run's trace */
    OPTIONAL(double_map, shares)
    OPTIONAL_INLINE(scaling_figures, scaling)
    OPTIONAL_INLINE(time_difference, difference)
    OPTIONAL(trace_facts, trace))

RECORD(failed_run, FIELD(string, platform) FIELD(int, ranks) FIELD(string, reason))

RESULT(run_result,
    FIELD(run_settings, settings)
    FIELD(run_row_list, results)
    OPTIONAL(trace_facts, trace)      /* of a single run */
    OPTIONAL(failed_run_list, failed) /* every series has this list */
    OPTIONAL(scaling_kind, scaling))  /* if there are several rank counts */
// clang-format on

/* If the program's exit status is not 0, it is the error's code; there is a result as well if all
 * ranks reached MPI_Finalize. */
run_result *study_run(const run_question *q, const platform *p, const setup *s, GError **error);

#endif
