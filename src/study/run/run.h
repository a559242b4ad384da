/* A program from `collsim cc`, run on a simulated machine. */
#ifndef STUDY_RUN_RUN_H
#define STUDY_RUN_RUN_H

#include "study/setup.h"

typedef struct {
    char **words; /* the program and its arguments */
    int ranks;
    const char *use;   /* as COLLSIM_USE, or NULL */
    const char *rules; /* a file, or NULL */
    const char *trace; /* to record, or NULL */
    bool measure_cpu;
    int output; /* the program's standard output; -1 for ours */
} run_question;

/* A result of the kind "run", with one row: program, arguments, platform, ranks, ranks_per_node,
 * seconds, exit_status, and algorithms (routine, collective, algorithm, calls, refusal).
 *
 * If the program's exit status is not 0, it is the error's code; there is a result as well if all
 * ranks reached MPI_Finalize. */
json_t *study_run(const run_question *q, const setup *s, GError **error);

#endif
