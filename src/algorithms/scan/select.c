/* Which scan and exscan run by default, and what Open MPI and MPICH call theirs. */
#include "algorithms/common/auto.h"
#include "schedule/topology.h"

/* Doubling moves the whole vector in each of its rounds. A pipeline moves it once, after a segment
 * has crossed every rank, so its segments grow with a rank's share of the vector. On crowded nodes
 * it pays much sooner, as doubling there loads the memory and the NIC with all ranks at once. */
static const char *choose_auto(const collsim_call *call)
{
    int64_t bytes = call_bytes(call), share = bytes / call->size;

    if (is_on_gpus(call))
        return bytes <= 2 * MIB ? "hillis_steele" : "recursive_doubling";
    if (call->size <= 2 || share < 160 || bytes / node_count(call) < 4 * KIB)
        return "hillis_steele";
    if (share < 4 * KIB)
        return "pipeline:segment=2KiB";
    return share < 128 * KIB ? "pipeline:segment=8KiB" : "pipeline:segment=64KiB";
}

static const char *choose_mpich(const collsim_call *call)
{
    bool shares_nodes = ranks_per_node(call) > 1;

    return shares_nodes && topology_is_consecutive(call->topology) ? "mpich/smp"
                                                                   : "mpich/recursive_doubling";
}

COLLSIM_ALGORITHM(scan_auto) = {
    .collective = COLLSIM_SCAN,
    .name = "auto",
    .summary = "collsim's choice, by ranks, size and nodes",
    .choose = choose_auto,
};

COLLSIM_ALGORITHM(scan_openmpi_default) = {
    .collective = COLLSIM_SCAN,
    .name = "openmpi/default",
    .summary = "Open MPI's choice, which is always linear",
    .same_as = "openmpi/linear",
};

COLLSIM_ALGORITHM(scan_openmpi_linear) = {
    .collective = COLLSIM_SCAN,
    .name = "openmpi/linear",
    .summary = "the running total passes from rank to rank",
    .same_as = "linear",
};

COLLSIM_ALGORITHM(scan_openmpi_recursive_doubling) = {
    .collective = COLLSIM_SCAN,
    .name = "openmpi/recursive_doubling",
    .summary = "pairs swap subtotals at doubling distances",
    .same_as = "recursive_doubling",
};

COLLSIM_ALGORITHM(exscan_auto) = {
    .collective = COLLSIM_EXSCAN,
    .name = "auto",
    .summary = "collsim's choice, by ranks, size and nodes",
    .choose = choose_auto,
};

COLLSIM_ALGORITHM(exscan_openmpi_default) = {
    .collective = COLLSIM_EXSCAN,
    .name = "openmpi/default",
    .summary = "Open MPI's choice, which is always linear",
    .same_as = "openmpi/linear",
};

COLLSIM_ALGORITHM(exscan_openmpi_linear) = {
    .collective = COLLSIM_EXSCAN,
    .name = "openmpi/linear",
    .summary = "the running total passes from rank to rank",
    .same_as = "linear",
};

COLLSIM_ALGORITHM(exscan_openmpi_recursive_doubling) = {
    .collective = COLLSIM_EXSCAN,
    .name = "openmpi/recursive_doubling",
    .summary = "pairs swap subtotals at doubling distances",
    .same_as = "recursive_doubling",
};

COLLSIM_ALGORITHM(scan_mpich_default) = {
    .collective = COLLSIM_SCAN,
    .name = "mpich/default",
    .summary = "MPICH's choice, by nodes",
    .choose = choose_mpich,
};

COLLSIM_ALGORITHM(exscan_mpich_default) = {
    .collective = COLLSIM_EXSCAN,
    .name = "mpich/default",
    .summary = "MPICH's choice, which is always recursive doubling",
    .same_as = "mpich/recursive_doubling",
};
