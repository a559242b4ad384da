"""The look that all charts share."""

import math
import re
import textwrap
import zlib
from typing import Any, Iterable, NamedTuple

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter, NullLocator

from . import units

Result = dict[str, Any]
Axes = Any

# Okabe and Ito's colour-blind-safe palette, without its yellow, which is faint on white.
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"]
MUTED = "#BBBBBB"
# Black is kept for the libraries' own choices; the last two are from Paul Tol's muted scheme.
_LINE_COLOURS = [*COLOURS[:-1], "#882255", "#999933"]
_MAX_TICKS = 8
_MARKERS = "os^Dv<>P"
_DASHES = ["-", "--", "-.", ":"]


class NothingToDraw(Exception):
    """The result has nothing that a picture could show."""


class Pen(NamedTuple):
    color: str
    marker: str
    linestyle: str


_LIBRARY_PENS = {"nccl/default": Pen("#000000", "2", ":"),
                 "openmpi/default": Pen("#000000", "x", "--"),
                 "openmpi5/default": Pen("#000000", "1", "-."),
                 "mpich/default": Pen("#666666", "+", ":")}


def pens(*charts: Iterable[str]) -> dict[str, Pen]:
    """Tells the series of each chart apart: by colour and marker, and then by dashes.

    A name decides its own pen, so an algorithm looks the same from one report to the next, unless
    another in one of its charts, earlier in the alphabet, has taken its colour.
    """
    groups = [list(names) for names in charts]
    names = dict.fromkeys(name for group in groups for name in group)
    chosen = dict(_LIBRARY_PENS)
    for name in sorted(names.keys() - chosen.keys()):
        marker, first = divmod(zlib.crc32(name.encode()), len(_LINE_COLOURS))
        taken = {(chosen[other].color, chosen[other].linestyle)
                 for group in groups if name in group for other in group if other in chosen}
        looks = [(colour, dashes) for dashes in _DASHES
                 for colour in _LINE_COLOURS[first:] + _LINE_COLOURS[:first]]
        colour, dashes = next((look for look in looks if look not in taken), looks[0])
        chosen[name] = Pen(colour, _MARKERS[marker % len(_MARKERS)], dashes)
    return {name: chosen[name] for name in names}


def add_legend(area: Any, handles: list[Any], names: list[str], **place: Any) -> None:
    """Adds a legend, keeping names that start with an underscore, which Matplotlib would drop."""
    for text, name in zip(area.legend(handles, ["-"] * len(names), **place).get_texts(), names):
        text.set_text(name)


def new_figure(width: float, height: float) -> Any:
    matplotlib.rcParams.update({
        "text.parse_math": False,  # a $ in a user's name is a dollar
        "font.size": 9,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.axisbelow": True,
        "grid.color": "#E5E5E5",
        "legend.frameon": False,
        "svg.fonttype": "none",
        "svg.hashsalt": "collsim",  # the same result gives the same bytes
    })
    return Figure(figsize=(width, height), layout="constrained")


def label_in_seconds(axis: Any) -> None:
    """For an axis that has its scale and its data."""
    if axis.get_scale() == "log":
        least, most = sorted(axis.get_view_interval())
        axis.set_major_locator(LogLocator(subs=(1, 2, 5) if most < 150 * least else (1,)))
        axis.set_minor_formatter(NullFormatter())
    axis.set_major_formatter(FuncFormatter(lambda value, _: units.seconds(value)))


def label_in_ratios(axis: Any) -> None:
    """For a logarithmic axis whose limits are set."""
    least, most = sorted(axis.get_view_interval())
    axis.set_major_locator(MaxNLocator(6) if most < 4 * least else
                           LogLocator(subs=(1, 2, 5) if most < 300 * least else (1,)))
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}×"))


def thinned(ticks: list[Any], most: int = _MAX_TICKS) -> list[Any]:
    return ticks[::math.ceil(len(ticks) / most)]


def folded(text: str, width: int) -> str:
    """Breaks lines, but not after a number, which keeps its unit."""
    joined = re.sub(r"(?<=\d) ", "\0", text)
    return textwrap.fill(joined, width, break_on_hyphens=False).replace("\0", " ")


def add_title(figure: Any, text: str) -> None:
    """Folded to the figure's width. A page leaves it out if it has the same heading."""
    figure.suptitle(folded(text, int(figure.get_figwidth() * 10)), fontweight="bold")
