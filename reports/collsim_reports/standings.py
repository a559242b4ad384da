"""All the algorithms of a comparison at a glance, however many: a row each, shaded by slowdown."""

import math
from itertools import groupby
from typing import Any

from matplotlib.colors import LogNorm

from . import units
from .style import Axes, NothingToDraw, Result, add_title, new_figure, thinned

_WORST_SHADE = 16
_MAX_NUMBERED = 26  # columns that have room for figures
_MAX_GROUPS = 8

_Case = tuple[str, int, int]


def _case(row: Result) -> _Case:
    return row["platform"], row["ranks"], row["bytes"]


def _label_columns(axes: Axes, cases: list[_Case]) -> None:
    """Sizes below and machines above; with one size, ranks below and platforms above."""
    by_size = len({size for _, _, size in cases}) > 1
    groups = [(name, list(own)) for name, own in groupby(
        range(len(cases)),
        lambda i: f"{cases[i][0]}\n{units.count(cases[i][1], 'rank')}" if by_size else cases[i][0])]
    ticks = [i for _, own in groups for i in thinned(own, math.ceil(_MAX_NUMBERED / len(groups)))]
    axes.set_xticks(ticks, [units.size(cases[i][2]) if by_size else f"{cases[i][1]:,}"
                            for i in ticks], rotation=90 if len(cases) > 10 else 0)
    axes.set_xlabel("size" if by_size else "ranks")
    named = thinned(groups, 3 * _MAX_GROUPS)
    above = axes.secondary_xaxis("top")
    above.set_xticks([(own[0] + own[-1]) / 2 for _, own in named], [name for name, _ in named],
                     rotation=90 if len(groups) > _MAX_GROUPS else 0)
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


def standings(result: Result) -> Any:
    slowdowns: dict[str, dict[_Case, float]] = {}
    for row in result["results"]:
        if "slowdown" in row:
            slowdowns.setdefault(row["algorithm"], {})[_case(row)] = row["slowdown"]
    if not slowdowns:
        raise NothingToDraw("no cell takes any time")
    cases = [_case(winner) for winner in result["winners"]]
    names = sorted(slowdowns, key=lambda name: sum(
        math.log(slowdowns[name].get(case, _WORST_SHADE)) for case in cases))
    grid = [[slowdowns[name].get(case, math.nan) for case in cases] for name in names]

    figure = new_figure(10, 2 + 0.19 * len(names))
    add_title(figure, "Every algorithm against the winner")
    axes = figure.subplots()
    shades = axes.imshow(grid, cmap="cividis", norm=LogNorm(1, _WORST_SHADE), aspect="auto",
                         interpolation="none")
    axes.set_yticks(range(len(names)), names, fontsize=8)
    _label_columns(axes, cases)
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
