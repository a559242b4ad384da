/* Two ways to reduce vectors up a tree. Both leave the result at the call's root, which costs one
 * more message if the tree's top is another rank. */
#ifndef ALGORITHMS_REDUCE_UP_TREE_H
#define ALGORITHMS_REDUCE_UP_TREE_H

#include "algorithms/common/segments.h"
#include "algorithms/common/tree.h"

/* The k-nomial tree for a reduction, nearest children first. Where order matters its top is rank 0,
 * so that no subtree wraps round. */
tree ordered_knomial_tree(const collsim_call *call, int radix);

/* Whole vectors, from one level of children after another, with no copies. Keeps order if each
 * child's subtree follows all that came before it. Not for calls in place. */
void reduce_by_levels(collsim_schedule *s, const collsim_call *call, tree t, int top);

/* Segment by segment and child by child, combining one arrival while the next is received. Keeps
 * order if each child's subtree precedes all that came before it. */
void reduce_by_segments(collsim_schedule *s, const collsim_call *call, tree t, int top,
                        int64_t segment);

/* The rank at the top of ordered_knomial_tree. */
int ordered_top(const collsim_call *call);

/* The output at the root; elsewhere, fresh scratch memory of that size. */
collsim_range room_for_result(collsim_schedule *s, const collsim_call *call);

/* Moves the result from rank `top` to the root's output. */
void hand_to_root(collsim_schedule *s, const collsim_call *call, int top, collsim_range result);

#endif
