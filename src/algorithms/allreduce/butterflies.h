/* The two allreduces that run on any butterfly. Both fold the ranks to a power of two first. */
#ifndef ALGORITHMS_ALLREDUCE_BUTTERFLIES_H
#define ALGORITHMS_ALLREDUCE_BUTTERFLIES_H

#include "algorithms/common/butterfly.h"
#include "algorithms/common/partial.h"

/* Peers swap whole vectors, and both reduce. */
void swap_vectors(partial sum, butterfly_kind kind);

#define SWAP_VECTORS_COST                                                                          \
    .rounds = "2lg-log2(q)", .messages = "q log2(q)+2(p-q)", .bytes = "(2lg-log2(q))n",            \
    .reduced = "lg n", .busiest = "lg n"

/* The elements in the lower half of a piece that `places` places will share. */
typedef int64_t halving_rule(int64_t count, int places);

halving_rule half_of_the_elements;

/* Peers halve what is left and reduce one half each; the finished pieces retrace those steps.
 * `sum` must work in the output. */
void halve_and_double(partial sum, butterfly_kind kind, halving_rule *lower_half);

#define HALVE_AND_DOUBLE_COST                                                                      \
    .rounds = "2lg", .messages = "2q log2(q)+2(p-q)", .bytes = "2(q-1)n/q+2min(1,p-q)n",           \
    .reduced = "(q-1)n/q+min(1,p-q)n", .busiest = "2(q-1)n/q+min(1,p-q)n"

#endif
