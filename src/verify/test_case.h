/* One collective call on all its ranks, described by a few numbers. */
#ifndef VERIFY_TEST_CASE_H
#define VERIFY_TEST_CASE_H

#include "collsim/schedule.h"

#include <glib.h>

/* The blocks of a v-form or a reduce_scatter. */
typedef enum {
    BLOCKS_EQUAL,     /* not listed */
    BLOCKS_SPLIT,     /* not listed, the first few one longer; equal in an alltoallv */
    BLOCKS_LISTED,    /* listed, but equal and back to back */
    BLOCKS_UNEVEN,    /* of any length up to twice the count, some empty */
    BLOCKS_SCATTERED, /* uneven; where MPI allows it, with gaps and in another order on each rank */
    BLOCK_LAYOUTS
} block_layout;

typedef enum {
    NODES_NONE, /* no topology */
    NODES_BLOCK,
    NODES_CYCLIC,
    NODES_UNEVEN, /* consecutive ranks, but nodes of different sizes */
    NODES_RANDOM,
    NODE_LAYOUTS
} node_layout;

typedef struct {
    collsim_collective collective;
    int ranks, root;
    int64_t count, element_size;
    bool in_place, commutative, builtin_op, integers;
    block_layout blocks;
    node_layout nodes;
    int per_node;
    int dimensions;    /* of a torus, which needs a node layout; or 0 */
    collsim_gpus gpus; /* which need one too */
    uint64_t seed;     /* of the uneven blocks and nodes, and the torus's shape */
} test_case;

/* Equal blocks, root 0, a built-in operator, no topology. */
test_case test_case_plain(collsim_collective collective, int ranks, int64_t count,
                          int64_t element_size);

/* A test case with a call's numbers and flags, equal blocks, and every node as full as the call's
 * fullest. */
test_case test_case_like(const collsim_call *call);

/* Every rank's call, each knowing only what MPI tells that rank. */
typedef struct {
    collsim_call *calls;
    collsim_topology *topology;
    int64_t *tables;
} test_case_calls;

void test_case_set_up(const test_case *t, test_case_calls *all);
void test_case_calls_clear(test_case_calls *all);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(test_case_calls, test_case_calls_clear)

/* "6 ranks, root 5, count 7, in place" */
typedef struct {
    char text[232];
} test_case_text;

test_case_text test_case_to_text(const test_case *t);

/* The next of a repeatable series of numbers from 0 to `below - 1`. */
int64_t draw(uint64_t *state, int64_t below);

#endif
