/* Open MPI's choice of reduce-scatter, and its aliases of our algorithms. MPI_Reduce_scatter goes
 * by the bytes in all blocks. MPI_Reduce_scatter_block, whose blocks are not listed, goes by those
 * in one, and has algorithms of its own: their names have `block_` in front here. */
#include "algorithms/common/bands.h"
#include "base/arith.h"
#include "schedule/call.h"

static const char non_overlapping[] = "openmpi/non_overlapping";
static const char halving[] = "openmpi/recursive_halving";
static const char ring[] = "openmpi/ring";
static const char butterfly[] = "openmpi/butterfly";
static const char block_linear[] = "openmpi/block_basic_linear";
static const char block_doubling[] = "openmpi/block_recursive_doubling";
static const char block_halving[] = "openmpi/block_recursive_halving";
static const char block_butterfly[] = "openmpi/block_butterfly";

static const rank_band listed[] = {
    {4, {{64 * KIB, ring}, {128 * KIB, butterfly}, {UNLIMITED, ring}}},
    {8, {{8, non_overlapping}, {256 * KIB, halving}, {UNLIMITED, ring}}},
    {32, {{256 * KIB, halving}, {UNLIMITED, ring}}},
    {64, {{64, non_overlapping}, {2 * KIB, halving}, {512 * KIB, butterfly}, {UNLIMITED, ring}}},
    {128,
     {{256, non_overlapping},
      {512, halving},
      {2 * KIB, butterfly},
      {4 * KIB, halving},
      {UNLIMITED, butterfly}}},
    {256, {{256, non_overlapping}, {512, halving}, {UNLIMITED, butterfly}}},
    {512, {{256, non_overlapping}, {KIB, halving}, {UNLIMITED, butterfly}}},
    {1024,
     {{512, non_overlapping},
      {2 * KIB, halving},
      {8 * KIB, butterfly},
      {16 * KIB, halving},
      {UNLIMITED, butterfly}}},
    {2048,
     {{512, non_overlapping},
      {4 * KIB, halving},
      {16 * KIB, butterfly},
      {32 * KIB, halving},
      {UNLIMITED, butterfly}}},
    {4096, {{512, non_overlapping}, {4 * KIB, halving}, {UNLIMITED, butterfly}}},
    {UNLIMITED, {{KIB, non_overlapping}, {8 * KIB, halving}, {UNLIMITED, butterfly}}},
};

static const rank_band equal[] = {
    {4,
     {{4, block_doubling},
      {8, block_butterfly},
      {16, block_halving},
      {128, block_butterfly},
      {256, block_halving},
      {4 * KIB, block_butterfly},
      {8 * KIB, block_halving},
      {128 * KIB, block_butterfly},
      {UNLIMITED, block_linear}}},
    {8,
     {{8, block_halving},
      {32, block_doubling},
      {256, block_butterfly},
      {8 * KIB, block_halving},
      {16 * KIB, block_butterfly},
      {MIB, block_halving},
      {UNLIMITED, block_linear}}},
    {16,
     {{4, block_linear},
      {32, block_halving},
      {128, block_butterfly},
      {512 * KIB, block_halving},
      {4 * MIB, block_linear},
      {UNLIMITED, block_butterfly}}},
    {32,
     {{32, block_linear},
      {512 * KIB, block_halving},
      {2 * MIB, block_linear},
      {4 * MIB, block_halving},
      {UNLIMITED, block_butterfly}}},
    {UNLIMITED,
     {{4, block_halving},
      {16, block_linear},
      {64 * KIB, block_butterfly},
      {256 * KIB, block_linear},
      {UNLIMITED, block_butterfly}}},
};

static const char *choose(const collsim_call *call)
{
    if (!call->input_blocks.counts && blocks_are_equal(call->input_blocks, call->size))
        return call->commutative ? look_up_bands(equal, call->size, call_bytes(call))
                                 : block_linear;
    if (!call->commutative)
        return non_overlapping;
    return look_up_bands(listed, call->size, call->input.count * call->element_size);
}

static const char *choose_block_butterfly(const collsim_call *call)
{
    return is_power_of_two(call->size) ? "butterfly_permuted" : "butterfly";
}

COLLSIM_ALGORITHM(reduce_scatter_openmpi_default) = {
    .collective = COLLSIM_REDUCE_SCATTER,
    .name = "openmpi/default",
    .summary = "Open MPI's own choice",
    .source = "Open MPI 4.1, coll_tuned_decision_fixed.c",
    .choose = choose,
};

COLLSIM_ALGORITHM(reduce_scatter_openmpi_recursive_halving) = {
    .collective = COLLSIM_REDUCE_SCATTER,
    .name = "openmpi/recursive_halving",
    .summary = "recursive halving on a copy of the input, without empty messages",
    .source = "Open MPI 4.1",
    .same_as = "mpich/recursive_halving",
};

COLLSIM_ALGORITHM(reduce_scatter_openmpi_butterfly) = {
    .collective = COLLSIM_REDUCE_SCATTER,
    .name = "openmpi/butterfly",
    .summary = "halve the blocks at distances 1, 2, 4, ..., then send each to its owner",
    .source = "Open MPI 4.1",
    .same_as = "butterfly",
};

COLLSIM_ALGORITHM(reduce_scatter_openmpi_block_recursive_doubling) = {
    .collective = COLLSIM_REDUCE_SCATTER,
    .name = "openmpi/block_recursive_doubling",
    .summary = "swap all blocks but the group's own at distances 1, 2, 4, ...",
    .source = "Open MPI 4.1",
    .needs = COLLSIM_NEEDS_EQUAL_BLOCKS,
    .same_as = "recursive_doubling",
};

COLLSIM_ALGORITHM(reduce_scatter_openmpi_block_recursive_halving) = {
    .collective = COLLSIM_REDUCE_SCATTER,
    .name = "openmpi/block_recursive_halving",
    .summary = "recursive halving on a copy of the input",
    .source = "Open MPI 4.1",
    .needs = COLLSIM_NEEDS_EQUAL_BLOCKS,
    .same_as = "mpich/recursive_halving",
};

COLLSIM_ALGORITHM(reduce_scatter_openmpi_block_butterfly) = {
    .collective = COLLSIM_REDUCE_SCATTER,
    .name = "openmpi/block_butterfly",
    .summary = "butterfly; for a power of two, on blocks in bit-reversed order",
    .source = "Open MPI 4.1",
    .needs = COLLSIM_NEEDS_EQUAL_BLOCKS,
    .choose = choose_block_butterfly,
};
