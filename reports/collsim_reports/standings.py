"""All the algorithms of a comparison at a glance, however many: a row each, shaded by slowdown."""

import math
from itertools import groupby
from typing import Any

from matplotlib.colors import LogNorm

from . import sweep
from .style import Axes, NothingToDraw, Result, add_title, new_figure, thinned

_WORST_SHADE = 16
_MAX_NUMBERED = 26  # columns that have room for figures
_MAX_GROUPS = 8


def _label_columns(axes: Axes, cases: list[Result], fields: list[str]) -> None:
    """The last field that varies goes below, and the others that do above."""
    *outer, inner = [field for field in fields if sweep.varies(cases, field)] or fields[-1:]
    groups = [(name, list(own)) for name, own in groupby(
        range(len(cases)), lambda i: "\n".join(sweep.phrase(field, cases[i]) for field in outer))]
    ticks = [i for _, own in groups for i in thinned(own, math.ceil(_MAX_NUMBERED / len(groups)))]
    axes.set_xticks(ticks, [sweep.spell(inner, sweep.value_of(cases[i], inner)) for i in ticks],
                    rotation=90 if len(cases) > 8 else 0)
    axes.set_xlabel(sweep.name_of(inner))
    named = thinned(groups, 3 * _MAX_GROUPS)
    above = axes.secondary_xaxis("top")
    upright = len(groups) > _MAX_GROUPS
    above.set_xticks([(own[0] + own[-1]) / 2 for _, own in named],
                     [name.replace("\n", ", ") if upright else name for name, _ in named],
                     rotation=90 if upright else 0, fontsize=8)
    above.tick_params(length=0)
    above.spines["top"].set_visible(False)
    for _, own in groups[1:]:
        axes.axvline(own[0] - 0.5, color="black", linewidth=0.8)


def _write_figures(axes: Axes, grid: list[list[float]]) -> None:
    for y, line in enumerate(grid):
        for x, slowdown in enumerate(line):
            if not math.isnan(slowdown):
                text = "1" if slowdown == 1 else f"{slowdown:.{int(slowdown < 9.95)}f}"
                axes.text(x, y, text, ha="center", va="center", fontsize=7, in_layout=False,
                          color="white" if slowdown < 4.5 else "black",
                          fontweight="bold" if slowdown == 1 else "normal")


def standings(result: Result, fields: list[str]) -> Any:
    """The fields are those that tell cases apart."""
    slowdowns: dict[str, dict[Any, float]] = {}
    cases: dict[Any, Result] = {}
    for row in result["results"]:
        if "slowdown" in row:
            case = tuple(map(row.get, fields))
            cases.setdefault(case, row)
            slowdowns.setdefault(row["algorithm"], {})[case] = row["slowdown"]
    if not slowdowns:
        raise NothingToDraw("no algorithm takes any time")
    names = sorted(slowdowns, key=lambda name: sum(
        math.log(slowdowns[name].get(case, _WORST_SHADE)) for case in cases))
    grid = [[slowdowns[name].get(case, math.nan) for case in cases] for name in names]

    figure = new_figure(10, 2.6 + 0.19 * len(names))
    add_title(figure, "Every algorithm against the winner")
    axes = figure.subplots()
    shades = axes.imshow(grid, cmap="cividis", norm=LogNorm(1, _WORST_SHADE), aspect="auto",
                         interpolation="none")
    axes.set_yticks(range(len(names)), names, fontsize=8)
    _label_columns(axes, list(cases.values()), fields)
    if len(cases) <= _MAX_NUMBERED:
        _write_figures(axes, grid)
    else:
        wins = [(x, y) for y, line in enumerate(grid) for x, ratio in enumerate(line) if ratio == 1]
        axes.scatter(*zip(*wins), s=5, color="white")
    steps = [1, 2, 4, 8, _WORST_SHADE]
    label = "time over the winner’s" + ("" if len(cases) <= _MAX_NUMBERED else " (dots win)")
    key = figure.colorbar(shades, label=label, extend="max", aspect=30)
    key.set_ticks(steps, labels=[f"{step}×" for step in steps])
    key.minorticks_off()
    return figure
