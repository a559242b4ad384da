/* How one algorithm carries out one call, and what that costs. */
#ifndef STUDY_EXPLAIN_EXPLAIN_H
#define STUDY_EXPLAIN_EXPLAIN_H

#include "study/setup.h"

typedef struct {
    choice asked;
    bool block_form; /* a reduce_scatter is called as MPI_Reduce_scatter_block */
    int ranks, root;
    int64_t bytes; /* or -1, for a size that divides well */
} lesson;

/* A result of the kind "explain": the story of rounds.h, with
 *   algorithm   the listing's row for the one that builds the schedules; `ran`, with its parameters
 *   formula     the values of its cost formulas, if it has any
 *   legend      how to read the holdings
 *   time        see gap.h; if the setup has a platform */
json_t *study_explain(const lesson *question, const setup *s, GError **error);

#endif
