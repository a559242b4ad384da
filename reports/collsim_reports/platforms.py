"""One platform explained, or the list of the shipped ones."""

from . import units
from .generic import tabulate
from .section import Section, Table
from .style import Result


def _is_list(result: Result) -> bool:
    return "platform" not in result


def headline(result: Result) -> str:
    if _is_list(result):
        return units.count(len(result["results"]), "shipped platform")
    row = result["results"][0]
    size = f"{units.count(row['hosts'], 'host')} with {units.count(row['cores'], 'core')}"
    return f"{row['name']}: {row.get('description', size)}"


def table(result: Result) -> Table:
    if _is_list(result):
        return tabulate(result["results"], ["name", "hosts", "cores", "basis", "description"])
    return tabulate([{**kind, "cores each": kind["cores"],
                      "speed of a core": units.rate(kind["flops"], "flop/s")}
                     for kind in result["results"][0]["host_kinds"]],
                    ["hosts", "cores each", "speed of a core", "first", "last"])


def _with_units(row: Result) -> Result:
    return {**row, "latency": units.seconds(row["latency"]) if "latency" in row else "",
            "bandwidth": units.rate(row["bandwidth"], "B/s") if "bandwidth" in row else ""}


def _part(part: Result) -> Result:
    shown = {**_with_units(part), "part": "· " * part["depth"] + part["id"]}
    if "uplink" in part:
        uplink = _with_units(part["uplink"])
        shown["uplink"] = f"{uplink['bandwidth']} and {uplink['latency']} to {uplink['to']}"
    return shown


def _route(route: Result) -> Result:
    shown: Result = {**route, "links": len(route["links"])}
    if route["links"]:
        shown |= {"links’ latency": units.seconds(route["latency"]),
                  "slowest link": units.rate(route["bandwidth"], "B/s")}
    message = {name: route.get(f"message_{name}") for name in ("latency", "bandwidth")}
    return {**shown, **_with_units({name: value for name, value in message.items() if value})}


def _node(kind: Result) -> Result:
    rates = {"memory": "memory_bandwidth", "caches": "cache_bandwidth", "NICs": "nic_rate",
             "both ways": "duplex_rate", "message rate": "message_rate", "flow limit": "flow_rate"}
    node = kind["node"]
    parts = {"cores": kind["cores"], "cache size": units.size(node["cache_size"])}
    if "rails" in node:
        parts = {"GPUs": kind["cores"], "rails": node["rails"]}
        rates = {"NICs": "nic_rate", "message rate": "message_rate"}
    return {**parts,
            **{label: units.rate(node[name], "/s" if name == "message_rate" else "B/s")
               for label, name in rates.items() if name in node}}


def _node_sections(row: Result) -> list[Section]:
    nodes = {kind["cores"]: _node(kind) for kind in row["host_kinds"] if "node" in kind}
    if not nodes:
        return []
    return [Section("nodes", "Nodes", "A node’s ranks share these rates. A flow limit, if there is "
                    "one, is the top rate of one rank’s messages.",
                    table=tabulate(list(nodes.values()), list(next(iter(nodes.values())))))]


def sections(result: Result) -> list[Section]:
    if _is_list(result):
        return []
    row = result["results"][0]
    parts = [_part(part) for part in row["parts"]]
    routes = [_route(route) for route in row["routes"]]
    settings = [setting for setting in row["settings"] + row["local_work"]
                if "meaning" in setting or setting["from"] != "default"]
    return [
        *_node_sections(row),
        Section("network", "Network", table=tabulate(parts, [
            "part", "hosts", "routing", "topology", "parameters", "bandwidth", "latency",
            "uplink"])),
        Section("routes", "Routes", "One message on an idle network, and the links that it "
                "crosses.",
                table=tabulate(routes, ["route", "from", "to", "latency", "bandwidth", "links",
                                        "links’ latency", "slowest link"])),
        Section("settings", "Settings",
                table=tabulate(settings, ["name", "value", "from", "meaning"])),
        Section("stock", "What plain smpirun leaves out on this platform",
                " ".join(row["stock_misses"]) or "Nothing.")]
