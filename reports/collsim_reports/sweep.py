"""Charts over a swept value. An axis is a field of the rows, as the result's `axes` name it."""

import math
import re
from typing import Any, Callable, NamedTuple, Optional

from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter

from . import units
from .style import (MUTED, Axes, Pen, Result, add_legend, add_title, folded, label_in_seconds,
                    new_figure, thinned)

Panel = tuple[str, list[Result]]  # a title, and the rows to draw

_NAMES = {"bytes": "size", "what_if": "what if", "changes.latency_factor": "latency",
          "changes.bandwidth_factor": "bandwidth", "changes.speed_factor": "speed"}


class Measure(NamedTuple):
    """What a chart shows of a row."""
    field: str
    name: str
    spell: Callable[[float], str]


TIME = Measure("seconds", "time", units.seconds)


def is_parameter(axis: str) -> bool:
    return axis.startswith("parameters.")


def is_change(axis: str) -> bool:
    return axis.startswith("changes.")


def name_of(axis: str) -> str:
    return _NAMES.get(axis, axis.split(".")[-1].replace("_", " "))


def value_of(row: Result, axis: str) -> Any:
    if axis == "what_if":
        return row.get(axis, "as it is")
    if "." not in axis:
        return row.get(axis)
    group, key = axis.split(".", 1)
    return row.get(group, {}).get(key, row.get(f"named_{group}", {}).get(key))


def spell(axis: str, value: Any) -> str:
    if isinstance(value, str):
        return value
    if axis in ("bytes", "parameters.segment"):
        return units.size(value)
    return f"{value:g}×" if axis.endswith("_factor") else f"{value:,}"


def phrase(axis: str, row: Result) -> str:
    """A row's place on an axis, in words that need no heading."""
    value = value_of(row, axis)
    if axis == "ranks":
        return units.count(value, "rank")
    if axis.endswith("ranks_per_node"):
        return f"{value:,} per node"
    if axis == "bytes" and row["collective"] == "barrier":
        return ""
    return f"{name_of(axis)} {spell(axis, value)}" if is_change(axis) else spell(axis, value)


def without_parameter(algorithm: str, axis: str) -> str:
    """The name of the line that an algorithm's rows make over an axis."""
    if not is_parameter(axis):
        return algorithm
    return re.sub(f":{re.escape(axis.split('.', 1)[1])}=[^:]*", "", algorithm, flags=re.IGNORECASE)


def panels(rows: list[Result], axis: str, others: list[str]) -> list[Panel]:
    """Groups the rows by the other axes. A what-if goes by its label, or else by its changes."""
    others = [other for other in others if other != axis and not is_parameter(other)
              and not (other == "what_if" if is_change(axis) else is_change(other))]
    groups: dict[tuple[Any, ...], list[Result]] = {}
    for row in rows:
        groups.setdefault(tuple(value_of(row, other) for other in others), []).append(row)

    def title(row: Result) -> str:
        changed = [other for other in others if not is_change(other)
                   or value_of(row, other) != value_of(rows[0], other)]
        return ", ".join(filter(None, (phrase(other, row) for other in changed)))

    return [(title(own[0]), own) for own in groups.values()]


def varies(rows: list[Result], axis: str) -> bool:
    return len({value_of(row, axis) for row in rows} - {None}) > 1


def charted(rows: list[Result], axes: list[str], others: list[str]) -> dict[str, list[Panel]]:
    """Those of the axes that have something to show, each with its panels.

    What-ifs are drawn by their labels only if some are on no chart of a change."""
    found: dict[str, list[Panel]] = {}
    for axis in sorted(axes, key=lambda axis: axis == "what_if"):
        drawn = {value_of(row, "what_if") for change in filter(is_change, found)
                 for _, own in found[change] for row in own}
        if axis == "what_if" and drawn >= {row["what_if"] for row in rows if "what_if" in row}:
            continue
        if own := [panel for panel in panels(rows, axis, others) if varies(panel[1], axis)]:
            found[axis] = own
    return {axis: found[axis] for axis in axes if axis in found}


def chart_name(axis: str) -> str:
    """For --chart."""
    return name_of(axis).replace(" ", "-").lower()


def _lay_out(axes: Axes, axis: str, values: list[Any]) -> dict[Any, float]:
    """Labels the x axis, and returns each value's place on it, from left to right."""
    if isinstance(values[0], str):
        places = {value: float(i) for i, value in enumerate(dict.fromkeys(values))}
    else:
        places = {value: value for value in sorted(set(values))}
        steps = [b - a for a, b in zip(places, list(places)[1:])]
        if len(steps) < 2 or not math.isclose(min(steps), max(steps), rel_tol=1e-6):
            axes.set_xscale("log", base=2)
            if 0 in places:  # it stands one step before the smallest of the others
                places[0] = min((value for value in places if value), default=2) / 2
    ticks = thinned(list(places))
    labels = [units.elided(spell(axis, tick), 30) for tick in ticks]
    axes.set_xticks([places[tick] for tick in ticks], labels,
                    **{"rotation": 30, "ha": "right"} if sum(map(len, labels)) > 36 else {})
    axes.tick_params(axis="x", which="minor", bottom=False, labelbottom=False)
    axes.set_xlabel(name_of(axis))
    return places


def draw_lines(axes: Axes, lines: dict[str, list[Result]], axis: str, pen_of: dict[str, Pen],
               measure: Measure = TIME) -> None:
    """An algorithm that does not sweep the axis's parameter is a level line."""
    level = {name for name, own in lines.items() if is_parameter(axis) and not varies(own, axis)}
    places = _lay_out(axes, axis, [value_of(row, axis) for name, own in lines.items()
                                   if name not in level for row in own])
    for name, own in lines.items():
        look: dict[str, Any] = {"color": MUTED, "marker": ".", "markersize": 2, "linewidth": 0.7}
        if name in pen_of:
            look = {**pen_of[name]._asdict(), "markersize": 4, "linewidth": 1.4, "zorder": 3}
        if name in level:
            look["marker"] = ""
        heights = {value_of(row, axis): row[measure.field] for row in own}
        axes.plot(list(places.values()), [own[0][measure.field] if name in level else
                                          heights.get(value, math.nan) for value in places], **look)
    figures = [row[measure.field] for own in lines.values() for row in own]
    if measure is TIME and min(figures) > 0 and max(figures) > 10 * min(figures):
        axes.set_yscale("log")
        label_in_seconds(axes.yaxis)
    else:
        axes.set_ylim(0, 1.06 * max(figures) or 1)
        axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: measure.spell(value)))
    axes.set_ylabel(measure.name)
    axes.grid(True)


def lines_of(rows: list[Result], name: Callable[[Result], str]) -> dict[str, list[Result]]:
    lines: dict[str, list[Result]] = {}
    for row in rows:
        lines.setdefault(name(row), []).append(row)
    return lines


class Legend(NamedTuple):
    pen_of: dict[str, Pen]
    others: int  # lines in grey


def _draw_legend(area: Any, legend: Legend, columns: int) -> None:
    handles = [Line2D([], [], **pen._asdict(), markersize=4) for pen in legend.pen_of.values()]
    names = list(legend.pen_of)
    if legend.others:
        handles.append(Line2D([], [], color=MUTED, linewidth=0.7))
        names.append(f"{units.count(legend.others, 'other')}, never the fastest")
    add_legend(area, handles, names, loc="center", ncol=columns)


def figure_of(title: str, all_panels: list[Panel], draw: Callable[[Axes, list[Result]], None],
              legend: Optional[Legend], most: int, panel_height: float = 3.6) -> Any:
    """A grid of at most so many panels, evenly chosen and ending with the last."""
    shown = thinned(all_panels[::-1], most)[::-1]
    if len(shown) < len(all_panels):
        title += f" ({len(shown)} of {len(all_panels):,} cases are drawn)"
    columns = min(len(shown), 2 if len(shown) == 4 else 3)
    lines = math.ceil(len(shown) / columns)
    width, height = max(9, (4.4 if legend else 5.6) * columns), lines * panel_height
    longest = max(map(len, legend.pen_of), default=0) if legend else 0
    names_across = max(1, int(width / max(2.6, 0.8 + 0.07 * longest)))
    below = 0.15 + 0.2 * math.ceil((len(legend.pen_of) + 1) / names_across) if legend else 0.01

    figure = new_figure(width, height + below + 0.7)
    add_title(figure, title)
    plots, key = figure.subfigures(2, 1, height_ratios=[height, below])
    for index, (name, own) in enumerate(shown):
        axes = plots.add_subplot(lines, columns, index + 1)
        axes.set_title(folded(name, int(11 * width / columns)))
        draw(axes, own)
    if legend:
        _draw_legend(key, legend, names_across)
    return figure
