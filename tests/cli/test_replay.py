"""collsim replay: the cost report, the choice of algorithms, and programs that go wrong."""

import re
import subprocess

import pytest

STEP = 11e-6  # 984 bytes on textbook


def trace(collsim, ranks, *lines):
    """Writes a SimGrid trace. A line that starts with * is every rank's."""
    text = [f"{rank} init" for rank in range(ranks)]
    for line in [*lines, "* finalize"]:
        text += [f"{rank}{line[1:]}" for rank in range(ranks)] if line[0] == "*" else [line]
    (collsim.folder / "t.txt").write_text("\n".join(text) + "\n")
    return ["replay", "t.txt", "-p", "textbook"]


def test_the_cost_report_adds_up(collsim):
    question = trace(collsim, 4, "0 compute 1e6", "0 send 1 0 984", "1 recv 0 0 984",
                     "* bcast 984 1")
    run, = collsim.json(*question, "--use", "bcast=linear")["results"]
    assert (run["label"], run["seconds"]) == ("bcast=linear", pytest.approx(1e-3 + 4 * STEP))
    assert sum(run["split"].values()) == pytest.approx(run["seconds"])
    assert run["split"]["compute"] == pytest.approx(1e-3 / 4)
    assert run["split"]["point_to_point"] == pytest.approx((1e-3 + 2 * STEP) / 4)
    assert {row["operation"]: (row["calls"], row["bytes"]) for row in run["operations"]} == {
        "compute": (1, 0), "send": (1, 984), "recv": (1, 984), "bcast": (4, 4 * 984)}
    assert [rank["sent_bytes"] for rank in run["by_rank"]] == [984, 3 * 984, 0, 0]
    assert run["algorithms"] == [{"collective": "bcast", "algorithm": "linear", "calls": 1}]
    for rank in run["by_rank"]:
        assert sum(row["seconds"] for row in rank["operations"]) == pytest.approx(rank["seconds"])
    assert "point-to-point" in collsim(*question).stdout


@pytest.mark.parametrize("call, waits", [("bcast 0 0", False), ("allreduce 0 0", False),
                                         ("barrier", True)])
def test_only_a_barrier_waits_without_data(collsim, call, waits):
    run, = collsim.json(*trace(collsim, 4, "0 compute 1e6", f"* {call}"))["results"]
    others = [rank["seconds"] for rank in run["by_rank"][1:]]
    assert min(others) > 1e-3 if waits else others == [0, 0, 0]


def test_a_librarys_default_alone_stands_for_all_its_collectives(collsim):
    question = trace(collsim, 6, "* allreduce 50000 0 1", "* bcast 984 1", "* barrier")
    short, = collsim.json(*question, "--use", "mpich/default,bcast=linear")["results"]
    long, = collsim.json(*question, "--use", "allreduce=mpich/default,barrier=mpich/default",
                         "--use", "bcast=linear")["results"]
    assert short["label"] == "mpich/default,bcast=linear"
    assert (short["seconds"], short["algorithms"]) == (long["seconds"], long["algorithms"])
    assert "has no" not in collsim(*question, "--use", "mpich/default").stderr


def test_a_lone_collective_takes_the_time_of_compare(collsim):
    question = trace(collsim, 7, "* allreduce 50000 0 1")[:2]
    ours = collsim.json(*question, "-p", "fat-tree", "--use", "allreduce=rabenseifner")
    alone = collsim.json("compare", "allreduce", "-p", "fat-tree", "-n", 7, "-s", 200000,
                         "-a", "rabenseifner")
    assert ours["results"][0]["seconds"] == alone["results"][0]["seconds"]


def test_compare_ranks_the_alternatives(collsim):
    result = collsim.json(*trace(collsim, 8, "* allgather 984 984"), "--compare", "allgather")
    asked, *others = result["results"]
    seconds = {row["label"]: row["seconds"] for row in others}
    assert asked["label"] == "auto" and list(seconds.values()) == sorted(seconds.values())
    assert seconds["allgather=ring"] == pytest.approx(7 * STEP)
    assert "openmpi/two_proc" in [row["algorithm"] for row in result["not_applicable"]]


def test_a_substitution_is_never_silent(collsim):
    question = trace(collsim, 8, "* bcast 4 0", "* bcast 4000 0")
    done = collsim(*question, "--use", "bcast=openmpi/scatter_allgather")
    assert "auto served 1 of the 2 calls" in done.stderr
    assert "none of this trace's calls" in collsim(
        *trace(collsim, 3, "* barrier"), "--use", "barrier=openmpi/two_proc", status=2).stderr
    assert "has no bcast" in collsim(*question, "--use", "bcast=linear").stderr
    assert "has no scan" in collsim(*question, "--compare", "scan", status=2).stderr


def test_a_nonblocking_collective_advances_only_inside_calls(collsim):
    """The first round overlaps the computation; the second has to wait for its end."""
    question = trace(collsim, 4, "* iallreduce 984 0 6", "* compute 1e6", "* waitall")
    run, = collsim.json(*question, "--use", "allreduce=recursive_doubling")["results"]
    assert run["seconds"] == pytest.approx(1e-3 + STEP)
    assert run["split"]["allreduce"] == pytest.approx(STEP)


def test_a_changed_trace_is_not_served_from_the_cache(collsim):
    times = [collsim.json(*trace(collsim, 1, f"0 compute {flops}"))["results"][0]["seconds"]
             for flops in ("1e6", "2e6")]
    assert times == pytest.approx([1e-3, 2e-3])


def test_a_deadlock_names_ranks_lines_and_peers(collsim):
    said = collsim(*trace(collsim, 3, "0 recv 1 5 8", "1 recv 0 6 8", "* barrier"),
                   "--use", "barrier=dissemination", status=1).stderr
    assert "deadlock: 3 of 3 ranks" in said
    assert "rank 0, at t.txt:4 (recv), waits for a message from rank 1 (tag 5)" in said
    assert "rank 1, at t.txt:5 (recv), waits for a message from rank 0 (tag 6)" in said
    assert "rank 2, at t.txt:8 (barrier), waits for a message from rank 1" in said


@pytest.mark.parametrize("platform", ["textbook", "fat-tree"])
@pytest.mark.parametrize("lines, said", [
    (["0 send 1 3 8"], "t.txt:3: rank 0 sends rank 1 a message (8 bytes, tag 3) that it never"),
    (["0 send 1 0 9", "1 recv 0 0 8"], "t.txt:4: rank 1 has room for 8 bytes"),
    (["* bcast 8 2"], "t.txt:3"),
    (["0 bcast 8 0", "1 barrier"], "t.txt:4"),
    (["* bcast 8 0 99"], "t.txt:3"),
])
def test_bad_traces(collsim, platform, lines, said):
    assert said in collsim(*trace(collsim, 2, *lines)[:3], platform, status=2).stderr


def test_ranking_for_a_real_program(collsim, outside_data):
    result = collsim.json(
        "replay", outside_data / "traces" / "npb" / "FT.S.64", "--counts", "bytes",
        "-p", outside_data / "platforms" / "cluster512.xml", "--compare", "alltoall",
        "-a", "linear,pairwise,bruck")
    alltoall = next(r for r in result["results"][0]["operations"] if r["operation"] == "alltoall")
    assert alltoall["bytes"] == alltoall["calls"] * 64 * 1024
    assert len({row["seconds"] for row in result["results"][1:]}) == 3


def native(collsim, ranks, *lines):
    (collsim.folder / "p.trace").write_text(
        "\n".join(["collsim-trace 1", f"ranks {ranks}", *lines]) + "\n")
    return ["replay", "p.trace", "-p", "textbook"]


def test_collectives_stay_on_their_communicators(collsim):
    question = native(collsim, 8, "comm row 0-3 4-7", "all bcast 984 comm=row root=3")
    run, = collsim.json(*question, "--use", "bcast=linear")["results"]
    assert run["seconds"] == pytest.approx(3 * STEP)
    assert [rank["messages"] for rank in run["by_rank"]] == [0, 0, 0, 3] * 2


def test_rules_choose_by_ranks_and_size(collsim):
    question = native(collsim, 8, "comm row 0-3 4-7", "all bcast 8 comm=row", "all bcast 8",
                      "all bcast 984")
    (collsim.folder / "r").write_bytes(
        "\ufeffCollsim-Rules 1\r\n\r\nBcast\t..4 * linear # rows\r\nbcast * 9.. pipeline".encode())
    run, = collsim.json(*question, "--rules", "r")["results"]
    assert {row["algorithm"]: row["calls"] for row in run["algorithms"]} == {
        "linear": 2, "knomial:radix=8": 1, "pipeline": 1}
    (collsim.folder / "r").write_text("collsim-rules 1\nbcast * big linear\n")
    assert "r:2: 'big' is no range of bytes" in collsim(*question, "--rules", "r", status=2).stderr


def test_the_machine_can_be_scaled(collsim):
    question = native(collsim, 2, "0 compute 1ms", "0 compute 1Mflop", "0 send 1 984", "1 recv 0")
    rows = collsim.json(*question, "--scale", "speed=4", "--what-if", "latency=0",
                        "--what-if", "latency=3,bandwidth=0.5", "--what-if", "speed=2")["results"]
    assert {row["label"]: row["seconds"] for row in rows} == pytest.approx({
        "auto": 5e-4 + STEP, "latency=0": 5e-4 + 1e-6, "latency=3,bandwidth=0.5": 5e-4 + 32e-6,
        "speed=2": 2.5e-4 + STEP})
    for bad in ["speed=0", "latency=-1", "bandwidth=nan", "colour=red", "placement=odd", ""]:
        assert "--what-if: cannot use" in collsim(*question, "--what-if", bad, status=2).stderr


def test_other_platforms_and_placements(collsim):
    question = native(collsim, 8, "all sendrecv +1 1MiB -1")[:3]
    rows = collsim.json(*question, "fat-tree,torus", "--ranks-per-node", 4,
                        "--what-if", "placement=cyclic")["results"]
    assert [(row["platform"], row["label"]) for row in rows] == [
        (platform, label) for platform in ("fat-tree", "torus")
        for label in ("auto", "placement=cyclic")]
    cyclic = collsim.json(*question, "torus", "--ranks-per-node", 4, "--placement", "cyclic")
    assert rows[3]["seconds"] == cyclic["results"][0]["seconds"] != rows[2]["seconds"]


def test_optimized_rules_beat_every_single_choice_and_replay_to_their_time(collsim):
    question = native(collsim, 6, *["all allreduce 8", "all allreduce 600000", "all barrier"] * 2)
    result = collsim.json(*question, "--optimize", "-o", "best.rules", "--compare", "allreduce",
                          "--use", "barrier=binomial")
    seconds = {row["label"]: row["seconds"] for row in result["results"]}
    best = seconds.pop("optimized")
    assert best == result["optimized"]["seconds"] < 0.99 * min(seconds.values())
    assert result["optimized"]["openmpi_seconds"] == seconds["openmpi/default"]
    assert [row["collective"] for row in result["optimized"]["by_collective"]] == [
        "barrier", "allreduce"]
    again, = collsim.json(*question, "--rules", "best.rules", "--no-cache")["results"]
    assert again["seconds"] == best
    assert {"collective": "barrier", "algorithm": "binomial", "calls": 2} in again["algorithms"]


def test_frozen_choices_are_counted(collsim):
    question = native(collsim, 2, "0 send 1 8", "1 recv 0 8 frozen")
    assert "frozen as they were recorded: 1" in collsim(*question).stderr


def message(size):
    return 10e-6 + (size + 16) * 1e-9


def test_an_otf2_pingpong_takes_its_messages_and_its_computation(collsim, outside_data):
    """Sizes double from 16 KiB to 2 MiB. A message starts once both ranks have computed."""
    archive = outside_data / "traces" / "otf2-pingpong-2"
    text = collsim("trace", "convert", archive, "-o", "/dev/stdout").stdout
    computing = [re.findall(rf"^{rank} compute (\S+)", text, re.M) for rank in (0, 1)]
    assert [len(pauses) for pauses in computing] == [17, 17]

    def seconds(spelled):
        number, unit = re.fullmatch(r"([\d.]+)(\w+)", spelled).groups()
        return float(number) * {"ns": 1e-9, "us": 1e-6, "ms": 1e-3}[unit]

    expected = (sum(max(map(seconds, pair)) for pair in zip(*computing))
                + 2 * sum(message(1 << k) for k in range(14, 22)))
    run, = collsim.json("replay", archive, "-p", "textbook")["results"]
    assert run["seconds"] == pytest.approx(expected, 1e-4)


def test_an_otf2_stencil_sends_all_its_halos(collsim, outside_data):
    """Each of 32 ranks sends 128 KiB to its 8 neighbours, twice, by blocking sends."""
    run, = collsim.json("replay", outside_data / "traces" / "otf2-stencil4d-32",
                        "-p", "textbook")["results"]
    assert [rank["sent_bytes"] for rank in run["by_rank"]] == [16 * (128 << 10)] * 32
    assert run["split"]["point_to_point"] >= 16 * message(128 << 10)


def test_cells_share_one_reading_of_a_long_trace(collsim):
    """Long enough that its events wait in a file, which each cell must read from the start."""
    question = native(collsim, 2, *["all bcast 984"] * 3000)
    rows = collsim.json(*question, "--compare", "bcast", "-a", "linear,binomial", "-j", 1)
    assert [row["seconds"] for row in rows["results"]] == pytest.approx([3000 * STEP] * 3)


def test_computation_too_short_to_move_the_clock(collsim):
    question = native(collsim, 2, "all sleep 100000s", *["all compute 1e-6flop"] * 2,
                      "all bcast 984")
    run, = collsim.json(*question)["results"]
    assert run["seconds"] == pytest.approx(1e5 + STEP, abs=1e-6)


@pytest.mark.parametrize("calls, ran", [
    ("all reduce_scatter 1MiB*4", "openmpi/ring"),
    ("all reduce_scatter 1MiB", "openmpi/block_basic_linear"),
    ("0-1 reduce_scatter 1MiB*4\n2-3 reduce_scatter 1MiB", "openmpi/block_basic_linear")])
def test_open_mpi_tells_the_two_forms_of_reduce_scatter_apart(collsim, calls, ran):
    (collsim.folder / "a").write_text(f"collsim-trace 1\nranks 4\n{calls}\n")
    collsim("trace", "convert", "a", "-o", "b")
    for trace in "a", "b":
        run, = collsim.json("replay", trace, "-ptextbook",
                            "--use=reduce_scatter=openmpi/default")["results"]
        assert [row["algorithm"] for row in run["algorithms"]] == [ran]


def write_archive(collsim, build, call, totals):
    subprocess.run([build / "tests/trace/collective_archive", collsim.folder / "archive", call,
                    *map(str, totals)], check=True)


def both_formats(collsim, build, ranks, size):
    """An alltoallv of size(sender, receiver) bytes, as `archive` in OTF2 and as `whole` in ours."""
    sent = [[size(i, j) for j in range(ranks)] for i in range(ranks)]
    sides = list(zip(sent, zip(*sent)))
    write_archive(collsim, build, "MPI_Alltoallv", [sum(side) for both in sides for side in both])
    (collsim.folder / "whole").write_text(f"collsim-trace 1\nranks {ranks}\n" + "".join(
        f"{rank} alltoallv {' '.join(','.join(map(str, side)) for side in both)}\n"
        for rank, both in enumerate(sides)))


@pytest.mark.parametrize("ranks, size", [
    (16, lambda i, j: (j == i ^ 1) << 20),
    (16, lambda i, j: (j == i ^ 8) << 20),
    (16, lambda i, j: (j == i) << 20),
    (16, lambda i, j: 1 << 16),
    (13, lambda i, j: (i * i + 3 * j) % 7 * (i + 1) * 1000),
])
def test_an_alltoallv_without_its_pairs_takes_a_range(collsim, build, ranks, size):
    both_formats(collsim, build, ranks, size)
    where = ["-p", "ethernet-1g", "--ranks-per-node", "4", "--what-if", "bandwidth=2"]
    rows = collsim.json("replay", "archive", *where)["results"]
    truths = collsim.json("replay", "whole", *where)["results"]
    assert len(rows) == len(truths) == 2
    for row, truth in zip(rows, truths):
        low, high = row["seconds_range"]["low"], row["seconds_range"]["high"]
        assert low * 0.99 <= truth["seconds"] <= high * 1.01
        assert low <= row["seconds"] <= high < 2 * row["seconds"]
        assert "seconds_range" not in truth
    assert re.match(r"archive takes \S+ \S+ to ", collsim("replay", "archive", *where).stdout)


def test_the_user_gives_the_pairs(collsim, build):
    both_formats(collsim, build, 8, lambda i, j: (j == i ^ 1) << 20)
    assert "--pairs" in collsim("trace", "convert", "archive", "-o", "ours", status=2).stderr
    collsim("trace", "convert", "archive", "-o", "ours", "--pairs", "adjacent")
    rows = [collsim.json("replay", *given, "-p", "textbook")["results"][0]
            for given in (["whole"], ["ours"], ["archive", "--pairs", "adjacent"])]
    assert len({row["seconds"] for row in rows}) == 1 and "seconds_range" not in rows[2]


def test_totals_that_also_fit_a_call_in_place_are_refused(collsim, build):
    write_archive(collsim, build, "MPI_Allreduce", [3 << 20] * 8)
    assert "--in-place no|yes" in collsim("replay", "archive", "-p", "textbook", status=2).stderr
    for answer, size in ("yes", 1 << 20), ("no", 3 << 18):
        row, = collsim.json("replay", "archive", "-p", "textbook", "--in-place", answer)["results"]
        assert row["operations"][0]["bytes"] == 4 * size


def test_the_totals_of_one_sender_tell_its_pairs(collsim, build):
    both_formats(collsim, build, 4, lambda i, j: (i == 1) * j * 1000)
    row, truth = (collsim.json("replay", name, "-p", "textbook")["results"][0]
                  for name in ("archive", "whole"))
    assert "seconds_range" not in row and row["seconds"] == truth["seconds"]
