/* Binomial scatterv. Only the root knows the blocks, so the sizes of a subtree's blocks travel
 * ahead of them. A leaf is sent no sizes.
 *
 *   sizes:   0 -> 4   0 -> 2,  then 4 -> 6
 *   blocks:  as in the binomial scatter
 */
#include "algorithms/common/subtree.h"
#include "schedule/call.h"

/* `sizes` are those of this rank's subtree, by place. */
static void send_sizes(collsim_schedule *s, const collsim_call *call, const tree *t,
                       const int64_t *sizes)
{
    for (int i = 0; i < t->children; i++) {
        branch child = t->child[i];
        if (child.size > 1)
            collsim_isend_sizes(s, child.rank, &sizes[collsim_wrap(call, child.rank - call->rank)],
                                child.size);
    }
}

static int64_t sum(const int64_t *sizes, int n)
{
    return blocks_total((collsim_blocks){.counts = sizes}, n);
}

static void forward(collsim_schedule *s, const collsim_call *call, void *state)
{
    tree t = knomial_tree(call, 2);
    const int64_t *sizes = state;
    collsim_range held = collsim_scratch(s, sum(sizes, t.self.size));

    send_sizes(s, call, &t, sizes);
    collsim_recv(s, t.parent, held);
    for (int i = 0; i < t.children; i++) {
        int before = collsim_wrap(call, t.child[i].rank - call->rank);
        collsim_send(s, t.child[i].rank,
                     collsim_part(held, sum(sizes, before), sum(&sizes[before], t.child[i].size)));
    }
    collsim_copy(s, collsim_part(held, 0, call->count), call->output);
}

static void build_root(collsim_schedule *s, const collsim_call *call, const tree *t, int64_t *sizes)
{
    for (int place = 0; place < call->size; place++)
        sizes[place] = collsim_input_block(call, rank_at(call, place)).count;
    send_sizes(s, call, t, sizes);
    for (int i = 0; i < t->children; i++) {
        range_list blocks = subtree_blocks_at_root(s, call, t->child[i]);
        collsim_wait(s, collsim_isend_list(s, t->child[i].rank, blocks.ranges, blocks.count));
    }
    collsim_copy(s, collsim_input_block(call, call->rank), call->output);
}

static void build(collsim_schedule *s, const collsim_call *call)
{
    tree t = knomial_tree(call, 2);
    int64_t *sizes = collsim_allocate(s, t.self.size, sizeof *sizes);

    if (t.parent == NO_RANK) {
        build_root(s, call, &t, sizes);
    } else if (t.children) {
        collsim_irecv_sizes(s, t.parent, sizes, t.self.size);
        collsim_then(s, forward, sizes);
    } else {
        collsim_recv(s, t.parent, call->output);
    }
}

COLLSIM_ALGORITHM(scatterv_binomial) = {
    .collective = COLLSIM_SCATTERV,
    .name = "binomial",
    .summary = "binomial tree, with the sizes of the blocks sent ahead",
    .source = "the fixed tree on which Träff improves in arXiv:1702.05967, 2017",
    .cost = {.rounds = "lg+1", .messages = "p-1 + floor(p/2)-1", .bytes = "(p-1)n"},
    .build = build,
};
