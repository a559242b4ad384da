"""A section of a page: a title, text, a chart and a table. A picture is one section's chart."""

from typing import Any, Callable, NamedTuple, Optional

Table = list[list[str]]  # the first row holds the headings


class Section(NamedTuple):
    name: str  # for --chart, and for links into the page
    title: str
    text: str = ""  # how to read it
    draw: Optional[Callable[[], Any]] = None  # makes a figure, or raises NothingToDraw
    table: Optional[Table] = None
    listing: str = ""  # text to show as it is
