"""Any result as a table, by the conventions of its fields' names."""

from typing import Any, Iterable

from . import units
from .section import Table
from .style import Result

_HEADINGS = {"seconds": "time", "bytes": "size"}


def spell(value: Any, field: str = "") -> str:
    """A value of the JSON, as people read it."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, dict):
        return ", ".join(f"{key}: {spell(item, key)}" for key, item in value.items())
    if isinstance(value, list):
        return ", ".join(spell(item, field) for item in value)
    if isinstance(value, str):
        return value
    if field.endswith("seconds") or field == "skew":
        return units.seconds(value)
    if field.endswith("bytes"):
        return units.size(value)
    return f"{value:,}" if isinstance(value, int) and field != "flops" else f"{value:.4g}"


def tabulate(rows: list[Result], fields: Iterable[str]) -> Table:
    """A table with a column for each of the fields that some row has."""
    present = [field for field in fields if any(spell(row.get(field), field) for row in rows)]
    return [[_HEADINGS.get(field, field.replace("_", " ")) for field in present],
            *([spell(row.get(field), field) for field in present] for row in rows)]


def headline(result: Result) -> str:
    return f"collsim {result['kind']}: {units.count(len(result['results']), 'result')}"


def table(result: Result) -> Table:
    rows = result["results"]
    return tabulate(rows, dict.fromkeys(
        field for row in rows for field, value in row.items() if not isinstance(value, list)
        or not any(isinstance(item, (dict, list)) for item in value)))
