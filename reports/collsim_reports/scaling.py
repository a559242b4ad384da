"""A program's runs on several rank counts or platforms."""

from pathlib import PurePath
from typing import Any

from matplotlib.ticker import NullLocator, PercentFormatter

from . import split, units
from .generic import tabulate
from .run import how_counted
from .section import Section, Table
from .style import (MUTED, Axes, Result, add_legend, add_title, label_in_seconds, new_figure, pens,
                    thinned)

Curves = dict[str, list[Result]]  # each platform's rows


def _curves(result: Result) -> Curves:
    curves: Curves = {}
    for row in result["results"]:
        curves.setdefault(row["platform"], []).append(row)
    return curves


def _kinds(result: Result) -> list[str]:
    """The kinds of scaling whose efficiency is shown."""
    return [kind for kind in ("strong", "weak") if result.get("scaling") in (kind, "unknown")]


def _label(result: Result, row: Result) -> str:
    place = f" of {row['platform']}" if len(result["platforms"]) > 1 else ""
    return f"{units.count(row['ranks'], 'rank')}{place}"


def headline(result: Result) -> str:
    first, *others = next(iter(_curves(result).values()))
    text = (f"{PurePath(first['program']).name} takes {units.seconds(first['seconds'])} on "
            f"{units.count(first['ranks'], 'rank')} of {first['platform']}")
    rivals = [row for row in result["results"][1:] if row["ranks"] == first["ranks"]]
    if others:
        text += f" and {units.seconds(others[-1]['seconds'])} on {others[-1]['ranks']:,}"
    elif rivals:
        best = min(rivals, key=lambda row: float(row["seconds"]))
        text += f" and {units.seconds(best['seconds'])} on {best['platform']}"
    text += how_counted(first)
    if others and "efficiency" in others[-1]:
        text += (f": an efficiency of {units.percent(others[-1]['efficiency'])} in "
                 f"{result['scaling']} scaling")
    failed = len(result["failed"])
    return f"{text}; {units.count(failed, 'run')} failed" if failed else text


def table(result: Result) -> Table:
    parts, kinds = split.fills_of(result["results"]), _kinds(result)
    return [["platform", "ranks", "per node", "time",
             *(f"efficiency if {kind}" if len(kinds) > 1 else "efficiency" for kind in kinds),
             *map(split.name_of, parts)],
            *([row["platform"], f"{row['ranks']:,}", f"{row['ranks_per_node']:,}",
               units.seconds(row["seconds"]),
               *(units.percent(row[f"{kind}_efficiency"]) if "base_ranks" in row else ""
                 for kind in kinds),
               *(units.percent(row["shares"].get(part, 0)) for part in parts)]
              for row in result["results"])]


def _draw_curves(axes: Axes, curves: Curves, field: str) -> list[Any]:
    lines = [axes.plot([row["ranks"] for row in curves[name] if row.get(field)],
                       [row[field] for row in curves[name] if row.get(field)],
                       markersize=4, **pen._asdict())[0] for name, pen in pens(curves).items()]
    ticks = thinned(sorted({row["ranks"] for rows in curves.values() for row in rows}))
    axes.set_xscale("log")
    axes.set_xticks(ticks, [f"{ranks:,}" for ranks in ticks])
    axes.xaxis.set_minor_locator(NullLocator())
    axes.set_xlabel("ranks")
    axes.grid()
    return lines


def _draw_times(axes: Axes, result: Result) -> None:
    curves = _curves(result)
    lines, names = _draw_curves(axes, curves, "seconds"), [units.elided(n, 30) for n in curves]
    rows = [row for row in next(iter(curves.values())) if "efficiency" in row]
    if len(rows) > 1:
        lines += axes.plot([row["ranks"] for row in rows],
                           [row["seconds"] * row["efficiency"] for row in rows],
                           color=MUTED, linestyle="--", zorder=1)
        names.append("ideal" if len(curves) == 1 else f"ideal for {names[0]}")
    times = [time for line in lines for time in line.get_ydata()]
    if times and max(times) > 5 * min(times):
        axes.set_yscale("log")
    else:
        axes.set_ylim(0, 1.1 * max(times, default=1))
    label_in_seconds(axes.yaxis)
    axes.set_title("Time")
    add_legend(axes, lines, names)


def _draw_efficiency(axes: Axes, result: Result, kind: str) -> None:
    _draw_curves(axes, _curves(result), f"{kind}_efficiency")
    axes.axhline(1, color=MUTED, linestyle="--", zorder=1)
    axes.set_ylim(0, max(1.05, axes.get_ylim()[1]))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.set_title(f"Efficiency in {kind} scaling" if result["scaling"] == kind else
                   f"Efficiency, if the scaling is {kind}")


def _draw_split(axes: Axes, result: Result, fills: split.Fills) -> None:
    """As shares if rank counts differ, since their times may be far apart."""
    rows = result["results"]
    labels = [_label(result, row) for row in rows]
    if "scaling" in result:
        split.draw_bars(axes, rows, labels, fills, "shares")
        axes.set_xticks([0, 0.25, 0.5, 0.75, 1])
        axes.xaxis.set_major_formatter(PercentFormatter(1))
    else:
        split.draw_bars(axes, rows, labels, fills)
        label_in_seconds(axes.xaxis)
    axes.set_title("Where the mean rank's time goes")
    split.add_legend(axes, fills)


def chart(result: Result) -> Any:
    fills, kinds = split.fills_of(result["results"]), _kinds(result)
    heights = [3.2] * bool(kinds) + [0.9 + max(0.26 * len(result["results"]), 0.21 * len(fills))]
    figure = new_figure(10, sum(heights) + 0.5)
    add_title(figure, headline(result))
    areas = figure.subfigures(len(heights), 1, height_ratios=heights, squeeze=False)[:, 0]
    if kinds:
        times, *efficiencies = areas[0].subplots(1, 1 + len(kinds))
        _draw_times(times, result)
        for axes, kind in zip(efficiencies, kinds):
            _draw_efficiency(axes, result, kind)
    _draw_split(areas[-1].subplots(), result, fills)
    return figure


def sections(result: Result) -> list[Section]:
    found = []
    if "computation_difference" in result["results"][0]:
        found.append(Section(
            "differences", "Where the platforms differ",
            "Each run against the first with as many ranks. Computation is that of the busiest "
            "rank, and communication the rest.",
            table=split.differences([(_label(result, row), row) for row in result["results"]])))
    if result["failed"]:
        found.append(Section("failed", "Runs that failed",
                             table=tabulate(result["failed"], ["platform", "ranks", "reason"])))
    found.append(Section("algorithms", "The algorithms that ran", table=tabulate(
        [{**use, "platform": row["platform"], "ranks": row["ranks"]}
         for row in result["results"] for use in row["algorithms"]],
        ["platform", "ranks", "routine", "collective", "algorithm", "calls", "refusal"])))
    return found
