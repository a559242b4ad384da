/* Which algorithm has served which calls. Under SMPI all ranks add to one tally. */
#ifndef MPI_PMPI_USAGE_H
#define MPI_PMPI_USAGE_H

#include "mpi/runtime/operation.h"

/* Plain text, so that a row can travel between processes. */
typedef struct {
    char routine[40], collective[24];
    choice_text algorithm;
    char refusal[sizeof(problem)]; /* why it is not the one asked for; or empty */
    int64_t calls;
} usage_row;

/* `served` is NULL for the MPI's own algorithm. */
void usage_count(const char *routine, collsim_collective collective, const algorithm_used *served);

/* NULL past the last. */
const usage_row *usage_at(int index);

void usage_merge(const usage_row *row);

/* Prints every row if COLLSIM_VERBOSE is set, and otherwise only those with a refusal. */
void usage_report(void);

#endif
