"""Recordings replay to the time of the run, and real runs are recorded like simulated ones."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent
CALIBRATED = HERE.parent / "sim" / "calibrated.xml"
NODES = HERE / "nodes.xml"
STEADY = ["communicators", "datatypes", "operators", "rooted", "unrooted", "progress", "modes",
          "exchanges", "sleeps", "persistent", "cancelled", "callbacks", "forgotten", "orphans"]
TIMING_DEPENDENT = ["overlap", "wildcards", "probes", "waits", "polls", "mixed"]
CORNERS = ["handlers", "recycled"]
OTHERS = ["--use", "allreduce=ring,bcast=pipeline,allgather=bruck,alltoall=pairwise,reduce=linear"]


def simulate(collsim, program, *options):
    return collsim.seconds("run", "-n", 6, *options, *program)


@pytest.mark.parametrize("feature", STEADY + TIMING_DEPENDENT)
def test_replay_equals_direct_simulation(collsim, replay, compiled, feature):
    program = [compiled("features"), feature]
    for where in [["-p", CALIBRATED, "--ranks-per-node", 2, *OTHERS],
                  ["-p", NODES, "--ranks-per-node", 4], ["-p", "fat-tree"]]:
        direct = simulate(collsim, program, *where, "--record", "t")
        assert replay(*where) == pytest.approx(direct, 0.01)
    frozen = collsim.json("trace", "info", "t")["trace"]["frozen"]
    assert (frozen > 0) == (feature in TIMING_DEPENDENT)
    if frozen:
        assert f"were recorded: {frozen};" in collsim("replay", "t", "-p", "fat-tree").stderr
        return
    for where in [["-p", "ethernet-10g", *OTHERS], ["-p", CALIBRATED, "--ranks-per-node", 1]]:
        assert replay(*where) == pytest.approx(simulate(collsim, program, *where), 0.01)


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("platform", [CALIBRATED, NODES], ids=lambda path: path.stem)
def test_random_programs_replay_to_their_own_time(collsim, replay, compiled, platform, seed):
    # Equal segments of a reduce and a broadcast would arrive together, which the program avoids.
    where = ["-p", platform, "--ranks-per-node", 1 + seed % 2,
             "--use", "reduce_scatter=openmpi/ring,reduce=rabenseifner"]
    direct = simulate(collsim, [compiled("random_calls"), seed], *where, "--record", "t")
    assert replay(*where) == pytest.approx(direct, 1e-3)


@pytest.mark.parametrize("feature", ["modes", "exchanges", "progress", "unrooted"])
def test_a_replay_without_local_cost_is_plain_smpirun(collsim, replay, compiled, plain_smpirun,
                                                      feature):
    done = plain_smpirun(compiled("features"), feature, options=["--cfg=smpi/display-timing:yes"],
                         COLLSIM_LOCAL_COST="0", COLLSIM_RECORD="t")
    plain = float(re.search(r"Simulated time: (\S+) seconds", done.stderr)[1])
    assert replay("-p", "tree.xml", "--hostfile", "hosts",
                  "--no-local-cost") == pytest.approx(plain, 1e-3)


@pytest.mark.parametrize("name", ["stencil", "cg", "transpose", "training"])
def test_shipped_traces_predict_their_programs_elsewhere(collsim, replay, compiled, root, name):
    shutil.copy(root / "traces" / f"{name}.trace", collsim.folder / "t")
    where = ["-p", "infiniband-hdr", "--ranks-per-node", 4, *OTHERS]
    direct, = collsim.json("run", "-n", 16, *where, compiled(name))["results"]
    assert replay(*where) == pytest.approx(direct["seconds"], 0.01)


def test_shipped_traces_are_current(root, build, tmp_path):
    subprocess.run([root / "scripts" / "traces", tmp_path], check=True,
                   env={**os.environ, "COLLSIM_BUILD": str(build)})
    assert len(list(tmp_path.iterdir())) == 5
    assert ({path.name: path.read_text() for path in tmp_path.iterdir()} ==
            {path.name: path.read_text() for path in (root / "traces").glob("*.trace")})


def test_sizes_operators_and_polls_as_written(collsim, compiled):
    simulate(collsim, [compiled("features"), "datatypes", "operators", "polls"], "-p", "fat-tree",
             "--record", "t")
    text = (collsim.folder / "t").read_text()
    assert "\n0 sendrecv 1 12000 5 12000\n" in text
    assert "\n0 allreduce 80000 element=4 op=ordered\n" in text
    assert " poll " not in text and text.count("\n0 ") < 80


def test_unmodelled_calls_are_counted(collsim, compiled):
    done = collsim("run", "-p", "fat-tree", "-n", 4, "--record", "t", compiled("failures"),
                   "library")
    for told in done.stderr, collsim("replay", "t", "-p", "torus").stderr:
        assert "collsim_ibarrier" in told
    assert "allreduce 4 element=4 inplace" in (collsim.folder / "t").read_text()


def test_the_librarys_grids_are_followed(collsim, compiled):
    done = collsim("run", "-p", "fat-tree", "-n", 4, "--record", "t", compiled("failures"), "grid")
    assert "MPI_Bcast" not in "".join(line for line in done.stderr.split("\n") if "note" in line)
    assert "\n3 bcast 4 comm=" in (collsim.folder / "t").read_text()


def test_a_failed_run_never_replaces_a_good_trace(collsim, compiled):
    run = ["run", "-p", "fat-tree", "-n", 4, "--record", "t", compiled("failures")]
    collsim(*run, "kill", status=1)
    assert "cut short" in collsim("replay", "t.partial", "-p", "fat-tree", status=2).stderr
    assert "is in t.partial" in collsim(*run, "status", status=42).stderr  # after MPI_Finalize
    assert not (collsim.folder / "t").exists()
    collsim(*run, "echo")
    good = (collsim.folder / "t").read_text()
    assert "t is left as it was" in collsim(*run, "abort", status=1).stderr
    assert (collsim.folder / "t").read_text() == good
    assert "cut short" in collsim("trace", "info", "t.partial", status=2).stderr
    collsim(*run, "echo")
    assert not (collsim.folder / "t.partial").exists()


def test_nor_does_one_under_plain_smpirun(collsim, compiled, plain_smpirun):
    def events_after(*program):
        plain_smpirun(*program, COLLSIM_RECORD="t")
        return collsim.json("trace", "info", "t")["trace"]["events"]

    assert events_after(compiled("failures"), "echo") == 4
    assert events_after(compiled("failures"), "abort") == 4
    assert events_after(compiled("cg"), "1") > 4


def calls(operations, name):
    """Blocking or not."""
    return sum(row["calls"] for row in operations if row["operation"] in (name, "i" + name))


@pytest.mark.parametrize("env", [{}, {"COLLSIM_USE": "allreduce=ring", "COLLSIM_VERBOSE": "1"}],
                         ids=["native", "swapped"])
def test_a_real_run_is_recorded_as_a_simulated_one(collsim, compiled, on_four, communication, env):
    done = collsim("record", "-o", "real", "--", *on_four, compiled("features", real=True), *STEADY,
                   env=env)
    assert done.stdout == "all is well\n"
    assert ("MPI_Allreduce: allreduce=ring served" in done.stderr) == bool(env)
    assert ("chosen by auto because" in done.stderr) == bool(env)
    collsim("run", "-p", "fat-tree", "-n", 4, "--ranks-per-node", 4, "--record", "simulated",
            compiled("features"), *STEADY)
    assert communication("real") == communication("simulated")

    done = collsim("record", "-o", "t.gz", "--", *on_four, compiled("features", real=True),
                   *TIMING_DEPENDENT, "watching", "real_only", env=env)
    assert "MPI_Intercomm_create" in done.stderr
    replayed, = collsim.json("replay", "t.gz", "-p", "fat-tree")["results"]
    recorded = collsim.json("trace", "info", "t.gz")["results"]
    for name in "send", "recv", "barrier", "allreduce":
        assert calls(replayed["operations"], name) == calls(recorded, name) > 0


@pytest.mark.parametrize("env", [{}, {"COLLSIM_USE": "barrier=auto"}], ids=["native", "swapped"])
def test_corners_of_the_standard_on_a_real_mpi(collsim, compiled, on_four, env):
    done = collsim("record", "-o", "t", "--", *on_four, compiled("features", real=True), *CORNERS,
                   env=env)
    assert done.stdout == "all is well\n"


@pytest.mark.parametrize("feature", CORNERS)
def test_corners_of_the_standard_under_smpi(collsim, compiled, feature):
    done = collsim("run", "-p", "fat-tree", "-n", 4, compiled("features"), feature)
    assert done.stdout == "all is well\n"


def test_a_real_run_that_fails(collsim, compiled, on_four):
    assert "nothing was recorded" in collsim("record", "-o", "t", "true", status=1).stderr
    collsim("record", "-o", "t", "absent", status=2)
    collsim("record", "-o", "t", "--", *on_four, compiled("features", real=True), "rooted",
            "absent", status=2)
    assert "cut short" in collsim("trace", "info", "t.partial", status=2).stderr
    assert not (collsim.folder / "t").exists()


@pytest.mark.skipif(not shutil.which("hpcc"), reason="needs Debian's hpcc")
def test_hpcc_is_recorded_optimized_and_swapped(collsim, replay, on_four):
    def run(**env):
        done = collsim("record", "-o", "t", "--", *on_four, "hpcc",
                       env={"OPENBLAS_NUM_THREADS": "1", **env})
        report = collsim.folder / "hpccoutf.txt"
        assert "\nSuccess=1\n" in report.read_text()
        report.unlink()
        return done.stderr

    shutil.copy(HERE / "hpccinf.txt", collsim.folder)
    run()
    result = collsim.json("replay", "t", "-p", "fat-tree", "--optimize", "-o", "best")
    best = replay("-p", "fat-tree", "--rules", "best")
    assert best == result["optimized"]["seconds"] <= result["results"][0]["seconds"]
    told = run(COLLSIM_RULES="best", COLLSIM_USE="alltoall=bruck", COLLSIM_VERBOSE="1")
    assert "alltoall=bruck served" in told and "MPI's own" not in told
