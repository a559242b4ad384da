"""The grid's calls and algorithms as MPI programs, under plain smpirun and a real MPI."""

import json
import os
import random
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent.parent
PLATFORMS = [*sorted((ROOT / "platforms").glob("*.xml")), ROOT / "tests" / "pmpi" / "nodes.xml"]


@pytest.fixture
def on_smpi(build):
    return build / "src" / "grid" / "collsim-grid-smpi.so"


@pytest.fixture(scope="session")
def for_run(root, build, tmp_path_factory):
    """The same program, for collsim run."""
    program = tmp_path_factory.mktemp("grid") / "lu"
    subprocess.run([root / "scripts" / "recordable-grid", program], check=True,
                   env={**os.environ, "COLLSIM_BUILD": str(build)})
    return program


def seconds_of(done):
    assert done.returncode == 0, done.stdout + done.stderr
    seconds, residual = re.match(r"(\S+) seconds, residual (\S+): PASSED\n", done.stdout).groups()
    assert 0 < float(residual) < 16
    return float(seconds)


def test_the_public_calls_under_smpi(build, smpirun):
    done = smpirun(range(7), build / "tests" / "grid" / "calls-smpi.so")
    assert done.stdout == "done\n" * 7, done.stderr


def test_the_public_calls_under_a_real_mpi(build, mpirun):
    done = mpirun(7, build / "tests" / "grid" / "calls-mpi")
    assert done.stdout == "done\n" * 7, done.stderr


# N NB P Q PMAP BCAST DEPTH SWAP
CASES = ["97 8 2 3 0 0 1 0", "97 8 3 2 1 1 2 1", "120 12 1 6 0 2 1 2", "75 16 7 1 0 3 0 0",
         "101 7 6 5 1 4 1 1", "200 5 3 4 0 5 0 2", "64 100 2 2 0 1 1 1", "150 8 5 7 0 3 3 0"]


def ranks_of(case):
    return int(case.split()[2]) * int(case.split()[3])


@pytest.mark.parametrize("case", CASES)
def test_lu_solves_a_random_system_under_smpi(on_smpi, smpirun, case):
    seconds_of(smpirun(range(ranks_of(case) + 1), on_smpi, "lu", *case.split()))


@pytest.mark.parametrize("words", [f"lu {CASES[0]}", f"lu {CASES[1]}", "lu 90 8 2 3 0 4 0 2",
                                   "summa 45 4 2 3 0 hpl_long", "cannon 45 4 2 2 1"])
def test_under_a_real_mpi(build, mpirun, words):
    seconds_of(mpirun(6, build / "src" / "grid" / "collsim-grid", *words.split()))


SLOW_AND_EAGER = [
    ('speed="1Gf"', 'speed="50Mf"'), ('copy-rate" value="0"', 'copy-rate" value="1e8"'),
    ('detached-thresh" value="0"/>',
     'detached-thresh" value="1000"/><prop id="smpi/async-small-thresh" value="1000"/>'
     '<prop id="smpi/os" value="0:1e-6:0"/><prop id="smpi/or" value="0:2e-6:0"/>'),
    ('<cluster', '<prop id="collsim/blas-latency" value="3e-6"/>'
                 '<prop id="collsim/blas-spread" value="0.9,1.2"/><cluster')]


def predict(collsim, case, *where):
    n, nb, p, q, pmap, bcast, depth, swap = case.split()
    row, = collsim.json("hpl", *where, "--n", n, "--nb", nb, "--grid", f"{p}x{q}", "--pmap", pmap,
                        "--bcast", bcast, "--depth", depth, "--swap", swap, "--full")["results"]
    return row["seconds"]


@pytest.mark.parametrize("edits", [(), SLOW_AND_EAGER], ids=["textbook", "slow-and-eager"])
@pytest.mark.parametrize("case", CASES)
def test_a_prediction_is_the_time_under_smpirun(collsim, on_smpi, smpirun, case, edits):
    real = seconds_of(smpirun(range(ranks_of(case)), on_smpi, "planted-lu", *case.split(),
                              edits=edits))
    assert predict(collsim, case, "-p", "platform.xml") == pytest.approx(real, 1e-3)


def test_messages_inside_a_node_cost_the_same_under_smpirun(collsim, on_smpi, smpirun):
    edits = [("<cluster", '<cluster core="3"')]
    real = seconds_of(smpirun([0, 0, 0, 1, 1, 1], on_smpi, "planted-lu", *CASES[0].split(),
                              edits=edits, COLLSIM_LOCAL_COST="0"))
    row, = collsim.json("hpl", "-p", "platform.xml", "--ranks-per-node", 3, "--n", 97, "--nb", 8,
                        "--grid", "2x3", "--bcast", 0, "--swap", 0, "--no-local-cost")["results"]
    assert row["seconds"] == pytest.approx(real, 1e-3)


@pytest.mark.parametrize("platform", PLATFORMS, ids=lambda path: path.stem)
def test_a_prediction_is_the_time_under_collsim_run(collsim, for_run, platform):
    chance = random.Random(platform.stem)
    for case in chance.choice(CASES), f"700 64 2 4 0 {chance.randrange(6)} 1 {chance.randrange(3)}":
        where = ["-p", platform, "--ranks-per-node", 4 if "core=" in platform.read_text() else 1]
        real = seconds_of(collsim("run", *where, "-n", ranks_of(case), for_run, "planted-lu",
                                  *case.split()))
        assert predict(collsim, case, *where) == pytest.approx(real, 0.02), case


def test_products_take_the_time_that_they_do_under_smpirun(collsim, on_smpi, smpirun):
    real = {words[0]: seconds_of(smpirun(range(9), on_smpi, *words, edits=SLOW_AND_EAGER))
            for words in (["summa", 50, 7, 3, 3, 0, "binomial"], ["cannon", 50, 7, 3, 3, 0])}
    rows = collsim.json("matmul", "-p", "platform.xml", "--n", 50, "--nb", 7, "--grid", "3x3",
                        "--bcast", "binomial")["results"]
    assert {row["algorithm"]: row["seconds"] for row in rows} == pytest.approx(real, 1e-3)


def test_the_recorded_lu_replays_to_its_time(collsim, root, for_run):
    choices = ["-p", "fat-tree", "--use", "bcast=hpl_2ring,allreduce=recursive_doubling"]
    direct, = json.loads(collsim("run", "--json", "-n", 8, *choices, "--", for_run,
                                 *"planted-lu 96 8 2 4 0 2 0 0".split()).stdout)["results"]
    replayed = collsim.json("replay", root / "traces" / "lu.trace", *choices)["results"][0]
    assert replayed["seconds"] == pytest.approx(direct["seconds"], 1e-3)
    assert replayed["split"]["bcast"] > 0 and replayed["split"]["allreduce"] > 0


def test_a_grid_that_is_too_large_is_an_error_and_no_hang(on_smpi, smpirun):
    done = smpirun(range(5), on_smpi, "lu", *CASES[0].split())
    assert done.returncode == 2 and "2 x 3 needs more than the 5 ranks" in done.stderr
