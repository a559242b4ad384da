"""Real code under collsim run takes the time that the simulator gives, on detailed nodes."""

import random
import re
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent
NODES = HERE / "nodes.xml"
CALIBRATED = HERE.parent / "sim" / "calibrated.xml"
AGREEMENT = 0.02


@pytest.fixture(scope="session")
def timer(root, build, tmp_path_factory):
    program = tmp_path_factory.mktemp("timer") / "time-collective"
    subprocess.run([build / "src/cli/collsim", "cc", "-I", root / "src", "-o", program,
                    root / "tests/runtime/time_collective.c", root / "src/measure/workload.c",
                    "-Wl,--whole-archive", build / "src/algorithms/libalgorithms.a",
                    "-Wl,--no-whole-archive", build / "src/schedule/libschedule.a",
                    build / "src/base/libbase.a"], check=True)
    return program


def hold_against_run(collsim, timer, where, collective, algorithm, size):
    """Returns whether the algorithm applies."""
    row, = collsim.json("compare", collective, *where, "-s", size, "-a", algorithm, "--root", 1,
                        "--no-cache")["results"]
    if row["status"] == "not-applicable":
        return False
    done = collsim("run", "--no-compute", *where, timer, collective, algorithm, size, 1)
    assert "SimGrid says" not in done.stderr
    real = float(done.stdout)
    assert row["seconds"] == pytest.approx(real, AGREEMENT), (where, collective, algorithm, size)
    return True


def test_on_every_shipped_platform(collsim, timer, shipped):
    cores = re.search(r'core="(\d+)"', shipped.read_text())
    cores = int(cores[1]) if cores else 1
    few = ["-p", shipped, "-n", 11, "--ranks-per-node", min(cores, 3)]
    full = ["-p", shipped, "-n", cores + 3, "--ranks-per-node", cores]
    assert hold_against_run(collsim, timer, few, "allreduce", "ring", 1100000)
    assert hold_against_run(collsim, timer, few, "alltoall", "linear", 3000)
    assert hold_against_run(collsim, timer, full, "allreduce", "recursive_doubling", 8)
    assert hold_against_run(collsim, timer, full, "bcast", "binomial", 300000)


@pytest.mark.parametrize("collective, algorithm, size", [
    ("allreduce", "nccl/tree", 4096), ("allreduce", "nccl/tree:protocol=ll128", 2000000),
    ("allreduce", "nccl/ring", 2000000), ("allgather", "nccl/ring", 100000),
    ("bcast", "nccl/ring", 300000), ("alltoall", "nccl/default", 50000)])
def test_nccl_on_gpus(collsim, timer, collective, algorithm, size):
    assert hold_against_run(collsim, timer, ["-p", "h100", "-n", 10, "--ranks-per-node", 4],
                            collective, algorithm, size)


def test_run_refuses_nccl_in_the_background(collsim, root):
    collsim("cc", "-o", "training", root / "examples" / "training.c")
    assert "cannot overlap it" in collsim("run", "-p", "h100", "-n", 2, "--use",
                                          "allreduce=nccl/ring", "./training", status=1).stderr


@pytest.mark.parametrize("platform", [NODES, CALIBRATED], ids=lambda path: path.stem)
def test_any_algorithm_on_full_and_oversubscribed_nodes(collsim, timer, platform, collective):
    chance = random.Random(collective + platform.stem)
    names = [row["algorithm"] for row in collsim.json("list", collective)["results"]]
    chance.shuffle(names)
    held = 0
    for name in names:
        where = ["-p", platform, "-n", chance.choice([6, 7, 8, 13]), "--oversubscribe",
                 "--ranks-per-node", chance.choice([1, 2, 4, 5])]
        held += hold_against_run(collsim, timer, where, collective, name,
                                 chance.choice([64, 4000, 20000, 240000]))
        if held == 3:
            break
    assert held >= 2


def test_an_empty_call_is_alike(collsim, timer):
    where = ["-p", NODES, "-n", 6, "--ranks-per-node", 3]
    assert hold_against_run(collsim, timer, where, "allreduce", "auto", 0)


def test_a_window_of_transfers_moves_alike(collsim, timer):
    """Which of its complete requests a rank takes first decides when it pays their overheads."""
    for platform in "dahu", CALIBRATED:
        where = ["-p", platform, "-n", 16, "--ranks-per-node", 8, "--oversubscribe"]
        assert hold_against_run(collsim, timer, where, "alltoall", "windowed", 4000)


def test_without_local_cost(collsim, timer):
    where = ["-p", NODES, "-n", 12, "--ranks-per-node", 4, "--no-local-cost"]
    for size in 48, 480000:
        assert hold_against_run(collsim, timer, where, "allreduce", "ring", size)


def test_on_a_new_platform_with_two_nics(collsim, timer):
    collsim("platform", "new", "--nodes", 4, "--cores", 8, "--network", "hdr", "--nics", 2,
            "--memory-bandwidth", "80GBps", "-o", "new.xml")
    where = ["-p", "new.xml", "-n", 24, "--ranks-per-node", 8]
    for size in 8, 200000:
        assert hold_against_run(collsim, timer, where, "alltoall", "linear", size)


def test_with_a_higher_eager_limit_inside_a_node(collsim, timer):
    platform = collsim.edited(NODES, "edited.xml",
                              ('eager-limit" value="300"', 'eager-limit" value="50000"'))
    where = ["-p", platform, "-n", 12, "--ranks-per-node", 4]
    assert hold_against_run(collsim, timer, where, "bcast", "binomial", 20000)
    assert hold_against_run(collsim, timer, where, "gather", "linear", 20000)


def hosts_on_a_link(collsim, cores, of_link="", of_host=""):
    """As many hosts as there are counts of cores. Two attributes may name the file `profile`."""
    hosts = "".join(f'<host id="h{i}" speed="1Gf" core="{n}" {of_host}/>'
                    for i, n in enumerate(cores))
    routes = "".join(f'<route src="h{i}" dst="h{j}"><link_ctn id="l"/></route>'
                     for j in range(len(cores)) for i in range(j))
    (collsim.folder / "link.xml").write_text(f"""<?xml version='1.0'?>
        <!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
        <platform version="4.1"><zone id="z" routing="Full">{hosts}
        <link id="l" bandwidth="1GBps" latency="2us" {of_link}/>{routes}</zone></platform>""")
    return "link.xml"


def test_where_only_some_nodes_are_detailed(collsim, timer):
    (collsim.folder / "hosts").write_text("h0\nh0\nh1\nh2\nh3\n")
    where = ["-p", hosts_on_a_link(collsim, [2, 1, 1, 4]), "-n", 5, "--hostfile", "hosts"]
    for size in 100, 100000:
        assert hold_against_run(collsim, timer, where, "alltoall", "pairwise", size)


def test_where_cores_change_their_speed(collsim, timer):
    (collsim.folder / "profile").write_text("0 0.25\n")
    where = ["-p", hosts_on_a_link(collsim, [2, 2], of_host='speed_file="profile"'), "-n", 4,
             "--ranks-per-node", 2]
    for size in 400, 400000:
        assert hold_against_run(collsim, timer, where, "allreduce", "ring", size)


def on_two(per_node, platform=NODES):
    return ["-p", platform, "-n", 2, "--ranks-per-node", per_node]


@pytest.mark.parametrize("pattern", ["late", "overtaken", "in_order", "withdrawn", "exchange"])
def test_patterns_replay_to_their_own_time(collsim, replay, compiled, pattern):
    for per_node in 1, 2:
        for size in 100, 4000, 100000:
            direct = collsim.seconds("run", *on_two(per_node), "--record", "t",
                                     compiled("protocol"), pattern, size)
            replayed = replay("-p", NODES, "--ranks-per-node", per_node)
            slept = 1 if pattern == "late" else 0
            assert replayed - slept == pytest.approx(direct - slept, AGREEMENT), (per_node, size)


def test_an_eager_message_leaves_before_its_receive(collsim, compiled):
    """All that is left to do is the receiver's overhead. The route's latency is over 1 µs."""
    assert 0 < collsim.seconds("run", *on_two(1), compiled("protocol"), "late", 7999) - 1 < 5e-7
    assert collsim.seconds("run", *on_two(1), compiled("protocol"), "late", 8000) - 1 > 4e-6


@pytest.mark.parametrize("per_node, limit", [(1, 8000), (2, 300)])
def test_each_way_has_its_own_eager_limit(collsim, compiled, per_node, limit):
    head_on = ["run", *on_two(per_node), compiled("protocol"), "head_on"]
    collsim(*head_on, limit - 1)
    told = collsim(*head_on, limit, status=1).stderr
    assert "rank 0 waits in MPI_Send" in told and "never ends" not in told


@pytest.mark.parametrize("per_node", [1, 2])
def test_messages_that_smpi_makes_itself_get_the_model(collsim, compiled, per_node):
    def seconds(pattern):
        return collsim.seconds("run", *on_two(per_node), compiled("protocol"), pattern, 1000000)

    assert seconds("behind_the_interposer") == pytest.approx(seconds("exchange"), AGREEMENT)
    assert seconds("one_sided") == pytest.approx(2 * (seconds("late") - 1), 0.1)


def test_cancelling_the_receive_of_a_message_that_has_arrived_fails_quietly(collsim, compiled):
    collsim("run", *on_two(1), compiled("protocol"), "too_late_to_cancel", 100)


def test_ranks_may_end_with_messages_in_flight(collsim, compiled):
    assert collsim.seconds("run", *on_two(1), compiled("protocol"), "unreceived", 7000) < 1e-6


@pytest.mark.parametrize("pattern, size, profile", [
    ("exchange", 1000000, "0.0001 0\n"), ("exchange", 100, "0 0\n"),
    ("late", 60000, "0.00002 0\n0.5 1\n")])
def test_a_link_that_fails_ends_the_run(collsim, compiled, pattern, size, profile):
    (collsim.folder / "profile").write_text(profile)
    platform = hosts_on_a_link(collsim, [2, 2], 'state_file="profile"')
    told = collsim("run", *on_two(1, platform), compiled("protocol"), pattern, size,
                   status=1).stderr
    assert "error: a link that was in use failed" in told and "of simulated time" not in told


def test_so_it_does_a_simulation_even_if_it_recovers(collsim):
    (collsim.folder / "profile").write_text("0.00002 0\n0.5 1\n")
    platform = hosts_on_a_link(collsim, [2, 2], 'state_file="profile"')
    assert "a link that was in use failed" in collsim(
        "compare", "bcast", *on_two(1, platform), "-s", 60000, "-a", "binomial", status=1).stderr


def test_with_measured_computation(collsim, compiled):
    words = ["-p", NODES, "-n", 6, compiled("features"), "unrooted", "overlap", "modes"]
    assert collsim("run", "--measure-cpu", *words).stdout == "all is well\n"
