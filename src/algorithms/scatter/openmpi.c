/* Open MPI's choice of scatter, by the size of one block, and its linear algorithms. */
#include "algorithms/common/bands.h"
#include "base/arith.h"
#include "schedule/call.h"

static const char linear[] = "openmpi/basic_linear";
static const char binomial[] = "openmpi/binomial";
static const char linear_nb[] = "openmpi/linear_nb";

static const rank_band bands[] = {
    {4, {{2, linear_nb}, {128 * KIB, linear}, {256 * KIB, linear_nb}, {UNLIMITED, linear}}},
    {8,
     {{2 * KIB, binomial},
      {4 * KIB, linear},
      {8 * KIB, binomial},
      {32 * KIB, linear},
      {MIB, linear_nb},
      {UNLIMITED, linear}}},
    {16, {{16 * KIB, binomial}, {MIB, linear_nb}, {UNLIMITED, linear}}},
    {32, {{16 * KIB, binomial}, {32 * KIB, linear}, {UNLIMITED, linear_nb}}},
    {64, {{512, binomial}, {8 * KIB, linear_nb}, {16 * KIB, binomial}, {UNLIMITED, linear_nb}}},
    {UNLIMITED, {{512, binomial}, {UNLIMITED, linear_nb}}},
};

static const char *choose(const collsim_call *call)
{
    return look_up_bands(bands, call->size, call_bytes(call));
}

COLLSIM_ALGORITHM(scatter_openmpi_default) = {
    .collective = COLLSIM_SCATTER,
    .name = "openmpi/default",
    .summary = "Open MPI's own choice",
    .source = "Open MPI 4.1, coll_tuned_decision_fixed.c",
    .choose = choose,
};

COLLSIM_ALGORITHM(scatter_openmpi_basic_linear) = {
    .collective = COLLSIM_SCATTER,
    .name = "openmpi/basic_linear",
    .summary = "the root sends to one rank after another",
    .source = "Open MPI 4.1, coll_base_scatter.c",
    .same_as = "linear",
};

COLLSIM_ALGORITHM(scatter_openmpi_linear_nb) = {
    .collective = COLLSIM_SCATTER,
    .name = "openmpi/linear_nb",
    .summary = "the root sends to all ranks at once",
    .source = "Open MPI 4.1, coll_base_scatter.c",
    .same_as = "concurrent",
};

COLLSIM_ALGORITHM(scatterv_openmpi_basic_linear) = {
    .collective = COLLSIM_SCATTERV,
    .name = "openmpi/basic_linear",
    .summary = "the root sends to one rank after another",
    .source = "Open MPI 4.1, coll_basic_scatterv.c",
    .same_as = "linear",
};

COLLSIM_ALGORITHM(scatterv_openmpi_default) = {
    .collective = COLLSIM_SCATTERV,
    .name = "openmpi/default",
    .summary = "Open MPI's own choice",
    .source = "Open MPI 4.1, coll_basic_scatterv.c",
    .same_as = "openmpi/basic_linear",
};
