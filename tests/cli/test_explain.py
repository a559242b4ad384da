"""collsim explain, against MPI's definitions and against sums worked out by hand."""

import pytest

REDUCTIONS = ("reduce", "allreduce", "reduce_scatter", "scan", "exscan")
RANKS, ROOT, SIZE = 6, 2, 600


def members(text):
    runs = [run.split("-") for run in text.split(",")]
    return {i for run in runs for i in range(int(run[0]), int(run[-1]) + 1)}


def spread(holdings):
    return {(h.get("rank"), block): members(h["of"])
            for h in holdings for block in members(h["blocks"])}


def owed(collective, rank, offset):
    """Whose data MPI promises a rank, at an offset of their inputs."""
    everyone, own = set(range(RANKS)), offset // SIZE == rank
    return {
        "bcast": {ROOT}, "scatter": {ROOT} if own else set(),
        "reduce": everyone if rank == ROOT else set(),
        "gather": everyone if rank == ROOT else set(),
        "alltoall": everyone if own else set(), "reduce_scatter": everyone if own else set(),
        "scan": set(range(rank + 1)), "exscan": set(range(rank)),
    }.get(collective.removesuffix("v"), everyone)


def follow(story, collective):
    """What the ranks hold in the end. No message may carry what its sender has not yet had."""
    held = spread(story["start"])
    for row in story["results"]:
        for transfer in row["transfers"]:
            carried = spread(transfer.get("data", []))
            if collective not in REDUCTIONS:
                assert all(of <= held[transfer["from"], b] for (_, b), of in carried.items())
            copies = {b: 1 if collective in REDUCTIONS else len(of)
                      for (_, b), of in carried.items()}
            assert transfer["bytes"] == sum(story["blocks"][b]["bytes"] * n
                                            for b, n in copies.items())
        held.update(spread(row["gains"]))
    return held


def test_every_algorithm_ends_with_what_mpi_promises(collsim, collective):
    unrestricted = [row for row in collsim.json("list", collective)["results"]
                    if not row["restrictions"] and "same_as" not in row]
    assert len(unrestricted) >= 2
    for row in unrestricted:
        story = collsim.json("explain", collective, row["algorithm"], "-n", RANKS, "-s", SIZE,
                             "--root", ROOT, "--ranks-per-node", 3)
        held = follow(story, collective)
        assert story["counted"]["rounds"] == len(story["results"])
        assert story["counted"]["messages"] == sum(len(r["transfers"]) for r in story["results"])
        assert story["counted"]["bytes"] == sum(r["bytes"] for r in story["results"])
        assert story["blocks"]
        for rank in range(RANKS):
            for index, block in enumerate(story["blocks"]):
                promised = owed(collective, rank, block["offset"])
                if promised or collective == "exscan":
                    assert held.get((rank, index), set()) == promised, row


@pytest.mark.parametrize("ranks", [1, 6, 64])
def test_the_view_stays_readable(collsim, collective, ranks):
    shown = collsim("explain", collective, "auto", "-n", ranks).stdout
    lines = shown[:shown.index("Cost:")].splitlines()
    assert len(lines) < (160 if ranks == 6 else 60)
    assert max(map(len, lines)) <= 100


def test_a_binomial_broadcast_is_the_textbooks(collsim):
    story = collsim.json("explain", "bcast", "binomial", "-n", 8)
    assert [{(t["from"], t["to"]) for t in row["transfers"]} for row in story["results"]] == [
        {(0, 4)}, {(0, 2), (4, 6)}, {(0, 1), (2, 3), (4, 5), (6, 7)}]
    assert [row["shift"] for row in story["results"]] == [4, 2, 1]


def causes(collsim, *arguments):
    time = collsim.json("explain", *arguments)["time"]
    steps = {cause["cause"]: cause["seconds"] for cause in time["causes"]}
    assert time["formula_seconds"] + sum(steps.values()) == pytest.approx(time["seconds"])
    return time, {cause: s for cause, s in steps.items() if abs(s) > 1e-4 * time["seconds"]}


def test_the_textbook_machine_obeys_the_formula(collsim):
    time, steps = causes(collsim, "allreduce", "ring", "-n", 8, "-s", 8000, "-p", "textbook")
    assert (time["alpha"], time["beta"]) == pytest.approx((10.016e-6, 1e-9))
    assert time["formula_seconds"] == pytest.approx(14 * (10.016e-6 + 1e-6))
    assert not steps


@pytest.mark.parametrize("old, new, cause, seconds", [
    # Four messages of 1 MB share a backbone of 1 GB/s: 3 ms more in each of three rounds.
    (' bw=', ' bb_bw="1GBps" bb_lat="0us" bw=', "contention", 9e-3),
    # Messages below 2 MB get half the bandwidth.
    ('bw-factor" value="0:1', 'bw-factor" value="0:0.5;2000000:1', "sizes", 3e-3),
    # Each rank copies its own block at 1 GB/s.
    ('copy-rate" value="0', 'copy-rate" value="1e9', "local work", 1e-3),
])
def test_a_planted_cause_is_found(collsim, old, new, cause, seconds):
    collsim.edited("textbook", "planted.xml", (old, new))
    _, steps = causes(collsim, "allgather", "ring", "-n", 4, "-s", "1MB", "-p", "planted.xml")
    assert steps == {cause: pytest.approx(seconds, rel=1e-3)}


def test_the_simulated_time_is_compares(collsim):
    call = ("-n", 12, "-s", "96KiB", "-p", "infiniband-edr", "--ranks-per-node", 4)
    time, _ = causes(collsim, "allreduce", "auto", *call)
    row = collsim.json("compare", "allreduce", "-a", "auto", *call)["results"][0]
    assert time["seconds"] == row["seconds"]


def test_a_large_call_is_counted_without_its_blocks(collsim):
    story = collsim.json("explain", "allgather", "ring", "-n", 256)
    assert story["counted"]["messages"] == 256 * 255
    assert "blocks" not in story and "too large" in story["notes"][0]


@pytest.mark.parametrize("arguments, message", [
    ("allreduce rink -n 4", "did you mean ring"),
    ("allreduce ring", "-n RANKS is missing"),
    ("allreduce ring -n 4,8", "-n takes a whole number"),
    ("bcast binomial -n 4 --root 4", "--root takes a whole number from 0 to 3"),
    ("allgather neighbor_exchange -n 5", "needs an even number of ranks"),
    ("alltoall pairwise -n 4096", "explain follows at most"),
    ("bcast binomial -n 4 -p textbook,torus", "one platform"),
    ("bcast binomial -n 4 --placement random", "-p PLATFORM"),
])
def test_a_bad_question_is_refused(collsim, arguments, message):
    assert message in collsim("explain", *arguments.split(), status=2).stderr
