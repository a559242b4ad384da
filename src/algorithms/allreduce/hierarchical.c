/* Hierarchical allreduce. Each node reduces to its leader, the leaders run an allreduce, and each
 * broadcasts on its node. Only one rank of a node uses the network, however the ranks are placed.
 *
 *   nodes {0 2} {1 3}:  2 -> 0   3 -> 1;   0 <-> 1;   0 -> 2   1 -> 3
 */
#include "algorithms/common/nodes.h"

static void by_levels(collsim_schedule *s, const collsim_call *call, const char *within,
                      const char *across)
{
    bool alone = node_group(call).size == 1;
    collsim_range node_sum = leads_node(call) ? call->output : (collsim_range){0};
    collsim_call reduce = node_subcall(call, COLLSIM_REDUCE, call->input, node_sum);
    collsim_call bcast = node_subcall(call, COLLSIM_BCAST, call->output, call->output);

    if (alone)
        collsim_copy(s, call->input, node_sum);
    else
        collsim_include(s, &reduce, "%s", within);
    if (leads_node(call)) {
        collsim_call leaders = leaders_subcall(call, COLLSIM_ALLREDUCE, node_sum, node_sum);
        collsim_include(s, &leaders, "%s", across);
    }
    if (!alone)
        collsim_include(s, &bcast, "%s", within);
}

static void build(collsim_schedule *s, const collsim_call *call)
{
    by_levels(s, call, "binomial", "recursive_doubling");
}

static void build_circulant(collsim_schedule *s, const collsim_call *call)
{
    by_levels(s, call, "binomial", "circulant");
}

static void build_mpich(collsim_schedule *s, const collsim_call *call)
{
    by_levels(s, call, "mpich/default", "mpich/default");
}

#define SHORT_VECTOR_COST                                                                          \
    .rounds = "2ceil(log2(c))+2ceil(log2(m))-floor(log2(m))", .messages = "2(p-m)+m log2(m)",      \
    .bytes = "(2ceil(log2(c))+2ceil(log2(m))-floor(log2(m)))n",                                    \
    .reduced = "(ceil(log2(c))+ceil(log2(m)))n"

COLLSIM_ALGORITHM(allreduce_hierarchical) = {
    .collective = COLLSIM_ALLREDUCE,
    .name = "hierarchical",
    .summary = "binomial trees inside the nodes, recursive doubling between them",
    .source = "Kielmann et al., PPoPP 1999",
    .needs = COLLSIM_NEEDS_COMMUTATIVE,
    .in_place = true,
    .cost = {SHORT_VECTOR_COST, .busiest = "(ceil(log2(c))+floor(log2(m)))n"},
    .build = build,
};

COLLSIM_ALGORITHM(allreduce_hierarchical_circulant) = {
    .collective = COLLSIM_ALLREDUCE,
    .name = "hierarchical_circulant",
    .summary = "binomial trees inside the nodes, reduce-scatter and allgather between them",
    .source = "Kielmann et al., PPoPP 1999; Träff, arXiv:2410.14234, 2024",
    .needs = COLLSIM_NEEDS_COMMUTATIVE,
    .in_place = true,
    .cost = {.rounds = "2ceil(log2(c))+2ceil(log2(m))",
             .messages = "2(p-m)+2m ceil(log2(m))",
             .bytes = "2(ceil(log2(c))+(m-1)/m)n",
             .reduced = "(ceil(log2(c))+(m-1)/m)n",
             .busiest = "(ceil(log2(c))+2(m-1)/m)n"},
    .build = build_circulant,
};

COLLSIM_ALGORITHM(allreduce_mpich_smp) = {
    .collective = COLLSIM_ALLREDUCE,
    .name = "mpich/smp",
    .summary = "MPICH's choices inside the nodes and between them; the cost is for short vectors",
    .source = "MPICH 4.0",
    .needs = COLLSIM_NEEDS_COMMUTATIVE,
    .in_place = true,
    .cost = {SHORT_VECTOR_COST, .busiest = "min(1,p-1)n"},
    .build = build_mpich,
};
