"""The commands take logs of nccl-tests. nccl.c tests the reader itself."""

import pytest


def log(program, ranks, bus_factor, microseconds, wrong=0):
    gpus = [f"#  Rank {rank} Pid 7 on n{rank} device 0 [0x07] A100" for rank in range(ranks)]
    rate = 1e3 / microseconds
    half = f"{microseconds:.2f} {rate:.2f} {rate * bus_factor:.2f} {wrong}"
    return "\n".join([f"# Collective test starting: {program}_perf", *gpus,
                      "# size count type redop root" + " time algbw busbw #wrong" * 2,
                      f"1000000 250000 float sum -1 {half} {half}", ""])


@pytest.fixture
def gpus(collsim):
    collsim("platform", "new", "--nodes", 8, "--gpus", 1, "--gpu", "a100", "--bandwidth", "1GBps",
            "--latency", "1us", "-o", "gpus.xml")
    return "gpus.xml"


def test_each_file_may_have_its_own_algorithm(collsim, gpus, tmp_path):
    (tmp_path / "runs").mkdir()
    (tmp_path / "runs/a.log").write_text(log("all_reduce", 4, 1.5, 200))
    (tmp_path / "runs/b.log").write_text(log("all_reduce", 4, 1.5, 300, wrong=1))
    words = ["validate", "runs/a.log", "runs/b.log", "-p", gpus,
             "--algorithm", "runs/a.log=nccl/ring:protocol=simple", "--algorithm", "nccl/tree"]

    assert "b.log:7: the test failed its data check" in collsim(*words, status=2).stderr
    rows = collsim.json(*words, "--allow-wrong")["results"]
    assert {row["algorithm"]: row["measured_seconds"] for row in rows} == pytest.approx(
        {"nccl/ring:protocol=simple": 200e-6, "nccl/tree": 300e-6})


def test_sendrecv_takes_as_long_as_one_message(collsim, gpus, tmp_path):
    """Each of five nodes sends 1 MB to the next, over links of 1 GB/s each way."""
    (tmp_path / "a.log").write_text(log("sendrecv", 5, 1, 1100))
    (tmp_path / "a.csv").write_text("experiment,ranks,bytes,seconds\nsendrecv,5,1000000,1100e-6\n")

    for name in "a.log", "a.csv":
        (row,) = collsim.json("validate", name, "-p", gpus)["results"]
        assert (row["algorithm"], row["ranks"], row["measured_seconds"]) == \
            ("sendrecv", 5, pytest.approx(1100e-6))
        assert row["predicted_seconds"] == pytest.approx(1e-3, rel=0.15)
