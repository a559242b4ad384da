"""Runs on process grids, of HPL or of a matrix product: a heat map, and where the time goes."""

from functools import partial
from typing import Any

from . import units
from .section import Section, Table
from .style import COLOURS, MUTED, NothingToDraw, Result, add_title, new_figure

_SETTINGS = {"platform": "platform", "algorithm": "algorithm", "n": "N", "nb": "NB", "p": "P",
             "q": "Q", "pmap": "PMAP", "bcast": "BCAST", "depth": "DEPTH", "swap": "SWAP",
             "pfact": "PFACT", "rfact": "RFACT", "nbmin": "NBMIN", "ndiv": "NDIV"}
_ALWAYS_SHOWN = ("n", "nb", "p", "q")
_ARITHMETIC = ("update", "multiply")
_MAX_BARS = 25
_SPLIT_TITLE = "Where the time of the best runs goes"


def _timed(result: Result) -> list[Result]:
    """Best first."""
    return [row for row in result["results"] if row["status"] == "ok"]


def _shown(result: Result) -> list[str]:
    return [key for key in _SETTINGS
            if key in _ALWAYS_SHOWN or len({row.get(key) for row in result["results"]}) > 1]


def _label(row: Result, keys: list[str]) -> str:
    """A name says by itself what it is, and a number does not."""
    return ", ".join(row[key] if isinstance(row[key], str) else f"{_SETTINGS[key]} {row[key]}"
                     for key in keys if key in row)


def _rate(gflops: float) -> str:
    return f"{gflops:,.0f}" if gflops >= 1000 else f"{gflops:.4g}"


def headline(result: Result) -> str:
    what = "HPL" if result["kind"] == "hpl" else "The matrix product"
    if not _timed(result):
        return f"{what} has no run with a time"
    best = _timed(result)[0]
    settings = _label(best, [key for key in _shown(result) if key != "platform"])
    return f"{what} reaches {_rate(best['gflops'])} Gflop/s on {best['platform']}, with {settings}"


def table(result: Result) -> Table:
    keys = _shown(result)
    rows = [[*(_SETTINGS[key] for key in keys), "time", "Gflop/s", "simulated"]]
    for row in result["results"]:
        outcome = ([units.seconds(row["seconds"]), _rate(row["gflops"]), row["simulated"]]
                   if row["status"] == "ok" else ["", "", row["reason"]])
        rows.append([*(str(row.get(key, "")) for key in keys), *outcome])
    return rows


def chart(result: Result) -> Any:
    best = {(row["nb"], row["p"], row["q"]): row["gflops"] for row in reversed(_timed(result))}
    if not best:
        raise NothingToDraw("no run has a time")
    blocks = sorted({nb for nb, _, _ in best})
    shapes = sorted({(p, q) for _, p, q in best}, key=lambda shape: (shape[0] * shape[1], shape))
    top = max(best.values())

    figure = new_figure(max(8, 2.5 + 0.65 * len(shapes)), 2.2 + 0.4 * len(blocks))
    add_title(figure, headline(result))
    axes = figure.subplots()
    mesh = axes.pcolormesh([[best.get((nb, *shape), float("nan")) for shape in shapes]
                            for nb in blocks], cmap="viridis", edgecolors="white")
    for (nb, p, q), gflops in best.items():
        axes.text(shapes.index((p, q)) + 0.5, blocks.index(nb) + 0.5, _rate(gflops), ha="center",
                  va="center", fontweight="bold" if gflops == top else "normal",
                  color="black" if len(best) > 1 and mesh.norm(gflops) > 0.55 else "white")
    axes.set_xticks([i + 0.5 for i in range(len(shapes))], [f"{p}×{q}" for p, q in shapes])
    axes.set_yticks([i + 0.5 for i in range(len(blocks))], [str(nb) for nb in blocks])
    axes.set_xlabel("grid, P × Q")
    axes.set_ylabel("NB")
    if len(best) < len(_timed(result)):
        axes.set_title("Each cell is the best over the other settings")
    if len(best) > 1:
        figure.colorbar(mesh, label="Gflop/s")
    return figure


def _split_chart(result: Result) -> Any:
    rows, keys = _timed(result)[:_MAX_BARS], _shown(result)
    if not rows:
        raise NothingToDraw("no run has a time")
    if len(rows) > 1:
        keys = [key for key in keys if key in ("p", "q") or len({row.get(key) for row in rows}) > 1]
    figure = new_figure(10, 1.5 + 0.26 * len(rows))
    add_title(figure, _SPLIT_TITLE)
    axes = figure.subplots()
    ends = [0.0] * len(rows)
    parts = sorted(rows[0]["split"], key=lambda part: (part == "idle", part not in _ARITHMETIC))
    for colour, part in zip(COLOURS, parts):
        shares = [100 * row["split"][part] / row["seconds"] for row in rows]
        axes.barh(range(len(rows)), shares, left=ends, label=part,
                  color=MUTED if part == "idle" else colour)
        ends = [end + share for end, share in zip(ends, shares)]
    axes.set_yticks(range(len(rows)),
                    [f"{_label(row, keys)}: {units.seconds(row['seconds'])}" for row in rows])
    axes.set_ylim(len(rows) - 0.4, -0.6)
    axes.set_xlim(0, 100)
    axes.set_xlabel("% of the mean rank's time")
    axes.legend(loc="upper left", bbox_to_anchor=(1.01, 1))
    return figure


def sections(result: Result) -> list[Section]:
    return [Section("split", _SPLIT_TITLE, "A rank is idle while it waits for another.",
                    draw=partial(_split_chart, result))]
