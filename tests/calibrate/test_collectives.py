"""Calibration from timings of collectives, and validation against them."""

import csv
import io

import pytest

HEADER = "collective,algorithm,ranks,ranks_per_node,bytes,seconds\n"


def time_on(collsim, platform, name, cases, *options):
    """Joins the CSVs of `compare`, as a user would."""
    with open(collsim.folder / name, "a") as file:
        for collective, algorithms, sizes in cases:
            file.write(collsim("compare", collective, "-a", algorithms, "-s", sizes, "-p", platform,
                               "--csv", *options).stdout)


SEEN = [("allreduce", "ring,recursive_doubling", "64..16MiB:x8"),
        ("scatter", "linear", "8..2MiB:x8"), ("allgather", "bruck", "16..512KiB:x32")]
UNSEEN = [("allreduce", "rabenseifner,openmpi/ring", "256..8MiB:x8"),
          ("bcast", "binomial,scatter_allgather", "256..8MiB:x8"),
          ("alltoall", "pairwise,bruck", "16..512KiB:x8")]


@pytest.mark.parametrize("figures, per_node", [
    (dict(bandwidth=1.2e8, hop=25e-6, send=4e-6, recv=2e-6, eager=65536, reduce=1e9), [1]),
    (dict(more={"call-overhead": 2e-6}), [1, 4]),
], ids=["slow", "fast, with several ranks a node"])
def test_a_known_machine_is_recovered(collsim, machine, calibrate, figures, per_node):
    truth = machine(**figures)
    for each in per_node:
        time_on(collsim, truth, "seen.csv", SEEN, "-n", 8, "--ranks-per-node", each)
    time_on(collsim, truth, "unseen.csv", UNSEEN, "-n", "6,16", "--ranks-per-node", min(2, each))
    found = calibrate("seen.csv")["figures"]
    for name in ("bandwidth", "send overhead", "reduce rate"):
        assert found[name]["basis"] == "fitted"
    assert (found["node bandwidth"]["basis"] == "fitted") == (each > 1)

    row, = collsim.json("platform", "show", "fitted.xml")["results"]
    assert row["parts"][-1]["bandwidth"] == pytest.approx(figures.get("bandwidth", 6e9), 0.05)
    summary = collsim.json("validate", "unseen.csv", "-p", "fitted.xml")["summary"]
    assert summary["median_error"] < 0.03 and summary["p90_error"] < 0.15
    assert summary["mean_regret"] < 0.02


def test_the_fit_does_not_depend_on_jobs_or_order(collsim, machine, calibrate, tmp_path):
    time_on(collsim, machine(), "in.csv", [("bcast", "binomial", "8..4MiB:x64")], "-n", 4)
    calibrate("in.csv", "-j", 2)
    first = (tmp_path / "fitted.xml").read_text()
    header, *rows = (tmp_path / "in.csv").read_text().splitlines(keepends=True)
    (tmp_path / "in.csv").write_text(header + "".join(reversed(rows)))
    calibrate("in.csv", "-j", 1)
    assert (tmp_path / "fitted.xml").read_text() == first


@pytest.fixture
def by_hand(tmp_path):
    """On `textbook`, a message takes 10 µs + 1 ns a byte, with 16 bytes of envelope."""
    step = 10e-6 + (10**6 + 16) * 1e-9
    (tmp_path / "in.csv").write_text(HEADER + "\n".join([
        f"bcast,binomial,8,1,1000000,{3 * step / 0.5}",  # predicted 50% low, and wrongly picked
        f"MPI_Bcast,linear,8,1,1000000,{5 * step}",
        f"bcast,binomial,4,1,1000000,{2 * step / 1.1}",
        f"bcast,binomial,4,1,1000000,{9 * step}",  # repeats count by their median
        f"bcast,binomial,4,1,1000000,{step}",
        "barrier,openmpi/two_proc,4,1,0,1e-5"]))
    return "in.csv"


def test_errors_and_regret_by_hand(collsim, by_hand):
    result = collsim.json("validate", by_hand, "-p", "textbook")
    errors = {(row["algorithm"], row["ranks"]): row.get("error") for row in result["results"]}
    assert errors == {("binomial", 4): pytest.approx(0.1, 1e-3), ("openmpi/two_proc", 4): None,
                      ("binomial", 8): pytest.approx(-0.5, 1e-3),
                      ("linear", 8): pytest.approx(0.4, abs=0.02)}
    assert result["summary"]["median_error"] == pytest.approx(errors["linear", 8])
    choice, = result["choices"]
    assert (choice["picked"], choice["best"]) == ("binomial", "linear")
    assert choice["regret"] == result["summary"]["mean_regret"] == pytest.approx(0.2)
    assert "left out" in result["notes"][0]


def test_validate_says_what_it_leaves_out(collsim, tmp_path):
    (tmp_path / "in.csv").write_text(
        "experiment,bytes,seconds\npingpong,8,2e-5\nfar_pingpong,8,1\n")
    assert "left out: far_pingpong" in collsim("validate", "in.csv", "-p", "textbook").stderr


def test_tables_and_pictures(collsim, by_hand, tmp_path):
    assert "Mean regret 20.0%" in collsim("validate", by_hand, "-p", "textbook").stdout
    text = collsim("validate", by_hand, "-p", "textbook", "--csv", "--report", "v.svg").stdout
    assert [row["status"] for row in csv.DictReader(io.StringIO(text))].count("ok") == 3
    assert "Predicted against measured" in (tmp_path / "v.svg").read_text()
    (tmp_path / "pp").write_text("bytes seconds\n0 1e-6\n4096 2e-6\n1000000 1e-4\n")
    collsim("calibrate", "pp", "--nodes", 2, "-o", "p.xml", "--report", "fit.html")
    assert "ping-pong, one way" in (tmp_path / "fit.html").read_text()


@pytest.mark.parametrize("name, median", [("marenostrum5", 0.138), ("lumi", 0.041)])
def test_real_machines_are_predicted(collsim, calibrate, outside_data, name, median):
    calibrate(outside_data / "measured" / f"{name}-calibrate.csv")
    for platform in ("fitted.xml", name):
        summary = collsim.json("validate", outside_data / "measured" / f"{name}-predict.csv",
                               "-p", platform)["summary"]
        assert summary["median_error"] <= median
        assert summary["p90_error"] <= 0.48
        assert summary["mean_regret"] <= 0.07
