"""MPI_Alltoallw, neighbourhood collectives and one-sided calls: run, recorded and replayed.

The programs check their own data, and do so on the real MPI too."""

import re
from pathlib import Path

import pytest

HERE = Path(__file__).parent
STEADY = ["typed_blocks", "neighbors", "halos", "fences", "locks", "epochs", "flavors"]
PLATFORMS = [["-p", "ethernet-1g", "--ranks-per-node", 1],
             ["-p", HERE / "nodes.xml", "--ranks-per-node", 4],
             ["-p", HERE.parent / "sim" / "calibrated.xml", "--ranks-per-node", 2],
             ["-p", "textbook"]]


def run(collsim, compiled, features, *options, ranks=6):
    return collsim.seconds("run", "-n", ranks, *options, compiled("features"), *features)


@pytest.mark.parametrize("feature", STEADY + ["short_rings", "contention", "watching"])
def test_a_replay_takes_the_time_of_its_run(collsim, replay, compiled, feature):
    for where in PLATFORMS:
        direct = run(collsim, compiled, [feature], *where, "--record", "t")
        assert replay(*where) == pytest.approx(direct, 0.01), where
        assert " unmodelled " not in (collsim.folder / "t").read_text()
    if feature not in ("watching", "flavors"):  # which depend on timing, and on the placement
        elsewhere = ["-p", "infiniband-hdr", "--ranks-per-node", 3, "--use", "alltoallv=pairwise"]
        assert replay(*elsewhere) == pytest.approx(
            run(collsim, compiled, [feature], *elsewhere), 0.01)


def test_a_put_does_not_wait_for_its_target(collsim, compiled):
    for platform in "textbook", "infiniband-hdr":
        assert run(collsim, compiled, ["busy_target"], "-p", platform, "--ranks-per-node", 1,
                   ranks=2) > 500e-6


def test_a_wrong_access_is_an_error(collsim, compiled):
    done = collsim("run", "-p", "fat-tree", "-n", 2, compiled("features"), "misuse", status=1)
    assert "rank 1, in MPI_Put: bytes 4 to 11 are not all in rank 0's window of 8" in done.stderr


def test_under_plain_smpirun(collsim, replay, compiled, plain_smpirun):
    done = plain_smpirun(compiled("features"), "typed_blocks", "neighbors", "epochs",
                         COLLSIM_RECORD="t")
    assert done.stdout == "all is well\n", done.stderr
    assert replay("-p", "fat-tree") > 0


@pytest.mark.parametrize("env", [{}, {"COLLSIM_USE": "alltoallv=pairwise", "COLLSIM_VERBOSE": "1"}],
                         ids=["native", "swapped"])
def test_a_real_run_is_recorded_as_a_simulated_one(collsim, compiled, on_four, communication, env):
    done = collsim("record", "-o", "real", "--", *on_four, compiled("features", real=True), *STEADY,
                   env=env)
    assert done.stdout == "all is well\n"
    assert ("MPI_Alltoallw: alltoallv=pairwise served 2 calls" in done.stderr) == bool(env)
    run(collsim, compiled, STEADY, "-p", "fat-tree", "--ranks-per-node", 4, "--record", "t",
        ranks=4)
    assert communication("real") == communication("t")


def test_unmodelled_calls_are_timed(collsim, compiled, launcher):
    done = collsim("record", "-o", "t", "--", *launcher, "-np", 2, compiled("features", real=True),
                   "unmodelled_wait")
    share = collsim.json("trace", "info", "t")["trace"]["unmodelled_share"]
    assert 0.1 < share <= 1
    for answer in done.stderr, collsim("replay", "t", "-p", "fat-tree").stdout:
        first = re.search(r"(?m)^(?!collsim: note).+", answer)[0]
        assert re.match(r"Up to [\d.]+% of a rank's recorded time is not modelled", first)
