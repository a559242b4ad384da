"""A result as the bytes of a picture or a page.

Each kind of result has a module with
  headline(result)  the answer, in a sentence
  table(result)     its main table, headings first
  chart(result)     its main figure, if it has one
  chart_name(result)  a name for that figure besides "main", if it has one
  sections(result)  further evidence, if it has any: a list of Section
  context(result)   variables for templates/KIND.html, if it has such a page, which extends
                    page.html and fills the blocks `head`, `lead` or `evidence`
"""

import re
import warnings
from functools import partial
from typing import Any

from . import (accuracy, change, check, compare, explain, generic, grids, listing, platforms,
               replay, run, scaling, trace, tune, why)
from .page import page, picture
from .section import Section
from .style import NothingToDraw, Result

__all__ = ["NothingToDraw", "render"]

_UNPRINTABLE = re.compile("[\0-\x08\x0b-\x1f\ufffe\uffff]")  # XML has no way to write these

_KINDS: dict[str, Any] = {
    "calibrate": accuracy,
    "change": change,
    "check": check,
    "compare": compare,
    "explain": explain,
    "hpl": grids,
    "list": listing,
    "matmul": grids,
    "platform": platforms,
    "replay": replay,
    "run": run,
    "trace": trace,
    "validate": accuracy,
    "tune": tune,
}


def _normalize(value: Any) -> Any:
    """Undoes what other programs may change in saving JSON: the order of keys, and 2.0 for 2."""
    if isinstance(value, dict):
        return {_normalize(key): _normalize(value[key]) for key in sorted(value)}
    if isinstance(value, list):
        return [_normalize(item) for item in value]
    if isinstance(value, float) and value.is_integer() and abs(value) < 2 ** 53:
        return int(value)
    return _UNPRINTABLE.sub("?", value) if isinstance(value, str) else value


def _sections(result: Result, kind: Any) -> list[Section]:
    draw = partial(kind.chart, result) if hasattr(kind, "chart") else None
    further = kind.sections(result) if hasattr(kind, "sections") else []
    return [Section("main", "", draw=draw, table=kind.table(result)), *further,
            *why.sections(result)]


def _pick(sections: list[Section], name: str) -> Any:
    charts = {section.name: section.draw for section in sections if section.draw}
    if not charts:
        raise NothingToDraw("this kind of result has no chart; ask for an .html page")
    if name and name.lower() not in charts:
        raise NothingToDraw(f"there is no chart '{name}'; this result has {', '.join(charts)}")
    return charts[name.lower() or next(iter(charts))]()


def render(result: Result, file_format: str, chart: str = "") -> bytes:
    """A page has all charts. A picture has the one named, or else the first."""
    result = _normalize(result)
    several_runs = result["kind"] == "run" and "failed" in result
    kind = scaling if several_runs else _KINDS.get(result["kind"], generic)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # a glyph that the font lacks is no reason to complain
        if chart and hasattr(kind, "chart_name") and chart.lower() == kind.chart_name(result):
            chart = "main"
        if file_format != "html":
            return picture(_pick(_sections(result, kind), chart), file_format)
        context = kind.context(result) if hasattr(kind, "context") else {}
        return page(result, kind.headline(result), _sections(result, kind), context)
