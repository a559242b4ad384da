/* How `collsim run` counts a program's computation, and gives its threads their cores. */
#ifndef STUDY_RUN_COMPUTATION_H
#define STUDY_RUN_COMPUTATION_H

#include "base/record.h"
#include "platform/placement.h"
#include "study/run/executable.h"

enum {
    MAX_THREADS = 1024
};

typedef struct {
    bool no_compute, measure_cpu;
    int threads; /* cores for each rank; 0 if not given, which is one */
} computation_options;

/* "none", "declared" or "measured", which includes whatever is declared. */
const char *computation_kind(const computation_options *o, const executable *exe);

/* As placement_new. Unless the options say how many ranks a node gets, it spreads the ranks so that
 * each has a core for each of its threads. */
placement *computation_place(const computation_options *o, const platform *p, int ranks,
                             const placement_options *given, GError **error);

/* Sets the environment of the run, and adds SimGrid's options. */
void computation_prepare(const computation_options *o, const executable *exe, const platform *p,
                         const placement *where, GStrvBuilder *options);

/* Adds a note if some threads have no core of their own. */
void computation_add_notes(const computation_options *o, const executable *exe, const platform *p,
                           const placement *where, string_list *notes);

#endif
