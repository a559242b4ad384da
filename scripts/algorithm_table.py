"""Writes docs/algorithms.md from the descriptors:

    collsim list --json | python3 scripts/algorithm_table.py > docs/algorithms.md
"""

import json
import sys
from itertools import groupby
from typing import Any, NamedTuple

Row = dict[str, Any]

# Every collective has these, so the page names them once.
CHOOSERS = {"auto", "openmpi/default", "openmpi5/default", "mpich/default"}

# These share many algorithms with another collective, under which those are described.
RELATIVES = {"gatherv": "gather", "scatterv": "scatter", "allgatherv": "allgather",
             "alltoallv": "alltoall", "exscan": "scan"}

HEAD = """\
# Algorithms

This page lists the algorithms that you can name with `-a`, with `--use` or in rules: {distinct}
schedules, under {names} names. Parameters follow the name:

```sh
collsim compare bcast -p fat-tree -n 64 -s 1MiB -a binomial,chain:fanout=3:segment=16KiB
```

`collsim list COLLECTIVE` gives each algorithm's restrictions, parameter ranges, source and
[cost formula](plugins.md#cost-formulas).

`openmpi/NAME` sends the messages of Open MPI 4.1's algorithm of that name, and `mpich/NAME` those
of MPICH 4.0's. Every collective also has four names that choose an algorithm for each call:

| Name | Chooses as |
|---|---|
| `auto` | collsim's library does, from the call, the ranks' nodes, and whether those have GPUs |
| `openmpi/default` | Open MPI 4.1 does |
| `openmpi5/default` | Open MPI 5 does, which uses `openmpi/han` on full nodes |
| `mpich/default` | MPICH does with its usual device, ch4 |

`mpich/generic` is MPICH with `MPIR_CVAR_DEVICE_COLLECTIVES=none`. Open MPI's algorithms for
`MPI_Reduce_scatter_block` are `openmpi/block_NAME`, and the one that it calls "default" for
allgatherv is `openmpi/gatherv_bcast`.

`nccl/NAME` are [NCCL's algorithms](gpus.md), for platforms with GPUs.

A call with a count of 0 returns at once. Only gatherv, scatterv and alltoallv still run their
algorithm, since a rank there cannot know that all the others have nothing.

## Differences from the real libraries

- Where a library silently switches to another algorithm, collsim's version refuses the call and
  says why; only `default` makes the switch. `openmpi/split_binary_tree` also takes short vectors.
- Synchronous sends (in Open MPI's barriers, and MPICH's gatherv from 32 ranks) are standard sends,
  and Open MPI's blocking send inside an exchange is nonblocking.
- ch4's steps inside a node are messages, where some builds use collectives over shared memory.
- In `openmpi/han`, a node's leader finishes one segment among the nodes before it starts the next
  within its node. Open MPI overlaps the two, and skips `han` on one node or with one rank a node.
- `openmpi/default` chooses for an allgather in place as for 0 bytes, as Open MPI does when the
  send count beside `MPI_IN_PLACE` is 0.
- Open MPI's pairwise alltoall copies a rank's own block last, not first. With a window, its
  `linear_sync` replaces each transfer as it ends, not two at a time.

## The catalogue

Names in one row, or joined by `=`, run the same schedule. Parameters show their defaults.

<!-- scripts/algorithm_table.py writes this page. -->"""


class Schedule(NamedTuple):
    names: list[str]
    summary: str


def parameter(about: Row) -> str:
    value = about["default"]
    in_kibibytes = about["bytes"] and value and value % 1024 == 0
    return f":{about['name']}={value // 1024}KiB" if in_kibibytes else f":{about['name']}={value}"


def name(row: Row) -> str:
    shown = [] if row["algorithm"].startswith("nccl/") else row["parameters"]
    return f"`{row['algorithm']}{''.join(map(parameter, shown))}`"


def schedules(rows: list[Row]) -> list[Schedule]:
    """Each schedule of one collective, with all of its names."""
    by_name = {row["algorithm"]: row for row in rows}
    names = {row["algorithm"]: [name(row)] for row in rows if "same_as" not in row}
    for row in rows:
        original = row
        while "same_as" in original:
            original = by_name[original["same_as"].partition(":")[0]]
        if original is not row:
            names[original["algorithm"]].append(name(row))
    return [Schedule(own, by_name[original]["summary"].partition("; the cost is")[0])
            for original, own in names.items()]


def section(collective: str, catalogue: dict[str, list[Schedule]]) -> list[str]:
    relative = RELATIVES.get(collective)
    described = {(s.names[0], s.summary) for s in catalogue[relative]} if relative else set()
    shared = [s for s in catalogue[collective] if (s.names[0], s.summary) in described]
    lines = ["", f"### {collective}", ""]
    if shared:
        lines += [f"As for {relative}: {', '.join(' = '.join(s.names) for s in shared)}.", ""]
    lines += ["| Names | What it does |", "|---|---|"]
    return lines + [f"| {', '.join(s.names)} | {s.summary} |"
                    for s in catalogue[collective] if s not in shared]


def main() -> None:
    rows = json.load(sys.stdin.buffer)["results"]
    distinct = sum("formula" in row and "same_as" not in row for row in rows)
    lines = [HEAD.format(distinct=distinct, names=len(rows))]
    catalogue = {collective: schedules([row for row in own if row["algorithm"] not in CHOOSERS])
                 for collective, own in groupby(rows, lambda row: str(row["collective"]))}
    for collective in catalogue:
        lines += section(collective, catalogue)
    sys.stdout.buffer.write("\n".join(lines).encode() + b"\n")


if __name__ == "__main__":
    main()
