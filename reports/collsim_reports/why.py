"""The sections that say why a run takes as long as it does."""

from functools import partial

from . import units, why_charts
from .section import Section, Table
from .style import Result
from .why_charts import ACTIVITIES, CHANGES, operation_name


def _subject(entry: Result) -> str:
    what = (f"the program ({entry['label']})" if "label" in entry
            else f"{entry['collective']} by {entry['algorithm']}")
    size = f", {units.size(entry['bytes'])}" if entry.get("bytes") else ""
    conditions = f" {entry['conditions']}" if "conditions" in entry else ""
    return f"{what}{size}, {units.count(entry['ranks'], 'rank')} of {entry['platform']}{conditions}"


def _summary(entry: Result) -> str:
    path = entry["critical_path"]
    largest = max(path["operations"], key=lambda row: float(row["seconds"]))
    if len(path["operations"]) > 1:
        name, seconds = operation_name(largest), largest["seconds"]
    else:
        activity = max(ACTIVITIES, key=lambda activity: float(largest[activity]))
        name, seconds = ACTIVITIES[activity], largest[activity]
    sample = (f" This chart is of a sample of "
              f"{units.percent(entry['sample']['share'])} of the rounds. All other figures are "
              f"estimates for the whole run." if "sample" in entry else "")
    causes = "".join(f"{entry[key]} " for key in ("cause", "against_fastest") if key in entry)
    return (f"{causes}The critical path, the chain of work and messages that decides the time, has "
            f"{units.count(path['messages'], 'message')}, and "
            f"{units.percent(seconds, entry['seconds'])} of it is {name}. White is after a rank’s "
            f"end.{sample}")


def _time_by_operation(entry: Result) -> Table:
    on_path = {row["operation"]: row["seconds"] for row in entry["critical_path"]["operations"]}
    return [["operation", "on the critical path", "mean rank", "of which waiting for late ranks"],
            *([operation_name(row), units.seconds(on_path.get(row["operation"], 0)),
               units.seconds(row["seconds"]), units.seconds(row["late"])]
              for row in entry["mean_rank"])]


def _bound_text(entry: Result) -> str:
    bound = entry["lower_bound"]
    failures = "".join(f" With {CHANGES[row['change']]}, the simulation failed: {row['reason']}."
                       for row in entry["sensitivity"] if "reason" in row)
    lead = (f"The time is {units.ratio(bound['ratio'])} the lower bound of "
            f"{units.seconds(bound['seconds'])}: whatever the algorithm, {bound['reason']}. "
            if "ratio" in bound else "")
    return (f"{lead}Each change is a simulation of its own. Latency and bandwidth are the "
            f"network’s; without contention, every message has its links, memory and NICs to "
            f"itself.{failures}")


def _entry_sections(entry: Result, suffix: str) -> list[Section]:
    subject = _subject(entry)
    parts = [
        (why_charts.timeline, f"Why {units.seconds(entry['seconds'])}", _summary(entry), None),
        (why_charts.path, "Where the time goes",
         "The critical path runs through whichever rank is behind, so an operation’s share of it "
         "is that operation’s own cost. The mean rank may also wait for the others.",
         _time_by_operation(entry) if "label" in entry else None),
        (why_charts.traffic, "Traffic",
         "White pairs of ranks exchange nothing. A link is busy for the time that its bytes take "
         "at its full bandwidth.",
         None),
        (why_charts.sensitivity, "On a better machine", _bound_text(entry), None)]
    return [Section(draw.__name__ + suffix, f"{title}: {subject}", text,
                    partial(draw, entry, f"{title}: {subject}"), table)
            for draw, title, text, table in parts]


def sections(result: Result) -> list[Section]:
    """The first entry's charts are timeline, path, ...; the second's timeline-2, path-2, ..."""
    return [section for number, entry in enumerate(result.get("why", []), 1) if entry["seconds"]
            for section in _entry_sections(entry, f"-{number}" if number > 1 else "")]
