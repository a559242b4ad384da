"""collsim tune, held against closed forms, `compare` and its own exhaustive search."""

import csv
import json
import shlex
from pathlib import Path

import pytest

HERE = Path(__file__).parent
CALIBRATED = HERE.parent / "sim" / "calibrated.xml"
SMALL = ["allreduce", "-p", "textbook", "-n", "8,16", "-s", "64,1KiB"]


def write_trace(collsim):
    (collsim.folder / "trace").write_text("".join(
        f"{rank} init\n{rank} bcast 40000\n{rank} allreduce 100 0\n{rank} finalize\n"
        for rank in range(8)))
    return "trace"


def rule_for(result, row):
    covering, = [
        rule for rule in result["rules"] if rule["collective"] == row["collective"]
        and rule["least_ranks"] <= row["ranks"] <= rule["most_ranks"]
        and rule["least_bytes"] <= row["bytes"] <= (rule["most_bytes"] or row["bytes"])]
    return covering


def test_choices_are_within_the_tolerance_of_the_exhaustive_best(collsim):
    question = ["tune", "bcast", "allreduce", "alltoall", "-p", CALIBRATED, "-n", 6,
                "--ranks-per-node", 2, "-s", "8,1KiB,32KiB", "--model-error", 0]
    pruned, full = collsim.json(*question), collsim.json(*question, "--exhaustive")

    assert len(pruned["results"]) == len(full["results"]) == 9
    for ours, theirs in zip(pruned["results"], full["results"]):
        assert theirs["best_seconds"] <= ours["seconds"] <= 1.01 * theirs["best_seconds"]
        assert rule_for(pruned, ours)["algorithm"] == ours["algorithm"]
    assert full["search"]["simulated"] == full["search"]["candidates"]
    assert pruned["search"]["simulated"] < full["search"]["simulated"] / 2


def test_notes_are_about_the_collectives_that_were_asked_for(collsim):
    def tuned(collectives):
        result = collsim.json("tune", collectives, "-p", "ethernet-1g", "--nodes", 2, "-s", 8,
                              "--for", "openmpi-5.0")
        return [row["collective"] for row in result["results"]], " ".join(result["notes"])

    assert "han" not in tuned("allreduce")[1].replace("than", "")
    collectives, notes = tuned("allreduce,bcast")
    assert collectives == ["bcast", "allreduce"] and "no rules for bcast up to 8 ranks," in notes


def test_times_and_gains_are_those_of_compare(collsim):
    question = ["reduce", "-p", "fat-tree", "-n", 6, "--ranks-per-node", 1, "-s", "16KiB"]
    row, = collsim.json("tune", *question, "--tolerance", 0, "--model-error", 0)["results"]
    times = {r["algorithm"]: r["seconds"] for r in collsim.json("compare", *question)["results"]}
    again, = collsim.json("compare", *question, "-a", row["algorithm"])["results"]

    assert row["seconds"] == again["seconds"] <= min(times.values())
    assert row["gain"] == pytest.approx(times["auto"] / row["seconds"])
    for library in ("openmpi", "mpich"):
        assert row[f"gain_over_{library}"] == pytest.approx(
            times[f"{library}/default"] / row["seconds"])


def test_a_crossover_is_found_where_the_formulas_put_it(collsim):
    # On 16 ranks, 4(alpha + n beta) meets 8 alpha + 2(15/16)n beta at n = 18.9 kB.
    result = collsim.json("tune", "allreduce", "-p", "textbook", "-n", 16, "-s", "8,64MiB",
                          "--for", "mpich")
    crossover = 4 * (10000 + 16) / (4 - 2 * 15 / 16)
    short, moved, long = result["rules"]

    # MPICH gives up recursive doubling at 16 elements, which is too early.
    assert [rule["overrides"] for rule in result["rules"]] == [False, True, False]
    assert 64 <= moved["least_bytes"] == short["most_bytes"] + 1 <= 1.25 * 64
    assert crossover / 1.25 <= moved["most_bytes"] == long["least_bytes"] - 1 <= crossover
    assert (short["least_bytes"], long["most_bytes"]) == (0, None)


def test_a_wider_tolerance_gives_fewer_rules(collsim):
    question = ["tune", "bcast", "-p", "textbook", "-n", 6, "-s", "1KiB..256KiB:x4"]
    exact, loose = (collsim.json(*question, "--tolerance", percent) for percent in (0, "40%"))

    assert len(loose["rules"]) < len(exact["rules"])
    for ours, best in zip(loose["results"], exact["results"], strict=True):
        assert ours["seconds"] <= 1.4 * best["seconds"]


def test_the_answer_is_the_same_whatever_the_jobs_and_the_cache(collsim):
    answers = {
        (collsim("tune", *SMALL, "--json", "-o", "rules", *how).stdout,
         (collsim.folder / "rules").read_text())
        for how in (["-j", 1, "--no-cache"], ["-j", 3], ["-j", 2])}
    assert len(answers) == 1


def test_rules_cover_what_was_tuned_and_can_be_read_back(collsim):
    result = collsim.json("tune", "allgather", "-p", "textbook", "-n", "4,8", "-s", "3KiB,4KiB",
                          "-o", "it's.rules")
    lines = (collsim.folder / "it's.rules").read_text().splitlines()

    assert [row["ranks"] for row in result["results"]] == [4, 4, 5, 5, 8, 8]
    assert {(r["least_bytes"], r["most_bytes"]) for r in result["rules"]} == {(3072, 4096)}
    assert [n for r in result["rules"] for n in range(r["least_ranks"], r["most_ranks"] + 1)] == [
        4, 5, 6, 7, 8]
    assert [line.split()[-1] for line in lines if line.startswith("allgather")] == [
        r["algorithm"] for r in result["rules"]]
    assert shlex.split(result["export"]["command"]) == [
        "mpirun", "env", f"COLLSIM_RULES={collsim.folder}/it's.rules", "./program"]
    collsim("replay", write_trace(collsim), "-p", "textbook", "--rules", "it's.rules")


def test_open_mpi_gets_only_what_its_file_can_say_safely(collsim):
    question = ["tune", "reduce", "scatter", "reduce_scatter", "-p", "textbook", "-n", 6, "-s",
                "8,256KiB", "--for", "openmpi-4.1"]
    safe, promised = collsim.json(*question), collsim.json(*question, "--commutative")

    def chosen(result, collective):
        return {r["algorithm"].split(":")[0].removeprefix("openmpi/") for r in result["rules"]
                if r["collective"] == collective}

    assert all(chosen(safe, name) for name in ("reduce", "reduce_scatter", "reduce_scatter_block"))
    assert chosen(safe, "reduce") <= {"default", "linear", "in_order_binary", "rabenseifner"}
    assert chosen(safe, "reduce_scatter") <= {"default", "non_overlapping", "butterfly"}
    assert chosen(promised, "reduce") & {"pipeline", "chain"}
    assert all(n.startswith(("default", "block_")) for n in chosen(safe, "reduce_scatter_block"))
    assert len(chosen(safe, "scatter")) == 1
    assert any("--commutative" in note for note in safe["notes"])


@pytest.mark.parametrize("library, collective, size, forced", [
    ("openmpi-4.1", "bcast", "1MiB", "openmpi/pipeline:segment=8KiB"),
    ("openmpi-5", "bcast", "1MiB", "openmpi/scatter_allgather_ring"),
    ("openmpi-4.1", "allgatherv", "64KiB", "openmpi/bruck"),
    ("mpich-4.0", "allgatherv", "8KiB", "mpich/ring")])
def test_choices_that_go_by_elements_need_a_promise(collsim, library, collective, size, forced):
    question = ["tune", collective, "-ptextbook", "-n6", "-s", size, "--for", library]
    safe, promised = collsim.json(*question), collsim.json(*question, "--same-datatypes")

    assert safe["search"]["candidates"] < promised["search"]["candidates"]
    assert any("--same-datatypes" in note for note in safe["notes"])
    assert not any("--same-datatypes" in note for note in promised["notes"])
    assert "without --same-datatypes" in collsim(*question, "-a", forced, status=2).stderr
    collsim(*question, "-a", forced, "--same-datatypes")


@pytest.mark.parametrize("question", [["tune", "bcast", "-n8", "-s4MB"],
                                      ["replay", "trace", "--optimize"]])
def test_a_broadcast_is_cut_only_after_a_promise(collsim, question):
    (collsim.folder / "trace").write_text("".join(
        f"{rank} init\n{rank} bcast 4000000\n{rank} finalize\n" for rank in range(8)))
    for promise in [], ["--same-datatypes"]:
        done = collsim(*question, "-ptextbook", "--for=openmpi-4.1", "-ofile", *promise)
        text = (collsim.folder / "file").read_text()

        assert any(cut in text for cut in ("segment=", "split_", "scatter_")) == bool(promise)
        assert ("ONE DATATYPE" in text) == bool(promise) != ("--same-datatypes" in done.stderr)


@pytest.mark.parametrize("library", ["openmpi", "mpich"])
def test_replay_optimizes_among_a_librarys_algorithms(collsim, library):
    question = ["replay", write_trace(collsim), "-p", "textbook"]
    result = collsim.json(*question, "--optimize", "--for", f"{library}-4.1", "-o", "tuned")
    usual = collsim.json(*question, "--use", f"bcast={library}/default,allreduce={library}/default")
    rules = [line.split() for line in result["optimized"]["rules"].splitlines()[1:]
             if not line.startswith("#")]
    text = (collsim.folder / "tuned").read_text()

    assert result["optimized"]["seconds"] < usual["results"][0]["seconds"]
    assert rules and all(rule[-1].startswith(f"{library}/") for rule in rules)
    if library == "mpich":
        assert "comm_size<=8" in json.dumps(json.loads(text)["collective=allreduce"])
    else:
        assert rules[0][-1].removeprefix("openmpi/") in text
    assert str(collsim.folder / "tuned") in result["export"]["command"]


def test_no_bound_is_used_where_a_link_speeds_up(collsim, root):
    text = (root / "platforms" / "textbook.xml").read_text()
    (collsim.folder / "faster").write_text("0 1e11\n")
    (collsim.folder / "changing.xml").write_text(
        text[:text.index("<cluster")] + '<host id="a" speed="1Gf"/><host id="b" speed="1Gf"/>'
        '<link id="l" bandwidth="1MBps" latency="10us" bandwidth_file="faster"/>'
        '<route src="a" dst="b"><link_ctn id="l"/></route></zone></platform>')
    row, = collsim.json("tune", "bcast", "-p", "changing.xml", "-n", 2, "-s", 1000)["results"]

    assert row["seconds"] < 2e-5


def test_segments_that_rest_on_an_assumed_overhead_are_told(collsim, root):
    collsim("calibrate", root / "tests/fuzz/seeds/measurements/osu-latency", "--nodes", 8, "-op")
    for platform, size, told in ("p", "256KiB", True), ("p", 8, False), ("textbook", "1MiB", False):
        result = collsim.json("tune", "bcast", "-p", platform, "-n8", "-s", size, "--for=openmpi",
                              "--ranks-per-node=1", "--model-error=0", "--same-datatypes")
        assert ("segment" in result["results"][0]) == (size != 8)
        assert any("send overhead" in note for note in result["notes"]) == told


def test_mpichs_shared_memory_is_told_where_ranks_share_nodes(collsim):
    for per_node in 1, 2:
        result = collsim.json("tune", "barrier", "-pfat-tree", "-n4", "--for=mpich",
                              "--ranks-per-node", per_node)
        assert any("shared memory" in note for note in result["notes"]) == (per_node == 2)


def test_table_csv_and_report(collsim):
    shown = collsim("tune", *SMALL, "--report", "map.html").stdout
    rows = list(csv.DictReader(collsim("tune", *SMALL, "--csv").stdout.splitlines()))
    page = (collsim.folder / "map.html").read_text()

    assert len(rows) == 6 and "<svg" in page
    for row in rows:
        name = row["algorithm"].split(":")[0]
        assert f"= {name}" in shown and name in page[:page.index("</svg>")]


@pytest.mark.parametrize("words, message", [
    (["--for", "intel"], "--for takes one of collsim, openmpi, mpich"),
    (["--tolerance", "-1"], "--tolerance takes a percentage"),
    (["--tolerance", "nan"], "--tolerance takes a percentage"),
    (["-p", "torus"], "one platform"),
    (["-o", "nowhere/rules"], "nowhere"),
    (["--nodes", 2], "exclude each other"),
    (["--model-error", "much"], "--model-error takes a percentage"),
    (["bcast", "-a", "ring"], "one collective"),
    (["-a", "ring", "--for", "mpich"], "a file for mpich cannot name ring;"),
    (["-a", "openmpi/ring", "--for", "openmpi"], "without --commutative"),
    (["alreduce"], "allreduce")])
def test_bad_usage(collsim, words, message):
    assert message in collsim("tune", *SMALL, *words, status=2).stderr
