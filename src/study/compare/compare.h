/* Which algorithm wins: a collective's time by platform, ranks, size and algorithm. */
#ifndef STUDY_COMPARE_COMPARE_H
#define STUDY_COMPARE_COMPARE_H

#include "study/candidates.h"
#include "study/compare/skew.h"

typedef struct {
    collsim_collective collective;
    bool block_form; /* a reduce_scatter is called as MPI_Reduce_scatter_block */
    GArray *candidates;
    GArray *ranks, *sizes; /* int64_t, ascending */
    int root;
    int64_t element_size; /* of a reduction; a size that it does not divide gets a divisor of it */
    double max_messages;  /* in a cell; a larger one is skipped */
    skew skew;
    const double *model_error; /* for all platforms, or NULL for each one's own */
} comparison;

void comparison_clear(comparison *question);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(comparison, comparison_clear)

/* A result of the kind "compare". Cells that fail are rows of it, not errors. */
json_t *study_compare(const comparison *question, const setup *s, GError **error);

#endif
