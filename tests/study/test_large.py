"""The cache, the limits of a cell, and cells that die."""

import json
import os
import re
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from studying import (ALLREDUCE, ONE_LONG, SHORT, entries, eventually, outcomes, start,
                      write_trace)


def stamps(paths):
    return [(path.stat().st_ino, path.stat().st_mtime_ns) for path in paths]


def test_an_extended_study_computes_only_what_is_missing(collsim, root):
    collsim(*SHORT)
    first = entries(collsim)
    before = stamps(first)
    shutil.copy(root / "platforms" / "textbook.xml", collsim.folder / "renamed.xml")
    collsim(*ALLREDUCE, "-prenamed.xml", "-n4,5,6,7", "-aring", "--time-limit=1h")
    assert (len(first), len(entries(collsim)), stamps(first)) == (3, 4, before)
    collsim(*SHORT, "--no-local-cost")
    assert len(entries(collsim)) == 7


def test_another_simgrid_library_has_its_own_entries(collsim, build):
    linked = subprocess.check_output(["ldd", build / "src" / "sim" / "collsim-sim"], text=True)
    name, path = re.search(r"(libsimgrid\S+) => (\S+)", linked).groups()
    for ending, folders in (b"", 1), (b"patched", 2):
        collsim(*SHORT)
        (collsim.folder / name).write_bytes(Path(path).read_bytes() + ending)
        collsim(*SHORT, env={"LD_LIBRARY_PATH": str(collsim.folder)})
        assert len({entry.parent for entry in entries(collsim)}) == folders


def test_a_worker_refuses_to_stand_in_for_another(build):
    line = json.dumps({"path": "p.xml", "xml": "", "identity": "0.0.1-1.2-3.4"})
    done = subprocess.run([build / "src" / "sim" / "collsim-sim"], input=line + "\n", text=True,
                          capture_output=True, check=True)
    assert "one installation" in json.loads(done.stdout)["reason"]


def test_killed_and_simultaneous_studies_give_the_same_bytes(collsim):
    question = [*ALLREDUCE, "-n2..30:+1", "-a", "ring,rabenseifner"]
    killed = start(collsim, *question)
    eventually(lambda: entries(collsim), pause=0.002)
    killed.kill()
    killed.communicate()
    both = [start(collsim, *question) for _ in range(2)]
    expected = collsim(*question, "--no-cache").stdout
    assert [study.communicate() for study in both] == [(expected, "")] * 2


def test_a_cache_that_cannot_be_written_is_told_once(collsim):
    (collsim.folder / "cache").write_text("in the way")
    done = collsim(*SHORT)
    assert done.stdout == collsim(*SHORT, "--no-cache").stdout
    assert done.stderr.count("\n") == 1 and "not cached" in done.stderr


def test_the_cache_drops_leftovers_and_the_oldest_entries(collsim):
    collsim(*SHORT)
    kept = entries(collsim)
    top, long_ago = kept[0].parents[1], (time.time() - 3 * 86400,) * 2
    huge, left, fresh = top / "old" / ("0" * 64), *(kept[0].with_suffix(s) for s in (".A", ".B"))
    huge.parent.mkdir()
    for path in huge, left, fresh:
        path.touch()
    os.truncate(huge, 1 << 30)
    for path in huge, left:
        os.utime(path, long_ago)

    collsim(*ALLREDUCE, "-n7", "-aring")
    assert huge.exists() and left.exists()
    os.utime(top, long_ago)
    collsim(*ALLREDUCE, "-n8", "-aring")
    assert not huge.exists() and not left.exists()
    assert all(path.exists() for path in [fresh, *kept])


@pytest.mark.parametrize("limit, reason", [
    ("--time-limit=0.4s", "it takes longer than the --time-limit of 400 ms"),
    ("--memory-limit=100MiB", "it needs more memory than the --memory-limit of 100 MiB")])
def test_a_cell_over_its_limit_is_reported_and_the_rest_go_on(collsim, limit, reason):
    assert outcomes(collsim.json(*ONE_LONG, "-j1", limit, status=1)) == ["ok", "ok", reason]
    assert len(entries(collsim)) == 2


def test_a_replay_goes_on_without_a_candidate_over_its_limit(collsim):
    question = [*write_trace(collsim, 1024, 1), "-a", "ring,rabenseifner", "--memory-limit=100M"]
    result = collsim.json(*question, status=1)
    assert [row["label"] for row in result["results"]] == ["auto", "allreduce=rabenseifner"]
    assert [row["algorithm"] for row in result["failed"]] == ["ring"]
    assert "Failed: allreduce=ring" in collsim(*question, status=1).stdout


def children(*parents):
    try:
        return [int(child) for pid in parents
                for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]
    except OSError:
        return []


@pytest.mark.parametrize("options, at_once", [([], 1), (["--memory-limit=200M"], 2)])
def test_cells_run_together_only_if_they_fit_in_memory(collsim, options, at_once):
    """Each of these two would take a terabyte."""
    study = start(collsim, *ALLREDUCE, "-n65535,65536", "-aring", "--oversubscribe", "--full",
                  "--force", "--no-cache", "-j2", "--time-limit=0.2s", *options)
    seen = set()
    while study.poll() is None:
        seen.add(len(children(study.pid)))
        time.sleep(0.01)
    assert max(seen) == at_once and study.communicate()[0].count("-limit of") == 2


def long_cell(study, besides=()):
    """The process, three generations below the command, of a cell that has grown to 50 MB."""
    family = children(*children(*children(study.pid)))
    try:
        return next((pid for pid in family if pid not in besides and int(
            Path(f"/proc/{pid}/statm").read_text().split()[1]) * 4096 > 50e6), None)
    except OSError:
        return None


@pytest.mark.parametrize("signals, reason", [
    ([signal.SIGSEGV], "the simulation stopped"), ([signal.SIGKILL] * 2, "lack of memory")])
def test_a_crash_is_reported_and_a_killed_cell_is_tried_again(collsim, signals, reason):
    study, hit = start(collsim, *ONE_LONG, "-j1"), []
    for number in signals:
        hit.append(eventually(lambda: long_cell(study, hit)))
        os.kill(hit[-1], number)
    *others, last = outcomes(json.loads(study.communicate()[0]))
    assert (study.returncode, others) == (1, ["ok", "ok"]) and reason in last


@pytest.mark.parametrize("options, said", [
    ("--time-limit 10", "with its unit"), ("--memory-limit 4", "such as 4GiB"),
    ("--sbatch=--mem=1G", "need --slurm"), ("--slurm --sbatch short", "options of sbatch"),
    ("--slurm --slurm-folder nowhere", "nowhere"), ("--slurm", "needs sbatch")])
def test_bad_usage(collsim, options, said):
    assert said in collsim(*SHORT, *options.split(), status=2, env={"PATH": "/none"}).stderr
