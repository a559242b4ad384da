/* Which algorithm has served which calls. Under SMPI all ranks add to one tally. */
#ifndef MPI_PMPI_SERVICES_H
#define MPI_PMPI_SERVICES_H

#include "mpi/runtime/operation.h"

#include <stdio.h>

/* Plain text, so that a row can travel between processes. */
typedef struct {
    char routine[40], collective[24];
    choice_word algorithm;
    char refusal[sizeof(problem)]; /* why it is not the one asked for; or empty */
    int64_t calls;
} service_row;

/* `served` is NULL for the MPI's own algorithm. */
void services_count(const char *routine, collsim_collective collective, const service *served);

/* NULL past the last. */
const service_row *services_at(int index);

void services_merge(const service_row *row);

/* Tells the user of every row if COLLSIM_VERBOSE is set, and else only of the refusals. */
void services_tell(void);

#endif
