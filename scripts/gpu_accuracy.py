"""Calibrates three GPU machines on their small runs, predicts their large ones, and prints a
Markdown table:

    python3 scripts/gpu_accuracy.py FOLDER

FOLDER has the logs of nccl-tests in abci-a100/, frontera/ and h100/. The exit status is 1 if a
target is missed.
"""

import json
import math
import statistics
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any, Callable, NamedTuple

from running import collsim, give_up

Row = dict[str, Any]
BLOCKS = ("allgather", "reduce_scatter", "alltoall")


class Machine(NamedTuple):
    name: str
    options: str
    small: str  # patterns of the logs to fit,
    large: str  # and to predict
    scored: tuple[str, ...]
    median: float
    p90: float = math.inf
    regret: float = math.inf


MACHINES = [
    Machine("abci-a100", "--network hdr --nics 4", "*-0[124]-node*", "allreduce-[01][86]-*",
            ("allreduce",), 0.12, 0.40),
    Machine("frontera", "", "*-4-*", "*-[18]*-*", ("allreduce",), 0.12, 0.40, 0.05),
    Machine("h100", "--network ndr --nics 8", "nccl_N[12]_*", "nccl_N10_*", BLOCKS, 0.15),
]


def nodes_of(row: Row) -> int:
    return int(row["ranks"] // row["ranks_per_node"])


def line_errors(rows: list[Row], scale: Callable[[int], float]) -> list[float]:
    """Of a straight line, for each size, through the two smallest runs. A run on one node is passed
    over if two others are left."""
    runs: dict[tuple[Any, ...], dict[int, float]] = defaultdict(dict)
    for row in rows:
        whole = row["bytes"] * (row["ranks"] if row["collective"] in BLOCKS else 1)
        key = row["collective"], row["algorithm"], row["ranks_per_node"], round(math.log2(whole))
        runs[key][nodes_of(row)] = row["measured_seconds"]
    errors = []
    for times in runs.values():
        if len(times) > 3:
            times.pop(1, None)
        if len(times) > 2:
            a, b, *larger = sorted(times)
            slope = (times[b] - times[a]) / (scale(b) - scale(a))
            errors += [abs((times[a] + slope * (scale(n) - scale(a))) / times[n] - 1)
                       for n in larger]
    return errors


def summary(errors: list[float]) -> tuple[float, float]:
    return statistics.median(errors), statistics.quantiles(errors, n=10, method="inclusive")[-1]


def percent(errors: list[float]) -> str:
    return "{:.1%}, {:.1%}".format(*summary(errors))


def assess(machine: Machine, folder: Path, platform: Path) -> bool:
    small, large = (sorted(folder.glob(logs)) for logs in (machine.small, machine.large))
    if not small or not large:
        give_up(f"{folder}: lacks the logs {machine.small} or {machine.large}")
    fit = json.loads(collsim("calibrate", *small, "--nodes", 16, *machine.options.split(),
                             "-o", platform, "--json"))
    found = json.loads(collsim("validate", *large, "-p", platform, "--json"))
    scored = [row for row in found["results"] if row["collective"] in machine.scored]
    errors = [abs(row["error"]) for row in scored]
    runs = scored + [row for row in fit["results"] if row["collective"] in machine.scored]
    line = min(line_errors(runs, float), line_errors(runs, math.log2), key=statistics.median)
    regret = found["summary"].get("mean_regret")

    print(f"| `{machine.name}` | {', '.join(machine.scored)} | {len(errors)} | {percent(errors)} | "
          f"{'' if regret is None else f'{regret:.1%}'} | {percent(line)} of {len(line)} |")
    for collective in sorted({row["collective"] for row in found["results"]} - {*machine.scored}):
        others = [abs(row["error"]) for row in found["results"] if row["collective"] == collective]
        print(f"| `{machine.name}` | {collective} | {len(others)} | {percent(others)} | | |")
    median, p90 = summary(errors)
    return median <= machine.median and p90 <= machine.p90 and (regret or 0) <= machine.regret


def main() -> None:
    if len(sys.argv) != 2:
        give_up(str(__doc__))
    print("| Machine | Predicted | Timings | Median, 90th percentile | Regret | Straight line |")
    print("|---|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        met = [assess(machine, Path(sys.argv[1], machine.name), Path(scratch, "fitted.xml"))
               for machine in MACHINES]
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
