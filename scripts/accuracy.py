"""Scores collsim against a folder of measured collectives, and prints Markdown tables:

    python3 scripts/accuracy.py FOLDER [--machine NAME=NODES,CORES,NICS,NETWORK]...

For each machine, FOLDER has NAME-predict.csv, and the files NAME-calibrate.* to which its platform
is fitted. Of those, NAME-calibrate.csv has the collectives, and one with `inside` in its name was
measured inside a node. Three platforms predict each machine: one fitted to all the files, one to
the point-to-point files alone, and a nominal one. With --extra, the first also predicts
NAME-extra.csv. Without --machine, the machines are those of docs/accuracy.md.
"""

import argparse
import itertools
import json
import statistics
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple

from running import collsim, give_up

ALL_FILES, POINT_TO_POINT, NOMINAL, EXTRA = (
    "Fitted with collectives", "Fitted to point-to-point files alone", "Nominal", "Extra cells")


class Machine(NamedTuple):
    name: str
    nodes: int
    cores: int
    nics: int
    network: str

    def shape(self) -> list[object]:
        return ["--nodes", self.nodes, "--cores", self.cores, "--nics", self.nics]


# Ports of HDR100 have the rate of EDR.
MACHINES = [Machine("noctua2", 32, 128, 1, "edr"), Machine("csd3-ib", 56, 56, 1, "edr"),
            Machine("fulhame", 64, 64, 1, "edr"), Machine("abci", 32, 40, 2, "edr"),
            Machine("leonardo4", 256, 32, 4, "edr"), Machine("lumi100", 128, 64, 1, "slingshot")]


class Cell(NamedTuple):
    case: tuple[object, ...]  # what the algorithms that one chooses among have in common
    predicted: float
    measured: float
    band: float  # within which its platform shows a tie


def parse_machine(text: str) -> Machine:
    try:
        name, shape = text.split("=")
        nodes, cores, nics, network = shape.split(",")
        return Machine(name, int(nodes), int(cores), int(nics), network)
    except ValueError:
        raise argparse.ArgumentTypeError(f"write '{text}' as in ours=64,128,1,hdr") from None


def predict(machine: Machine, timings: Path, platform: Path) -> list[Cell]:
    lone = json.loads(collsim("compare", "barrier", "-n1", "-p", platform, "--json"))
    rows: list[dict[str, Any]] = json.loads(
        collsim("validate", timings, "-p", platform, "--json"))["results"]
    return [Cell((machine.name, row["collective"], row["ranks"], row["ranks_per_node"],
                  row["bytes"]), row["predicted_seconds"], row["measured_seconds"],
                 lone["platforms"][0]["model_error"])
            for row in rows if row["status"] == "ok"]


def as_arguments(files: list[Path]) -> list[object]:
    return [f"--inside-node={path}" if "inside" in path.name else path for path in files]


def calibration_files(machine: Machine, folder: Path) -> list[Path]:
    files = sorted(path for path in folder.iterdir()
                   if path.name.startswith(f"{machine.name}-calibrate."))
    if not files:
        give_up(f"{folder} has no {machine.name}-calibrate.*; name its machines with --machine")
    return files


def score(machine: Machine, folder: Path, work: Path, extra: bool) -> dict[str, list[Cell]]:
    files = calibration_files(machine, folder)
    pairs = [path for path in files if path.name != f"{machine.name}-calibrate.csv"]
    makers: dict[str, list[object]] = {
        ALL_FILES: ["calibrate", *as_arguments(files)],
        NOMINAL: ["platform", "new", "--network", machine.network]}
    if any("inside" not in path.name for path in pairs):
        makers[POINT_TO_POINT] = ["calibrate", *as_arguments(pairs)]

    cells = {}
    for number, (kind, maker) in enumerate(makers.items()):
        print(f"{machine.name}: {kind.lower()}", file=sys.stderr)
        platform = work / f"{machine.name}-{number}.xml"
        collsim(*maker, *machine.shape(), "-o", platform)
        cells[kind] = predict(machine, folder / f"{machine.name}-predict.csv", platform)
        more = folder / f"{machine.name}-extra.csv"
        if extra and kind == ALL_FILES and more.exists():
            cells[EXTRA] = predict(machine, more, platform)
    return cells


def choices_of(cells: list[Cell]) -> list[list[Cell]]:
    cases = defaultdict(list)
    for cell in cells:
        cases[cell.case].append(cell)
    return [case for case in cases.values() if len(case) > 1]


def choice_figures(choices: list[list[Cell]]) -> list[float]:
    """Mean regret; median error of a ratio; the best is tied or wins; share of those that do."""
    regrets, ratios, found, tied = [], [], [], []
    for case in choices:
        picked = min(case, key=lambda cell: cell.predicted)
        best = min(case, key=lambda cell: cell.measured)
        leaders = [cell for cell in case if cell.predicted <= picked.predicted * (1 + cell.band)]
        regrets.append(picked.measured / best.measured - 1)
        found.append(best in leaders)
        tied.append(len(leaders) / len(case))
        for pair in itertools.combinations(case, 2):
            low, high = sorted(cell.predicted / cell.measured for cell in pair)
            ratios.append(high / low - 1)
    return [statistics.mean(regrets), statistics.median(ratios), statistics.mean(found),
            statistics.mean(tied)]


def table_row(name: str, cells: list[Cell]) -> str:
    errors = [abs(cell.predicted / cell.measured - 1) for cell in cells]
    within = statistics.mean(0.5 <= cell.predicted / cell.measured <= 2 for cell in cells)
    p90 = statistics.quantiles(errors, n=10, method="inclusive")[-1] if errors[1:] else errors[0]
    choices = choices_of(cells)
    shares = [f"{share:.1%}" for share in (statistics.median(errors), p90, within)]
    chosen = [f"{share:.1%}" for share in choice_figures(choices)] if choices else [""] * 4
    columns = [name, str(len(cells)), *shares, str(len(choices)), *chosen]
    return f"| {' | '.join(columns)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--machine", type=parse_machine, action="append")
    parser.add_argument("--extra", action="store_true")
    options = parser.parse_args()
    if not options.folder.is_dir():
        give_up(f"{options.folder} is not a folder")
    with tempfile.TemporaryDirectory() as work:
        scores = {machine.name: score(machine, options.folder, Path(work), options.extra)
                  for machine in options.machine or MACHINES}

    for kind in (ALL_FILES, POINT_TO_POINT, NOMINAL, EXTRA):
        machines = {name: cells[kind] for name, cells in scores.items() if cells.get(kind)}
        if not machines:
            continue
        print(f"| {kind} | Cells | Median error | 90th percentile | Within 2× | Choices "
              "| Mean regret | Median error of a ratio | Best wins or ties | Candidates tied |")
        print("|---" + "|--:" * 9 + "|")
        for name, cells in machines.items():
            print(table_row(name, cells))
        print(table_row("all", list(itertools.chain(*machines.values()))), end="\n\n")


if __name__ == "__main__":
    main()
