"""Sweeps in compare and replay. On textbook, n bytes take 10 us and (n + 16) ns."""

import csv
import itertools

import pytest

LONE = ["compare", "bcast", "-p", "textbook", "-n", 2, "-s", 984]


def table(collsim, *question):
    return list(csv.DictReader(collsim(*question, "--csv").stdout.splitlines()))


@pytest.fixture
def replay(collsim):
    (collsim.folder / "t").write_text(
        "collsim-trace 1\nranks 2\nall compute 1ms\nall bcast 984 root=0\n")
    return ["replay", "t", "-p", "textbook"]


def test_a_sweep_gives_the_rows_of_its_single_questions(collsim):
    where = ["-p", "infiniband-hdr", "-n", 8, "-s", "64KiB", "-a", "binomial"]
    swept = collsim.json("compare", "allreduce,bcast", *where, "--ranks-per-node", "2..16:x4,16")
    single = [collsim.json("compare", collective, *where, "--ranks-per-node", per_node)
              for collective in ("allreduce", "bcast") for per_node in (2, 8)]
    assert swept["results"] == [result["results"][0] for result in single]
    assert swept["winners"] == [result["winners"][0] for result in single]
    assert swept["axes"] == ["collective", "ranks_per_node"] and not swept["crossovers"]


def test_every_combination_has_a_row_and_every_axis_a_column(collsim):
    rows = table(collsim, "compare", "bcast,reduce", "-p", "textbook,fat-tree", "-n", 4, "-s", "4K",
                 "--ranks-per-node", "1,2", "--oversubscribe", "--what-if", "bandwidth=2",
                 "-a", "pipeline:segment=1KiB..2KiB")
    axes = {"collective": ["bcast", "reduce"], "platform": ["textbook", "fat-tree"],
            "ranks_per_node": ["1", "2"], "bandwidth_factor": ["1.0", "2.0"],
            "segment": ["1024", "2048"]}
    assert [tuple(map(row.get, axes)) for row in rows] == list(itertools.product(*axes.values()))


@pytest.mark.parametrize("text, labels", [
    ("pipeline:segment=512..2KiB,linear",
     ["pipeline:segment=512", "pipeline:segment=1KiB", "pipeline:segment=2KiB", "linear"]),
    ("knomial:radix=2,3, 5..9:+4", [f"knomial:radix={radix}" for radix in (2, 3, 5, 9)]),
    ("chain:segment=1K..4K:x4:fanout=2,3",
     [f"chain:segment={s}KiB:fanout={f}" for s in (1, 4) for f in (2, 3)])])
def test_parameters_take_lists_and_ranges(collsim, text, labels):
    assert [row["algorithm"] for row in collsim.json(*LONE, "-a", text)["results"]] == labels


def test_a_name_is_for_the_collectives_that_have_it(collsim):
    rows = table(collsim, "compare", "allreduce,barrier", *LONE[2:], "-a", "ring,dissemination")
    assert [(row["collective"], row["algorithm"], row["bytes"]) for row in rows] == [
        ("allreduce", "ring", "984"), ("barrier", "dissemination", "0")]


@pytest.mark.parametrize("text, factors", [
    ("latency=2..8", [(2, 1), (4, 1), (8, 1)]),
    ("latency=0..0.3:+0.1", [(0, 1), (0.1, 1), (0.2, 1), (0.3, 1)]),
    ("latency=3,5x,bandwidth=0.25..0.5", [(3, 0.25), (3, 0.5), (5, 0.25), (5, 0.5)])])
def test_what_ifs_follow_the_machine_as_it_is(collsim, replay, text, factors):
    for question, computation in ([*LONE, "-a", "linear"], 0), (replay, 1e-3):
        rows = table(collsim, *question, "--what-if", text)
        assert [(float(row["latency_factor"]), float(row.get("bandwidth_factor", 1)))
                for row in rows] == [(1, 1), *factors]
        assert [float(row["seconds"]) for row in rows] == pytest.approx(
            [computation + 10e-6 * latency + 1e-6 / bandwidth
             for latency, bandwidth in [(1, 1), *factors]])


def test_a_replay_tries_each_algorithm_under_each_what_if(collsim, replay):
    rows = table(collsim, *replay, "--what-if", "speed=2", "--compare", "bcast",
                 "-a", "knomial:radix=2,4")
    assert [(row["speed_factor"], row["radix"]) for row in rows] == [
        ("1.0", ""), ("2.0", ""), ("1.0", "2"), ("1.0", "4"), ("2.0", "2"), ("2.0", "4")]
    for row in rows:
        assert float(row["computation_seconds"]) == pytest.approx(1e-3 / float(row["speed_factor"]))
        assert float(row["communication_seconds"]) == pytest.approx(11e-6)


def test_why_names_the_what_if(collsim):
    first, second = collsim.json(*LONE, "-a", "linear", "--what-if", "latency=2", "--why")["why"]
    assert "conditions" not in first and second["conditions"] == "with latency=2"


def test_a_changed_machines_times_are_no_measurements(collsim):
    (collsim.folder / "a.csv").write_text(
        collsim(*LONE, "-a", "linear", "--what-if", "latency=2", "--csv").stdout)
    assert "a.csv:3: this row is of a machine changed by 'latency=2'" in collsim(
        "validate", "a.csv", "-p", "textbook", status=2).stderr


@pytest.mark.parametrize("collective, ranks, sizes", [
    ("bcast", 2, [16, 256, 4 << 10, 64 << 10, 1 << 20, 16 << 20]),
    ("gather", "2,1024", [16, 256, 4 << 10]),
    ("bcast", "2,1025", [16, 4 << 10, 1 << 20])])
def test_without_sizes_the_range_suits_the_ranks(collsim, collective, ranks, sizes):
    rows = collsim.json("compare", collective, "-p", "textbook", "-n", ranks, "-a", "binomial",
                        "--oversubscribe")["results"]
    assert [row["bytes"] for row in rows if row["ranks"] == 2] == sizes


@pytest.mark.parametrize("arguments, said", [
    ("bcast,alreduce", "did you mean allreduce"),
    ("bcast,", "there is no collective ''"),
    ("reduce_scatter,reduce_scatter_block", "one at a time"),
    ("bcast,alltoall -a binomial", "no algorithm of alltoall"),
    ("bcast,reduce -a binomial,binomal", "did you mean binomial"),
    ("bcast -a pipeline:segment=8K,binomal", "did you mean binomial"),
    ("bcast -a pipeline:segment=64K..4K", "cannot use 'segment=64K..4K'"),
    ("bcast -a knomial:radix=1..4", "'radix=1': bcast knomial takes radix=N"),
    ("bcast -a pipeline:segment=1..1G:+1", "more than 1000 combinations"),
    ("bcast --ranks-per-node 1,0", "--ranks-per-node: cannot use '0'"),
    ("bcast --what-if latency=1..4:x1", "cannot use 'latency=1..4:x1'"),
    ("bcast --what-if bandwidth=0..4", "cannot use 'bandwidth=0'"),
    ("bcast --what-if speed=2", "a collective has none"),
    ("bcast --what-if ranks-per-node=2 --ranks-per-node 1,4", "both vary"),
])
def test_bad_sweeps(collsim, arguments, said):
    assert said in collsim("compare", *arguments.split(), *LONE[2:], status=2).stderr


def test_scale_takes_no_sweep(collsim, replay):
    assert "goes in --what-if" in collsim(*replay, "--scale", "speed=1..2", status=2).stderr


def test_gpus_have_bus_bandwidths_and_protocols_by_name(collsim):
    question = ["compare", "allreduce,allgather", "-p", "a100", "-n", 4, "-s", "64KiB",
                "-a", "nccl/ring:protocol=ll,simple,nccl/default"]
    rows = table(collsim, *question)
    assert [row["protocol"] for row in rows if "ring" in row["algorithm"]] == ["ll", "simple"] * 2
    for row in rows:
        buffer, factor = (65536, 1.5) if row["collective"] == "allreduce" else (4 * 65536, 0.75)
        assert float(row["bus_bandwidth"]) == pytest.approx(factor * buffer / float(row["seconds"]))
    assert "bus bandwidth" in collsim(*question).stdout


def test_platforms_with_and_without_gpus_have_their_own_algorithms(collsim):
    question = ["compare", "allreduce", "-p", "textbook,a100", "-n", 2, "-s", 64]
    result = collsim.json(*question)
    assert [winner["platform"] for winner in result["winners"]] == ["textbook", "a100"]
    for winner in result["winners"]:
        rows = [row for row in result["results"]
                if row["platform"] == winner["platform"] and row["status"] == "ok"]
        assert winner["seconds"] == pytest.approx(min(row["seconds"] for row in rows))
        assert {"bus_bandwidth" in row for row in rows} == {winner["platform"] == "a100"}
    assert "nccl/default" in collsim(*question).stdout
