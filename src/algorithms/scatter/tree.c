/* Tree scatter. A rank receives the blocks of its subtree as one message, and passes on those of
 * its children, farthest first. The trees are those of the broadcasts; with the binomial one:
 *
 *   round 0:  0 -b2 b3-> 2
 *   round 1:  0 -b1-> 1   2 -b3-> 3
 */
#include "algorithms/common/subtree.h"

/* Returns the blocks of this rank's subtree, once it has them. */
static collsim_range receive_subtree(collsim_schedule *s, const collsim_call *call, const tree *t)
{
    if (t->parent == NO_RANK)
        return call->input;

    collsim_range held =
        t->children ? collsim_scratch(s, t->self.size * call->count) : call->output;
    collsim_recv(s, t->parent, held);
    return held;
}

static void keep_own(collsim_schedule *s, const collsim_call *call, const tree *t,
                     collsim_range held)
{
    collsim_range own = t->parent == NO_RANK ? collsim_input_block(call, call->rank)
                                             : held_blocks(call, t, held, only_self(call));
    collsim_copy(s, own, call->output);
}

static void send_subtrees(collsim_schedule *s, const collsim_call *call, const tree *t,
                          collsim_range held)
{
    for (int i = 0; i < t->children; i++) {
        branch child = t->child[i];
        collsim_range run = held_blocks(call, t, held, child);
        range_list blocks = t->parent == NO_RANK ? subtree_blocks_at_root(s, call, child)
                                                 : (range_list){&run, 1, run.count};
        bool ends_level = tree_level_width(t, i) == 1;

        if (ends_level && blocks.ranges[0].count == blocks.elements)
            collsim_send(s, child.rank, blocks.ranges[0]);
        else
            collsim_isend_list(s, child.rank, blocks.ranges, blocks.count);
        if (ends_level)
            collsim_wait_all(s);
    }
}

static void scatter(collsim_schedule *s, const collsim_call *call, tree t)
{
    collsim_range held = receive_subtree(s, call, &t);

    send_subtrees(s, call, &t, held);
    keep_own(s, call, &t, held);
}

static void build_binomial(collsim_schedule *s, const collsim_call *call)
{
    scatter(s, call, knomial_tree(call, 2));
}

static void build_knomial(collsim_schedule *s, const collsim_call *call)
{
    scatter(s, call, knomial_tree(call, (int)call->parameters[0]));
}

static void build_bine(collsim_schedule *s, const collsim_call *call)
{
    scatter(s, call, bine_tree(call));
}

/* In both libraries a root other than rank 0 first rotates all the blocks, so that its own comes
 * first. If this rank is such a root, appends all its steps. */
static bool scatters_rotated(collsim_schedule *s, const collsim_call *call, const char *algorithm)
{
    if (call->rank != call->root || call->root == 0)
        return false;

    collsim_range rotated = collsim_scratch(s, call->input.count);
    collsim_range own = call->in_place ? collsim_part(rotated, 0, call->count) : call->output;
    collsim_call by_place = subcall_by_place(call, rotated, own);

    copy_rotated(s, call->input, rotated, call->root * call->count);
    collsim_include(s, &by_place, "%s", algorithm);
    return true;
}

static void build_openmpi(collsim_schedule *s, const collsim_call *call)
{
    if (scatters_rotated(s, call, "openmpi/binomial"))
        return;

    tree t = knomial_tree(call, 2);
    collsim_range held = receive_subtree(s, call, &t);
    keep_own(s, call, &t, held);
    send_subtrees(s, call, &t, held);
}

static void build_mpich(collsim_schedule *s, const collsim_call *call)
{
    if (!scatters_rotated(s, call, "binomial"))
        build_binomial(s, call);
}

COLLSIM_ALGORITHM(scatter_binomial) = {
    .collective = COLLSIM_SCATTER,
    .name = "binomial",
    .summary = "binomial tree, one child at a time, farthest first",
    .source = "Thakur, Rabenseifner and Gropp, IJHPCA 19(1), 2005",
    .cost = {.rounds = "lg", .messages = "p-1", .bytes = "(p-1)n"},
    .build = build_binomial,
};

COLLSIM_ALGORITHM(scatter_knomial) = {
    .collective = COLLSIM_SCATTER,
    .name = "knomial",
    .summary = "k-nomial tree, one level of children at a time",
    .source = "Wilkins et al., IEEE Cluster 2023",
    .parameters = {RADIX_PARAMETER(4)},
    .cost = {.rounds = KNOMIAL_LEVELS, .messages = "p-1", .bytes = "(p-1)n"},
    .build = build_knomial,
};

COLLSIM_ALGORITHM(scatter_bine) = {
    .collective = COLLSIM_SCATTER,
    .name = "bine",
    .summary = "binomial tree in base -2, whose messages stay nearer",
    .source = "De Sensi et al., SC 2025, arXiv:2508.17311",
    .cost = {.rounds = "lg", .messages = "p-1", .bytes = "(p-1)n"},
    .build = build_bine,
};

COLLSIM_ALGORITHM(scatter_openmpi_binomial) = {
    .collective = COLLSIM_SCATTER,
    .name = "openmpi/binomial",
    .summary = "binomial tree on rotated blocks; a rank copies its own before it sends",
    .source = "Open MPI 4.1, coll_base_scatter.c",
    .cost = {.rounds = "lg", .messages = "p-1", .bytes = "(p-1)n"},
    .build = build_openmpi,
};

COLLSIM_ALGORITHM(scatter_mpich_binomial) = {
    .collective = COLLSIM_SCATTER,
    .name = "mpich/binomial",
    .summary = "binomial tree on rotated blocks",
    .source = "MPICH 4.0, scatter_intra_binomial.c",
    .cost = {.rounds = "lg", .messages = "p-1", .bytes = "(p-1)n"},
    .build = build_mpich,
};
