"""GPU platforms in unusual uses: shared GPUs, parts of a job, grids and hand-written files."""

import re

import pytest
from pytest import approx

GIB, NIC, NVLINK = 1 << 30, 25e9, 240e9

SPLIT = """
#include <mpi.h>
#include <stdlib.h>
int main(int argc, char **argv)
{
    int rank, count = 1 << 20;
    float *vector = calloc(count, sizeof *vector);
    MPI_Comm part;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_split(MPI_COMM_WORLD, rank % 4 ? MPI_UNDEFINED : 0, rank, &part);
    if (part != MPI_COMM_NULL)
        MPI_Allreduce(MPI_IN_PLACE, vector, count, MPI_FLOAT, MPI_SUM, part);
    return MPI_Finalize();
}
"""

BARRIER = """
#include <collsim/schedule.h>
static void build(collsim_schedule *s, const collsim_call *call)
{
    collsim_fork(s, (collsim_stream){0});
    collsim_include(s, call, "auto");
}
COLLSIM_ALGORITHM(forked) = {.collective = COLLSIM_BARRIER, .name = "forked", .build = build};
"""


def test_ranks_that_share_a_gpu_share_its_link(collsim):
    result = collsim.json("compare", "allreduce", "-a", "nccl/ring:protocol=simple", "-p", "a100",
                          "-n", 16, "--ranks-per-node", 16, "--oversubscribe", "-s", GIB, "--why")
    assert result["results"][0]["seconds"] == approx(2 * (2 * 15 / 16) * GIB / NVLINK, rel=0.025)
    assert result["why"][0]["links"]["busiest"][0]["utilisation"] > 0.95


def test_the_far_route_leaves_the_leaf(collsim):
    routes = collsim.json("platform", "show", "a100")["results"][0]["routes"]
    assert [(route["route"], len(route["links"])) for route in routes] == [
        ("inside", 0), ("near", 2), ("far", 4)]


@pytest.mark.parametrize("size, cause", [("256MiB", "the GPUs' links"), (8, "starting the call")])
def test_why_blames_neither_the_network_nor_reductions_inside_a_node(collsim, size, cause):
    why, = collsim.json("compare", "allreduce", "-a", "nccl/ring", "-p", "a100", "-n", 2,
                        "-s", size, "--why")["why"]
    assert cause in why["cause"]


def test_a_grid_refuses_streams(collsim):
    rows = collsim.json("matmul", "-p", "a100", "--n", 512, "--nb", 64, "--grid", "1x2",
                        "--bcast", "nccl/ring,binomial")["results"]
    row, = (row for row in rows if row.get("bcast") == "nccl/ring")
    assert row["status"] == "not-applicable" and "cannot run on a grid" in row["reason"]


def test_a_barrier_has_no_streams(collsim):
    (collsim.folder / "forked.c").write_text(BARRIER)
    row, = collsim.json("check", "-n", 2, "--plugin", "forked.c", status=1)["results"]
    assert "a barrier cannot have streams" in row["reason"]


@pytest.mark.parametrize("name", ["reduce-rate", "copy-rate", "nic-rate"])
def test_gpus_do_not_get_the_defaults_of_cores(collsim, root, name):
    text = (root / "platforms" / "a100.xml").read_text()
    (collsim.folder / "p.xml").write_text(re.sub(f'<prop id="collsim/{name}".*', "", text))
    assert f"GPUs but no collsim/{name}" in collsim("platform", "show", "p.xml", status=2).stderr


def test_a_communicator_keeps_its_gpus_rails_in_a_run_as_in_a_replay(collsim):
    """GPUs 0 and 4 have different NICs, although they are neighbours in the communicator."""
    collsim("platform", "new", *"--nodes 2 --gpus 8 --gpu a100 --network hdr --nics 4".split(),
            "-o", "p.xml")
    (collsim.folder / "split.c").write_text(SPLIT)
    collsim("cc", "-o", "split", "split.c")
    options = "-p", "p.xml", "--use", "allreduce=nccl/ring:protocol=simple:channels=16"
    run, = collsim.json("run", "-n", 16, "--no-compute", "--record", "t", *options,
                        "./split")["results"]
    replay, = collsim.json("replay", "t", *options)["results"]
    assert run["seconds"] == approx(replay["seconds"], rel=0.02)
    assert run["seconds"] < 1.5 * (4 << 20) / NIC


@pytest.mark.parametrize("old, new, cause", [
    (' loopback_bw="240GBps" loopback_lat="2us"', "", "no link between them"),
    ("<!-- A leaf", '<prop id="collsim/flow-rate" value="1e9"/><!-- A leaf', "does not apply")])
def test_what_gpus_would_ignore_or_lack_is_refused(collsim, root, old, new, cause):
    text = (root / "platforms" / "a100.xml").read_text()
    (collsim.folder / "p.xml").write_text(text.replace(old, new))
    assert cause in collsim("platform", "show", "p.xml", status=2).stderr


def test_a_what_if_scales_all_of_nccls_latency_between_nodes(collsim):
    plain, doubled = collsim.json(*"compare allgather -a nccl/ring -p a100 -n 11 -s 8".split(),
                                  "--ranks-per-node", 1, "--what-if", "latency=2")["results"]
    assert doubled["seconds"] - plain["seconds"] == pytest.approx(10 * 4e-6, rel=0.01)


def test_a_matrix_must_fit_the_gpus_that_have_ranks(collsim):
    row, = collsim.json(*"hpl -p h100 --grid 1x1 --n 120000 --nb 1024".split())["results"]
    assert row["status"] == "not-applicable" and "74.5 GiB" in row["reason"]


def test_mpi_on_gpus_is_said_to_be_ideal(collsim):
    question = ["compare", "allreduce", "-p", "a100", "-n", 8, "-s", 8, "-a"]
    assert "ideal GPU-aware MPI" in collsim(*question, "nccl/ring,ring").stderr
    assert collsim(*question, "nccl/ring").stderr == ""


@pytest.mark.parametrize("collective, size", [
    ("allreduce", "4MiB"), ("bcast", "1MiB"), ("reduce", "4MiB"), ("scan", "128KiB"),
    ("allgather", "64KiB"), ("reduce_scatter", "8KiB"), ("alltoall", "256")])
def test_auto_counts_the_launches_and_the_nics(collsim, collective, size):
    """Its rules for CPU nodes are 3 to 40 times slower than the best here."""
    rows = collsim.json("compare", collective, "-p", "a100", "-n", 32, "-s", size)["results"]
    seconds = {row["algorithm"]: row["seconds"] for row in rows
               if row["status"] == "ok" and not row["algorithm"].startswith("nccl/")}
    assert seconds["auto"] < 1.5 * min(seconds.values())


@pytest.mark.parametrize("platform, has_gpus", [("a100", True), ("fat-tree", False)])
def test_a_result_gives_nccls_costs_only_on_gpus(collsim, platform, has_gpus):
    result = collsim.json("compare", "barrier", "-p", platform, "-n", 2, "-a", "linear")
    assert ("collsim/nccl-launch" in result["platform"]["settings"]) == has_gpus
