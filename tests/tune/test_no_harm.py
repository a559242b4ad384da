"""Rules replace a default only where `compare` confirms a gain, on the nodes that jobs have."""

import json
import signal
import subprocess
import sys
import time

import pytest

HEADER = "collective,algorithm,ranks,ranks_per_node,bytes,seconds\n"


def seconds(collsim, collective, algorithms, sizes, *where):
    rows = collsim.json("compare", collective, "-a", ",".join(algorithms), "-s",
                        ",".join(map(str, sizes)), *where)["results"]
    return {(row["algorithm"], row["bytes"]): row["seconds"] for row in rows}


def gains(collsim, rule, default, sizes, *where):
    times = seconds(collsim, rule["collective"], [default, rule["algorithm"]], sizes, *where)
    return [times[default, size] / times[rule["algorithm"], size] for size in sizes]


def layout(collsim, *words):
    result = collsim.json("tune", "barrier", "-a", "dissemination", *words)
    return ([(row["nodes"], row["ranks"]) for row in result["results"]],
            result["settings"]["layout"])


def test_nodes_are_full_and_the_placement_is_stated(collsim):
    question = ["tune", "bcast", "-p", "infiniband-edr", "-n", 160, "-s", "64KiB,4MiB", "--for",
                "openmpi"]
    shown = collsim(*question, "-o", "rules", "--report", "page.html").stdout
    result = collsim.json(*question)

    for text in (shown, *((collsim.folder / name).read_text() for name in ("rules", "page.html")),
                 result["settings"]["layout"]):
        assert "40 ranks per node (full nodes), block placement" in text
    for row in result["results"]:
        gain, = gains(collsim, row, row["default"], [row["bytes"]], "-pinfiniband-edr", "-n160",
                      "--ranks-per-node=40")
        assert (row["nodes"], row["ranks_per_node"]) == (4, 40)
        assert row["gain"] == pytest.approx(gain)
        assert gain > 1.4 or row["algorithm"] == row["default"]


def test_a_file_without_comments_has_its_placement_beside_the_command(collsim):
    shown = collsim("tune", "allreduce", "-ptextbook", "-n16", "-s4K", "--for=mpich", "-or").stdout
    assert "1 rank per node (full nodes)" in shown[shown.index("mpiexec"):]


def test_nodes_and_ranks_are_placed_as_asked(collsim):
    eight = ["-p", "ethernet-1g"]
    assert layout(collsim, *eight, "--nodes", "1..10")[0] == [
        (nodes, 8 * nodes) for nodes in (1, 2, 3, 4, 5, 8, 10)]
    assert layout(collsim, *eight, "--nodes", "2,6", "--ranks-per-node", 3) == (
        [(2, 6), (6, 18)], "3 ranks per node (of 8 cores), block placement")
    assert layout(collsim, *eight, "-n", 20) == (
        [(3, 20)], "up to 8 ranks per node (full nodes), block placement")
    assert layout(collsim, *eight, "-n", 16, "--placement", "cyclic") == (
        [(2, 16)], "8 ranks per node (full nodes), cyclic placement")
    assert layout(collsim, "-ptextbook", "--nodes", 6)[0] == [(6, 6)]
    assert "fit on one node" in collsim("tune", "barrier", *eight, "-n4").stderr
    assert "has only 256 hosts" in collsim("tune", *eight, "--nodes", 300, status=2).stderr
    assert "--nodes NODES or -n RANKS" in collsim("tune", *eight, status=2).stderr


def test_a_hostfile_chooses_the_nodes_and_may_count_their_slots(collsim):
    (collsim.folder / "bare").write_text("node-3\nnode-5\nnode-7\n")
    (collsim.folder / "counted").write_text("node-3 slots=2\nnode-5 slots=3\nnode-7 slots=2\n")
    question = ["-p", "ethernet-1g", "--hostfile"]

    assert layout(collsim, *question, "bare", "-n", 3)[0] == [(1, 3)]
    assert layout(collsim, *question, "bare", "--nodes", 2)[0] == [(2, 16)]
    assert layout(collsim, *question, "counted", "-n", 6)[0] == [(3, 6)]
    assert layout(collsim, *question, "counted", "--nodes", 2, "--placement", "cyclic") == (
        [(2, 5)], "up to 3 ranks per node (of 8 cores), cyclic placement on the hosts of counted")


@pytest.mark.parametrize("target", ["collsim", "openmpi", "mpich"])
def test_a_rule_gains_at_its_ends_and_does_no_harm_between_them(collsim, target):
    where = ["-p", "ethernet-10g", "-n", 12, "--ranks-per-node", 4]
    result = collsim.json("tune", "bcast", "allreduce", "allgather", *where, "-s", "16..1MiB:x256",
                          "--for", target, "--model-error", "10%")
    rules = [rule for rule in result["rules"] if rule["overrides"]]

    assert rules
    for rule in rules:
        least, most = max(rule["least_bytes"], 16), min(rule["most_bytes"] or 2 ** 20, 2 ** 20)
        sizes = sorted({int(least * (most / least) ** (step / 8) + 0.5) // 8 * 8
                        for step in range(9)} - set(range(least)) or {least})
        found = gains(collsim, rule, result["results"][0]["default"], sizes, *where)
        assert min(found[0], found[-1]) > 1 and min(found) >= 1, (rule, sizes, found)
    for row in result["results"]:
        assert row["gain"] > 1.1 or (row["algorithm"], row["gain"]) == (row["default"], 1)


def test_a_rule_ends_where_the_default_changes_beyond_the_tuned_sizes(collsim):
    where = ["bcast", "-ptextbook", "-n", 6]
    tuned = collsim.json("tune", *where, "-s", 64, "--for", "openmpi", "--tolerance", 0)["rules"]
    ran = {row["bytes"]: row["ran"] for row in collsim.json(
        "compare", *where, "-s", "1..64", "-a", "openmpi/default")["results"]}
    rule, = [rule for rule in tuned if rule["overrides"]]

    assert {ran[size] for size in ran if size >= rule["least_bytes"]} == {ran[64]}
    assert ran[rule["least_bytes"] // 2] != ran[64]


def test_a_rule_for_all_sizes_is_slower_at_none(collsim):
    where = ["-p", "ethernet-10g", "-n", 32, "--ranks-per-node", 1]
    question = ["tune", "gather", *where, "--for", "openmpi", "--model-error", "5%", "-s"]
    rule, = collsim.json(*question, "8,256")["rules"]
    *small, large = gains(collsim, rule, "openmpi/default", [8, 256, 256 * 1024], *where)

    assert rule["overrides"] and min(small) > 1.5 and 0.8 < large < 0.98
    assert collsim.json(*question, "0,8,256")["rules"] == [rule]
    assert not collsim.json(*question, "8,256,256KiB")["rules"][0]["overrides"]


def test_the_error_prunes_the_search_and_nothing_to_gain_comes_first(collsim):
    question = ["tune", "allreduce", "-p", "textbook", "-n", 16, "-s", "4KiB", "--for", "mpich"]
    exact = collsim.json(*question)
    doubtful = collsim.json(*question, "--model-error", "500%", "-o", "file")
    shown = collsim(*question, "--model-error", "500%", "--report", "page.html").stdout

    assert exact["results"][0]["gain"] > 1 == doubtful["results"][0]["gain"]
    assert doubtful["search"]["simulated"] + doubtful["search"]["stopped"] == 2  # the libraries'
    assert "comm_size<=16" not in (collsim.folder / "file").read_text()
    assert shown.startswith("Nothing to gain") and "- = no rule: mpich/default stays" in shown
    assert "Nothing to gain" in (collsim.folder / "page.html").read_text()


def test_a_default_that_was_not_timed_stays(collsim):
    done = collsim("tune", "alltoall", "-ptextbook", "-n512", "-s1MiB", "--for=openmpi", "--json",
                   "--time-limit=1ms", status=1)
    assert [rule["overrides"] for rule in json.loads(done.stdout)["rules"]] == [False]
    assert "could not be timed" in done.stderr


def test_replay_says_when_there_is_nothing_to_gain(collsim):
    (collsim.folder / "trace").write_text("".join(
        f"{rank} init\n{rank} bcast 40000\n{rank} finalize\n" for rank in range(8)))
    question = ["replay", "trace", "-ptextbook", "--optimize", "--for=openmpi"]
    exact, doubtful = (collsim.json(*question, "--model-error", error)["optimized"]
                       for error in ("0", "2000%"))

    assert exact["changes"] == 1 and exact["seconds"] < exact["default_seconds"]
    assert doubtful["changes"] == 0 and doubtful["seconds"] == doubtful["default_seconds"]
    assert "Nothing to gain" not in collsim(*question).stdout
    assert collsim(*question, "--model-error=2000%").stdout.startswith("Nothing to gain")


def interrupt(collsim, words, number, cells):
    """Sends the signal once so many cells are in the cache."""
    study = subprocess.Popen([collsim.program, *words], cwd=collsim.folder, env=collsim.env,
                             stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    while not collsim.processes()[1:] or len(list(collsim.folder.glob("cache/*/*/*/*"))) < cells:
        assert study.poll() is None
        time.sleep(0.02)
    study.send_signal(number)
    output, said = study.communicate()
    assert study.returncode == 130 and not collsim.processes()
    return output, said


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_writes_the_rules_that_are_settled(collsim, number):
    question = ["tune", "bcast", "-ptextbook", "-s1MiB", "-j2", "--for=openmpi", "--json",
                "--same-datatypes"]
    whole = collsim.json(*question, "-n6", "--no-cache")
    cells = whole["search"]["simulated"] + whole["search"]["stopped"] + 1  # the bounds
    output, said = interrupt(collsim, [*question, "-n6,999,1000", "-orules"], number, cells + 1)
    result, written = json.loads(output), (collsim.folder / "rules").read_text()

    assert (result["rules"], result["results"]) == (whole["rules"], whole["results"])
    assert result["interrupted"] == "bcast on 6 ranks"
    assert "only bcast on 6 ranks" in said and "only bcast on 6 ranks" in written
    assert whole["rules"][0]["algorithm"].removeprefix("openmpi/") in written


def test_an_interrupt_before_anything_is_settled_leaves_the_file_alone(collsim):
    (collsim.folder / "rules").write_text("earlier")
    output, said = interrupt(collsim, ["tune", "bcast", "-ptextbook", "-n1000", "-s64MiB",
                                       "-orules"], signal.SIGINT, 1)
    assert (output, (collsim.folder / "rules").read_text()) == ("", "earlier")
    assert "no case was finished" in said


def score(collsim, root, build, *words):
    return subprocess.run([sys.executable, "-B", root / "scripts/tuning_accuracy.py", *words],
                          env={**collsim.env, "COLLSIM_BUILD": str(build)}, capture_output=True,
                          text=True)


@pytest.mark.parametrize("measured, status, row", [
    (1, 0, "| m | 1 | 1 | 100.0% | 0.0% | 0.500 | 0.50 |"),
    (3, 1, "| m | 1 | 1 | 0.0% | 50.0% | 1.500 | 1.50 |")])
def test_the_script_charges_choices_their_measured_times(collsim, root, build, measured, status,
                                                         row):
    folder = collsim.folder
    (folder / "m-calibrate.txt").write_bytes(
        (root / "tests/fuzz/seeds/measurements/osu-latency").read_bytes())
    (folder / "m-default.csv").write_text(f"{HEADER}reduce,openmpi/default,32,1,4194304,2\n")
    (folder / "m-predict.csv").write_text(
        f"{HEADER}reduce,openmpi/rabenseifner,32,1,4194304,{measured}\n")
    done = score(collsim, root, build, folder, "--machine", "m=32,1,1,edr")

    assert (done.returncode, done.stdout.splitlines()[-1]) == (status, row), done.stderr


def test_on_real_machines_tuning_is_no_worse_than_the_default(collsim, root, build, outside_data):
    done = score(collsim, root, build, outside_data / "measured")
    assert done.returncode == 0, done.stdout + done.stderr
    assert len(done.stdout.splitlines()[2:]) == len([*outside_data.glob("measured/*-default.csv")])


def test_rules_do_not_lose_on_rank_counts_that_were_not_tuned(collsim):
    """On an odd count, Open MPI would run a ring in place of `neighbor`."""
    rules = collsim.json("tune", "allgather", "-pinfiniband-edr", "--nodes=4..8", "-s4..4KiB:x4",
                         "--for=openmpi-4.1")["rules"]
    overriding = [rule for rule in rules if rule["algorithm"] != "openmpi/default"]

    assert overriding
    for rule in overriding:
        for ranks in {rule["least_ranks"], rule["most_ranks"]}:
            sizes = [max(rule["least_bytes"], 4), rule["most_bytes"]]
            assert min(gains(collsim, rule, "openmpi/default", sizes, "-pinfiniband-edr",
                             f"-n{ranks}", "--ranks-per-node=40")) > 0.98
