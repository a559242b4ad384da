"""The chart of a tuning: for each collective, a map of the choices by ranks and size."""

import math
from itertools import groupby
from typing import Any

from matplotlib.patches import Patch, Rectangle

from . import units
from .style import Axes, Pen, Result, add_legend, add_title, new_figure, pens

_HATCHES = {"-": "", "--": "///", "-.": "...", ":": "xxx"}  # by the dashes of a pen
_UNCHANGED = {"facecolor": "#eeeeee", "edgecolor": "white", "hatch": ""}


def _stays(row: Result) -> bool:
    return bool(row["algorithm"] == row.get("default"))


def _gain_fields(result: Result) -> tuple[str, str]:
    """The default that gains are over, and the rows' field for them. Older results name none."""
    if "default" in result["results"][0]:
        return result["results"][0]["default"], "gain"
    library = "mpich" if result["settings"]["for"] == "mpich" else "openmpi"
    return f"{library}/default", f"gain_over_{library}"


def headline(result: Result) -> str:
    settings, (over, _) = result["settings"], _gain_fields(result)
    where = f"for {settings['for']} on {result['platform']['name']}"
    where += f", with {settings['layout']}" if "layout" in settings else ""
    where += " (interrupted)" if "interrupted" in result else ""
    if all(map(_stays, result["results"])):
        return (f"Nothing to gain {where}: no rule was found to beat {over} by more than "
                f"{settings['min_gain']:.0%}")
    if not result["gains"]:
        return f"Tuned {where}"
    best = max(result["gains"], key=lambda gain: (gain["over"] == over, gain["mean"]))
    return (f"{best['collective']} is {best['mean']:.2f}× as fast as by {best['over']} on average, "
            f"and {best['most']:.2f}× at most, when tuned {where}")


def table(result: Result) -> list[list[str]]:
    rows = [["collective", "ranks", "from size", "to size", "algorithm"]]
    for rule in result["rules"]:
        ranks = dict.fromkeys(f"{rule[end]:,}" for end in ("least_ranks", "most_ranks"))
        rows.append([rule["collective"], " to ".join(ranks), units.size(rule["least_bytes"]),
                     "" if rule["most_bytes"] is None else units.size(rule["most_bytes"]),
                     rule["algorithm"] + ("" if rule.get("overrides", True) else " (no rule)")])
    return rows


def _family(row: Result) -> str:
    if _stays(row):
        return f"{row['default']} stays"
    return str(row["algorithm"]).split(":", maxsplit=1)[0]


def _draw_map(axes: Axes, rows: list[Result], gain: str, pen_of: dict[str, Pen]) -> None:
    counts = sorted({row["ranks"] for row in rows})
    sizes = sorted({row["bytes"] for row in rows})
    looks = {
        _family(row): _UNCHANGED if _stays(row) else {
            "facecolor": pen_of[_family(row)].color + "66", "edgecolor": "white",
            "hatch": _HATCHES[pen_of[_family(row)].linestyle]}
        for row in rows}
    for row in rows:
        x, y = sizes.index(row["bytes"]), counts.index(row["ranks"])
        axes.add_patch(Rectangle((x - 0.5, y - 0.5), 1, 1, **looks[_family(row)]))
        if gain in row and not _stays(row):
            axes.text(x, y, f"{row[gain]:.1f}×", ha="center", va="center", fontsize=8)
    axes.set(xlim=(-0.5, len(sizes) - 0.5), ylim=(-0.5, len(counts) - 0.5), ylabel="ranks")
    if rows[0]["collective"] == "barrier":
        axes.set_xticks([])
    else:
        axes.set_xticks(range(len(sizes)), map(units.size, sizes), rotation=30, ha="right")
    axes.set_yticks(range(len(counts)), [f"{count:,}" for count in counts])
    add_legend(axes, [Patch(**look) for look in looks.values()], list(looks), loc="upper left",
               bbox_to_anchor=(1, 1), borderaxespad=0.3)


def _height(rows: list[Result]) -> float:
    return 0.9 + max(0.28 * len({row["ranks"] for row in rows}),
                     0.2 * len(set(map(_family, rows))))


def chart(result: Result) -> Any:
    """A cell's colour is its algorithm, and its figure the gain over the default."""
    over, gain = _gain_fields(result)
    maps = [list(rows) for _, rows in groupby(result["results"], lambda r: str(r["collective"]))]
    pen_of = pens(*(map(_family, rows) for rows in maps))
    heights = list(map(_height, maps))
    width = max(8, 3.5 + 0.5 * max(len({row["bytes"] for row in rows}) for rows in maps))

    figure = new_figure(width, math.fsum(heights) + 0.6)
    add_title(figure, headline(result))
    grid = figure.add_gridspec(len(maps), 1, height_ratios=[height - 0.8 for height in heights])
    for index, rows in enumerate(maps):
        axes = figure.add_subplot(grid[index])
        axes.set_title(f"{rows[0]['collective']}, with the speed-up over {over}")
        _draw_map(axes, rows, gain, pen_of)
    return figure
