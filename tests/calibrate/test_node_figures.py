"""What calibration finds out about a node: its memory and its NICs, and what it leaves assumed."""

import subprocess
import sys

import pytest

SIZES = [2**i for i in range(23)]


def osu(title, heading, value):
    return f"# OSU MPI {title} Test v5.7\n{heading}\n" + "".join(f"{n} {value(n)}\n" for n in SIZES)


def stream(rate, threads, mib=1024):
    return ("STREAM version $Revision: 5.10 $\nThis system uses 8 bytes per array element.\n"
            f"Array size = {mib << 17} (elements), Offset = 0 (elements)\n"
            f"Number of Threads counted = {threads}\n"
            "Function    Best Rate MB/s  Avg time     Min time     Max time\n"
            f"Triad:      {rate / 1e6:.1f}     0.02     0.02     0.02\n"
            "Solution Validates: avg error less than 1.000000e-13 on all three arrays\n")


@pytest.fixture(autouse=True)
def near(tmp_path):
    """2 µs and 10 GB/s."""
    (tmp_path / "near").write_text(
        osu("Latency", "# Size Latency (us)", lambda n: f"{2 + n / 1e4:.4f}"))


def test_stream_gives_the_memory_bandwidth(calibrate, setting, tmp_path):
    (tmp_path / "stream").write_text(stream(77e9, 32))
    assert calibrate("near", "stream")["figures"]["memory bandwidth"]["basis"] == "fitted"
    assert float(setting("collsim/memory-bandwidth")) == pytest.approx(77e9)


@pytest.mark.parametrize("text, note", [(stream(12e9, 1), "too few"),
                                        (stream(900e9, 32, mib=8), "may fit the caches")])
def test_a_stream_that_cannot_show_it_does_not(calibrate, tmp_path, text, note):
    (tmp_path / "stream").write_text(text)
    result = calibrate("near", "stream")
    assert result["figures"]["memory bandwidth"] == calibrate("near")["figures"]["memory bandwidth"]
    assert result["figures"]["memory bandwidth"]["basis"] == "assumed"
    assert note in " ".join(result["notes"])


@pytest.mark.parametrize("nics, node_rate", [(4, 40e9), (4, 20e9), (1, 16e9)])
def test_many_pairs_give_the_nics_rates(calibrate, setting, tmp_path, nics, node_rate):
    """A node takes 40 ns for each message, and its bytes' time; a rank 100 ns at least."""
    def messages(n):
        return min(8 / max(1e-7, n / 1e10), 1 / (40e-9 + n / node_rate))
    (tmp_path / "pairs").write_text(osu(
        "Multiple Bandwidth / Message Rate",
        "# [ pairs: 8 ] [ window size: 64 ]\n# Size MB/s Messages/s",
        lambda n: f"{n * messages(n) / 1e6:.3f} {messages(n):.2f}"))
    found = calibrate("near", "pairs", "--nics", nics)["figures"]
    assert found["message rate"]["basis"] == found["bandwidth"]["basis"] == "fitted"
    assert float(setting("collsim/nic-rate")) == pytest.approx(node_rate, 0.05)
    assert found["flow rate"]["value"] == "10.0 GB/s"

    # Each window of 512 messages also waits for about two latencies.
    assert float(setting("collsim/message-rate")) == pytest.approx(1 / (40e-9 - 4e-6 / 512), 0.15)


def test_both_ways_at_once_may_be_slower(calibrate, setting, tmp_path):
    (tmp_path / "both").write_text(osu(
        "Bi-Directional Bandwidth", "# Size Bandwidth (MB/s)",
        lambda n: f"{2 * n / max(3.3e-7, 2 * n / 13e9) / 1e6:.3f}"))
    assert calibrate("near", "both")["figures"]["both ways"]["basis"] == "fitted"
    assert float(setting("collsim/duplex-rate")) == pytest.approx(13e9, 0.05)


def test_what_the_data_do_not_decide_keeps_its_default(collsim, machine, calibrate, tmp_path):
    """Broadcasts with one rank a node say nothing of reducing, or of the inside of a node."""
    defaults = calibrate("near")["figures"]
    (tmp_path / "in.csv").write_text(collsim(
        "compare", "bcast", "-a", "binomial,linear", "-s", "8..4MiB:x8", "-n", 8, "-p", machine(),
        "--csv").stdout)
    found = calibrate("in.csv")["figures"]
    for name in ("reduce rate", "copy rate", "first touch", "node latency", "node bandwidth",
                 "memory bandwidth", "cache speed-up"):
        assert found[name] == defaults[name] and found[name]["basis"] == "assumed"


def test_the_advice_moves_on_once_it_is_followed(calibrate, tmp_path):
    (tmp_path / "stream").write_text(stream(20e9, 32))
    (tmp_path / "inside").write_text(
        osu("Latency", "# Size Latency (us)", lambda n: f"{0.4 + n / 5e3:.4f}"))
    slow_memory = ["--cores", 128, "--inside-node", "inside"]
    assert "STREAM" in calibrate("near", *slow_memory)["measure_next"]["measurement"]
    assert "STREAM" not in calibrate("near", "stream", "--inside-node", "inside")[
        "measure_next"]["measurement"]
    assert "osu_allreduce" in calibrate("near", "--cores", 1)["measure_next"]["measurement"]


def test_a_pingpong_that_falls_gives_times_that_do_not(collsim, calibrate, tmp_path):
    (tmp_path / "near").write_text(osu(
        "Latency", "# Size Latency (us)",
        lambda n: f"{2 + n / 1e3 if n <= 8192 else 7 + n / 1e4:.4f}"))
    calibrate("near")
    sizes = sorted({*range(7000, 40000, 211), 8191, 8192, 8193, 16383, 16384, 32767, 32768})
    times = [row["seconds"] for row in collsim.json(
        "compare", "bcast", "-a", "linear", "-n", 2, "-s", ",".join(map(str, sizes)),
        "-p", "fitted.xml")["results"]]
    assert times == sorted(times)


def test_the_accuracy_script_scores_a_folder(collsim, root, build, tmp_path, monkeypatch):
    """The measurements are the nominal platform's times, times four for the faster algorithm."""
    monkeypatch.setenv("COLLSIM_BUILD", str(build))
    collsim("platform", "new", "--nodes", 4, "--cores", 2, "--network", "edr", "-o", "p.xml")
    rows = collsim.json("compare", "bcast", "-a", "binomial,linear", "-n", 4, "-s", "1MiB",
                        "-p", "p.xml")["results"]
    fast, slow = sorted(rows, key=lambda row: row["seconds"])
    (tmp_path / "near").rename(tmp_path / "m-calibrate.txt")
    (tmp_path / "m-predict.csv").write_text(
        "collective,algorithm,ranks,ranks_per_node,bytes,seconds\n" + "".join(
            f"bcast,{row['algorithm']},4,1,1048576,{factor * row['seconds']}\n"
            for row, factor in ((fast, 4), (slow, 1))))
    done = subprocess.run([sys.executable, "-B", root / "scripts/accuracy.py", tmp_path,
                           "--machine", "m=4,2,1,edr"], capture_output=True, text=True, check=True)
    regret = 4 * fast["seconds"] / slow["seconds"] - 1
    assert done.stdout.split("| Nominal")[1].splitlines()[2].startswith(
        f"| m | 2 | 37.5% | 67.5% | 50.0% | 1 | {regret:.1%} | 300.0% |")
