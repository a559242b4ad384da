/* Where tuning looks: the rank counts, the sizes and the candidates. */
#ifndef STUDY_TUNE_SPACE_H
#define STUDY_TUNE_SPACE_H

#include "study/export/export.h"

/* The given counts of ranks or nodes, and between two that are powers of two, a prime in each
 * octave: an algorithm that does well there does not depend on the count's factors. */
int64_t_list space_counts(int64_t_list given);

/* The rank counts that get the rules of the one at `index`. `counts` are those of space_counts():
 * the ranks themselves, or their nodes. Many algorithms are at their best where that count is a
 * power of two, so the rules of such a count serve no other count. */
interval space_ranks_around(int64_t_list ranks, int64_t_list counts, size_t index);

/* The sizes to tune without -s; fewer if the rules cannot depend on the size. */
int64_t_list space_default_sizes(const target *t, collsim_collective collective);

/* The target's algorithms, each with the parameters worth trying. */
choice_list space_candidates(const target *t, collsim_collective collective, int ranks,
                             int64_t bytes);

/* Whether the choice cuts so many bytes into more segments than are ever tried. */
bool space_is_too_fine(const choice *c, int64_t bytes);

bool differ_in_segment_only(const choice *a, const choice *b);

/* A round size near the geometric mean of two; or `high` if they are within 25% or 8 bytes. */
int64_t size_midway(int64_t low, int64_t high);

#endif
