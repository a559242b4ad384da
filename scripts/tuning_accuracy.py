"""Scores `collsim tune` against really measured times, and prints a Markdown table:

    python3 scripts/tuning_accuracy.py FOLDER [--machine NAME=NODES,CORES,NICS,NETWORK]...

FOLDER is as for accuracy.py, and a machine is scored if it also has NAME-default.csv: the times of
the library's own choice. `tune` runs on the platform that is fitted to NAME-calibrate.*, and may
choose among the algorithms of NAME-predict.csv or keep the default. Each choice is charged its
measured time. The exit status is 1 if that is on average worse than the default on some machine.
"""

import argparse
import csv
import json
import statistics
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from accuracy import MACHINES, Machine, as_arguments, calibration_files, parse_machine
from running import collsim, give_up


class Case(NamedTuple):
    collective: str
    ranks: int
    ranks_per_node: int
    size: int


class Outcome(NamedTuple):
    """Measured times."""
    chosen: float
    default: float
    best: float  # of the default and all other algorithms
    overridden: bool


def read_times(path: Path) -> dict[Case, dict[str, float]]:
    times: dict[Case, dict[str, float]] = defaultdict(dict)
    for row in csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()):
        case = Case(row["collective"], *(int(row[name])
                                         for name in ("ranks", "ranks_per_node", "bytes")))
        times[case][row["algorithm"]] = float(row["seconds"])
    return times


def outcomes(machine: Machine, folder: Path, platform: Path) -> list[Outcome]:
    forced = read_times(folder / f"{machine.name}-predict.csv")
    # One tuning has all the sizes at which the same algorithms were measured.
    questions: dict[tuple[Case, str, str], dict[int, dict[str, float]]] = defaultdict(dict)
    for case, own in read_times(folder / f"{machine.name}-default.csv").items():
        if case in forced:
            key = case._replace(size=0), next(iter(own)), ",".join(sorted(forced[case]))
            questions[key][case.size] = forced[case] | own

    found = []
    for (case, default, algorithms), by_size in questions.items():
        result = json.loads(collsim(
            "tune", case.collective, "-p", platform, "-n", case.ranks, "--ranks-per-node",
            case.ranks_per_node, "-s", ",".join(map(str, by_size)), "-a", algorithms, "--for",
            default.split("/")[0], "--commutative", "--same-datatypes", "--json"))
        for row in result["results"]:
            if row["collective"] == case.collective:
                times, overridden = by_size[row["bytes"]], row["algorithm"] != row["default"]
                found.append(Outcome(times[row["algorithm"] if overridden else default],
                                     times[default], min(times.values()), overridden))
    return found or give_up(f"{machine.name}-default.csv has no case of {machine.name}-predict.csv")


def report(name: str, cases: list[Outcome]) -> bool:
    """Prints the machine's row, and returns whether tuning does no harm there."""
    tuned = statistics.mean(case.chosen / case.best - 1 for case in cases)
    untuned = statistics.mean(case.default / case.best - 1 for case in cases)
    ratios = [case.chosen / case.default for case in cases]
    mean = statistics.geometric_mean(ratios)
    print(f"| {name} | {len(cases)} | {sum(case.overridden for case in cases)} | {untuned:.1%} "
          f"| {tuned:.1%} | {mean:.3f} | {max(ratios):.2f} |", flush=True)
    return tuned <= untuned and mean <= 1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--machine", type=parse_machine, action="append")
    options = parser.parse_args()
    named: list[Machine] = options.machine or MACHINES
    machines = [machine for machine in named
                if (options.folder / f"{machine.name}-default.csv").exists()]
    if not machines:
        give_up(f"{options.folder} has no NAME-default.csv; name its machines with --machine")

    print("| Machine | Cases | Overridden | Default above the best | Tuned above the best "
          "| Tuned ÷ default | At worst |\n|---" + "|--:" * 6 + "|")
    harmless = []
    with tempfile.TemporaryDirectory() as work:
        for machine in machines:
            platform = Path(work) / f"{machine.name}.xml"
            collsim("calibrate", *as_arguments(calibration_files(machine, options.folder)),
                    *machine.shape(), "-o", platform)
            harmless.append(report(machine.name, outcomes(machine, options.folder, platform)))
    sys.exit(0 if all(harmless) else 1)


if __name__ == "__main__":
    main()
