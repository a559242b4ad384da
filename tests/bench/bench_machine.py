"""Whole machines. Name parts to run only those: cells, cases, million, tuning."""

import json
import re
import statistics
import sys
import tempfile
from pathlib import Path

from bench_compare import stock
from harness import COLLSIM, Verdicts, measure

MIB = 1 << 20
MACHINE = ["-p", "infiniband-hdr", "-n", 8192, "--ranks-per-node", 128]
VECTORS = "bcast", "reduce", "allreduce", "scan", "exscan"


def cell(collective, algorithm, size, *machine):
    cost = measure(COLLSIM, "compare", collective, "-a", algorithm, "-s", size, *machine,
                   "--no-cache", "-j1", "--json", statuses=(0, 1))
    return json.loads(cost.output)["results"][0], cost


def schedules():
    """Each algorithm of MPI that builds a schedule of its own, at three sizes."""
    for entry in json.loads(measure(COLLSIM, "list", "--json").output)["results"]:
        collective, name = entry["collective"], entry["algorithm"]
        sizes = (8, 64 << 10, 16 * MIB) if collective in VECTORS else (8, 8 << 10, MIB)
        if not entry.get("same_as") and not re.search("^nccl/|auto$|default$", name):
            for size in [0] if collective == "barrier" else sizes:
                yield collective, name, size


def cells(verdicts):
    limit = 4 * stock("allreduce", "ring", MIB, 256).cpu
    print(f"Every algorithm on 8,192 ranks; 4× stock's ring on 256 takes {limit:.1f} CPU s")
    costs = []
    for case in schedules():
        row, cost = cell(*case, *MACHINE, "--time-limit", f"{8 * limit:.0f}s")
        if row["status"] == "failed":
            verdicts.judge(f"{' '.join(map(str, case))}: {row['reason']}", False)
        if row["status"] != "ok":
            continue
        costs.append(cost)
        if cost.cpu > limit / 2 or cost.memory > 0.5e9:
            print(f"  {' '.join(map(str, case))}: {cost.cpu:.1f} s, {cost.memory / 1e9:.2f} GB",
                  flush=True)
    times = [cost.cpu for cost in costs]
    median, memory = statistics.median(times), max(cost.memory for cost in costs)
    verdicts.judge(f"{sum(cpu > limit for cpu in times)} of {len(costs)} cells over the limit; the "
                   f"longest takes {max(times):.1f} s", max(times) <= limit)
    verdicts.judge(f"a median of {median:.2f} s (a tenth of the limit)", median <= limit / 10)
    verdicts.judge(f"at most {memory / 1e9:.2f} GB (1 GB)", memory <= 1e9)


def judge_cell(verdicts, title, seconds, memory, *question):
    row, cost = cell(*question)
    verdicts.judge(f"{title}: {cost.cpu:.3g} CPU s (at most {seconds}), "
                   f"{cost.memory / 1e6:,.0f} MB (at most {memory / 1e6:,.0f})",
                   row["status"] == "ok" and cost.cpu <= seconds and cost.memory <= memory)


def cases(verdicts):
    print("Two cells")
    judge_cell(verdicts, "linear alltoall, 64 KiB, 256 ranks of marenostrum5", 1, 1e9,
               "alltoall", "linear", 64 << 10, "-p", "marenostrum5", "-n", 256)
    judge_cell(verdicts, "ring allreduce, 1 MiB, 1,024 ranks of textbook", 0.5, 60e6,
               "allreduce", "ring", MIB, "-p", "textbook", "-n", 1024)


def million(verdicts):
    print("1,048,576 ranks, 128 a node")
    with tempfile.TemporaryDirectory() as folder:
        platform = Path(folder) / "large.xml"
        measure(COLLSIM, "platform", "new", "--topology", "fat-tree", "--nodes", 8192, "--cores",
                128, "--network", "hdr", "-o", platform)
        judge_cell(verdicts, "recursive-doubling allreduce, 1 MiB", 180, 6e9, "allreduce",
                   "recursive_doubling", MIB, "-p", platform, "-n", MIB, "--ranks-per-node", 128)


def tuning(verdicts):
    print("All collectives for Open MPI, on 1 to 64 full nodes of infiniband-hdr")
    cost = measure(COLLSIM, "tune", "-p", "infiniband-hdr", "--nodes", "1..64", "--for",
                   "openmpi-4.1", "--no-cache", "-j1", "--json")
    search = json.loads(cost.output)["search"]
    verdicts.judge(f"{cost.cpu / 60:.1f} CPU minutes (at most 30), {search['simulated']:,} of "
                   f"{search['candidates']:,} candidates simulated", cost.cpu <= 1800)


def main():
    verdicts = Verdicts()
    for part in cells, cases, million, tuning:
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            part(verdicts)
    verdicts.finish()


if __name__ == "__main__":
    main()
