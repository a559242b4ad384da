"""Computation and threads, under collsim run and in recordings.

The programs work for so many milliseconds of CPU time, which a busy machine does not change."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from pytest import approx

CLOSE = 0.15  # an interrupt counts as the CPU time of the thread that it meets

# What each way takes on four cores, in milliseconds.
ON_FOUR_CORES = dict.fromkeys(["even", "dynamic", "single", "tasks", "funneled", "joined", "uneven",
                               "critical", "serialized"], 16)
ON_ONE_CORE = {**dict.fromkeys(ON_FOUR_CORES, 40), "uneven": 16, "critical": 16, "serialized": 16}


@pytest.fixture(scope="module")
def built(compiled):
    return lambda name, *options, real=False: compiled(name, "-O2", *options, real=real)


def platform_of(collsim, *options):
    collsim("platform", "new", "--nodes", 2, "--cores", 8, "--network", "edr", *options,
            "-o", "p.xml")
    return ["-p", "p.xml"]


def stretches(collsim, action="compute", rank=0):
    """A rank's milliseconds of an action in the trace t, from each barrier to the next."""
    units = {"ns": 1e-6, "s": 1e3}
    lines = [line for line in (collsim.folder / "t").read_text().splitlines()
             if line.startswith(f"{rank} ")]
    return [sum(float(number) * units[unit]
                for number, unit in re.findall(rf" {action} ([\d.e-]+)(n?s)\b", part))
            for part in "\n".join(lines).split(" barrier")]


def best(measure, tries=3):
    """The least of each figure. Noise only adds, and seldom to the same one each time."""
    return [min(each) for each in zip(*(measure() for _ in range(tries)))]


# ---- One thread

@pytest.mark.parametrize("speed", ["1Gf", "100Gf"])
def test_cpu_time_counts_by_default_in_seconds(collsim, replay, built, speed):
    where = [*platform_of(collsim, "--speed", speed), "-n", 4]
    done = collsim("run", *where, "--record", "t", built("computing"), "steps")
    assert "measured" in done.stderr
    assert float(done.stdout) == approx(0.02, CLOSE)
    assert replay("-p", "fat-tree") == approx(0.02, CLOSE)
    assert "flop" not in (collsim.folder / "t").read_text()


def test_communication_alone_repeats_exactly(collsim, built):
    words = ["-p", "fat-tree", "-n", 4, "--no-compute"]
    alone = collsim.seconds("run", *words, built("computing"), "steps", "sleeps")
    assert 0 < alone < 1e-3
    assert collsim.seconds("run", *words, built("computing", "-DDECLARES"), "steps", "sleeps",
                           "declares") == alone
    assert "give one" in collsim("run", *words, "--measure-cpu", built("computing"),
                                 status=2).stderr


def test_what_is_declared_replaces_cpu_time(collsim, built):
    where, program = ["-p", "fat-tree", "-n", 2], built("computing", "-DDECLARES")
    declared = collsim.seconds("run", *where, program, "steps", "declares")
    assert declared == approx(0.1, 0.01)
    assert collsim.seconds("run", *where, program, "steps", "declares") == declared
    assert collsim.seconds("run", *where, "--measure-cpu", program, "steps",
                           "declares") - declared == approx(0.02, CLOSE)
    assert "made none" in collsim("run", *where, program, "steps", status=1).stderr


def test_smpis_sampled_loops_count_once(collsim, built):
    words = ["-p", "fat-tree", "-n", 2, built("computing", "-DSAMPLES"), "samples"]
    assert collsim.seconds("run", *words) == approx(0.1, CLOSE)
    assert collsim.seconds("run", "--no-compute", *words) == 0


def test_a_platform_may_state_this_machines_speed(collsim, built):
    where = platform_of(collsim, "--speed", "2Gf")
    path = collsim.folder / "p.xml"
    path.write_text(path.read_text().replace(
        "</config>", '<prop id="smpi/host-speed" value="6Gf"/></config>'))
    assert collsim.seconds("run", *where, "-n", 1, "--measure-cpu", built("computing"),
                           "steps") == approx(0.06, CLOSE)


def test_the_simulators_own_work_is_not_counted(collsim, built):
    """It moves and adds 16 MiB several times, in tens of milliseconds."""
    collsim("run", "-p", "fat-tree", "-n", 2, "--record", "t", built("computing"),
            "only_communicates")
    assert sum(stretches(collsim)) < 1


@pytest.mark.parametrize("where", [
    ["-p", "fat-tree"], ["-p", "ethernet-10g", "--ranks-per-node", 3], ["-p", "textbook"],
    ["-p", "textbook", "--ranks-per-node", 2, "--oversubscribe"]], ids=lambda words: words[1])
def test_a_measured_run_agrees_with_its_replay(collsim, replay, built, where):
    direct = collsim.seconds("run", *where, "-n", 6, "--record", "t", built("computing"), "halos")
    assert sum(stretches(collsim)) > 2.5
    assert replay(*where) == approx(direct, 0.02)


@pytest.mark.parametrize("ranks", [1, 16])
def test_a_recording_has_one_clock(collsim, built, launcher, ranks):
    collsim("record", "-o", "t", "--", *launcher, "-np", ranks, built("computing", real=True),
            "steps", "sleeps")

    def median(action):
        return sorted(sum(stretches(collsim, action, rank)) for rank in range(ranks))[ranks // 2]

    assert median("compute") == approx(20, CLOSE)
    if Path("/proc/self/schedstat").exists():
        assert 29 < median("sleep") < 90  # a virtual machine may be woken late


# ---- Several

@pytest.mark.parametrize("threads, expected", [(1, ON_ONE_CORE), (4, ON_FOUR_CORES)])
def test_threads_get_their_cores(collsim, built, threads, expected):
    def measure():
        done = collsim("run", "-p", "fat-tree", "-n", 2, "--threads", threads, "--record", "t",
                       "--json", built("threaded", "-fopenmp"), *expected,
                       env={"OMP_NUM_THREADS": "3", "OMP_WAIT_POLICY": "active"})
        assert done.stderr.startswith("serialized\n")
        return stretches(collsim)

    assert dict(zip(expected, best(measure, 2))) == approx(expected, CLOSE)


@pytest.mark.parametrize("ranks, options, env, milliseconds", [
    (8, ["--ranks-per-node", 8, "--threads", 8], {}, 40),
    (8, ["--ranks-per-node", 8, "--measure-cpu"], {"OMP_NUM_THREADS": "64"}, 40),
    (4, ["--ranks-per-node", 4, "--threads", 8], {}, 24),
    (4, ["--threads", 4], {}, 16),
    (1, ["--threads", 16], {}, 12),
])
def test_a_nodes_threads_share_its_cores(collsim, built, ranks, options, env, milliseconds):
    collsim("run", *platform_of(collsim), "-n", ranks, *options, "--record", "t",
            built("threaded", "-fopenmp"), "even", "even", env=env)
    assert min(stretches(collsim)[:2]) == approx(milliseconds, CLOSE)


def test_nested_teams_share_their_ranks_cores(collsim, built):
    collsim("run", "-p", "fat-tree", "-n", 1, "--threads", 4, "--record", "t",
            built("threaded", "-fopenmp"), "nested", "nested")
    assert min(stretches(collsim)[:2]) == approx(16, CLOSE)


def test_a_threaded_run_agrees_with_its_replay(collsim, replay, built):
    where = ["-p", "ethernet-1g", "--ranks-per-node", 2]
    direct = collsim.seconds("run", *where, "-n", 4, "--threads", 4, "--record", "t",
                             built("threaded", "-fopenmp"), "funneled", "serialized")
    assert replay(*where) == approx(direct, 0.02)


@pytest.mark.parametrize("way, words", [
    ("stuck", "rank 1 waits in MPI_Recv"), ("overlapping", "at most MPI_THREAD_SERIALIZED")])
def test_what_threads_do_wrong_under_smpi_is_told(collsim, built, way, words):
    """The calls of a rank whose partner never comes cannot but overlap."""
    told = collsim("run", "-p", "fat-tree", "-n", 2, built("threaded", "-fopenmp"), way, status=1)
    assert words in told.stderr


def test_threads_are_recorded_as_on_cores_of_their_own(collsim, built, on_four):
    done = collsim("record", "-o", "t", "--", *on_four, built("threaded", "-fopenmp", real=True),
                   *ON_FOUR_CORES, env={"OMP_NUM_THREADS": "4", "OMP_WAIT_POLICY": "passive"})
    assert done.stdout == "multiple\n" and "4 OpenMP threads" in done.stderr
    least = map(min, zip(*(stretches(collsim, rank=rank) for rank in range(4))))
    assert dict(zip(ON_FOUR_CORES, least)) == approx(ON_FOUR_CORES, CLOSE)


@pytest.mark.parametrize("env", [{}, {"COLLSIM_USE": "allreduce=ring"}], ids=["native", "swapped"])
def test_calls_that_overlap_run_but_are_refused(collsim, built, launcher, env):
    done = collsim("record", "-o", "t", "--", *launcher, "-np", 2,
                   built("threaded", "-fopenmp", real=True), "overlapping", status=1, env=env)
    assert done.stdout == "multiple\n"
    assert "while another of its threads was in an MPI call" in done.stderr
    left, = collsim.folder.glob("t*")
    assert "another of its threads" in collsim("replay", left, "-p", "torus", status=2).stderr


PYTHON = """
import array, sys, threading
from mpi4py import MPI

def reduce(comm):
    for _ in range(20):
        comm.Allreduce(MPI.IN_PLACE, array.array("d", [1] * 512))

world = MPI.COMM_WORLD
threads = [threading.Thread(target=reduce, args=[world.Dup()]) for _ in range(2)]
for thread in threads:
    thread.start()
    if sys.argv[1] == "in turn":
        thread.join()
for thread in threads:
    thread.join()
if world.bcast(MPI.Query_thread()) == MPI.THREAD_MULTIPLE and world.rank == 0:
    print("multiple")
"""


@pytest.mark.parametrize("how", ["in turn", "together"])
def test_mpi4py(collsim, replay, launcher, how):
    if subprocess.run([sys.executable, "-c", "import mpi4py"], capture_output=True).returncode:
        pytest.skip("needs mpi4py")
    done = subprocess.run([collsim.program, "record", "-o", "t", "--", *launcher, "-np", "2",
                           sys.executable, "-c", PYTHON, how],
                          cwd=collsim.folder, capture_output=True, text=True, timeout=300)
    assert done.stdout == "multiple\n"
    if how == "together" and done.returncode:
        assert "another of its threads" in done.stderr
    else:
        assert (collsim.folder / "t").read_text().count("\n0 allreduce 4KiB") == 40
        assert replay("-p", "fat-tree") > 0
