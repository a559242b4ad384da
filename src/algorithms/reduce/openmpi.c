/* Open MPI's choice of reduction. It never segments, and asks for a single chain. */
#include "algorithms/common/bands.h"
#include "base/arith.h"
#include "schedule/call.h"

static const char linear[] = "openmpi/linear";
static const char chain[] = "openmpi/chain:fanout=1";
static const char pipeline[] = "openmpi/pipeline";
static const char binary[] = "openmpi/binary";
static const char binomial[] = "openmpi/binomial";
static const char in_order[] = "openmpi/in_order_binary";
static const char rabenseifner[] = "openmpi/rabenseifner";

static const rank_band ordered_bands[] = {
    {4, {{8, in_order}, {UNLIMITED, linear}}},
    {8, {{UNLIMITED, linear}}},
    {16,
     {{KIB, in_order},
      {8 * KIB, linear},
      {16 * KIB, in_order},
      {256 * KIB, linear},
      {UNLIMITED, in_order}}},
    {128, {{UNLIMITED, in_order}}},
    {256, {{512, in_order}, {KIB, linear}, {UNLIMITED, in_order}}},
    {UNLIMITED, {{UNLIMITED, in_order}}},
};

static const rank_band commutative_bands[] = {
    {4,
     {{8, rabenseifner},
      {16, binary},
      {32, pipeline},
      {256 * KIB, linear},
      {512 * KIB, pipeline},
      {MIB, chain},
      {UNLIMITED, pipeline}}},
    {8,
     {{4 * KIB, binary},
      {64 * KIB, chain},
      {256 * KIB, binomial},
      {512 * KIB, linear},
      {MIB, binomial},
      {UNLIMITED, linear}}},
    {16, {{8 * KIB, binary}, {UNLIMITED, binomial}}},
    {32, {{4 * KIB, binary}, {UNLIMITED, binomial}}},
    {256, {{UNLIMITED, binomial}}},
    {512, {{8 * KIB, binomial}, {16 * KIB, in_order}, {UNLIMITED, binomial}}},
    {2048, {{UNLIMITED, binomial}}},
    {4096,
     {{512, binomial},
      {KIB, in_order},
      {8 * KIB, binomial},
      {16 * KIB, in_order},
      {UNLIMITED, binomial}}},
    {UNLIMITED,
     {{16, binomial},
      {32, in_order},
      {KIB, binomial},
      {2 * KIB, in_order},
      {8 * KIB, binomial},
      {16 * KIB, in_order},
      {UNLIMITED, binomial}}},
};

static const char *choose(const collsim_call *call)
{
    const rank_band *bands = call->commutative ? commutative_bands : ordered_bands;
    const char *chosen = look_up_bands(bands, call->size, call_bytes(call));

    return chosen == rabenseifner && call->count < floor_power_of_two(call->size) ? linear : chosen;
}

COLLSIM_ALGORITHM(reduce_openmpi_default) = {
    .collective = COLLSIM_REDUCE,
    .name = "openmpi/default",
    .summary = "Open MPI's own choice",
    .source = "Open MPI 4.1, coll_tuned_decision_fixed.c",
    .choose = choose,
};
