/* A comparison's rows, case by case. A case is one collective on one machine at one size. */
#ifndef STUDY_COMPARE_CASES_H
#define STUDY_COMPARE_CASES_H

#include "study/compare/compare.h"

/* What tells cases apart. The rows run through the last one fastest. */
typedef enum {
    AXIS_COLLECTIVE,
    AXIS_PLATFORM,
    AXIS_RANKS,
    AXIS_RANKS_PER_NODE,
    AXIS_WHAT_IF,
    AXIS_BYTES,
    CASE_AXES
} case_axis;
ENUM(case_axis, "collective", "platform", "ranks", "ranks_per_node", "what_if", "bytes")

typedef struct {
    compare_row *rows; /* one for each candidate that suits the platform */
    size_t count;
    const compare_winner *winner; /* NULL if no row has a time, or until they are ranked */
} compare_case;

PLAIN_LIST(case_list, compare_case)

case_list cases_of(const compare_result *result);

bool is_swept(const compare_result *result, case_axis axis);

/* Whether two rows are of one case, leaving one axis aside, or none for CASE_AXES. */
bool same_case(const compare_result *result, const compare_row *a, const compare_row *b,
               case_axis but_for);

/* "at 4 per node with latency=2", as far as those are swept and not left aside; or NULL. */
string case_conditions(const compare_result *result, const compare_row *row, case_axis but_for);

/* "allreduce of 1 MiB on 64 ranks of fat-tree at 4 per node with latency=2", less one axis. */
string case_to_text(const compare_result *result, const compare_row *row, case_axis but_for);

#endif
