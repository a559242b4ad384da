"""The charts of calibrate and validate: predictions beside measurements, and their errors."""

from pathlib import PurePath
from typing import Any

from matplotlib.ticker import FuncFormatter

from . import units
from .style import MUTED, Axes, Pen, Result, add_title, label_in_seconds, new_figure, pens

_PROBES = {"pingpong": "ping-pong, one way", "node_pingpong": "ping-pong inside a node",
           "stream": "bandwidth test, time per message"}
_MAX_CURVES = 12
_BAND = 1.25


def headline(result: Result) -> str:
    summary = result["summary"]
    subject = (PurePath(result["platform"]["name"]).name if result["kind"] == "validate"
               else f"The fit, up to {units.size(result['valid_up_to'])},")
    text = (f"{subject} is off by a median {summary['median_error']:.1%} over "
            f"{summary['cells']:,} measurements (90th percentile {summary['p90_error']:.1%})")
    if result["kind"] == "validate" and summary["choices"]:
        return f"{text}; its mean regret is {summary['mean_regret']:.1%}"
    return text


def table(result: Result) -> list[list[str]]:
    if result["kind"] == "calibrate":
        return [["figure", "value", "basis"],
                *([item["name"], item["value"], item["basis"]] for item in result["figures"])]
    rows = [["collective", "timings", "median error", "90th percentile", "mean regret"]]
    for item in [*result["by_collective"], result["summary"]]:
        name = item.get("collective", "all")
        rows.append(["point to point" if name == "probe" else name, f"{item['cells']:,}",
                     f"{item['median_error']:.1%}", f"{item['p90_error']:.1%}",
                     f"{item['mean_regret']:.1%}" if item["choices"] else "-"])
    return rows


def _series(result: Result, by_algorithm: bool) -> dict[str, list[Result]]:
    series: dict[str, list[Result]] = {}
    for row in result["results"]:
        name = row["collective"]
        if name == "probe":
            name = _PROBES.get(row["algorithm"], row["algorithm"])
            if by_algorithm and row["algorithm"] not in _PROBES:
                name += f", {row['ranks']} ranks, {row['ranks_per_node']} a node"
        elif by_algorithm:
            name += f" {row['algorithm']}, {row['ranks']} ranks"
            name += f", {row['ranks_per_node']} a node" if row["ranks_per_node"] > 1 else ""
        if row["status"] == "ok":
            series.setdefault(name, []).append(row)
    return series


def _sizes(rows: list[Result]) -> list[float]:
    return [max(row["bytes"], 0.5) for row in rows]  # 0 has no place on a logarithmic axis


def _dots(pen: Pen) -> dict[str, Any]:
    return {"color": pen.color, "marker": pen.marker, "linestyle": "", "markersize": 4,
            "markerfacecolor": "none"}


def _size_axis(axes: Axes) -> None:
    axes.set_xscale("log", base=2)
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: units.size(int(value))))
    axes.set_xlabel("size")


def _draw_curves(axes: Axes, series: dict[str, list[Result]], ranges: list[Result]) -> None:
    for name, pen in pens(series).items():
        rows = series[name]
        axes.plot(_sizes(rows), [row["measured_seconds"] for row in rows], label=name, **_dots(pen))
        axes.plot(_sizes(rows), [row["predicted_seconds"] for row in rows], color=pen.color,
                  linewidth=1)
    for each in ranges[1:]:
        axes.axvline(each["from"], color=MUTED, linewidth=0.8, linestyle=":")
    _size_axis(axes)
    axes.set_yscale("log")
    label_in_seconds(axes.yaxis)
    axes.set_title("Measured (marks) and simulated (lines)"
                   + ("; dotted where a range of the fit starts" if ranges[1:] else ""), fontsize=9)


def _draw_bus_bandwidths(axes: Axes, series: dict[str, list[Result]]) -> None:
    for name, pen in pens(series).items():
        rows = series[name]
        axes.plot(_sizes(rows), [row["measured_bus_bandwidth"] / 1e9 for row in rows], label=name,
                  **_dots(pen))
        axes.plot(_sizes(rows), [row["predicted_bus_bandwidth"] / 1e9 for row in rows],
                  color=pen.color, linewidth=1)
    _size_axis(axes)
    axes.set_ylabel("bus bandwidth, GB/s")
    axes.set_title("Measured (marks) and simulated (lines)", fontsize=9)


def _draw_diagonal(axes: Axes, series: dict[str, list[Result]]) -> None:
    times = [row["measured_seconds"] for rows in series.values() for row in rows]
    ends = [min(times) / 2, max(times) * 2]
    axes.fill_between(ends, [end / _BAND for end in ends], [end * _BAND for end in ends],
                      color=MUTED, alpha=0.4, linewidth=0)
    for name, pen in pens(series).items():
        axes.plot([row["measured_seconds"] for row in series[name]],
                  [row["predicted_seconds"] for row in series[name]], label=name, **_dots(pen))
    axes.set(xscale="log", yscale="log", xlabel="measured", ylabel="predicted",
             title=f"Predicted against measured; grey is within {_BAND}×")
    label_in_seconds(axes.xaxis)
    label_in_seconds(axes.yaxis)


def _draw_errors(axes: Axes, series: dict[str, list[Result]]) -> None:
    axes.axhline(0, color=MUTED, linewidth=1)
    for name, pen in pens(series).items():
        axes.plot(_sizes(series[name]), [100 * row["error"] for row in series[name]], **_dots(pen))
    _size_axis(axes)
    axes.set(ylabel="error of the prediction, %", title="Error by size")


def chart(result: Result) -> Any:
    series = _series(result, by_algorithm=True)
    figure = new_figure(12.5, 4.8)
    add_title(figure, headline(result))
    left, right = figure.subplots(1, 2)
    on_gpus = all("measured_bus_bandwidth" in row for rows in series.values() for row in rows)
    if on_gpus and len(series) <= _MAX_CURVES:
        _draw_bus_bandwidths(left, series)
    elif result["kind"] == "calibrate" and len(series) <= _MAX_CURVES:
        _draw_curves(left, series, result["ranges"])
    else:
        series = _series(result, by_algorithm=False)
        _draw_diagonal(left, series)
    _draw_errors(right, series)
    right.legend(*left.get_legend_handles_labels(), loc="upper left", bbox_to_anchor=(1.01, 1),
                 fontsize="small")
    return figure
