"""One call, round by round: a player for the page, and the rounds as a picture."""

from functools import partial
from itertools import accumulate
from typing import Any

from matplotlib.collections import LineCollection
from matplotlib.ticker import MaxNLocator

from . import style, units
from .section import Section, Table
from .style import Axes, NothingToDraw, Result

_MAX_DRAWN_ROUNDS = 48
_MAX_DRAWN_MESSAGES = 800  # beyond the first few rounds; more would merge into a hatching
_MAX_LISTED_ROUNDS = 2000
_FEW_RANKS = 16
_FEW_ROUNDS = 16
_MAX_LABEL_LENGTH = 16
_MIN_SHARE = 5e-4  # of the simulated time, for a cause to be shown
_TERMS = {"rounds": "rounds (α)", "bytes": "bytes moved in turn (β)",
          "reduced": "bytes reduced in turn (γ)", "messages": "messages of all ranks",
          "busiest": "bytes of the busiest rank"}


def headline(result: Result) -> str:
    asked, counted = result["settings"], result["counted"]
    size = "" if asked["collective"] == "barrier" else f" of {units.size(asked['bytes'])}"
    ran = "" if result["ran"] == asked["algorithm"] else f" ({result['ran']})"
    time = (f", and {units.seconds(result['time']['seconds'])} on {result['platform']['name']}"
            if "time" in result else "")
    return (f"{asked['collective']}{size} by {asked['algorithm']}{ran} on "
            f"{units.count(asked['ranks'], 'rank')} takes "
            f"{units.count(round(counted['messages']), 'message')} in "
            f"{units.count(round(counted['rounds']), 'round')}{time}")


def _sizes(row: Result) -> str:
    return " to ".join(dict.fromkeys(units.size(row[end]) for end in ("least_bytes", "most_bytes")))


def table(result: Result) -> Table:
    rows = result["results"]
    shown = [[f"{row['round']:,}", f"{row['messages']:,}", _sizes(row), units.size(row["bytes"])]
             for row in rows[:_MAX_LISTED_ROUNDS]]
    if len(rows) > len(shown):
        shown.append([f"and {len(rows) - len(shown):,} more", "", "", ""])
    return [["round", "messages", "size of each", "bytes of the busiest rank"], *shown]


def _draw_arrows(axes: Axes, rows: list[Result]) -> None:
    for row in rows:
        senders = [transfer["from"] for transfer in row["transfers"]]
        for transfer in row["transfers"]:
            start = (row["round"] - 0.5, transfer["from"])
            axes.annotate("", (row["round"] + 0.5, transfer["to"]), start, arrowprops={
                "arrowstyle": "-|>", "color": style.COLOURS[0], "shrinkA": 3, "shrinkB": 3})
            label = transfer.get("carries", "")
            if senders.count(transfer["from"]) == 1 and len(label) <= _MAX_LABEL_LENGTH:
                rises = transfer["to"] < transfer["from"]  # the label keeps clear of its arrow
                axes.annotate(label, start, (5, -3 if rises else 3), textcoords="offset points",
                              va="top" if rises else "bottom", fontsize=7, zorder=4,
                              bbox={"facecolor": "white", "edgecolor": "none", "pad": 0.5,
                                    "alpha": 0.85})


def _draw_lines(axes: Axes, rows: list[Result], ranks: int) -> None:
    axes.add_collection(LineCollection(
        [[(row["round"] - 0.5, transfer["from"]), (row["round"] + 0.5, transfer["to"])]
         for row in rows for transfer in row["transfers"]],
        color=style.COLOURS[0], linewidth=max(0.15, min(1, 32 / ranks))))


def _draw_messages(axes: Axes, rows: list[Result], ranks: int, few: bool) -> None:
    if few:
        _draw_arrows(axes, rows)
        axes.set(yticks=range(ranks), xticks=[row["round"] for row in rows])
        axes.set_xticklabels([f"{row['round']}\n{_sizes(row)}".replace(" to", "\nto")
                              for row in rows])
        for edge in range(len(rows) + 1):
            axes.plot([edge + 0.5] * ranks, range(ranks), "o", color="#555555", markersize=3)
    else:
        _draw_lines(axes, rows, ranks)
    axes.grid(axis="y")
    axes.set(xlim=(0.4, len(rows) + 0.6), ylim=(ranks - 0.5, -0.6), ylabel="rank")


def _first_rounds(rows: list[Result]) -> list[Result]:
    fitting = sum(messages <= _MAX_DRAWN_MESSAGES
                  for messages in accumulate(row["messages"] for row in rows))
    return rows[:min(max(fitting, _FEW_ROUNDS), _MAX_DRAWN_ROUNDS)]


def chart(result: Result) -> Any:
    every, ranks = result["results"], result["settings"]["ranks"]
    if not every:
        raise NothingToDraw("this call sends no message")
    listed = "transfers" in every[0]
    rows = _first_rounds(every) if listed else every
    few = listed and ranks <= _FEW_RANKS and len(rows) <= _FEW_ROUNDS
    figure = style.new_figure(max(8, 1 + 0.95 * len(rows)) if few else 10,
                              1.6 + 0.5 * ranks if few else 5.5)
    axes = figure.subplots()
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    if listed:
        _draw_messages(axes, rows, ranks, few)
        some = f" (the first {len(rows)} of {len(every):,})" if len(rows) < len(every) else ""
        axes.set_xlabel(f"round{some}; each line is a message, from left to right")
    else:
        axes.stairs([row["messages"] for row in rows], [i + 0.5 for i in range(len(rows) + 1)],
                    fill=True, color=style.COLOURS[0])
        axes.set(xlabel="round", ylabel="messages (too many to draw each)")
    style.add_title(figure, headline(result))
    return figure


def _cost(result: Result) -> Section:
    def amount(values: Result, term: str) -> str:
        return (f"{round(values[term]):,}" if term in ("rounds", "messages")
                else units.size(values[term]))

    rows = [["term", "counted"],
            *([name, amount(result["counted"], term)] for term, name in _TERMS.items())]
    if "formula" not in result:
        return Section("cost", "Cost", table=rows)
    rows[0] += ["by formula", "formula"]
    for row, term in zip(rows[1:], _TERMS):
        row += [amount(result["formula"], term), result["algorithm"]["cost"][term]]
    return Section("cost", f"Cost: {result['algorithm']['formula']}",
                   "α is the time of a message, β of a byte sent, γ of a byte reduced. There are p "
                   "ranks and n bytes in s segments, on m nodes of c ranks; lg is ceil(log2 p), "
                   "q the largest power of two up to p, and r the NICs in use on a node with GPUs.",
                   table=rows)


def _causes(time: Result) -> list[Result]:
    return [c for c in time["causes"] if abs(c["seconds"]) > _MIN_SHARE * time["seconds"]]


def _signed(seconds: float) -> str:
    return f"{'−' if seconds < 0 else '+'}{units.seconds(abs(seconds))}"


def _draw_gap(time: Result, first: str, title: str) -> Any:
    so_far = time["formula_seconds"]
    bars = [(first, 0, so_far, style.MUTED, units.seconds(so_far))]
    for cause in _causes(time):
        added = cause["seconds"]
        bars.append((cause["cause"], min(so_far, so_far + added), abs(added),
                     style.COLOURS[1 if added > 0 else 2], _signed(added)))
        so_far += added
    bars.append(("simulated", 0, time["seconds"], style.COLOURS[0], units.seconds(time["seconds"])))
    names, lefts, widths, colours, labels = zip(*bars)
    figure = style.new_figure(10, 1 + 0.35 * len(bars))
    axes = figure.subplots()
    axes.bar_label(axes.barh(names, widths, left=lefts, color=colours), labels, padding=4)
    axes.set_xlim(0, 1.12 * max(map(sum, zip(lefts, widths))) or 1)
    axes.invert_yaxis()
    style.label_in_seconds(axes.xaxis)
    style.add_title(figure, title)
    return figure


def _time(result: Result) -> Section:
    time, first = result["time"], "formula" if "formula" in result else "counts"
    title = f"From the {first} to the time on {result['platform']['name']}"
    rates = [f"{name} = {time[key] * 1e9:.3g} ns a byte" for name, key in (("β", "beta"),
                                                                           ("γ", "gamma"))]
    return Section(
        "time", title,
        f"From rank 0 to rank {time['peer']}, α = {units.seconds(time['alpha'])} and {rates[0]}; "
        f"{rates[1]}. Each further step drops one assumption, and is measured by a simulation.",
        partial(_draw_gap, time, first, title),
        [["step", "time", "what changes"], [first, units.seconds(time["formula_seconds"]), ""],
         *([c["cause"], _signed(c["seconds"]), c["meaning"]] for c in _causes(time)),
         ["simulated", units.seconds(time["seconds"]),
          "sampled: within about 3% of a full simulation" if "simulated" in time else ""]])


def sections(result: Result) -> list[Section]:
    return [_cost(result), *([_time(result)] if "time" in result else [])]


def _ownership(entries: list[Result]) -> list[list[Any]]:
    return [[entry["rank"], entry["blocks"], entry["of"]] for entry in entries]


def context(result: Result) -> dict[str, Any]:
    """The data for explain.js, in which the start is round 0; None if it has no messages."""
    rows, collective = result["results"], result["settings"]["collective"]
    if not rows or "transfers" not in rows[0]:
        return {"story": None}
    rounds = [{"title": f"{units.count(row['messages'], 'message')} of {_sizes(row)}",
               "gains": _ownership(row.get("gains", [])),
               "transfers": [[t["from"], t["to"], units.size(t["bytes"]), t.get("carries", "")]
                             for t in row["transfers"]]} for row in rows]
    return {"story": {
        "ranks": result["settings"]["ranks"],
        "blocks": [block["label"] for block in result.get("blocks", [])],
        "fromRoot": collective in ("bcast", "scatter", "scatterv"),
        "rounds": [{"gains": _ownership(result.get("start", [])), "transfers": []}, *rounds]}}
