"""The catalogue of algorithms."""

from itertools import groupby

from . import units
from .generic import tabulate
from .section import Section, Table
from .style import Result

_SYMBOLS = ("α per message, β per byte sent, γ per byte reduced; p ranks, n bytes, lg = "
            "ceil(log2 p), q the largest power of two up to p, s segments, m nodes, c ranks on a "
            "node, r NICs in use on a node with GPUs.")


def _by_collective(result: Result) -> dict[str, list[Result]]:
    return {name: list(rows)
            for name, rows in groupby(result["results"], lambda row: str(row["collective"]))}


def headline(result: Result) -> str:
    names = list(_by_collective(result))
    return (f"{units.count(len(result['results']), 'algorithm')} for "
            f"{names[0] if len(names) == 1 else units.count(len(names), 'collective')}")


def table(result: Result) -> Table:
    groups = _by_collective(result)
    counts = [[name, str(len(rows))] for name, rows in groups.items()]
    return [["collective", "algorithms"], *(counts if len(groups) > 1 else [])]


def _default(parameter: Result) -> str:
    value = parameter["default"]
    if "words" in parameter:
        return str(parameter["words"][value])
    return units.size(value) if parameter.get("bytes") else str(value)


def _details(row: Result) -> str:
    parameters = [f"{p['name']}={_default(p)}: {p['summary']}" for p in row["parameters"]]
    needs = [f"needs {restriction}" for restriction in row["restrictions"]]
    cited = [f"{field.replace('_', ' ')}: {row[field]}" for field in ("same_as", "source")
             if field in row]
    cost = [f"cost: {row['formula']}"] if "formula" in row else []
    return "\n".join([row["summary"], *cost, *parameters, *needs, *cited])


def sections(result: Result) -> list[Section]:
    return [*(Section(name, name, table=tabulate(
        [{"algorithm": row["algorithm"], "what it does": _details(row)} for row in rows],
        ["algorithm", "what it does"]))
        for name, rows in _by_collective(result).items()), Section("symbols", "Symbols", _SYMBOLS)]
