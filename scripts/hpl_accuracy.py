"""Holds collsim's HPL predictions against measured runs, and prints a Markdown table:

    python3 scripts/hpl_accuracy.py MEASURED.csv -p dahu

The CSV has the columns n, nb, p, q, bcast, depth, swap and seconds. Other options, such as --full,
go to `collsim hpl`. The exit status is 1 if a target is missed.
"""

import argparse
import csv
import json
import os
import statistics
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from running import collsim, give_up

MEDIAN_TARGET, WORST_TARGET, CHOICE_TARGET = 0.10, 0.30, 0.03


class Run(NamedTuple):
    n: int
    nb: int
    p: int
    q: int
    bcast: int
    depth: int
    swap: int
    seconds: float


def read_runs(path: Path) -> list[Run]:
    try:
        text = path.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        give_up(f"{path}: {error}")
    if "\0" in text:
        give_up(f"{path}: is not UTF-8 text; save it as UTF-8")
    reader = csv.reader(text.splitlines(), delimiter=max(",;\t", key=text.count))
    rows = (fields for row in reader if any(fields := [field.strip().lower() for field in row]))
    names: list[str] = next((row for row in rows if set(Run._fields) <= set(row)), [])
    runs = []
    for row in rows:
        try:
            *settings, seconds = (row[names.index(name)] for name in Run._fields)
            runs.append(Run._make([*map(int, settings), float(seconds)]))
            if not runs[-1].seconds > 0:
                raise ValueError
        except (ValueError, IndexError):
            give_up(f"{path}:{reader.line_num}: write whole numbers, and a time such as 441.9")
    return runs or give_up(f"{path}: no runs under the headings {','.join(Run._fields)}")


def predict(command: list[str], run: Run) -> float:
    row = json.loads(collsim(
        *command, "--json", f"--n={run.n}", f"--nb={run.nb}", f"--grid={run.p}x{run.q}",
        f"--bcast={run.bcast}", f"--depth={run.depth}", f"--swap={run.swap}"))["results"][0]
    return float(row.get("seconds") or give_up(f"{run.p} x {run.q}: {row['reason']}"))


def verdict(what: str, value: float, target: float) -> bool:
    print(f"- {what}: {value:.1%} (target {target:.0%}, {'met' if value <= target else 'missed'})")
    return value <= target


def judge_grids(predicted: dict[Run, float]) -> list[bool]:
    """Among runs that differ only in the shape of the grid, what does trusting us cost?"""
    groups: dict[tuple[int, ...], list[Run]] = {}
    for run in predicted:
        key = (run.n, run.nb, run.p * run.q, run.bcast, run.depth, run.swap)
        groups.setdefault(key, []).append(run)
    verdicts = []
    for group in (group for group in groups.values() if len(group) > 1):
        ours = min(group, key=predicted.__getitem__)
        best = min(group, key=lambda run: run.seconds)
        verdicts.append(verdict(
            f"{ours.p} × {ours.q} is ranked first and {best.p} × {best.q} is best; the loss",
            ours.seconds / best.seconds - 1, CHOICE_TARGET))
    return verdicts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measured", type=Path)
    parser.add_argument("-p", "--platform", required=True)
    parser.add_argument("-j", "--jobs", type=int, default=os.cpu_count())
    options, others = parser.parse_known_args()
    runs = read_runs(options.measured)
    command = ["hpl", "-p", options.platform, *others]
    with ThreadPoolExecutor(max(1, options.jobs or 1)) as pool:
        predicted = dict(zip(runs, pool.map(lambda run: predict(command, run), runs)))

    print("| N | NB | P × Q | BCAST | DEPTH | SWAP | Measured, s | Predicted, s | Error |")
    print("|--:" * 9 + "|")
    for run, seconds in predicted.items():
        print(f"| {run.n} | {run.nb} | {run.p} × {run.q} | {run.bcast} | {run.depth} | {run.swap} "
              f"| {run.seconds:.5g} | {seconds:.4g} | {seconds / run.seconds - 1:+.1%} |")
    print()
    errors = [abs(seconds / run.seconds - 1) for run, seconds in predicted.items()]
    return not all([verdict("Median error", statistics.median(errors), MEDIAN_TARGET),
                    verdict("Worst error", max(errors), WORST_TARGET), *judge_grids(predicted)])


if __name__ == "__main__":
    sys.exit(main())
