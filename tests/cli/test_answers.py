"""What compare and replay print first, and what they leave for --all."""

import re

import pytest

BCAST = ["compare", "bcast", "-p", "textbook", "-n", 8, "-s", 984]


def answer(output):
    return " ".join(output.split("\n\n")[0].split())


def lines_of(output):
    """The first table's algorithms, each with the mark of a repeat."""
    return re.findall(r"(?m)^ +(= |)(\S+)", output.split("\n\n")[1])[1:]


@pytest.mark.parametrize("question, expected", [
    ("bcast -n 8 -s 984 -a linear,binomial",
     "bcast of 984 B on 8 ranks of textbook is fastest with binomial (33.0 µs), 2.33× faster than "
     "linear."),
    ("bcast -n 8 -s 984 -a linear,binomial --model-error 150%",
     "bcast of 984 B on 8 ranks of textbook is fastest with binomial (33.0 µs), 2.33× faster than "
     "linear, which is within the model's error."),
    ("allreduce -n 8 -s 1K,32K,1M -a ring,recursive_doubling",
     "allreduce on 8 ranks of textbook is fastest with recursive_doubling from 1 KiB to 32 KiB, "
     "and with ring at 1 MiB."),
    ("bcast -n 2,8 -s 984 -a binomial",
     "bcast of 984 B on textbook takes 11.0 µs on 2 ranks (by binomial), and 33.0 µs on 8 ranks."),
    ("bcast -n 2 -s 984,1984 -a linear",
     "bcast on 2 ranks of textbook takes 11.0 µs at 984 B (by linear), and 12.0 µs at 1.94 KiB."),
    ("bcast -n 2 -s 984 -a linear --what-if latency=2..16",
     "bcast of 984 B on 2 ranks of textbook takes 11.0 µs as it is (by linear), and 161 µs with "
     "latency=16."),
    ("bcast,scatter -n 2 -s 984 -a linear",
     "bcast of 984 B on 2 ranks of textbook takes 11.0 µs with linear, and scatter of 984 B takes "
     "11.0 µs with linear."),
    ("allgather -n 3 -s 8 -a openmpi/two_proc", "No algorithm could be timed.")])
def test_a_comparison_opens_with_its_answer(collsim, question, expected):
    assert answer(collsim("compare", *question.split(), "-p", "textbook").stdout) == expected


def test_the_table_is_sorted_and_says_what_it_hides(collsim):
    seconds = {row["algorithm"]: row["seconds"] for row in collsim.json(*BCAST)["results"]}
    brief, whole = collsim(*BCAST).stdout, collsim(*BCAST, "--all").stdout
    shown, every = ([name for _, name in lines_of(output)] for output in (brief, whole))
    assert sorted(every) == sorted(seconds) and "hidden" not in whole
    assert [seconds[name] for name in every] == pytest.approx(sorted(seconds.values()))
    assert shown == [name for name in every if name in shown] and shown[0] == every[0]
    assert {"auto", "openmpi/default", "mpich/default"} <= set(shown) and "linear" not in shown
    assert f"--all shows {len(every) - len(shown)} hidden algorithms" in brief


def test_only_the_same_schedule_is_folded(collsim):
    """All four take three rounds. With a rank on each node, hierarchical is the binomial tree."""
    output = collsim(*BCAST, "-a", "binomial,bine,hierarchical,mpich/binomial").stdout
    assert lines_of(output) == [("", "binomial"), ("= ", "hierarchical"), ("= ", "mpich/binomial"),
                                ("", "bine")]
    assert output.count("33.0 µs*") == 4


def test_a_replay_opens_with_the_comparison_and_has_ranks_on_request(collsim):
    (collsim.folder / "t").write_text("collsim-trace 1\nranks 8\nall bcast 984 root=0\n")
    question = ["replay", "t", "-p", "textbook", "--use", "bcast=linear", "--what-if", "latency=2",
                "--compare", "bcast", "-a", "binomial"]
    brief = collsim(*question).stdout
    assert answer(brief) == ("t takes 77.0 µs on 8 ranks of textbook, 33.0 µs (57.1% less) with "
                             "bcast=binomial, and 147 µs with latency=2.")
    assert "bcast=binomial" in brief.split("\n\n")[1] and "By rank" not in brief
    ranks = collsim(*question, "--all").stdout.split("By rank")[1]
    assert re.findall(r"(?m)^ +(\d+) ", ranks) == list("01234567")


def test_a_replay_says_when_platforms_fill_their_nodes_differently(collsim):
    (collsim.folder / "t").write_text("collsim-trace 1\nranks 300\nall barrier\n")
    question = ["replay", "t", "-p", "ethernet-1g,textbook"]
    unlike = collsim(*question).stdout
    assert re.fullmatch(r"t takes .* of ethernet-1g \(8 per node\), "
                        r"and .* on textbook \(1 per node\)\.", answer(unlike))
    assert "textbook (1 per node)" in unlike.split("\n\n")[1]
    assert "per node" not in answer(collsim("replay", "t", "-p", "ethernet-1g,ethernet-10g",
                                            "--ranks-per-node", 4).stdout)


def test_a_replay_on_other_ranks_is_refused_with_the_way_to_get_them(collsim, root):
    done = collsim("replay", root / "traces" / "cg.trace", "-p", "textbook", "-n", 512, status=2)
    assert "only the ranks that were recorded" in done.stderr and "--record" in done.stderr
