/* How one algorithm carries out one call, and what that costs. */
#ifndef STUDY_EXPLAIN_EXPLAIN_H
#define STUDY_EXPLAIN_EXPLAIN_H

#include "study/explain/gap.h"
#include "study/listing.h"

typedef struct {
    choice asked;
    bool block_form; /* a reduce_scatter is called as MPI_Reduce_scatter_block */
    int ranks, root;
    int64_t bytes; /* or -1, for a size that divides well */
} explain_question;

// clang-format off
RECORD(explain_settings,
    FIELD(collsim_collective, collective)
    FIELD(string, algorithm)
    FIELD(int, ranks) FIELD(int, nodes) FIELD(int64_t, bytes)
    OPTIONAL(int, root))

RESULT(explain_result,
    FIELD(explain_settings, settings)
    FIELD(round_row_list, results)
    FIELD(string, ran) /* the algorithm that builds the schedules, with its parameters */
    FIELD(listed_algorithm, algorithm)
    FIELD(string, legend)   /* how to read the runs of blocks */
    OPTIONAL(cost, formula) /* the values of its cost formulas, if it has any */
    FIELD(tally, counted)
    OPTIONAL_INLINE(initial_blocks, data)
    OPTIONAL(time_gap, time)) /* if the setup has a platform */
// clang-format on

explain_result *study_explain(const explain_question *question, const setup *s, GError **error);

#endif
