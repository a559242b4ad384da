/* Which barrier runs by default, and what Open MPI and MPICH call theirs. */
#include "algorithms/common/auto.h"

/* A higher radix saves rounds where a rank has a NIC to itself. */
static const char *choose_auto(const collsim_call *call)
{
    if (is_hierarchical(call))
        return "hierarchical";
    return is_crowded(call) ? "dissemination" : "dissemination:radix=4";
}

static const char *choose_openmpi(const collsim_call *call)
{
    int p = call->size;

    if (p >= 4 && p < 8)
        return "openmpi/linear";
    if (p < 64)
        return "openmpi/recursive_doubling";
    return (p >= 256 && p < 512) || (p >= 1024 && p < 4096) ? "openmpi/tree" : "openmpi/bruck";
}

static const char *choose_mpich(const collsim_call *call)
{
    return ranks_per_node(call) > 1 ? "mpich/smp" : "mpich/dissemination";
}

COLLSIM_ALGORITHM(barrier_auto) = {
    .collective = COLLSIM_BARRIER,
    .name = "auto",
    .summary = "collsim's choice, by nodes",
    .choose = choose_auto,
};

COLLSIM_ALGORITHM(barrier_openmpi_default) = {
    .collective = COLLSIM_BARRIER,
    .name = "openmpi/default",
    .summary = "Open MPI's choice, by ranks",
    .choose = choose_openmpi,
};

COLLSIM_ALGORITHM(barrier_mpich_default) = {
    .collective = COLLSIM_BARRIER,
    .name = "mpich/default",
    .summary = "MPICH's choice, by nodes",
    .choose = choose_mpich,
};

COLLSIM_ALGORITHM(barrier_openmpi_linear) = {
    .collective = COLLSIM_BARRIER,
    .name = "openmpi/linear",
    .summary = "all report to rank 0, which releases them in turn",
    .same_as = "linear",
};

COLLSIM_ALGORITHM(barrier_openmpi_double_ring) = {
    .collective = COLLSIM_BARRIER,
    .name = "openmpi/double_ring",
    .summary = "a token goes twice round the ring",
    .same_as = "double_ring",
};

COLLSIM_ALGORITHM(barrier_openmpi_recursive_doubling) = {
    .collective = COLLSIM_BARRIER,
    .name = "openmpi/recursive_doubling",
    .summary = "pairs swap signals at doubling distances",
    .same_as = "recursive_doubling",
};

COLLSIM_ALGORITHM(barrier_openmpi_two_proc) = {
    .collective = COLLSIM_BARRIER,
    .name = "openmpi/two_proc",
    .summary = "two ranks swap signals",
    .needs = COLLSIM_NEEDS_TWO_RANKS,
    .same_as = "recursive_doubling",
};

COLLSIM_ALGORITHM(barrier_openmpi_tree) = {
    .collective = COLLSIM_BARRIER,
    .name = "openmpi/tree",
    .summary = "up and down a binomial tree",
    .same_as = "binomial",
};

COLLSIM_ALGORITHM(barrier_mpich_dissemination) = {
    .collective = COLLSIM_BARRIER,
    .name = "mpich/dissemination",
    .summary = "each rank signals those at doubling distances ahead",
    .same_as = "dissemination",
};
