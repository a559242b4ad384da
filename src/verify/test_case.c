#include "verify/test_case.h"

#include "base/arith.h"
#include "base/interrupts.h"
#include "schedule/call.h"
#include "schedule/collective.h"
#include "schedule/topology.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

int64_t draw(uint64_t *state, int64_t below)
{
    uint64_t x = scramble(*state);

    *state += SPLITMIX_STEP;
    return (int64_t)(x % (uint64_t)below);
}

test_case test_case_plain(collsim_collective collective, int ranks, int64_t count,
                          int64_t element_size)
{
    return (test_case){.collective = collective,
                       .ranks = ranks,
                       .count = count,
                       .element_size = element_size,
                       .commutative = true,
                       .builtin_op = true};
}

test_case test_case_like(const collsim_call *call)
{
    int per_node = call->topology ? call->topology->fullest : 1;
    collsim_gpus gpus = call->topology ? call->topology->gpus : (collsim_gpus){0};

    return (test_case){.collective = call->collective,
                       .ranks = call->size,
                       .root = call->root,
                       .count = call->count,
                       .element_size = call->element_size,
                       .in_place = call->in_place,
                       .commutative = call->commutative,
                       .builtin_op = call->builtin_op,
                       .integers = call->integers,
                       .nodes = per_node == 1 && !gpus.count              ? NODES_NONE
                                : topology_is_consecutive(call->topology) ? NODES_BLOCK
                                                                          : NODES_CYCLIC,
                       .per_node = per_node,
                       .gpus = gpus};
}

/* ---- Where the ranks are --------------------------------------------------------------------- */

static void label_nodes(const test_case *t, int *labels)
{
    int nodes = (int)ceil_div(t->ranks, t->per_node);
    uint64_t state = t->seed;

    for (int rank = 0; rank < t->ranks; rank++) {
        if (t->nodes == NODES_BLOCK)
            labels[rank] = rank / t->per_node;
        else if (t->nodes == NODES_CYCLIC)
            labels[rank] = rank % nodes;
        else if (t->nodes == NODES_UNEVEN)
            labels[rank] = rank && draw(&state, t->per_node) ? labels[rank - 1] : rank;
        else
            labels[rank] = (int)draw(&state, nodes);
    }
}

/* Deals the prime factors of the number of ranks out to the dimensions. */
static void shape_torus(const test_case *t, collsim_topology *topology)
{
    uint64_t state = t->seed;

    topology->dimensions = t->dimensions;
    for (int i = 0; i < t->dimensions; i++)
        topology->extent[i] = 1;
    for (int rest = t->ranks, factor = 2; t->dimensions > 0 && rest > 1; factor++)
        for (; rest % factor == 0; rest /= factor)
            topology->extent[draw(&state, t->dimensions)] *= factor;
}

static collsim_topology *place_ranks(const test_case *t)
{
    g_autofree int *labels = g_new(int, t->ranks);

    label_nodes(t, labels);
    collsim_topology *topology = topology_new(t->ranks, labels);
    if (!topology)
        out_of_memory();
    shape_torus(t, topology);
    topology_set_gpus(topology, t->gpus, NULL);
    return topology;
}

/* ---- Blocks ---------------------------------------------------------------------------------- */

static collsim_blocks unlisted_blocks(const test_case *t)
{
    bool split = t->blocks == BLOCKS_SPLIT && t->collective != COLLSIM_ALLTOALLV;
    return (collsim_blocks){.each = t->count, .extra = split ? (int)(t->seed % t->ranks) : 0};
}

/* The length of block `index` as `rank` sends it, or else as it receives it. */
static int64_t block_length(const test_case *t, int rank, int index, bool sent)
{
    if (t->blocks < BLOCKS_UNEVEN)
        return t->count + (index < unlisted_blocks(t).extra);

    uint64_t pair = index;
    if (t->collective == COLLSIM_ALLTOALLV) {
        /* In place, what two ranks send each other is equally long. */
        bool forward = t->in_place ? rank < index : sent;
        pair = forward ? (uint64_t)rank * t->ranks + index : (uint64_t)index * t->ranks + rank;
    }

    uint64_t state = t->seed + (pair << 20);
    return draw(&state, 4) ? draw(&state, 2 * t->count + 1) : 0;
}

/* Fills in 2 * ranks integers at `table`. */
static collsim_blocks list_blocks(const test_case *t, int rank, bool sent, int64_t *table)
{
    bool scattered = t->blocks == BLOCKS_SCATTERED && t->collective != COLLSIM_REDUCE_SCATTER;
    int64_t *counts = table, *offsets = table + t->ranks, *order = counts, offset = 0;
    uint64_t state = t->seed * 31 + 2 * (uint64_t)rank + sent;

    for (int i = 0; i < t->ranks; i++) {
        int64_t other = scattered ? draw(&state, i + 1) : i;
        order[i] = order[other];
        order[other] = i;
    }
    for (int i = 0; i < t->ranks; i++) {
        offset += scattered ? draw(&state, 3) : 0;
        offsets[order[i]] = offset;
        offset += block_length(t, rank, (int)order[i], sent);
    }
    for (int i = 0; i < t->ranks; i++)
        counts[i] = block_length(t, rank, i, sent);
    return (collsim_blocks){.counts = counts, .offsets = offsets};
}

/* `tables` has room for 4 * ranks integers for each rank, or is NULL for unlisted blocks. */
static collsim_blocks blocks_of(const test_case *t, int rank, bool sent, int64_t *tables)
{
    if (!tables)
        return unlisted_blocks(t);
    return list_blocks(t, rank, sent, tables + (2 * (size_t)rank + sent) * 2 * t->ranks);
}

static collsim_call rank_call(const test_case *t, int rank, const test_case_calls *all)
{
    const collective_info *info = collective_of(t->collective);
    bool knows_blocks = !info->rooted || rank == t->root;
    collsim_call call = {
        .collective = t->collective,
        .rank = rank,
        .size = t->ranks,
        .root = t->root,
        .count = block_length(t, rank, rank, true),
        .element_size = t->element_size,
        .in_place = t->in_place,
        .commutative = t->commutative,
        .builtin_op = t->builtin_op,
        .integers = t->integers,
        .topology = all->topology,
    };

    if (info->input == SHAPE_LISTED && knows_blocks)
        call.input_blocks = blocks_of(t, rank, true, all->tables);
    if (info->output == SHAPE_LISTED && knows_blocks)
        call.output_blocks = blocks_of(t, rank, false, all->tables);
    call_lay_out(&call);
    return call;
}

void test_case_set_up(const test_case *t, test_case_calls *all)
{
    bool listed = t->blocks >= BLOCKS_LISTED;

    *all = (test_case_calls){
        .calls = g_new(collsim_call, t->ranks),
        .topology = t->nodes == NODES_NONE ? NULL : place_ranks(t),
        .tables = listed ? g_new0(int64_t, 4 * (size_t)t->ranks * t->ranks) : NULL,
    };
    for (int rank = 0; rank < t->ranks; rank++)
        all->calls[rank] = rank_call(t, rank, all);
}

void test_case_calls_clear(test_case_calls *all)
{
    g_free(all->calls);
    free(all->topology);
    g_free(all->tables);
}

test_case_text test_case_to_text(const test_case *t)
{
    static const char *const blocks[BLOCK_LAYOUTS] = {"", ", the first blocks longer",
                                                      ", listed blocks", ", uneven blocks",
                                                      ", uneven blocks in any order"};
    static const char *const nodes[NODE_LAYOUTS] = {"", "block", "cyclic", "uneven", "random"};
    const collective_info *info = collective_of(t->collective);
    char root[24] = "", count[64] = "", placement[64] = "", rails[24] = "";
    test_case_text word;

    if (info->rooted)
        snprintf(root, sizeof root, ", root %d", t->root);
    if (info->reduces)
        snprintf(count, sizeof count, ", count %" PRId64 " of %" PRId64 "-byte elements", t->count,
                 t->element_size);
    else if (t->collective != COLLSIM_BARRIER)
        snprintf(count, sizeof count, ", count %" PRId64, t->count);
    if (t->nodes != NODES_NONE)
        snprintf(placement, sizeof placement, ", %s placement of %d per node%s", nodes[t->nodes],
                 t->per_node, t->dimensions ? " on a torus" : "");
    if (t->nodes != NODES_NONE && t->gpus.rails > 1)
        snprintf(rails, sizeof rails, ", %d rails", t->gpus.rails);
    snprintf(word.text, sizeof word.text, "%d rank%s%s%s%s%s%s%s%s", t->ranks,
             t->ranks == 1 ? "" : "s", root, count, blocks[t->blocks],
             t->in_place ? ", in place" : "",
             t->integers      ? ", integers"
             : t->builtin_op  ? ""
             : t->commutative ? ", user operator"
                              : ", non-commutative",
             placement, rails);
    return word;
}
