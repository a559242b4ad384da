/* Open MPI's choice of gather, by the size of one block, and its linear algorithms. */
#include "algorithms/common/bands.h"
#include "base/arith.h"
#include "schedule/call.h"

static const char linear[] = "openmpi/basic_linear";
static const char binomial[] = "openmpi/binomial";
static const char linear_sync[] = "openmpi/linear_sync";

static const rank_band bands[] = {
    {4,
     {{2, linear_sync},
      {4, linear},
      {32 * KIB, binomial},
      {64 * KIB, linear},
      {128 * KIB, binomial},
      {UNLIMITED, linear_sync}}},
    {8,
     {{KIB, binomial},
      {8 * KIB, linear},
      {32 * KIB, binomial},
      {256 * KIB, linear},
      {UNLIMITED, linear_sync}}},
    {256, {{UNLIMITED, binomial}}},
    {512, {{2 * KIB, binomial}, {8 * KIB, linear}, {UNLIMITED, binomial}}},
    {UNLIMITED, {{UNLIMITED, binomial}}},
};

static const char *choose(const collsim_call *call)
{
    return look_up_bands(bands, call->size, call_bytes(call));
}

COLLSIM_ALGORITHM(gather_openmpi_default) = {
    .collective = COLLSIM_GATHER,
    .name = "openmpi/default",
    .summary = "Open MPI's own choice",
    .source = "Open MPI 4.1, coll_tuned_decision_fixed.c",
    .choose = choose,
};

COLLSIM_ALGORITHM(gather_openmpi_basic_linear) = {
    .collective = COLLSIM_GATHER,
    .name = "openmpi/basic_linear",
    .summary = "the root receives from one rank after another",
    .source = "Open MPI 4.1, coll_base_gather.c",
    .same_as = "linear",
};

COLLSIM_ALGORITHM(gatherv_openmpi_basic_linear) = {
    .collective = COLLSIM_GATHERV,
    .name = "openmpi/basic_linear",
    .summary = "the root receives from one rank after another",
    .source = "Open MPI 4.1, coll_basic_gatherv.c",
    .same_as = "linear",
};

COLLSIM_ALGORITHM(gatherv_openmpi_default) = {
    .collective = COLLSIM_GATHERV,
    .name = "openmpi/default",
    .summary = "Open MPI's own choice",
    .source = "Open MPI 4.1, coll_basic_gatherv.c",
    .same_as = "openmpi/basic_linear",
};
