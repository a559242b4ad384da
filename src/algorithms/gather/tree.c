/* Tree gather. A rank collects the blocks of its subtree, nearest children first, and sends them to
 * its parent as one message. The trees are those of the broadcasts; with the binomial one:
 *
 *   round 0:  1 -b1-> 0   3 -b3-> 2
 *   round 1:  2 -b2 b3-> 0
 */
#include "algorithms/common/subtree.h"
#include "base/arith.h"
#include "schedule/call.h"

static void receive_subtrees(collsim_schedule *s, const collsim_call *call, const tree *t,
                             collsim_range held)
{
    for (int i = 0; i < t->children; i++) {
        branch child = t->child[i];

        if (t->parent == NO_RANK) {
            range_list blocks = subtree_blocks_at_root(s, call, child);
            collsim_irecv_list(s, child.rank, blocks.ranges, blocks.count);
        } else {
            collsim_irecv(s, child.rank, held_blocks(call, t, held, child));
        }
        if (tree_level_width(t, i) == 1)
            collsim_wait_all(s);
    }
}

static void gather(collsim_schedule *s, const collsim_call *call, tree t)
{
    collsim_range held = call->input;

    if (t.parent == NO_RANK)
        held = call->output;
    else if (t.children)
        held = collsim_scratch(s, t.self.size * call->count);

    collsim_copy(s, call->input,
                 t.parent == NO_RANK ? collsim_output_block(call, call->rank)
                                     : held_blocks(call, &t, held, only_self(call)));
    receive_subtrees(s, call, &t, held);
    if (t.parent != NO_RANK)
        collsim_send(s, t.parent, held);
}

static void build_binomial(collsim_schedule *s, const collsim_call *call)
{
    gather(s, call, tree_upwards(knomial_tree(call, 2)));
}

static void build_knomial(collsim_schedule *s, const collsim_call *call)
{
    gather(s, call, tree_upwards(knomial_tree(call, (int)call->parameters[0])));
}

static void build_bine(collsim_schedule *s, const collsim_call *call)
{
    gather(s, call, tree_upwards(bine_tree(call)));
}

/* A root other than rank 0 gathers into scratch memory, and then rotates all the blocks. */
static void build_openmpi(collsim_schedule *s, const collsim_call *call)
{
    if (call->rank != call->root || call->root == 0) {
        build_binomial(s, call);
        return;
    }

    collsim_range rotated = collsim_scratch(s, call->output.count);
    collsim_call by_place = subcall_by_place(call, call->input, rotated);
    collsim_include(s, &by_place, "binomial");
    copy_rotated(s, rotated, call->output, place_of(call, 0) * call->count);
}

/* From 1 KiB on, a rank sends its own block from where it is, in one datatype with the others. */
static void build_mpich(collsim_schedule *s, const collsim_call *call)
{
    tree t = tree_upwards(knomial_tree(call, 2));

    if (call_bytes(call) < KIB || t.parent == NO_RANK || t.children == 0) {
        gather(s, call, t);
        return;
    }

    collsim_range held = collsim_scratch(s, t.self.size * call->count);
    collsim_range parts[] = {call->input,
                             collsim_part(held, call->count, held.count - call->count)};
    receive_subtrees(s, call, &t, held);
    collsim_isend_list(s, t.parent, parts, LENGTH(parts));
}

COLLSIM_ALGORITHM(gather_binomial) = {
    .collective = COLLSIM_GATHER,
    .name = "binomial",
    .summary = "binomial tree, one child at a time, nearest first",
    .source = "Thakur, Rabenseifner and Gropp, IJHPCA 19(1), 2005",
    .cost = {.rounds = "lg", .messages = "p-1", .bytes = "(p-1)n"},
    .build = build_binomial,
};

COLLSIM_ALGORITHM(gather_knomial) = {
    .collective = COLLSIM_GATHER,
    .name = "knomial",
    .summary = "k-nomial tree, one level of children at a time",
    .source = "Wilkins et al., IEEE Cluster 2023",
    .parameters = {RADIX_PARAMETER(4)},
    .cost = {.rounds = KNOMIAL_LEVELS, .messages = "p-1", .bytes = "(p-1)n"},
    .build = build_knomial,
};

COLLSIM_ALGORITHM(gather_bine) = {
    .collective = COLLSIM_GATHER,
    .name = "bine",
    .summary = "binomial tree in base -2, whose messages stay nearer",
    .source = "De Sensi et al., SC 2025, arXiv:2508.17311",
    .cost = {.rounds = "lg", .messages = "p-1", .bytes = "(p-1)n"},
    .build = build_bine,
};

COLLSIM_ALGORITHM(gather_openmpi_binomial) = {
    .collective = COLLSIM_GATHER,
    .name = "openmpi/binomial",
    .summary = "binomial tree; a root other than 0 rotates all the blocks",
    .source = "Open MPI 4.1, coll_base_gather.c",
    .cost = {.rounds = "lg", .messages = "p-1", .bytes = "(p-1)n"},
    .build = build_openmpi,
};

COLLSIM_ALGORITHM(gather_mpich_binomial) = {
    .collective = COLLSIM_GATHER,
    .name = "mpich/binomial",
    .summary = "binomial tree; large blocks are forwarded with a derived datatype",
    .source = "MPICH 4.0, gather_intra_binomial.c",
    .cost = {.rounds = "lg", .messages = "p-1", .bytes = "(p-1)n"},
    .build = build_mpich,
};
