"""collsim hpl and collsim matmul."""

import re
import subprocess
import sys

import pytest

SETTINGS = ("n", "nb", "p", "q", "pmap", "bcast", "depth", "swap")
SMALL = ["--n", 300, "-p", "textbook"]


def by_settings(result):
    return {tuple(row[key] for key in SETTINGS): row for row in result["results"]}


@pytest.fixture
def example(root):
    return (root / "examples" / "HPL.dat").read_text()


@pytest.fixture
def platform(collsim, root):
    """The textbook platform with more properties, and nodes of so many cores."""
    def write(cores=1, **properties):
        added = "".join(f'<prop id="collsim/{name.replace("_", "-")}" value="{value}"/>'
                        for name, value in properties.items())
        text = (root / "platforms" / "textbook.xml").read_text()
        (collsim.folder / "p.xml").write_text(
            text.replace("<cluster", f'{added}<cluster core="{cores}"'))
        return "p.xml"
    return write


def test_execution_passes_and_agrees_with_the_prediction(collsim):
    question = ["hpl", "-p", "dahu", "--ranks-per-node", 4, "--n", "1,53", "--nb", 6, "--grid",
                "1x1,4x1,3x2,6x5", "--bcast", "0,3,longM", "--depth", "0,2", "--swap", "0,1"]
    predicted = by_settings(collsim.json(*question))
    executed = by_settings(collsim.json(*question, "--execute"))
    assert len(executed) == 96
    for key, row in executed.items():
        assert row.pop("residual") < 16
        assert row == predicted[key]


def test_one_rank_takes_the_time_of_its_flops(collsim):
    row, = collsim.json("hpl", "-p", "textbook", "--n", 3000, "--grid", "1x1")["results"]
    assert row["seconds"] == pytest.approx(2 / 3 * 3000 ** 3 / 1e9, 2e-3)
    assert row["gflops"] == pytest.approx(1, 2e-3) and row["messages"] == 0


@pytest.mark.parametrize("depth", [0, 2])  # HPL does not look ahead on a single column
def test_the_messages_are_those_counted_by_hand(collsim, depth):
    row, = collsim.json("hpl", "-p", "textbook", "--n", 64, "--nb", 8, "--grid", "4x1",
                        "--swap", 0, "--depth", depth)["results"]
    pivots, swaps, solve = 64 * 4 * 2, 8 * 4 * 2, 8 * 3
    assert row["messages"] == pivots + swaps + solve


def test_every_combination_is_ranked_and_split(collsim, root):
    result = collsim.json("hpl", root / "examples" / "HPL.dat", *SMALL)
    rows = result["results"]
    assert {(row["nb"], row["p"], row["q"], row["bcast"]) for row in rows} == {
        (nb, p, 64 // p, bcast) for nb in (128, 256) for p in (4, 8, 16) for bcast in (1, 4)}
    assert [row["place"] for row in rows] == list(range(1, 13))
    assert [row["seconds"] for row in rows] == sorted(row["seconds"] for row in rows)
    for row in rows:
        assert list(row["split"]) == ["update", "panel", "broadcast", "swap", "idle"]
        assert sum(row["split"].values()) == pytest.approx(row["seconds"])
        assert min(row["split"].values()) > 0 and row["simulated"] == "full"
    assert "PFACT" in result["ignored"] and "PFACT, RFACT" in result["notes"][0]


def test_the_winning_file_asks_for_the_winner(collsim):
    best = collsim.json("hpl", *SMALL, "--nb", "16..32", "-n", 6, "--swap", "all", "--pmap",
                        "column", "-o", "best.dat")["results"][0]
    assert len((collsim.folder / "best.dat").read_text().splitlines()) == 31
    assert collsim.json("hpl", "best.dat", "-p", "textbook")["results"] == [best]


def test_hpls_own_lines(collsim):
    lines = collsim("hpl", *SMALL, "--nb", 32, "--grid", "2x3", "--bcast", "2ring", "--execute",
                    "--hpl-output").stdout.splitlines()
    assert lines[1] == ("T/V                N    NB     P     Q               Time"
                        "                 Gflops")
    assert re.fullmatch(r"WR12C2R4 {9}300    32     2     3 {15}0\.\d\d {13}\d\.\d{4}e.\d\d",
                        lines[3])
    assert lines[5].endswith(" ...... PASSED")


def test_rows_that_cannot_run_say_why(collsim):
    question = ["hpl", "-p", "textbook", "--n", "100,10000000", "--grid", "2x2,64x64", "--execute"]
    statuses = [row["status"] for row in collsim.json(*question)["results"]]
    assert statuses == ["ok", "not-applicable", "skipped", "not-applicable"]
    assert "P 64, Q 64" in collsim(*question).stdout


def test_a_residual_over_the_threshold_fails(collsim, example):
    (collsim.folder / "HPL.dat").write_text(example.replace("16.0", "1e-9"))
    done = collsim("hpl", "HPL.dat", *SMALL, "--grid", "1x2", "--execute", status=1)
    assert "the residual is" in done.stderr


def test_a_file_as_people_save_it(collsim, example):
    (collsim.folder / "a.dat").write_text(example)
    (collsim.folder / "b.dat").write_bytes(
        re.sub(" +", "\t", example).replace("\n", "\r\n\r\n").strip().encode("utf-8-sig"))
    a, b = (collsim("hpl", name, *SMALL, "--grid", "2x2").stdout for name in ("a.dat", "b.dat"))
    assert a == b


@pytest.mark.parametrize("old, new, message", [
    ("128 256 ", "128 ", ":8: 2 values of NB are announced, but this line has 1"),
    ("20000 ", "2e4 ", ":6: N (order of the matrix) cannot be '2e4'"),
    ("1 4  ", "1 6  ", ":23: BCAST"),
    ("4 8 16", "4 0 16", ":11: P"),
    ("16.0", "16,0", ":13: the threshold"),
    ("3            number", "0            number", ":10: the number of values of P"),
    ("8            memory alignment\n", "", ":30: the file ends before memory alignment"),
    ("1            number of values of NDIV\n2            NDIV\n", "", ":18: NDIV seems to be")])
def test_a_mistake_names_its_line(collsim, example, old, new, message):
    (collsim.folder / "HPL.dat").write_text(example.replace(old, new))
    assert f"HPL.dat{message}" in collsim("hpl", "HPL.dat", *SMALL, status=2).stderr


@pytest.mark.parametrize("flags, message", [
    ("--grid 2x2", "--n"), ("--n 9", "--grid"), ("--n 9 --grid 0x2", "'0x2'"),
    ("--n 0 -n 4", "--n"), ("--n 9 -n 4 --bcast 6", "--bcast"), ("--n 9 -n 4 --swap x", "mix"),
    ("--n 9 -n 4 --hostfile absent", "absent")])
def test_bad_flags(collsim, flags, message):
    assert message in collsim("hpl", "-p", "textbook", *flags.split(), status=2).stderr


@pytest.mark.parametrize("name, blocks, p, q, bcast, depth", [
    ("a.dat", [100, 192], 1, 1, 1, 1), ("alaska.dat", [192], 4, 4, 1, 1),
    ("ampere.dat", [256], 8, 12, 1, 1), ("c.dat", [896], 1, 2, 1, 1),
    ("hpcbench.dat", [200], 8, 8, 0, 0), ("hpccinf_rr.txt", [80], 2, 2, 1, 1)])
def test_other_peoples_files(collsim, outside_data, name, blocks, p, q, bcast, depth):
    rows = collsim.json("hpl", outside_data / "hpl-dat" / name, *SMALL)["results"]
    found = sorted([row[key] for key in "nb p q bcast depth swap status".split()] for row in rows)
    assert found == [[nb, p, q, bcast, depth, 2, "ok"] for nb in blocks]


def test_a_real_file_with_missing_lines_is_refused(collsim, outside_data):
    done = collsim("hpl", outside_data / "hpl-dat" / "b.dat", *SMALL, status=2)
    assert "b.dat:18: NDIV" in done.stderr


@pytest.mark.parametrize("grid, nb, bcast, depth, swap",
                         [("4x6", 10, 1, 1, 0), ("4x4", 40, 5, 0, 1)])
def test_a_sample_is_within_two_percent(collsim, grid, nb, bcast, depth, swap):
    question = ["hpl", "-p", "dahu", "--ranks-per-node", 8, "--n", 50000, "--nb", nb, "--grid",
                grid, "--bcast", bcast, "--depth", depth, "--swap", swap]
    results = [collsim.json(*question, *flag) for flag in ([], ["--full"])]
    (sampled,), (full,) = (result["results"] for result in results)
    assert (sampled["simulated"], full["simulated"]) == ("sampled", "full")
    assert sampled["simulated_panels"] < 135 and full["simulated_panels"] == 50000 / nb
    assert sampled["seconds"] == pytest.approx(full["seconds"], 0.02)
    assert sampled["messages"] == pytest.approx(full["messages"], 0.02)


def product_seconds(collsim, platform, *flags):
    """Of Cannon's algorithm, with blocks of 1,000 x 1,000."""
    rows = collsim.json("matmul", "-p", platform, "--nb", 1000, *flags)["results"]
    return next(row["seconds"] for row in rows if row["algorithm"] == "cannon")


def test_products_agree_with_their_formulas(collsim):
    rows = collsim.json("matmul", "-p", "textbook", "--n", 4000, "--nb", 1000, "--grid", "4x4,1x4",
                        "--bcast", "binomial")["results"]
    seconds = {(row["algorithm"], row["p"]): row["seconds"] for row in rows}
    assert len(seconds) == 3
    assert seconds["cannon", 4] == pytest.approx(4 * (2 + 2 * (10e-6 + 8_000_016e-9)))
    assert seconds["summa", 1] == pytest.approx(4 * (8 + 2 * (10e-6 + 32_000_016e-9)))


@pytest.mark.parametrize("flags, status, reason", [
    ("--n 1000000 --nb 1 --grid 2x4", "skipped", "at most 100,000 blocks"),
    ("--n 1000000 --nb 128 --grid 2x4 --bcast pipeline:segment=1", "skipped", "1,000,000,000 mess"),
    ("--n 9 --nb 8 --grid 2x16 --bcast openmpi/scatter_allgather", "not-applicable", "elements")])
def test_a_product_that_cannot_be_timed_says_so_at_once(collsim, flags, status, reason):
    rows = collsim.json("matmul", "-p", "textbook", *flags.split())["results"]
    assert {(row["status"], reason in row["reason"]) for row in rows} == {(status, True)}


@pytest.mark.parametrize("grids, even", [("3x3,2x7", False), ("4x4,2x6", True)])
def test_products_are_right_with_every_broadcast(collsim, grids, even):
    """han needs as many ranks of a row on each node."""
    names = [row["algorithm"] for row in collsim.json("list", "bcast")["results"]]
    rows = collsim.json("matmul", "-p", "dahu", "--ranks-per-node", 2, "--n", 23, "--nb", 5,
                        "--grid", grids, "--bcast", ",".join(names), "--execute")["results"]
    assert len(rows) == 2 * len(names) + 1
    han = {row["status"] for row in rows if row.get("bcast") == "openmpi/han"}
    assert han == ({"ok"} if even else {"not-applicable"})
    residuals = [row["residual"] for row in rows if row["status"] != "not-applicable"]
    assert len(residuals) > len(names) and all(0 < residual < 1 for residual in residuals)


def test_the_platforms_figures_for_kernels(collsim, platform):
    assert product_seconds(collsim, platform(blas_latency=0.5), "--n", 1000, "--grid", "1x1") == 2.5
    on_one_node = ["--n", 2000, "--grid", "2x2", "--ranks-per-node", 4]
    for cores, rate in (4, 1e7), (7, 2e7):
        assert product_seconds(collsim, platform(cores, loaded_rates="1,1e7"),
                               *on_one_node) == pytest.approx(2 * (2 + 2 * 8e6 / rate), 1e-4)
    slowest = product_seconds(collsim, platform(blas_spread="1,1.9"), "--n", 8000, "--grid", "8x8")
    assert slowest == pytest.approx(8 * 2 * 2, 0.02)


@pytest.mark.parametrize("name, value", [("blas_latency", "2us"), ("blas_spread", "1.1,1.2"),
                                         ("loaded_rates", "1e9")])
def test_bad_figures_for_kernels(collsim, platform, name, value):
    done = collsim("hpl", "-p", platform(**{name: value}), "--n", 9, "-n", 1, status=2)
    assert re.search(rf"p.xml:\d+: collsim/{name.replace('_', '-')} cannot be", done.stderr)


def test_the_page_has_the_heat_map_and_the_split(collsim):
    best = collsim.json("hpl", *SMALL, "--nb", "16,32", "--grid", "4,64x64", "--report",
                        "a.html")["results"][0]
    page = (collsim.folder / "a.html").read_text()
    assert all(f">{text}<" in page for text in ("2×2", "4×1", "idle", f"{best['gflops']:.4g}"))


def test_the_accuracy_script(collsim, root):
    rows = collsim.json("hpl", *SMALL, "--nb", 32, "--grid", 4)["results"]
    (collsim.folder / "m.csv").write_text("n,nb,p,q,bcast,depth,swap,seconds\n" + "".join(
        f"300,32,{row['p']},{row['q']},1,1,2,{row['seconds'] / factor}\n"
        for row, factor in zip(rows, (0.5, 1.05, 1))))
    done = subprocess.run([sys.executable, root / "scripts" / "hpl_accuracy.py", "m.csv", "-p",
                           "textbook"], cwd=collsim.folder, env=collsim.env, text=True,
                          capture_output=True)
    assert done.returncode == 1, done.stderr
    assert "Median error: 5.0% (target 10%, met)" in done.stdout
    assert "Worst error: 50.0% (target 30%, missed)" in done.stdout
    assert done.stdout.endswith("(target 3%, missed)\n")


def test_a_tall_grid_gets_no_thinner_sample(collsim):
    row, = collsim.json("hpl", "-ptextbook", "--n=4000", "--nb=8", "--grid=96x1",
                        "--swap=1")["results"]
    assert row["simulated_panels"] == 48


def test_pivot_searches_on_a_slow_network_are_sampled_rightly(collsim):
    """Ranks take turns at being late for a search, so no one search stands for the rest."""
    question = ["hpl", "-p", "ethernet-10g", "--ranks-per-node", 1, "--n", 6400, "--nb", 32,
                "--grid", "16x4", "--swap", 0, "--depth", 0]
    (sampled,), (full,) = (collsim.json(*question, *flag)["results"] for flag in ([], ["--full"]))
    assert sampled["simulated"] == "sampled"
    assert sampled["seconds"] == pytest.approx(full["seconds"], 0.02)


def test_a_sample_of_columns_that_drift_and_wait_gives_way_to_the_full_run(collsim):
    """The sample is 3.4% short."""
    question = ["hpl", "-p", "ethernet-1g", "--ranks-per-node", 8, "--n", 12800, "--nb", 32,
                "--grid", "8x4"]
    usual, full = (collsim.json(*question, *flag)["results"] for flag in ([], ["--full"]))
    assert usual == full and usual[0]["simulated"] == "full"


def test_a_doubtful_sample_of_a_long_run_is_named(collsim):
    result = collsim.json("hpl", "-p", "ethernet-1g", "--ranks-per-node", 8, "--n", 40000,
                          "--nb", 2, "--grid", "16x4")
    assert result["results"][0]["simulated"] == "sampled"
    assert [note for note in result["notes"] if "may be 5% off" in note]
