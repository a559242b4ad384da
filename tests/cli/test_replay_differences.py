"""The difference between two replays, as computation and communication."""

import csv

import pytest


@pytest.fixture
def replay(collsim):
    """Three ranks wait for rank 0, which computes for 1 ms and sleeps for 1 ms."""
    (collsim.folder / "t").write_text(
        "collsim-trace 1\nranks 4\n0 compute 1Mflop\n0 sleep 1ms\n0 send 1 984\n1 recv 0 984\n")
    collsim.edited("textbook", "other.xml", ("1Gf", "4Gf"), ("5us", "15us"))
    return ["replay", "t", "-p", "textbook"]


def differences(rows):
    return [(pytest.approx(float(row["computation_difference"]), abs=1e-9),
             pytest.approx(float(row["communication_difference"]), abs=1e-9)) for row in rows]


def test_waiting_for_computation_is_computation(collsim, replay):
    question = [*replay, "--what-if", "speed=2", "--what-if", "latency=3",
                "--what-if", "speed=0.5,latency=0.5"]
    expected = [(0, 0), (-0.5e-3, 0), (0, 20e-6), (1e-3, -5e-6)]
    assert differences(collsim.json(*question)["results"]) == expected
    assert differences(csv.DictReader(collsim(*question, "--csv").stdout.splitlines())) == expected
    assert "+1.00 ms -5.00 µs" in " ".join(collsim(*question).stdout.split())


def test_platforms_differ_by_cores_only_where_flops_are_declared(collsim, replay):
    question = [*replay, "-p", "other.xml"]
    assert differences(collsim.json(*question)["results"]) == [(0, 0), (-0.75e-3, 20e-6)]
    trace = collsim.folder / "t"
    trace.write_text(trace.read_text().replace("1Mflop", "1ms"))
    assert differences(collsim.json(*question)["results"]) == [(0, 0), (0, 20e-6)]
