"""SimGrid's solver survives thousands of flows on a fast network."""

import random

import pytest

RANKS, BLOCK = 96, 100000
PROGRAM = f"""
#include <mpi.h>
int main(int argc, char **argv)
{{
    MPI_Init(&argc, &argv);
    char *data = SMPI_SHARED_MALLOC(2 * {RANKS} * {BLOCK});
    MPI_Alltoall(data, {BLOCK}, MPI_BYTE, data + {RANKS} * {BLOCK}, {BLOCK}, MPI_BYTE,
                 MPI_COMM_WORLD);
    return MPI_Finalize();
}}
"""


def machine(collsim, speed):
    """At a speed of 1,000, the flows' own weights make the solver abort."""
    collsim("platform", "new", "--topology", "fat-tree", "--nodes", 64, "--nodes-per-switch", 8,
            "--oversubscription", 2, "--overhead", "0s",
            "--latency", f"{30000 / speed}ns", "--bandwidth", f"{speed}GB/s",
            "--node-latency", f"{300000 / speed}ns", "--node-bandwidth", f"{speed / 100}GB/s",
            "-o", f"{speed}.xml")
    return ["-p", f"{speed}.xml", "-n", RANKS, "--ranks-per-node", 4, "--no-local-cost"]


def test_a_machine_that_is_a_thousand_times_faster_takes_a_thousandth(collsim):
    def simulated(speed):
        return collsim.json("compare", "alltoall", *machine(collsim, speed), "-s", BLOCK,
                            "-a", "linear")["results"][0]["seconds"]

    (collsim.folder / "a.c").write_text(PROGRAM)
    collsim("cc", "-o", "a", "a.c")
    run, = collsim.json("run", "--no-compute", *machine(collsim, 1000), "--use", "alltoall=linear",
                        "a")["results"]
    assert [simulated(1000), run["seconds"]] == pytest.approx([simulated(1) / 1000] * 2, 1e-3)


def test_all_to_alls_on_full_nodes_take_no_less_than_their_bound(collsim, shipped):
    platform = shipped.stem
    chance = random.Random(platform)
    cores = collsim.json("platform", "show", platform)["results"][0]["host_kinds"][0]["cores"]
    per_node = min(cores, chance.choice([4, 8, 16]))
    result = collsim.json("compare", "alltoall", "-p", platform, "--ranks-per-node", per_node,
                          "-n", per_node * chance.randint(3, 7), "-s", 2 ** chance.randint(8, 16),
                          "-a", "linear,openmpi/linear,scattered", "--why")
    assert len(result["why"]) == 3
    for row, why in zip(result["results"], result["why"]):
        assert row["seconds"] >= why["lower_bound"]["seconds"] > 0


@pytest.mark.parametrize("topology", ["torus", "dragonfly", "fat-tree"])
def test_the_lazy_solver_gives_the_times_of_the_full_one(collsim, topology):
    """The machine is so slow that it does not matter which events fall within one nanosecond."""
    collsim("platform", "new", "--topology", topology, "--nodes", 64, "--latency", "1s",
            "--bandwidth", "12500B/s", "--node-latency", "300ms", "--node-bandwidth", "10kB/s",
            "--overhead", "200ms", "-o", "lazy.xml")
    collsim.edited(collsim.folder / "lazy.xml", "full.xml",
                   ("<config>", '<config><prop id="network/optim" value="Full"/>'))
    for collective in "alltoall", "allgather", "allreduce":
        lazy, full = (
            [row.get("seconds") for row in collsim.json(
                "compare", collective, "-p", platform, "-n", 13, "--ranks-per-node", 4,
                "--placement", "random", "-s", "512,300000", "--no-local-cost")["results"]]
            for platform in ("lazy.xml", "full.xml"))
        assert lazy == pytest.approx(full, 1e-5) and any(lazy)
