"""On `textbook`, simulated times are the formulas of the books."""

import pytest

ALPHA, BETA, ENVELOPE = 10e-6, 1e-9, 16
RANKS, LG = 16, 4
SIZES = [1024, 32768, 65536, 1 << 20]


def message(n):
    return ALPHA + (n + ENVELOPE) * BETA


def halving(n):
    """Messages of n/2, n/4, ... n/p."""
    return sum(message(n / 2**k) for k in range(1, LG + 1))


def doubling(n):
    """Messages of n, 2n, ... np/2."""
    return sum(message(n * 2**k) for k in range(LG))


def all_at_once(n):
    return ALPHA + (RANKS - 1) * (n + ENVELOPE) * BETA


FORMULAS = {
    ("barrier", "dissemination"): lambda n: LG * message(0),
    ("bcast", "binomial"): lambda n: LG * message(n),
    ("bcast", "linear"): lambda n: (RANKS - 1) * message(n),
    ("bcast", "pipeline:segment=512"): lambda n: (RANKS - 2 + n / 512) * message(512),
    ("bcast", "scatter_allgather"): lambda n: halving(n) + (RANKS - 1) * message(n / RANKS),
    ("reduce", "binomial"): lambda n: LG * message(n),
    ("reduce", "linear"): lambda n: (RANKS - 1) * message(n),
    ("reduce", "rabenseifner"): lambda n: 2 * halving(n),
    ("allreduce", "recursive_doubling"): lambda n: LG * message(n),
    ("allreduce", "ring"): lambda n: 2 * (RANKS - 1) * message(n / RANKS),
    ("allreduce", "rabenseifner"): lambda n: 2 * halving(n),
    ("gather", "binomial"): doubling,
    ("scatter", "binomial"): doubling,
    ("allgather", "ring"): lambda n: (RANKS - 1) * message(n),
    ("allgather", "bruck"): doubling,
    ("allgather", "recursive_doubling"): doubling,
    ("allgatherv", "ring"): lambda n: (RANKS - 1) * message(n),
    ("alltoall", "linear"): all_at_once,
    ("alltoall", "pairwise"): lambda n: (RANKS - 1) * message(n),
    ("alltoall", "bruck"): lambda n: LG * message(n * RANKS / 2),
    ("reduce_scatter", "ring"): lambda n: (RANKS - 1) * message(n),
    ("scan", "recursive_doubling"): lambda n: LG * message(n),
}


@pytest.mark.parametrize("collective, algorithm", FORMULAS)
def test_time_is_the_formula(collsim, collective, algorithm):
    rows = collsim.json("compare", collective, "-p", "textbook", "-n", RANKS, "-a", algorithm,
                        "-s", ",".join(map(str, SIZES)))["results"]
    assert len(rows) == (1 if collective == "barrier" else len(SIZES))
    for row in rows:
        assert row["seconds"] == pytest.approx(FORMULAS[collective, algorithm](row["bytes"]), 1e-6)


def test_a_message_past_two_gibibytes_takes_its_time(collsim):
    row, = collsim.json("compare", "bcast", "-p", "textbook", "-n", 2, "-s", "5GiB",
                        "-a", "binomial")["results"]
    assert row["seconds"] == pytest.approx(message(5 << 30), 1e-5)


def test_first_and_mean_finish_are_kept(collsim):
    row, = collsim.json("compare", "bcast", "-p", "textbook", "-n", 4, "-s", 984, "-a", "linear",
                        "--root", 2)["results"]
    step = message(984)
    assert row["min_seconds"] == pytest.approx(step)
    assert row["mean_seconds"] == pytest.approx((1 + 2 + 3 + 3) / 4 * step)
    assert (row["messages"], row["sent_bytes"]) == (3, 3 * 984)


def test_local_work_costs_its_rate(collsim):
    collsim.edited("textbook", "slow.xml", ('reduce-rate" value="0"', 'reduce-rate" value="1e8"'))
    question = ["compare", "allreduce", "-p", "slow.xml", "-n", RANKS, "-s", 64000, "-a", "ring"]
    free = collsim.json(*question, "--no-local-cost")["results"][0]["seconds"]
    charged = collsim.json(*question)["results"][0]["seconds"]
    assert free == pytest.approx(FORMULAS["allreduce", "ring"](64000))
    assert charged - free == pytest.approx((RANKS - 1) * 4000 / 1e8)
