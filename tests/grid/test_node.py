"""A node in hpl and matmul: dgemm's rate by shape, and the memory's bandwidth and size."""

import re

import pytest

GIB = 2**30


@pytest.fixture
def cluster(collsim):
    def write(*options):
        collsim("platform", "new", "--nodes", 4, "--network", "hdr", "-o", "p.xml", *options)
        return ["-p", "p.xml"]
    return write


def dgemm_rates(collsim, *question):
    """Of each rank in SUMMA, by the inner dimension."""
    rows = collsim.json("matmul", "--bcast", "binomial", *question)["results"]
    return {row["nb"]: row["flops"] / row["ranks"] / row["split"]["multiply"] for row in rows
            if row["algorithm"] == "summa"}


def test_one_core_has_the_rates_of_a_real_blas(collsim, cluster):
    rates = dgemm_rates(collsim, *cluster("--speed", "50Gf"), "--n", 4096, "--nb", "16..512",
                        "--grid", "1x1")
    assert {nb: rate / 50e9 for nb, rate in rates.items()} == pytest.approx(
        {16: 0.65, 32: 0.79, 64: 0.92, 128: 0.98, 256: 1, 512: 1}, abs=0.015)


def test_a_nodes_ranks_share_its_memory_bandwidth(collsim, cluster):
    """2 NB flops read and write an entry of 8 bytes."""
    question = [*cluster("--cores", 16, "--memory-bandwidth", "60GBps"), "--n", 32768, "--nb",
                "32,512", "--grid", "4x4", "--ranks-per-node"]
    assert dgemm_rates(collsim, *question, 16) == pytest.approx(
        {32: 60e9 / 16 * 2 * 32 / 16, 512: 30e9}, 0.01)
    assert dgemm_rates(collsim, *question, 4)[32] == pytest.approx(0.8 * 30e9, 0.01)


def test_the_smallest_block_is_not_the_best(collsim):
    rows = collsim.json("hpl", "-p", "infiniband-hdr", "--n", 20000, "--nb",
                        "16,192", "--grid", "4x4")["results"]
    assert [row["nb"] for row in rows] == [192, 16]


@pytest.mark.parametrize("platform, cores, grid", [("ethernet-1g", 8, "4x4"), ("dahu", 32, "4x8")])
def test_full_nodes_take_a_usual_block(collsim, platform, cores, grid):
    rows = collsim.json("hpl", "-p", platform, "--ranks-per-node", cores, "--grid", grid,
                        "--n", "50%", "--nb", "64,96,192,1024")["results"]
    assert rows[0]["nb"] == 192 and len(rows) == 4


def test_every_shipped_platform_has_a_memory_size(root):
    for path in (root / "platforms").glob("*.xml"):
        size, = re.findall(r'memory-size" value="(\d+)"', path.read_text())
        assert int(size) >= 4 * GIB, path


def test_the_work_space_is_hpls(collsim, cluster):
    """Rank 0 has 600 rows and 400 columns, and DEPTH + 1 panels with their L and U."""
    rows = collsim.json("hpl", *cluster("--memory", "1GiB"), "--n", 1000, "--nb", 200, "--grid",
                        "2x3", "--depth", "0,2", "--ranks-per-node", 2)["results"]
    panel = 200 * (200 + 1 + 600 + 400)
    assert {row["depth"]: row["node_bytes"] for row in rows} == {
        depth: 2 * 8 * (601 * 400 + (depth + 1) * panel) for depth in (0, 2)}


def test_the_fullest_node_decides(collsim, cluster):
    """The matrix is 1.5 GiB: three of four ranks have too much of it for a node."""
    question = ["hpl", *cluster("--memory", "1GiB"), "--n", 14190, "--grid", "2x2"]
    statuses = [collsim.json(*question, "--ranks-per-node", ranks)["results"][0]["status"]
                for ranks in (2, 3)]
    assert statuses == ["ok", "not-applicable"]


@pytest.mark.parametrize("command, matrices", [("hpl", 1), ("matmul", 3)])
def test_what_does_not_fit_has_no_time_but_a_proposal(collsim, cluster, command, matrices):
    question = [command, *cluster("--memory", "4GiB"), "--nb", 100, "--grid", "1x2", "--bcast",
                "hpl_1ring" if command == "matmul" else 1, "--n"]
    row, = collsim.json(*question, 40000)["results"]
    n = row["largest_n"]
    assert (row["status"], "seconds" in row) == ("not-applicable", False)
    assert row["reason"].endswith(f"the largest N that fits is {n}")
    assert 0.9 < matrices * 8 * n * n / (2 * 4 * GIB) < 0.95 and n % 100 == 0
    rows = collsim.json(*question, f"{n},{n + 100}")["results"]
    assert [(row["n"], row["status"]) for row in rows] == [(n, "ok"), (n + 100, "not-applicable")]


def test_n_is_chosen_by_the_memory(collsim, cluster):
    where = cluster("--memory", "4GiB")
    rows = collsim.json("hpl", *where, "--n", "max,50%,500", "--nb", 100, "--grid", "1x2,1x999",
                        "-o", "best.dat")["results"]
    largest, half, given = rows[:3]
    assert [row["node_bytes"] / (4 * GIB) for row in (largest, half)] == [
        pytest.approx(0.94, abs=0.01), pytest.approx(0.49, abs=0.01)]
    assert given["n"] == 500 and [row["status"] for row in rows[3:]] == ["not-applicable"] * 3
    assert collsim.json("hpl", "best.dat", *where)["results"] == [largest]


def test_no_file_is_written_for_a_run_that_does_not_fit(collsim, cluster):
    done = collsim("hpl", *cluster("--memory", "1GiB"), "--n", 50000, "--grid", "2x2", "-o",
                   "best.dat", status=2)
    assert "the largest N that fits" in done.stdout and not (collsim.folder / "best.dat").exists()


def test_an_unknown_memory_size_is_told(collsim, cluster):
    question = ["hpl", *cluster(), "--grid", "1x1", "--n"]
    done = collsim(*question, 1024)
    assert "p.xml does not give its nodes" in done.stderr and "MiB of memory" in done.stdout
    assert "no memory size to choose N by" in collsim(*question, "max", status=2).stderr


@pytest.mark.parametrize("n", ["0%", "100%", "x%", "%", "5%%", "nan%"])
def test_bad_shares_of_the_memory(collsim, n):
    assert "up to 95%" in collsim("hpl", "-p", "dahu", "-n", 1, "--n", n, status=2).stderr


@pytest.mark.parametrize("size", ["256", "0GiB", "-1GiB", "big", ""])
def test_bad_memory_sizes(collsim, size):
    done = collsim("platform", "new", "--nodes", 2, "--network", "hdr", f"--memory={size}",
                   status=2)
    assert "such as 256GiB" in done.stderr
