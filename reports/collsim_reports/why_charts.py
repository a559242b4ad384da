"""The charts of one entry of a why-analysis."""

import textwrap
from typing import Any

from matplotlib.collections import PolyCollection
from matplotlib.colors import LogNorm, Normalize
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MultipleLocator, PercentFormatter

from . import units
from .style import (COLOURS, MUTED, Axes, NothingToDraw, Result, add_title, label_in_seconds,
                    new_figure)

ACTIVITIES = {"compute": "compute", "transfer": "transfer", "local": "local work",
              "waiting": "waiting", "late": "waiting for late ranks"}
CHANGES = {"no_latency": "no latency", "double_bandwidth": "twice the bandwidth",
           "no_contention": "no contention", "free_local_work": "free local work"}

_FILLS = {"compute": "#009E73", "transfer": "#56B4E9", "local": "#E69F00", "waiting": "#D9D9D9",
          "late": "#CC79A7"}
_MAX_JOINED_HOPS = 100  # the lines between more would hide the timeline
_MAX_LINK_BARS = 8  # besides the parts of nodes
_MAX_VECTORS = 1500  # shapes; more make an SVG slow, and are drawn as pixels

_Box = list[tuple[float, float]]


def operation_name(row: Result) -> str:
    return str(row["operation"]).replace("point_to_point", "point-to-point")


def _timeline_seconds(entry: Result) -> float:
    """Of a sampled run, the timeline and the hops are the sample's."""
    return float(entry.get("sample", entry)["seconds"])


def _box(left: float, right: float, top: float, height: float) -> _Box:
    return [(left, top), (right, top), (right, top + height), (left, top + height)]


def _span_boxes(entry: Result) -> dict[str, list[_Box]]:
    spans = entry["timeline"]["spans"]
    height = 0.84 if entry["ranks"] <= 32 else 1
    boxes: dict[str, list[_Box]] = {}
    for rank, start, end, activity in zip(*(spans[column] for column in
                                            ("rank", "start", "end", "activity"))):
        boxes.setdefault(activity, []).append(_box(start, end, rank - height / 2, height))
    return boxes


def _slice_boxes(entry: Result) -> dict[str, list[_Box]]:
    """Within a row and a slice of time, activities are stacked by their shares."""
    timeline = entry["timeline"]
    width, group = _timeline_seconds(entry) / timeline["slices"], timeline["ranks_per_row"]
    boxes: dict[str, list[_Box]] = {}
    for index, row in enumerate(timeline["rows"]):
        height = min(group, entry["ranks"] - index * group)
        tops = [index * group - 0.5] * timeline["slices"]
        for activity in ACTIVITIES:
            for i, share in enumerate(row.get(activity, [])):
                if share:
                    boxes.setdefault(activity, []).append(
                        _box(i * width, (i + 1) * width, tops[i], share * height))
                    tops[i] += share * height
    return boxes


def _draw_path(axes: Axes, entry: Result) -> Any:
    critical = entry["critical_path"]
    hops = critical["hops"]
    points = [(0.0, hops[0]["from"] if hops else critical["last_rank"])]
    for hop in hops:
        points += [(hop["start"], hop["from"]), (hop["end"], hop["to"])]
    points.append((_timeline_seconds(entry), critical["last_rank"]))
    label = "critical path" + (" (thinned)" if len(hops) < critical["messages"] else "")
    look: dict[str, Any] = ({"linewidth": 1.3} if len(hops) < _MAX_JOINED_HOPS
                            else {"linestyle": "", "marker": "o", "markersize": 1.2})
    return axes.add_line(Line2D(*zip(*points), color="black", label=label, clip_on=False, **look))


def _label_ranks(axis: Any, ranks: int, label: str) -> None:
    axis.set_major_locator(MultipleLocator(1 << max(0, (ranks - 1).bit_length() - 3 -
                                                    (ranks <= 16))))
    axis.set_label_text(label)


def _legend(axes: Axes, activities: list[str], *others: Any) -> None:
    handles = [Patch(color=_FILLS[a], label=ACTIVITIES[a]) for a in ACTIVITIES if a in activities]
    axes.legend(handles=[*handles, *others], loc="upper left", bbox_to_anchor=(1.01, 1))


def timeline(entry: Result, title: str) -> Any:
    exact = "spans" in entry["timeline"]
    boxes = _span_boxes(entry) if exact else _slice_boxes(entry)
    figure = new_figure(10, min(5.6, 2 + 0.17 * entry["ranks"]))
    add_title(figure, title)
    axes = figure.subplots()
    many = sum(map(len, boxes.values())) > _MAX_VECTORS
    for activity, own in boxes.items():
        axes.add_collection(PolyCollection(own, facecolors=_FILLS[activity], linewidths=0,
                                           antialiaseds=not many, rasterized=many))
    if not exact:
        axes.set_title(f"Each activity’s share, for {entry['timeline']['slices']} slices of time "
                       f"and rows of {units.count(entry['timeline']['ranks_per_row'], 'rank')}",
                       fontsize=9)
    axes.set(xlim=(0, _timeline_seconds(entry)), ylim=(entry["ranks"] - 0.5, -0.5),
             xlabel="time in the sample" if "sample" in entry else "time")
    _label_ranks(axes.yaxis, entry["ranks"], "rank")
    label_in_seconds(axes.xaxis)
    _legend(axes, list(boxes), _draw_path(axes, entry))
    return figure


def _draw_time_split(axes: Axes, rows: list[Result], names: list[str], total: float) -> None:
    for row in rows:
        place, end = names.index(operation_name(row)), 0.0
        for activity, fill in _FILLS.items():
            axes.barh(place, row[activity], left=end, color=fill, linewidth=0)
            end += row[activity]
        axes.annotate(units.percent(row["seconds"], total), (end, place), (3, 0),
                      textcoords="offset points", va="center")
    axes.set(xlim=(0, 1.22 * total), ylim=(len(names) - 0.4, -0.6), xlabel="time")
    axes.set_yticks(range(len(names)), names)
    axes.locator_params(axis="x", nbins=4)
    label_in_seconds(axes.xaxis)


def path(entry: Result, title: str) -> Any:
    sides = {"The critical path": entry["critical_path"]["operations"],
             "The mean rank": entry["mean_rank"]}
    rows = [row for side in sides.values() for row in side]
    names = list(dict.fromkeys(map(operation_name, rows)))
    figure = new_figure(10, max(2.1, 1.4 + 0.3 * len(names)))
    add_title(figure, title)
    for axes, (name, side) in zip(figure.subplots(1, 2, sharey=True), sides.items()):
        _draw_time_split(axes, side, names, entry["seconds"])
        axes.set_title(name)
    _legend(axes, [activity for activity in _FILLS if any(row[activity] for row in rows)])
    return figure


def _draw_matrix(axes: Axes, entry: Result) -> None:
    matrix, group = entry["traffic"]["bytes"], entry["traffic"]["ranks_per_row"]
    sizes = [size for row in matrix for size in row if size]
    least, most = min(sizes), max(sizes)
    edge = len(matrix) * group - 0.5
    shades = axes.imshow([[size or float("nan") for size in row] for row in matrix],
                         norm=LogNorm(least, most) if most > 8 * least else Normalize(0, most),
                         cmap="viridis_r", interpolation="none", extent=(-0.5, edge, edge, -0.5))
    axes.set(xlim=(-0.5, entry["ranks"] - 0.5), ylim=(entry["ranks"] - 0.5, -0.5))
    axes.set_title("Bytes sent" + (f", between groups of {group:,} ranks" if group > 1 else ""))
    axes.spines[:].set_visible(True)
    _label_ranks(axes.xaxis, entry["ranks"], "to rank")
    _label_ranks(axes.yaxis, entry["ranks"], "from rank")
    ticks = [0, most / 2, most] if most <= 8 * least else [least, (least * most) ** 0.5, most]
    key = axes.figure.colorbar(shades, ax=axes, shrink=0.8)
    key.set_ticks(ticks, labels=[units.size(tick) for tick in ticks])
    key.minorticks_off()


def _draw_links(axes: Axes, links: Result) -> None:
    by_place: dict[str, Result] = {}  # a NIC is both a link and a part of its node
    for link in links["busiest"]:
        if "part" in link or len(by_place) < _MAX_LINK_BARS:
            by_place.setdefault(link.get("place", link["link"]), link)
    busiest = list(by_place.values())
    bars = axes.barh(range(len(busiest)), [link["utilisation"] for link in busiest],
                     color=COLOURS[0])
    axes.bar_label(bars, [units.percent(link["utilisation"]) for link in busiest], padding=3)
    axes.set_yticks(range(len(busiest)), [textwrap.fill(units.elided(place, 84), 46)
                                          for place in by_place], fontsize=8)
    axes.set(xlim=(0, 1.25), xticks=[0, 0.5, 1], ylim=(max(len(busiest), 8) - 0.4, -0.6),
             xlabel="share of the time that it is busy")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    kinds = ["links"] * (links["used"] > 0)
    kinds += ["parts of nodes"] * any("part" in link for link in busiest)
    axes.set_title(f"The busiest {' and '.join(kinds)}", loc="right")


def traffic(entry: Result, title: str) -> Any:
    if not any(map(any, entry["traffic"]["bytes"])):
        raise NothingToDraw("no message carries any data")
    figure = new_figure(10, 4.4)
    add_title(figure, title)
    if entry["links"]["busiest"]:
        left, right = (half.subplots() for half in figure.subfigures(1, 2))
        _draw_links(right, entry["links"])
    else:
        left = figure.subplots()
    _draw_matrix(left, entry)
    return figure


def sensitivity(entry: Result, title: str) -> Any:
    bars = [("as it is", entry["seconds"], "black")]
    bars += [(f"with {CHANGES[row['change']]}" + " (sampled)" * ("simulated" in row),
              row["seconds"], COLOURS[0])
             for row in entry["sensitivity"] if "seconds" in row]
    bars.append(("lower bound, as it is", entry["lower_bound"]["seconds"], MUTED))
    names, times, colours = zip(*bars)
    figure = new_figure(10, 2.5)
    add_title(figure, title)
    axes = figure.subplots()
    axes.bar_label(axes.barh(names, times, color=colours), map(units.seconds, times), padding=3)
    axes.set(xlim=(0, 1.12 * max(times)), xlabel="time")
    axes.invert_yaxis()
    label_in_seconds(axes.xaxis)
    return figure
