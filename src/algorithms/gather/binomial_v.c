/* Binomial gatherv. Only the root knows the blocks, so a rank first learns from each child how much
 * that child's subtree will send. The root is sent no sizes.
 *
 *   sizes:   3 -> 2   5 -> 4   7 -> 6,  then 6 -> 4
 *   blocks:  as in the binomial gather
 */
#include "algorithms/common/subtree.h"

/* `state` has the elements in each child's subtree, and room for those in this rank's. */
static void forward(collsim_schedule *s, const collsim_call *call, void *state)
{
    tree t = tree_upwards(knomial_tree(call, 2));
    int64_t *totals = state, *mine = &totals[t.children], filled = call->count;

    *mine = call->count;
    for (int i = 0; i < t.children; i++)
        *mine += totals[i];
    if (t.parent != call->root)
        collsim_isend_sizes(s, t.parent, mine, 1);

    collsim_range held = *mine > call->count ? collsim_scratch(s, *mine) : call->input;
    collsim_copy(s, call->input, collsim_part(held, 0, call->count));
    for (int i = 0; i < t.children; filled += totals[i++])
        collsim_recv(s, t.child[i].rank, collsim_part(held, filled, totals[i]));
    collsim_send(s, t.parent, held);
}

static void build(collsim_schedule *s, const collsim_call *call)
{
    tree t = tree_upwards(knomial_tree(call, 2));

    if (t.parent != NO_RANK) {
        int64_t *totals = collsim_allocate(s, t.children + 1, sizeof *totals);
        for (int i = 0; i < t.children; i++)
            collsim_irecv_sizes(s, t.child[i].rank, &totals[i], 1);
        collsim_then(s, forward, totals);
        return;
    }

    collsim_copy(s, call->input, collsim_output_block(call, call->rank));
    for (int i = 0; i < t.children; i++) {
        range_list blocks = subtree_blocks_at_root(s, call, t.child[i]);
        collsim_wait(s, collsim_irecv_list(s, t.child[i].rank, blocks.ranges, blocks.count));
    }
}

COLLSIM_ALGORITHM(gatherv_binomial) = {
    .collective = COLLSIM_GATHERV,
    .name = "binomial",
    .summary = "binomial tree, after the sizes of the subtrees have gone up it",
    .source = "the fixed tree on which Träff improves in arXiv:1702.05967, 2017",
    .cost = {.rounds = "2lg-1", .messages = "2(p-1)-lg", .bytes = "(3p/2-2)n", .busiest = "(p-1)n"},
    .build = build,
};
