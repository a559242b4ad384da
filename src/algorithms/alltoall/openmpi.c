/* Open MPI's choice of all-to-all, by the bytes in one block, and its aliases of our algorithms. */
#include "algorithms/alltoall/forms.h"
#include "algorithms/common/bands.h"
#include "base/arith.h"
#include "schedule/call.h"

static const char linear[] = "openmpi/linear";
static const char pairwise[] = "openmpi/pairwise";
static const char bruck[] = "openmpi/modified_bruck";
static const char linear_sync[] = "openmpi/linear_sync";
static const char two_proc[] = "openmpi/two_proc";
static const char basic_linear[] = "openmpi/basic_linear";

static const rank_band equal[] = {
    {3,
     {{2, pairwise},
      {4, two_proc},
      {16, pairwise},
      {64, two_proc},
      {256, pairwise},
      {4 * KIB, two_proc},
      {32 * KIB, pairwise},
      {256 * KIB, linear_sync},
      {MIB, two_proc},
      {UNLIMITED, pairwise}}},
    {8,
     {{8 * KIB, linear_sync},
      {16 * KIB, linear},
      {64 * KIB, linear_sync},
      {512 * KIB, linear},
      {MIB, pairwise},
      {UNLIMITED, linear}}},
    {16, {{256 * KIB, linear_sync}, {UNLIMITED, linear}}},
    {32,
     {{4, linear_sync},
      {512, bruck},
      {8 * KIB, linear_sync},
      {32 * KIB, linear},
      {256 * KIB, linear_sync},
      {512 * KIB, linear},
      {UNLIMITED, linear_sync}}},
    {64, {{512, bruck}, {512 * KIB, linear}, {UNLIMITED, linear_sync}}},
    {128,
     {{KIB, bruck},
      {2 * KIB, linear},
      {4 * KIB, linear_sync},
      {256 * KIB, linear},
      {UNLIMITED, pairwise}}},
    {256, {{KIB, bruck}, {2 * KIB, linear_sync}, {256 * KIB, linear}, {UNLIMITED, pairwise}}},
    {512, {{KIB, bruck}, {8 * KIB, linear_sync}, {32 * KIB, linear}, {UNLIMITED, pairwise}}},
    {1024,
     {{512, bruck},
      {8 * KIB, linear_sync},
      {16 * KIB, linear},
      {128 * KIB, linear_sync},
      {256 * KIB, linear},
      {UNLIMITED, pairwise}}},
    {2048,
     {{512, bruck},
      {KIB, linear_sync},
      {2 * KIB, linear},
      {16 * KIB, linear_sync},
      {256 * KIB, linear},
      {UNLIMITED, linear_sync}}},
    {4096,
     {{KIB, bruck},
      {4 * KIB, linear_sync},
      {8 * KIB, linear},
      {128 * KIB, linear_sync},
      {UNLIMITED, linear}}},
    {UNLIMITED,
     {{2 * KIB, bruck},
      {8 * KIB, linear_sync},
      {16 * KIB, linear},
      {32 * KIB, linear_sync},
      {64 * KIB, linear},
      {UNLIMITED, linear_sync}}},
};

static const rank_band listed[] = {
    {4, {{UNLIMITED, pairwise}}},    {64, {{UNLIMITED, basic_linear}}},
    {128, {{UNLIMITED, pairwise}}},  {256, {{UNLIMITED, basic_linear}}},
    {1024, {{UNLIMITED, pairwise}}}, {UNLIMITED, {{UNLIMITED, basic_linear}}},
};

static const char *choose(const collsim_call *call)
{
    if (call->in_place)
        return "in_place";
    if (call->collective == COLLSIM_ALLTOALLV)
        return look_up_bands(listed, call->size, 0);
    return call->size == 1 ? linear : look_up_bands(equal, call->size, call_bytes(call));
}

static const char *choose_sync(const collsim_call *call)
{
    return call->parameters[0] ? "windowed" : "linear";
}

ALLTOALL_AND_V(openmpi_default, .name = "openmpi/default", .summary = "Open MPI's own choice",
               .source = "Open MPI 4.1, coll_tuned_decision_fixed.c", .choose = choose);

COLLSIM_ALGORITHM(alltoall_openmpi_linear) = {
    .collective = COLLSIM_ALLTOALL,
    .name = "openmpi/linear",
    .summary = "every receive and send is posted at once",
    .source = "Open MPI 4.1",
    .needs = COLLSIM_NEEDS_NOT_IN_PLACE,
    .same_as = "linear",
};

COLLSIM_ALGORITHM(alltoall_openmpi_pairwise) = {
    .collective = COLLSIM_ALLTOALL,
    .name = "openmpi/pairwise",
    .summary = "one send and one receive at a time",
    .source = "Open MPI 4.1",
    .needs = COLLSIM_NEEDS_NOT_IN_PLACE,
    .same_as = "pairwise",
};

COLLSIM_ALGORITHM(alltoall_openmpi_linear_sync) = {
    .collective = COLLSIM_ALLTOALL,
    .name = "openmpi/linear_sync",
    .summary = "linear, with a bound on open transfers if one is set",
    .source = "Open MPI 4.1",
    .parameters = {{"window", "receives, and sends, that may be open at once; 0: all", 0, 0,
                    1 << 20, false}},
    .needs = COLLSIM_NEEDS_NOT_IN_PLACE,
    .choose = choose_sync,
};

COLLSIM_ALGORITHM(alltoall_openmpi_two_proc) = {
    .collective = COLLSIM_ALLTOALL,
    .name = "openmpi/two_proc",
    .summary = "two ranks swap blocks",
    .source = "Open MPI 4.1",
    .needs = COLLSIM_NEEDS_TWO_RANKS | COLLSIM_NEEDS_NOT_IN_PLACE,
    .same_as = "pairwise",
};
