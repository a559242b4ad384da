"""Figures as files, and sections as one self-contained page."""

import io
import re
from pathlib import Path
from typing import Any

import jinja2

from .generic import spell
from .section import Section, Table
from .style import NothingToDraw, Result

# Without dates, the same result gives the same bytes.
_METADATA: dict[str, dict[str, None]] = {
    "svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}

_QUANTITY = re.compile(r"[-+−]?\d[\d,.e+-]*(×|%| [\w/]{1,8})?")


def picture(figure: Any, file_format: str) -> bytes:
    drawn = io.BytesIO()
    figure.savefig(drawn, format=file_format, dpi=130, metadata=_METADATA[file_format])
    return drawn.getvalue()


def _inline(section: Section, headline: str) -> dict[str, str]:
    """The section's chart as an element of the page, or the reason that there is none."""
    if not section.draw:
        return {}
    try:
        figure = section.draw()
    except NothingToDraw as reason:
        return {"reason": str(reason)}
    for text in figure.texts:  # hide a title that repeats the page's heading
        if "".join(text.get_text().split()) in ("".join(headline.split()),
                                                "".join(section.title.split())):
            text.set(visible=False, in_layout=False)
    svg = picture(figure, "svg").decode()
    svg = re.sub(r"<metadata>.*?</metadata>", "", svg[svg.index("<svg"):], flags=re.DOTALL)
    return {"svg": re.sub(r'<g id="[^"]*"', "<g", svg)}  # every figure numbers its groups from 1


def _numeric_columns(table: Table) -> list[bool]:
    return [all(not row[i] or _QUANTITY.fullmatch(str(row[i])) for row in table[1:] if i < len(row))
            for i in range(len(table[0]))]


def page(result: Result, headline: str, sections: list[Section], context: dict[str, Any]) -> bytes:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"), autoescape=True,
        undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    templates.filters.update(spell=spell, numeric_columns=_numeric_columns)
    own = f"{result['kind']}.html"
    template = templates.get_template(own if context else "page.html")
    return template.render(
        result=result, headline=headline, **context,
        sections=[(section, _inline(section, headline)) for section in sections]).encode()
