"""collsim compare and collsim list, as users and their scripts see them."""

import csv
import io
import os
import pty
import signal
import subprocess
import time
from pathlib import Path

import pytest

ALLREDUCE = ["compare", "allreduce", "-p", "textbook", "-a", "recursive_doubling,ring"]


def test_rows_have_the_promised_fields(collsim):
    result = collsim.json("compare", "MPI_All-Reduce", "-p", "textbook", "-n", "4..8", "-s", "1K",
                          "-a", "Recursive-Doubling")
    assert (result["schema"], result["kind"]) == ("collsim/1", "compare")
    assert result["platform"]["settings"]["smpi/lat-factor"] == "0:1"
    assert set(result["versions"]) == {"collsim", "simgrid"}
    assert [(r["collective"], r["algorithm"], r["ranks"], r["bytes"], r["status"], r["ran"])
            for r in result["results"]] == [
        ("allreduce", "Recursive-Doubling", ranks, 1024, "ok", "recursive_doubling")
        for ranks in (4, 8)]


@pytest.mark.parametrize("text, sizes", [
    ("8", [8]), ("1MiB,4KiB,4k", [4096, 1 << 20]), ("8..70", [8, 16, 32, 64]),
    ("8..4KiB:x8", [8, 64, 512, 4096]), ("0..4", [0, 1, 2, 4]), ("10..30:+10", [10, 20, 30]),
    ("1.5K, 2 KB", [1536, 2000])])
def test_sizes(collsim, text, sizes):
    rows = collsim.json("compare", "bcast", "-p", "textbook", "-n", 2, "-a", "linear", "-s", text)
    assert [row["bytes"] for row in rows["results"]] == sizes


def test_an_empty_call_takes_no_time_and_makes_no_crossover(collsim):
    result = collsim.json("compare", "bcast", "-ptextbook", "-n8", "-s0,8", "-a",
                          "linear,binomial,auto,openmpi/default,mpich/default")
    assert [row["seconds"] for row in result["results"] if row["bytes"] == 0] == [0] * 5
    assert not result["crossovers"]


def test_winners_margins_and_crossovers(collsim):
    """On 8 ranks, 3(a + nb) = 14(a + nb/8) at n = 11a / 1.25b, with a = 10.016 us and b = 1 ns."""
    result = collsim.json(*ALLREDUCE, "-n", 8, "-s", "1K,32K,1M")
    seconds = {(r["algorithm"], r["bytes"]): r["seconds"] for r in result["results"]}
    assert [w["algorithm"] for w in result["winners"]] == ["recursive_doubling"] * 2 + ["ring"]
    assert result["winners"][2]["margin"] == pytest.approx(
        seconds["recursive_doubling", 1 << 20] / seconds["ring", 1 << 20])
    crossover, = result["crossovers"]
    assert (crossover["from"], crossover["to"]) == ("recursive_doubling", "ring")
    assert crossover["bytes"] == pytest.approx(11 * 10016 / 1.25, abs=2)

    table = collsim(*ALLREDUCE, "-n", 8, "-s", "1K,32K,1M").stdout
    assert "33.1 µs*" in table and "gives way to ring between 32 KiB and 1 MiB" in table
    assert "\033" not in table


def test_equal_times_are_ties(collsim):
    winner, = collsim.json("compare", "reduce_scatter", "-p", "textbook", "-n", 8, "-s", 64,
                           "-a", "auto,circulant,recursive_halving,ring")["winners"]
    assert (winner["algorithm"], winner["ties"]) == ("circulant", ["recursive_halving"])
    assert winner["runner_up"] == "ring"


def test_by_default_all_algorithms_are_compared(collsim):
    listed = [row["algorithm"] for row in collsim.json("list", "allgather")["results"]
              if not row["algorithm"].startswith("nccl/")]
    rows = collsim.json("compare", "allgather", "-p", "textbook", "-n", 6, "-s", 64)["results"]
    assert [row["algorithm"] for row in rows] == listed
    refused = {row["algorithm"]: row["reason"] for row in rows if row["status"] != "ok"}
    assert "two ranks" in refused["openmpi/two_proc"]


def test_a_huge_cell_gets_a_time_and_its_exact_counts(collsim):
    row, = collsim.json("compare", "allreduce", "-p", "textbook", "-n", 1024, "-s", "1M",
                        "-a", "ring")["results"]
    assert (row["simulated"], row["messages"]) == ("sampled", 2 * 1024 * 1023)
    assert row["sent_bytes"] == row["messages"] * 1024
    assert row["seconds"] == pytest.approx(2 * 1023 * (10e-6 + (1024 + 16) * 1e-9), rel=1e-6)


def test_the_bytes_out_do_not_depend_on_jobs_or_cache(collsim):
    question = ["compare", "bcast", "-p", "torus,textbook", "-n", "5,16", "-s", "8,1M", "--json",
                "-a", "binomial,linear,pipeline"]
    first = collsim(*question, "--no-cache", "-j", 1).stdout
    assert not (collsim.folder / "cache").exists()
    assert collsim(*question, "-j", 3).stdout == first

    entries = sorted(path for path in (collsim.folder / "cache").rglob("*") if path.is_file())
    entries[0].write_text(entries[0].read_text().replace('"seconds":', '"seconds":1'))
    entries[1].write_text(entries[2].read_text())
    entries[3].write_text("")
    untouched = entries[4].stat().st_mtime_ns
    assert collsim(*question).stdout == first
    assert entries[4].stat().st_mtime_ns == untouched


def test_csv_keeps_text_as_text(collsim, root):
    name = '=my, "best" cluster.xml'
    (collsim.folder / name).write_text((root / "platforms" / "textbook.xml").read_text())
    output = collsim("compare", "bcast", "-p", name, "-n", 2, "-s", 984, "-a", "linear", "--csv")
    assert output.stdout.startswith("collective,algorithm,ranks,ranks_per_node,bytes,seconds,")
    row, = csv.DictReader(io.StringIO(output.stdout))
    assert (row["platform"], float(row["seconds"])) == ("'" + name, 11e-6)


@pytest.mark.parametrize("arguments, said", [
    ("compar", "did you mean compare"),
    ("compare alreduce -p textbook -n 4 -s 8", "did you mean allreduce"),
    ("compare bcast -p textbook -n 4 -s 8 -a binomal", "did you mean binomial"),
    ("compare bcast -p textbook -n 4 -s 8 -a pipeline:radix=2", "it has segment"),
    ("compare bcast -p textbook -n 4 -s 8 --jsn", "did you mean --json"),
    ("compare bcast -p textbook -s 8", "-n RANKS is missing"),
    ("compare bcast -n 4 -s 8", "-p PLATFORM is missing"),
    ("compare bcast -p nowhere.xml -n 4 -s 8", "nowhere.xml"),
    ("compare bcast -p textbook -n 0 -s 8", "cannot use '0'"),
    ("compare bcast -p textbook -n 8..4 -s 8", "cannot use '8..4'"),
    ("compare bcast -p textbook -n 4 -s 0.3", "cannot use '0.3'"),
    ("compare bcast -p textbook -n 4 -s 8..64:x1", "cannot use"),
    ("compare bcast -p textbook -n 4 -s 8 --root 4", "not among 4 ranks"),
    ("compare bcast -p textbook -n 2000 -s 8", "--oversubscribe"),
    ("compare bcast -p textbook -n 4 -s 8 -j 0", "--jobs takes"),
    ("compare bcast -p textbook -n 4 -s 8 --json --csv", "exclude each other"),
    ("compare bcast -p textbook -n 4 -s 8 --report x.bmp", ".png"),
    ("compare bcast -p textbook -n 4 -s 8 --report no/x.png", "no folder"),
    ("compare bcast reduce -p textbook -n 4 -s 8", "too many"),
])
def test_bad_usage(collsim, arguments, said):
    done = collsim(*arguments.split(), status=2)
    assert said in done.stderr and not done.stdout


def test_hosts_without_a_route_are_bad_input(collsim):
    (collsim.folder / "apart.xml").write_text(
        '<platform version="4.1"><zone id="z" routing="Full">'
        '<host id="a" speed="1Gf"/><host id="b" speed="1Gf"/></zone></platform>')
    done = collsim("compare", "bcast", "-p", "apart.xml", "-n", 2, "-s", 8, status=2)
    assert "apart.xml" in done.stderr and "from a to b" in done.stderr


def test_a_full_disk_is_an_error(collsim):
    with open("/dev/full", "w") as full:
        done = subprocess.run([collsim.program, "list"], stdout=full, stderr=subprocess.PIPE)
    assert done.returncode == 1 and b"No space" in done.stderr


def test_progress_is_shown_at_once_on_a_terminal(collsim):
    question = [*ALLREDUCE, "-n", "4", "-s", "8", "--no-cache"]
    assert collsim(*question).stderr == ""
    ours, theirs = pty.openpty()
    subprocess.run([collsim.program, *question], stdout=subprocess.DEVNULL, stderr=theirs,
                   check=True)
    os.close(theirs)
    assert b"of 2 cells done" in os.read(ours, 4096)
    os.close(ours)


def descendants(pid):
    try:
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    except OSError:
        return []
    return children + [further for child in children for further in descendants(child)]


def test_an_interrupt_leaves_no_child_and_keeps_finished_cells(collsim):
    command = subprocess.Popen(
        [collsim.program, *ALLREDUCE, "-n", "4,4096", "-s", "1M", "-j", "2", "--full", "--force",
         "--oversubscribe"], env=collsim.env, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    cache = collsim.folder / "cache"
    while command.poll() is None and len([p for p in cache.rglob("*") if p.is_file()]) < 2:
        time.sleep(0.02)
    family = descendants(command.pid)
    command.send_signal(signal.SIGINT)
    output, _ = command.communicate()
    assert (command.returncode, output) == (130, b"")
    assert family and not any(Path("/proc", pid).exists() for pid in family)
    assert len([path for path in cache.rglob("*") if path.is_file()]) >= 2


def test_list_gives_parameters_restrictions_and_costs(collsim):
    rows = collsim.json("list")["results"]
    assert len({row["collective"] for row in rows}) == 15
    ring = next(r for r in rows if (r["collective"], r["algorithm"]) == ("allreduce", "ring"))
    assert ring["formula"] == "2(p-1) α + 2(p-1)n/p β + (p-1)n/p γ"
    assert ring["restrictions"] == ["a commutative operator"]
    assert "segment=" in collsim("list", "Broadcast").stdout
    assert "exscan" in collsim("list").stdout


def test_a_precision_on_which_the_solver_aborts_is_overruled(collsim, root):
    xml = (root / "platforms" / "textbook.xml").read_text()
    (collsim.folder / "fine.xml").write_text(
        xml.replace("<config>", '<config><prop id="maxmin/precision" value="1e-30"/>'))
    question = ["compare", "alltoall", "-n", 7, "-s", "1M", "-a", "linear", "--json", "-p"]
    done = collsim(*question, "fine.xml")
    assert "maxmin/precision is ignored" in done.stderr
    assert '"maxmin/precision"' not in done.stdout.split('"warnings"')[0]


def test_a_link_may_change_speed_during_a_messages_latency(collsim):
    """SMPI's default factors apply, and the cross-traffic loads the same link."""
    (collsim.folder / "bw.txt").write_text("0.000001 1e8\n")
    xml = ('<platform version="4.1">'
           '<zone id="z" routing="Full"><host id="a" speed="1Gf"/><host id="b" speed="1Gf"/>'
           '<link id="l" bandwidth="1GBps" latency="10us" bandwidth_file="bw.txt"/>'
           '<route src="a" dst="b"><link_ctn id="l"/></route></zone></platform>')
    question = ["compare", "bcast", "-p", "p.xml", "-n", 2, "-s", "1M", "-a", "linear"]
    (collsim.folder / "p.xml").write_text(xml)
    assert collsim.json(*question)["results"][0]["seconds"] == pytest.approx(
        11.6436 * 10e-6 + 1.05 * (2 ** 20 + 16) / (0.940694 * 1e8))
