"""The why-analysis, against closed forms on the textbook machine and against its own sums."""

import json
from collections import Counter
from itertools import cycle
from pathlib import Path

import pytest
from pytest import approx

ALPHA, BETA, ENVELOPE = 10e-6, 1e-9, 16
COLLECTIVES = ("barrier bcast reduce allreduce gather gatherv scatter scatterv allgather "
               "allgatherv alltoall alltoallv reduce_scatter scan exscan").split()

# Rank 2 reaches the barrier 1 ms late; then rank 0 sends to rank 1, which is still computing.
LATE = """\
0 barrier
0 send 1 0 984 6
1 barrier
1 compute 5e5
1 recv 0 0 984 6
2 compute 1e6
2 barrier
"""


def explain(collsim, collective, algorithm, ranks, size, *options, platform="textbook"):
    return collsim.json("compare", collective, "-a", algorithm, "-n", ranks, "-s", size,
                        "-p", platform, "--why", *options)["why"][0]


def replay(collsim, text, *options):
    (collsim.folder / "a.txt").write_text(text)
    return collsim.json("replay", "a.txt", "-p", "textbook", "--why", *options)


def by(field, rows):
    return {row[field]: row for row in rows}


def sensitivity(why):
    return {row["change"]: row["seconds"] for row in why["sensitivity"]}


def check_sums(why, mean_finish):
    assert sum(row["seconds"] for row in why["critical_path"]["operations"]) == approx(
        why["seconds"], rel=1e-9)
    assert sum(row["seconds"] for row in why["mean_rank"]) == approx(mean_finish, rel=1e-9)
    assert why["lower_bound"]["seconds"] <= why["seconds"] * (1 + 1e-9)
    hops = why["critical_path"]["hops"]
    if len(hops) == why["critical_path"]["messages"]:
        assert all(a["to"] == b["from"] and a["end"] <= b["start"] for a, b in zip(hops, hops[1:]))


@pytest.mark.parametrize("collective, machine", zip(COLLECTIVES, cycle([
    ["textbook"], ["torus"], ["infiniband-edr", "--ranks-per-node", 3],
    ["tests/sim/calibrated.xml", "--ranks-per-node", 2, "--oversubscribe"]])))
def test_the_path_sums_to_the_time_and_nothing_beats_the_bound(collsim, root, collective, machine):
    platform, *options = machine
    result = collsim.json("compare", collective, "-n", 7, "-s", "200KiB", "--why", *options,
                          "-p", root / platform if "/" in platform else platform)
    rows = by("algorithm", result["results"])
    assert result["winners"][0]["algorithm"] in by("algorithm", result["why"])
    for why in result["why"]:
        row = rows[why["algorithm"]]
        check_sums(why, row["mean_seconds"])
        assert why["lower_bound"]["seconds"] > 0
        assert sum(map(sum, why["traffic"]["bytes"])) == row["sent_bytes"]


@pytest.mark.parametrize("collectives, vectors", [
    ("barrier", 0), ("bcast reduce scan exscan", 1), ("allreduce", 2 * 6 / 7),
    ("gather gatherv scatter scatterv allgather allgatherv alltoall alltoallv reduce_scatter", 6)])
def test_the_bound_is_one_latency_and_the_bytes_through_one_link(collsim, collectives, vectors):
    for collective in collectives.split():
        why = explain(collsim, collective, "auto", 7, 28000)
        assert why["lower_bound"]["seconds"] == approx(ALPHA + vectors * 28000 * BETA), collective


def test_a_binomial_broadcast(collsim):
    why = explain(collsim, "bcast", "binomial", 8, 984)
    assert why["critical_path"]["hops"][0]["from"] == 0
    assert why["critical_path"]["messages"] == 3
    assert sensitivity(why) == approx({
        "no_latency": 3 * 1000 * BETA, "double_bandwidth": 3 * (ALPHA + 500 * BETA),
        "no_contention": 3 * (ALPHA + 1000 * BETA), "free_local_work": 3 * (ALPHA + 1000 * BETA)})
    assert why["lower_bound"]["seconds"] == approx(ALPHA + 984 * BETA)
    # Two ranks wait through one round, and four through two.
    assert why["mean_rank"][0]["waiting"] == approx(10 / 8 * 11e-6)
    assert why["mean_rank"][0]["late"] == 0


def test_without_contention_all_messages_go_at_once(collsim):
    why = explain(collsim, "alltoall", "linear", 6, 99984)
    assert why["seconds"] == approx(ALPHA + 5 * 1e5 * BETA)
    assert sensitivity(why)["no_contention"] == approx(ALPHA + 1e5 * BETA)
    assert why["lower_bound"]["seconds"] == approx(ALPHA + 5 * 99984 * BETA)


def test_local_work_in_a_ring_allreduce(collsim):
    collsim.edited("textbook", "a.xml", ('reduce-rate" value="0"', 'reduce-rate" value="2e9"'))
    why = explain(collsim, "allreduce", "ring", 4, 400000, platform="a.xml")
    transfers = 6 * (ALPHA + (100000 + ENVELOPE) * BETA)
    on_path = why["critical_path"]["operations"][0]
    assert (on_path["transfer"], on_path["local"]) == approx((transfers, 3 * 100000 / 2e9))
    assert sensitivity(why)["free_local_work"] == approx(transfers)
    assert why["lower_bound"]["seconds"] == approx(ALPHA + 2 * 3 / 4 * 400000 * BETA)


def test_links_carry_what_the_schedule_sends(collsim):
    why = explain(collsim, "scatter", "binomial", 8, 1000)
    tree = {(0, 4): 4, (0, 2): 2, (0, 1): 1, (4, 6): 2, (4, 5): 1, (2, 3): 1, (6, 7): 1}
    assert why["traffic"]["bytes"] == [[1000 * tree.get((a, b), 0) for b in range(8)]
                                       for a in range(8)]
    expected = Counter()
    for (sender, receiver), blocks in tree.items():
        expected[f"textbook_link_{sender}_UP"] += 1000 * blocks + ENVELOPE
        expected[f"textbook_link_{receiver}_DOWN"] += 1000 * blocks + ENVELOPE
    links = why["links"]
    assert {link["link"]: link["bytes"] for link in links["busiest"]} == expected
    assert (links["used"], links["bytes"]) == (len(expected), sum(expected.values()))
    assert links["busiest"][0]["utilisation"] == approx(7048 * BETA / why["seconds"])


def test_late_ranks_are_kept_apart_from_a_collectives_own_cost(collsim):
    result = replay(collsim, LATE, "--use", "barrier=dissemination")
    why, empty = result["why"][0], ALPHA + ENVELOPE * BETA
    on_path = {row["operation"]: row["seconds"] for row in why["critical_path"]["operations"]}
    assert on_path == approx({"compute": 1.5e-3, "barrier": 2 * empty, "point_to_point": 11e-6})
    mean = by("operation", why["mean_rank"])
    assert mean["barrier"]["late"] == approx(2 / 3 * 1e-3, abs=empty)
    assert mean["point_to_point"]["late"] == approx(0.5e-3 / 3)
    assert why["lower_bound"]["seconds"] == approx(1e-3)


def test_a_delay_that_arrives_rounds_later_is_still_a_late_rank(collsim):
    text = "3 compute 5e3\n" + "".join(f"{rank} allreduce 984 0 6\n" for rank in range(4))
    why = replay(collsim, text, "--use", "allreduce=recursive_doubling")["why"][0]
    mean = by("operation", why["mean_rank"])["allreduce"]
    assert (mean["late"], mean["waiting"], mean["transfer"]) == approx((3 / 4 * 5e-6, 0, 22e-6))


@pytest.mark.parametrize("platform", ["textbook", "fat-tree", "tests/sim/calibrated.xml"])
def test_the_sums_hold_for_every_kind_of_event(collsim, root, platform):
    question = ["replay", root / "tests/trace/version1.trace",
                "-p", root / platform if "/" in platform else platform]
    plain, result = collsim.json(*question), collsim.json(*question, "--why")
    assert "why" not in plain and plain["results"] == result["results"]
    run = result["results"][0]
    check_sums(result["why"][0], run["seconds"] - run["split"]["finished"])


def test_the_timeline_for_perfetto_covers_each_rank_without_gaps(collsim):
    run = replay(collsim, LATE, "--timeline", "t.json")["results"][0]
    events = json.loads((collsim.folder / "t.json").read_text())["traceEvents"]
    threads = {e["args"]["name"]: e["tid"] for e in events if e["name"] == "thread_name"}
    assert len(run["by_rank"]) == 3
    for rank in run["by_rank"]:
        end = 0
        for event in events:
            if event["ph"] == "X" and event["tid"] == threads[f"rank {rank['rank']}"]:
                assert event["ts"] == approx(end)
                end += event["dur"]
        assert end == approx(1e6 * rank["seconds"])
    assert {"compute", "barrier: late", "point_to_point: transfer"} <= {e["name"] for e in events}


def test_a_long_run_is_summed_into_slices(collsim, draw):
    result = collsim.json("compare", "allreduce", "-a", "ring", "-n", 130, "-s", "1MiB",
                          "-p", "fat-tree", "--why")
    why = result["why"][0]
    timeline = why["timeline"]
    assert "spans" not in timeline and (timeline["ranks_per_row"], len(timeline["rows"])) == (4, 33)
    local = sum(sum(row["local"]) * min(4, 130 - 4 * i) for i, row in enumerate(timeline["rows"]))
    assert local / 130 * why["seconds"] / timeline["slices"] == approx(
        why["mean_rank"][0]["local"], rel=1e-3)
    assert "critical path" in draw.texts(result, "timeline")


def test_the_terminal_and_the_page(collsim, draw):
    result = replay(collsim, LATE)
    shown = collsim("replay", "a.txt", "-p", "textbook", "--why-details").stdout
    assert "2 |" + "#" * 39 in shown and "0 |" + "~" * 39 in shown
    assert "No algorithm can take less than 1.00 ms" in shown
    brief = collsim("replay", "a.txt", "-p", "textbook", "--why").stdout.split("\nWhy: ")[1]
    assert "mostly because of computation" in brief.splitlines()[1]
    assert len(brief.splitlines()) < 15 and "###" not in brief
    page = draw.page(result)
    assert page.tags.count("svg") == 5
    assert {"waiting for late ranks", "node-0's NIC, outgoing"} <= set(page.texts)


@pytest.mark.parametrize("ranks, size", [(1, 8), (4, 0)])
def test_a_call_that_sends_no_data(collsim, draw, ranks, size):
    question = ["compare", "bcast", "-a", "binomial", "-p", "textbook", "-n", ranks, "-s", size,
                "--why"]
    assert "Why" in collsim(*question).stdout
    assert "bcast" in draw.page(collsim.json(*question)).headline


@pytest.mark.parametrize("collective, algorithms, size, cause, advantage", [
    ("allreduce", "recursive_doubling,ring", 64, "network latency: its critical path has 14 ",
     "its critical path has 3 messages instead of 14"),
    # 2 (p - 1) / p vectors against log p of them, each with its envelopes
    ("allreduce", "ring,recursive_doubling", "8MiB", "network bandwidth: node-0's NIC",
     "its busiest link carries 14.0 MiB instead of 24.0 MiB")])
def test_the_cause_of_a_time_and_of_a_gap(collsim, collective, algorithms, size, cause, advantage):
    entries = by("algorithm", collsim.json("compare", collective, "-a", algorithms, "-n", 8,
                                           "-s", size, "-p", "textbook", "--why")["why"])
    fast, slow = algorithms.split(",")
    assert "against_fastest" not in entries[fast]
    assert f"mostly because of {cause}" in entries[slow]["cause"]
    assert entries[slow]["against_fastest"].endswith(f"as fast as {slow}, because {advantage}.")


def test_inside_a_gpu_node_the_cause_is_not_the_network(collsim):
    collsim(*"platform new --nodes 2 --gpus 4 --gpu a100 --network hdr -o g.xml".split())
    why = explain(collsim, "allreduce", "nccl/ring", 4, "64MiB", "--ranks-per-node", 4,
                  platform="g.xml")
    assert "because of the bandwidth of the GPUs' links: rank 0's NVLink" in why["cause"]


def test_only_the_same_call_is_compared(collsim):
    entries = collsim.json("compare", "bcast", "-a", "linear,binomial", "-n", 128, "-s", "8,16",
                           "-p", "infiniband-hdr", "--ranks-per-node", 64, "--why")["why"]
    assert len({(why["case"], why["bytes"]) for why in entries}) == 2
    for why in entries:
        linear = why["algorithm"] == "linear"
        assert ("rank 0 alone sends 127 messages" in why["cause"]) == linear
        assert ("against_fastest" in why) == linear


def node_with(collsim, name, value):
    """Nodes of 8 cores, with one parameter that is far worse than usual."""
    return collsim.edited("textbook", "a.xml", (
        "<cluster", f'<prop id="collsim/{name}" value="{value}"/><cluster core="8"'))


@pytest.mark.parametrize("name, value, size, place, cause", [
    ("memory-bandwidth", 1e8, 100000, "node-0's memory", "memory bandwidth"),
    ("message-rate", 1e4, 4, "node-0's NIC, outgoing", "the NICs' message rate"),
    ("nic-rate", 1e7, 100000, "node-0's NIC, outgoing", "network bandwidth"),
    ("duplex-rate", 1e7, 100000, "node-0's NIC, both ways", "network bandwidth"),
    ("flow-rate", 1e6, 100000, "rank 0's share of the NIC, outgoing", "network bandwidth")])
def test_the_part_of_a_node_that_limits_is_named(collsim, name, value, size, place, cause):
    why = explain(collsim, "alltoall", "linear", 8, size, "--ranks-per-node", 4,
                  platform=node_with(collsim, name, value))
    busiest = why["links"]["busiest"][0]
    assert busiest["place"] == place
    assert f"mostly because of {cause}: {place}" in why["cause"]
    assert 0.9 < busiest["utilisation"] <= 1
    assert why["lower_bound"]["seconds"] <= why["seconds"]
    assert size == 4 or why["lower_bound"]["ratio"] < 4
    assert ("memory" in why["lower_bound"]["reason"]) == (name == "memory-bandwidth")
    assert (sensitivity(why)["no_contention"] < why["seconds"] / 2) == (name != "flow-rate")


@pytest.mark.parametrize("size", [4, 4000, 400000])
def test_inside_one_node_the_network_is_not_the_cause(collsim, size):
    why = explain(collsim, "bcast", "binomial", 8, size, "--ranks-per-node", 8,
                  platform=str(Path(__file__).parents[1] / "released/platforms/memory.xml"))
    assert why["links"]["used"] == 0
    assert {link["part"] for link in why["links"]["busiest"]} == {"core", "memory"}
    assert why["critical_path"]["operations"][0]["local"] == approx(0, abs=1e-15)
    for change in "no_latency", "double_bandwidth", "free_local_work":
        assert sensitivity(why)[change] == why["seconds"], change


def test_a_programs_own_messages_are_bounded_by_memory(collsim):
    (collsim.folder / "a.trace").write_text(
        "collsim-trace 1\nranks 8\nall irecv -1\nall isend +1 1MB\nall wait\n")
    why, = collsim.json("replay", "a.trace", "--ranks-per-node", 8, "--why",
                        "-p", node_with(collsim, "memory-bandwidth", 1e8))["why"]
    assert "pass through node-0's memory" in why["lower_bound"]["reason"]
    assert 1 <= why["lower_bound"]["ratio"] < 1.01


def shares(why, rows):
    return [rows[0][activity] / why["seconds"]
            for activity in ("transfer", "local", "waiting", "late")]


def loads(why):
    """Of the busiest link, and the busiest part of each kind."""
    return {link.get("part"): link for link in reversed(why["links"]["busiest"])}


@pytest.mark.parametrize("collective, algorithm, ranks, size, per_node", [
    ("allreduce", "ring", 384, "16MiB", 32),
    ("alltoall", "pairwise", 640, "64KiB", 8),
    ("bcast", "pipeline:segment=8KiB", 128, "16MiB", 16)])
def test_a_sampled_cell_is_explained_as_a_whole(collsim, collective, algorithm, ranks, size,
                                                per_node):
    why, full = (explain(collsim, collective, algorithm, ranks, size, "--ranks-per-node", per_node,
                         *options, platform="infiniband-hdr") for options in ([], ["--full"]))
    assert "sample" not in full and why["sample"]["seconds"] < why["seconds"] / 2
    path, full_path = why["critical_path"], full["critical_path"]
    assert path["operations"][0]["seconds"] == approx(why["seconds"], rel=1e-9)
    assert path["messages"] == approx(full_path["messages"], rel=0.03)
    assert path["hops"][-1]["end"] <= why["sample"]["seconds"] * (1 + 1e-9)
    assert shares(why, path["operations"]) == approx(shares(full, full_path["operations"]),
                                                     abs=0.03)
    assert shares(why, why["mean_rank"]) == approx(shares(full, full["mean_rank"]), abs=0.03)
    assert sum(why["traffic"]["bytes"], []) == approx(sum(full["traffic"]["bytes"], []), rel=1e-3)
    assert why["links"]["bytes"] == approx(full["links"]["bytes"], rel=0.03)
    for kind, load in loads(full).items():
        assert loads(why)[kind]["utilisation"] == approx(load["utilisation"], abs=0.03)
    assert sensitivity(why) == approx(sensitivity(full), rel=0.03)
    assert any(row.get("simulated") == "sampled" for row in why["sensitivity"])
    assert not any("simulated" in row for row in full["sensitivity"])


def test_a_sampled_alltoall_meets_its_closed_forms(collsim):
    ranks, size = 500, 984  # the last row of the matrix has fewer ranks
    why = explain(collsim, "alltoall", "pairwise", ranks, size)
    groups = [8] * 62 + [4]
    assert "sample" in why and why["critical_path"]["messages"] == ranks - 1
    assert why["traffic"]["bytes"] == [[size * a * (b - (i == j)) for j, b in enumerate(groups)]
                                       for i, a in enumerate(groups)]
    assert why["links"]["bytes"] == 2 * ranks * (ranks - 1) * (size + ENVELOPE)
    assert sensitivity(why)["no_latency"] == approx((ranks - 1) * (size + ENVELOPE) * BETA,
                                                    rel=1e-3)


def test_what_is_of_the_sample_says_so(collsim):
    text = collsim("compare", "allgather", "-a", "ring", "-n", 500, "-s", "1KiB", "-p", "textbook",
                   "--why-details", "--timeline", "t.json", "--report", "r.html").stdout
    assert "estimates for the whole run" in text and "mostly do in the sample" in text
    assert "(a sample of" in (collsim.folder / "t.json").read_text()
    assert "is of a sample of" in (collsim.folder / "r.html").read_text()


def test_explain_gives_a_large_cell_the_time_that_compare_does(collsim):
    cell = ["-n", 500, "-s", "1KiB", "-p", "textbook"]
    time = collsim.json("explain", "allgather", "ring", *cell)["time"]
    row = collsim.json("compare", "allgather", "-a", "ring", *cell)["results"][0]
    assert (time["seconds"], time["simulated"]) == (row["seconds"], "sampled")
    assert time["seconds"] == approx(499 * (ALPHA + (1024 + ENVELOPE) * BETA), rel=1e-3)
