"""What changed between two results."""

from functools import partial
from typing import Any

from . import units
from .generic import spell
from .section import Section, Table
from .style import (COLOURS, NothingToDraw, Result, add_title, label_in_ratios, label_in_seconds,
                    new_figure)

_MAX_BARS = 30


def _change(ratio: float) -> str:
    return f"{units.ratio(ratio)} slower" if ratio > 1 else f"{units.ratio(1 / ratio)} faster"


def _retimed(result: Result) -> list[Result]:
    """Greatest change first."""
    return [row for row in result["results"] if row["status"] == "changed" and "ratio" in row]


def headline(result: Result) -> str:
    rows, retimed = result["results"], _retimed(result)
    files = f"From {result['before']} to {result['after']}"
    differing = sum(row["status"] != "same" for row in rows)
    if not differing:
        return f"{files}, nothing changed in {units.count(len(rows), 'result')}"
    text = f"{files}, {differing:,} of {units.count(len(rows), 'result')} changed"
    if not retimed:
        return text
    return f"{text}; most of all {retimed[0]['label']}, now {_change(retimed[0]['ratio'])}"


def table(result: Result) -> Table:
    rows = [["result", "before", "after", "change"]]
    for row in result["results"]:
        if row["status"] != "same":
            rows.append([row["label"], spell(row.get("before"), "seconds"),
                         spell(row.get("after"), "seconds"),
                         _change(row["ratio"]) if "ratio" in row else row["status"]])
    return rows


def chart(result: Result) -> Any:
    retimed = _retimed(result)
    rows = retimed[:_MAX_BARS]
    if not rows:
        raise NothingToDraw("no time has changed")
    figure = new_figure(10, 1.7 + 0.22 * len(rows))
    add_title(figure, headline(result))
    axes = figure.subplots()
    for index, row in enumerate(rows):
        ratio = row["ratio"]
        axes.barh(index, ratio - 1, left=1, color=COLOURS[ratio > 1])
        axes.annotate(_change(ratio), (max(ratio, 1), index), (4, 0), textcoords="offset points",
                      va="center")
    axes.set_yticks(range(len(rows)), [units.elided(row["label"], 70) for row in rows])
    axes.set_ylim(len(rows) - 0.4, -0.6)
    axes.set_xscale("log")
    least, most = min(1, *(row["ratio"] for row in rows)), max(1, *(row["ratio"] for row in rows))
    axes.set_xlim(least / (most / least) ** 0.05, most * (most / least) ** 0.25)
    label_in_ratios(axes.xaxis)
    axes.axvline(1, color="black", linewidth=0.8)
    axes.set_xlabel("time after, over time before")
    if len(rows) < len(retimed):
        axes.set_title(f"The {len(rows)} greatest of {len(retimed):,} changes")
    return figure


def _spread(result: Result) -> Any:
    rows = [row for row in result["results"] if "ratio" in row]
    figure = new_figure(10, 3.6)
    add_title(figure, "Every time that both results have")
    axes = figure.subplots()
    axes.scatter([row["before"] for row in rows], [row["ratio"] for row in rows], s=9, alpha=0.6,
                 linewidths=0, color=[COLOURS[row["ratio"] > 1] for row in rows])
    axes.axhline(1, color="black", linewidth=0.8)
    axes.set(xscale="log", yscale="log", xlabel="time before",
             ylabel="time after, over time before")
    label_in_seconds(axes.xaxis)
    label_in_ratios(axes.yaxis)
    return figure


def _pairs(rows: list[Result], heading: str) -> Table:
    return [[heading, "before", "after"],
            *([row["label"], spell(row.get("before")), spell(row.get("after"))] for row in rows)]


def sections(result: Result) -> list[Section]:
    parts = [("winners", "Winners that changed", "case"),
             ("differences", "What differs in the question", "setting")]
    found = [Section(field, title, table=_pairs(result[field], heading))
             for field, title, heading in parts if result[field]]
    if len(_retimed(result)) > _MAX_BARS:
        found.insert(0, Section("spread", "Every time that both results have",
                                "Points above the line are now slower.", partial(_spread, result)))
    return found
