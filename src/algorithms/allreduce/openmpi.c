/* Open MPI's choice of allreduce, by the bytes in the vector. It never sets a segment. */
#include "algorithms/common/bands.h"
#include "base/arith.h"
#include "schedule/call.h"

static const char linear[] = "openmpi/basic_linear";
static const char nonoverlapping[] = "openmpi/nonoverlapping";
static const char doubling[] = "openmpi/recursive_doubling";
static const char ring[] = "openmpi/ring";
static const char segmented[] = "openmpi/segmented_ring";
static const char rabenseifner[] = "openmpi/rabenseifner";

static const rank_band ordered[] = {
    {4, {{128 * KIB, doubling}, {UNLIMITED, linear}}},
    {8, {{UNLIMITED, doubling}}},
    {16, {{MIB, doubling}, {UNLIMITED, nonoverlapping}}},
    {128, {{UNLIMITED, doubling}}},
    {256, {{128 * KIB, nonoverlapping}, {512 * KIB, doubling}, {UNLIMITED, nonoverlapping}}},
    {512, {{4 * KIB, nonoverlapping}, {512 * KIB, doubling}, {UNLIMITED, nonoverlapping}}},
    {UNLIMITED, {{2 * KIB, nonoverlapping}, {UNLIMITED, doubling}}},
};

static const rank_band commutative[] = {
    {4,
     {{8, ring},
      {4 * KIB, doubling},
      {8 * KIB, ring},
      {16 * KIB, doubling},
      {64 * KIB, ring},
      {256 * KIB, segmented},
      {UNLIMITED, rabenseifner}}},
    {8, {{16, ring}, {8 * KIB, doubling}, {UNLIMITED, rabenseifner}}},
    {16, {{8 * KIB, doubling}, {UNLIMITED, rabenseifner}}},
    {32, {{64, segmented}, {4 * KIB, doubling}, {UNLIMITED, rabenseifner}}},
    {64, {{128, segmented}, {UNLIMITED, rabenseifner}}},
    {128, {{256 * KIB, doubling}, {UNLIMITED, rabenseifner}}},
    {256, {{128 * KIB, nonoverlapping}, {256 * KIB, doubling}, {UNLIMITED, rabenseifner}}},
    {512, {{4 * KIB, nonoverlapping}, {UNLIMITED, rabenseifner}}},
    {2048, {{2 * KIB, nonoverlapping}, {16 * KIB, doubling}, {UNLIMITED, rabenseifner}}},
    {4096,
     {{2 * KIB, nonoverlapping},
      {4 * KIB, segmented},
      {16 * KIB, doubling},
      {UNLIMITED, rabenseifner}}},
    {UNLIMITED,
     {{2 * KIB, nonoverlapping},
      {16 * KIB, segmented},
      {32 * KIB, doubling},
      {UNLIMITED, rabenseifner}}},
};

static const char *choose(const collsim_call *call)
{
    const char *chosen =
        look_up_bands(call->commutative ? commutative : ordered, call->size, call_bytes(call));

    if ((chosen == ring || chosen == segmented) && call->count < call->size)
        return doubling;
    if (chosen == rabenseifner && call->count < floor_power_of_two(call->size))
        return linear;
    return chosen;
}

COLLSIM_ALGORITHM(allreduce_openmpi_default) = {
    .collective = COLLSIM_ALLREDUCE,
    .name = "openmpi/default",
    .summary = "Open MPI's own choice",
    .source = "Open MPI 4.1, coll_tuned_decision_fixed.c",
    .choose = choose,
};
