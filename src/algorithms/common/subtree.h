/* Where the blocks of a subtree lie, in a gather or a scatter. */
#ifndef ALGORITHMS_COMMON_SUBTREE_H
#define ALGORITHMS_COMMON_SUBTREE_H

#include "algorithms/common/tree.h"

/* The ranges that make up one message. */
typedef struct {
    collsim_range *ranges;
    int count;
    int64_t elements;
} range_list;

/* A subtree's blocks in the root's buffer, where they may wrap round the end or be listed. */
range_list subtree_blocks_at_root(collsim_schedule *s, const collsim_call *call, branch subtree);

/* A subtree's equal blocks in `held`, which has those of all `t->self` from its first rank on. */
collsim_range held_blocks(const collsim_call *call, const tree *t, collsim_range held,
                          branch subtree);

/* The calling rank without its descendants. */
branch only_self(const collsim_call *call);

/* The same call among ranks renumbered by place, so that its root is rank 0. */
collsim_call subcall_by_place(const collsim_call *call, collsim_range input, collsim_range output);

/* Copies `from` to `to`, starting `shift` elements in and wrapping round. */
void copy_rotated(collsim_schedule *s, collsim_range from, collsim_range to, int64_t shift);

#endif
