"""A command's output opens with its answer. The manual's pages show those of the other commands."""

import pytest


@pytest.mark.parametrize("question, answer", [
    ("check scan linear -n 3", "scan by linear delivers the right data without deadlock"),
    # Three rounds of 10 µs and 1,000 bytes, with the envelope
    ("explain bcast binomial -n 8 -s 984 -p textbook",
     "takes 7 messages in 3 rounds, and 33.0 µs on textbook."),
    ("trace info a.trace", "valid, with 4 ranks and 8 events; bcast moves the most data, 4 KiB."),
    ("platform show dahu", "dahu: Grid'5000 dahu: 32 nodes of 32 cores")])
def test_the_first_line(collsim, question, answer):
    (collsim.folder / "a.trace").write_text(
        "collsim-trace 1\nranks 4\nall allreduce 8\nall bcast 1024\n")
    assert answer in " ".join(collsim(*question.split()).stdout.splitlines()[:2])


@pytest.mark.parametrize("command", ["hpl", "matmul"])
def test_the_first_line_has_the_best_grid(collsim, command):
    question = [command, "-p", "textbook", "--n", 256, "--nb", 64, "--grid", 4]
    best = max(collsim.json(*question)["results"], key=lambda row: row["gflops"])
    first = collsim(*question).stdout.splitlines()[0]
    assert f"reaches {best['gflops']:#.4g} Gflop/s" in first
    assert f"P {best['p']}, Q {best['q']}" in first
