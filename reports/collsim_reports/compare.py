"""The charts of a comparison: one over each swept value, with a panel for each case."""

from functools import partial
from typing import Any

from matplotlib.ticker import FuncFormatter

from . import sweep, units
from .generic import tabulate
from .section import Section, Table
from .standings import standings
from .style import MUTED, Axes, NothingToDraw, Pen, Result, pens

_MAX_PANELS = 24
_MAX_FURTHER_PANELS = 9
_FEW_PANELS = 6
_MAX_IN_COLOUR = 10
_ALWAYS = ["platform", "ranks", "bytes"]
_ORDER = ["collective", "platform", "ranks", "ranks_per_node", "what_if"]

_BUS_BANDWIDTH = sweep.Measure("bus_bandwidth", "bus bandwidth", partial(units.rate, unit="B/s"))


def headline(result: Result) -> str:
    """Results of 0.2.0 have no answer."""
    if "answer" in result or not result["winners"]:
        return str(result.get("answer", "No algorithm could be timed"))
    last = result["winners"][-1]
    return (f"{result['settings']['collective']} of {units.size(last['bytes'])} on "
            f"{units.count(last['ranks'], 'rank')} of {last['platform']} is fastest with "
            f"{last['algorithm']}")


def _case_axes(result: Result) -> list[str]:
    """What tells one case from another."""
    swept = result.get("axes", [])
    return [*(axis for axis in _ORDER if axis in _ALWAYS + swept),
            *filter(sweep.is_change, swept), "bytes"]


def _case_fields(result: Result) -> list[str]:
    return [axis for axis in _case_axes(result) if not sweep.is_change(axis)]


def _timed(result: Result, measure: sweep.Measure = sweep.TIME) -> list[Result]:
    return [row for row in result["results"] if measure.field in row]


def _charted(result: Result, rows: list[Result]) -> dict[str, list[sweep.Panel]]:
    """The first is the main chart's: the most particular axis that needs only a few panels."""
    swept = result.get("axes", [])
    axes = [*filter(sweep.is_parameter, swept), *filter(sweep.is_change, swept),
            *(axis for axis in ("what_if", "ranks_per_node") if axis in swept), "bytes", "ranks"]
    found = sweep.charted(rows, axes, _case_axes(result))
    return dict(sorted(found.items(), key=lambda item: max(len(item[1]), _FEW_PANELS)))


def _under_skew(winner: Result) -> str:
    if "skewed" not in winner:
        return ""
    return "holds" if winner["skewed"]["holds"] else f"loses to {winner['skewed']['algorithm']}"


def _some(names: list[str]) -> str:
    return ", ".join(names) if len(names) < 3 else f"{names[0]} and {len(names) - 1} more"


def table(result: Result) -> Table:
    fields = _case_fields(result)
    rates = {tuple(map(row.get, [*fields, "algorithm"])): _BUS_BANDWIDTH.spell(row["bus_bandwidth"])
             for row in _timed(result, _BUS_BANDWIDTH)}
    rows = [{**w, "winner": w["algorithm"], "over": w.get("runner_up"),
             "bus bandwidth": rates.get(tuple(map(w.get, [*fields, "algorithm"]))),
             "margin": f"{w['margin']:.2f}×" if "margin" in w else "",
             "within the model’s error": _some(w["ties"] + w["close"]),
             "with late ranks": _under_skew(w)} for w in result["winners"]]
    return tabulate(rows, [*fields, "winner", "seconds", "bus bandwidth", "margin", "over",
                           "within the model’s error", "with late ranks"])


def _legend(result: Result, rows: list[Result], axis: str) -> sweep.Legend:
    """All lines get a colour if they are few; otherwise the winners and the libraries' choices."""
    names = list(dict.fromkeys(sweep.without_parameter(row["algorithm"], axis) for row in rows))
    winners = {sweep.without_parameter(w["algorithm"], axis) for w in result["winners"]}
    featured = [name for name in names if len(names) <= _MAX_IN_COLOUR or name in winners
                or name.endswith("/default")]
    return sweep.Legend(pens(featured), len(names) - len(featured))


def _draw_bars(axes: Axes, rows: list[Result], pen_of: dict[str, Pen],
               measure: sweep.Measure) -> None:
    rows = sorted(rows, key=lambda row: float(row["seconds"]))
    figures = [row[measure.field] for row in rows]
    bars = axes.barh(range(len(rows)), figures, color=[
        pen_of[row["algorithm"]].color if row["algorithm"] in pen_of else MUTED for row in rows])
    axes.bar_label(bars, list(map(measure.spell, figures)), padding=3)
    axes.set_yticks(range(len(rows)), [row["algorithm"] for row in rows])
    axes.set_ylim(len(rows) - 0.3, -0.7)
    axes.margins(x=0.3)
    axes.set_xlabel(measure.name)
    axes.locator_params(axis="x", nbins=3)
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: measure.spell(value)))


def _chart(result: Result, title: str, axis: str, measure: sweep.Measure, most: int) -> Any:
    """Lines over the axis; bars without one, and for a barrier among collectives with sizes."""
    rows = _timed(result, measure)
    legend = _legend(result, rows, axis)
    panels = _charted(result, rows).get(axis) if axis != "bytes" else None
    panels = panels or sweep.panels(rows, axis, _case_axes(result))

    def draw(axes: Axes, own: list[Result]) -> None:
        if axis and sweep.varies(own, axis):
            lines = sweep.lines_of(own, lambda row: sweep.without_parameter(row["algorithm"], axis))
            sweep.draw_lines(axes, lines, axis, legend.pen_of, measure)
        else:
            _draw_bars(axes, own, legend.pen_of, measure)

    if axis:
        return sweep.figure_of(title, panels, draw, legend, most)
    return sweep.figure_of(title, panels, draw, None, most,
                           0.7 + 0.22 * max(len(own) for _, own in panels))


def _main_axis(result: Result, measure: sweep.Measure) -> str:
    return next(iter(_charted(result, _timed(result, measure))), "")


def chart(result: Result) -> Any:
    if not _timed(result):
        raise NothingToDraw("no algorithm has a time")
    return _chart(result, headline(result), _main_axis(result, sweep.TIME), sweep.TIME, _MAX_PANELS)


def chart_name(result: Result) -> str:
    return sweep.chart_name(_main_axis(result, sweep.TIME))


def _further_charts(result: Result) -> list[Section]:
    found = []
    if _timed(result, _BUS_BANDWIDTH):
        found.append(Section(
            "bus-bandwidth", "Bus bandwidth",
            "As nccl-tests define it: the rate that each GPU’s links would need for this time.",
            partial(_chart, result, "Bus bandwidth", _main_axis(result, _BUS_BANDWIDTH),
                    _BUS_BANDWIDTH, _MAX_FURTHER_PANELS)))
    for axis in list(_charted(result, _timed(result)))[1:]:
        title = f"Time by {sweep.name_of(axis)}"
        found.append(Section(sweep.chart_name(axis), title, draw=partial(
            _chart, result, title, axis, sweep.TIME, _MAX_FURTHER_PANELS)))
    return found


def sections(result: Result) -> list[Section]:
    rows, fields = result["results"], _case_fields(result)
    untimed = {(row["algorithm"], row["status"], row["reason"]): row
               for row in rows if row["status"] != "ok"}
    found = _further_charts(result)
    if len({row["algorithm"] for row in rows}) > 1 and len(result["winners"]) > 1:
        found.append(Section(
            "standings", "Every algorithm against the winner",
            "Each cell is an algorithm's time over the winner's: 1 is the fastest. An empty cell "
            "has no time.", partial(standings, result, fields),
            tabulate(_timed(result), [*fields, "algorithm", "ran", "seconds"])))
    if untimed:
        found.append(Section("untimed", "Algorithms without a time", table=tabulate(
            list(untimed.values()), ["algorithm", "reason"])))
    return found
