"""The charts of a replay: where the time goes, and how it changes over each swept value."""

from functools import partial
from pathlib import PurePath
from typing import Any

from matplotlib.ticker import MaxNLocator

from . import split, sweep, units
from .generic import tabulate
from .section import Section
from .style import Axes, Result, add_title, label_in_seconds, new_figure, pens
from .trace import unmodelled

_MAX_PANELS = 9
_MAX_IN_COLOUR = 10
_MAX_BARS = 60


def headline(result: Result) -> str:
    """Results of 0.2.0 have no answer."""
    asked = result["results"][0]
    plain = f"{PurePath(result['trace']['path']).name} takes {units.seconds(asked['seconds'])}"
    return str(result.get("answer", plain)) + unmodelled(result["trace"])


def table(result: Result) -> list[list[str]]:
    rows = [["operation", "calls", "bytes", "mean rank", "slowest rank"]]
    for row in result["results"][0]["operations"]:
        rows.append([row["operation"], f"{row['calls']:,}", units.size(row["bytes"]),
                     units.seconds(row["seconds"]), units.seconds(row["max_seconds"])])
    return rows


def _label(result: Result, row: Result) -> str:
    place = f" on {row['platform']}" if len(result["platforms"]) > 1 else ""
    return f"{row['label']}{place}"


def _draw_choices(axes: Axes, result: Result, fills: dict[str, dict[str, Any]]) -> None:
    rows = result["results"][:_MAX_BARS]
    labels = [_label(result, row) for row in rows]
    labels[0] += " (as asked)"
    split.draw_bars(axes, rows, labels, fills)
    some = f" (the first {_MAX_BARS} choices)" if len(result["results"]) > _MAX_BARS else ""
    axes.set_title(f"The whole program's time, split as the mean rank spends it{some}")
    label_in_seconds(axes.xaxis)


def _draw_ranks(axes: Axes, run: Result, fills: dict[str, dict[str, Any]]) -> None:
    ranks = run["by_rank"]
    edges = [rank - 0.5 for rank in range(len(ranks) + 1)]
    tops = [0.0] * len(ranks)
    for part, fill in fills.items():
        bottoms = tops
        tops = [run["seconds"] if part == split.FINISHED else top + rank["split"].get(part, 0)
                for top, rank in zip(bottoms, ranks)]
        axes.stairs(tops, edges, baseline=bottoms, fill=True, **fill)
    axes.set_xlim(edges[0], edges[-1])
    axes.set_ylim(0, 1.02 * run["seconds"] or 1)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.set_xlabel("rank")
    axes.set_title("Each rank's time in the run as asked for")
    label_in_seconds(axes.yaxis)


def _costs(result: Result, title: str) -> Any:
    rows = result["results"]
    fills = split.fills_of(rows)
    heights = [0.9 + 0.26 * min(len(rows), _MAX_BARS), max(3.2, 0.6 + 0.21 * len(fills))]
    figure = new_figure(10, sum(heights) + 0.5)
    add_title(figure, title)
    above, below = (part.subplots() for part in figure.subfigures(2, 1, height_ratios=heights))
    _draw_choices(above, result, fills)
    _draw_ranks(below, rows[0], fills)
    split.add_legend(below, fills)
    return figure


def _charted(result: Result) -> dict[str, list[sweep.Panel]]:
    """The axes with more than two values. Bars show fewer well enough."""
    swept = result.get("axes", [])
    found = sweep.charted(
        result["results"], [*filter(sweep.is_parameter, swept), *filter(sweep.is_change, swept)],
        ["platform", *(axis for axis in swept if axis not in ("platform", "algorithm"))])
    return {axis: panels for axis, panels in found.items()
            if len({sweep.value_of(row, axis) for _, own in panels for row in own} - {None}) > 2}


def _name(result: Result, row: Result, axis: str) -> str:
    """Of the row's line."""
    if "algorithm" in row:
        return sweep.without_parameter(row["algorithm"], axis)
    return str(result["results"][0]["label"] if "what_if" in row else row["label"])


def _lines(result: Result, rows: list[Result], axis: str) -> dict[str, list[Result]]:
    """One for each algorithm; or, if there is only one, the time and its two parts."""
    if "algorithm" in result["axes"] or "optimized" in result:
        return sweep.lines_of(rows, lambda row: _name(result, row, axis))
    return {"the whole program": rows,
            **{part: [{**row, "seconds": row[f"{part}_seconds"]} for row in rows]
               for part in ("computation", "communication")}}


def _sweep(result: Result, title: str, axis: str) -> Any:
    panels = _charted(result)[axis]
    names = list(dict.fromkeys(name for _, own in panels for name in _lines(result, own, axis)))
    fastest = {_name(result, min(at_value, key=lambda row: float(row["seconds"])), axis)
               for _, own in panels for at_value in
               sweep.lines_of(own, lambda row: str(sweep.value_of(row, axis))).values()}
    featured = [name for name in names if len(names) <= _MAX_IN_COLOUR or name in fastest
                or name == names[0] or name.endswith("/default")]
    legend = sweep.Legend(pens(featured), len(names) - len(featured))
    return sweep.figure_of(
        title, panels,
        lambda axes, own: sweep.draw_lines(axes, _lines(result, own, axis), axis, legend.pen_of),
        legend, _MAX_PANELS)


def chart(result: Result) -> Any:
    axis = next(iter(_charted(result)), None)
    return _sweep(result, headline(result), axis) if axis else _costs(result, headline(result))


def chart_name(result: Result) -> str:
    return sweep.chart_name(next(iter(_charted(result)), "split"))


def _further_charts(result: Result) -> list[Section]:
    axes, found = list(_charted(result)), []
    for axis in axes[1:]:
        title = f"Time by {sweep.name_of(axis)}"
        found.append(Section(sweep.chart_name(axis), title,
                             draw=partial(_sweep, result, title, axis)))
    if axes:
        title = "Where the time goes"
        found.append(Section("split", title, draw=partial(_costs, result, title)))
    return found


def sections(result: Result) -> list[Section]:
    run, found = result["results"][0], _further_charts(result)
    if len(result["results"]) > 1 and "computation_difference" in run:
        found.append(Section(
            "differences", "Computation or communication",
            "Each row's difference from the first. Communication is what is left of it if both "
            "compute equally fast.",
            table=split.differences([(_label(result, row), row) for row in result["results"]])))
    if result.get("failed"):
        found.append(Section("failed", "Choices whose simulation failed",
                             table=tabulate(result["failed"], ["label", "platform", "reason"])))
    if run["algorithms"]:
        found.append(Section("algorithms", "The algorithms that ran", table=tabulate(
            run["algorithms"], ["collective", "algorithm", "calls", "refusal"])))
    if "optimized" in result:
        found.append(Section("rules", "The best rules found",
                             "Calls that they leave open go to auto.",
                             listing=result["optimized"]["rules"]))
    if result["not_applicable"]:
        found.append(Section("refused", "Algorithms that can serve none of the calls",
                             table=tabulate(result["not_applicable"], ["label", "reason"])))
    return found
