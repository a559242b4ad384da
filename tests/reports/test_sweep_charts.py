"""Each swept value has a chart."""

import pytest


def test_a_comparison_has_a_chart_over_each_axis(collsim, draw):
    result = collsim.json("compare", "bcast", "-p", "dahu", "-n", 4, "-s", "64K",
                          "-a", "binomial,pipeline:segment=4KiB..8KiB", "--ranks-per-node", "1,2",
                          "--what-if", "latency=3")
    assert {"segment", "4 KiB", "8 KiB", "pipeline", "binomial",
            "dahu, 4 ranks, 2 per node, latency=3, 64 KiB"} <= set(draw.texts(result))
    assert {"latency", "1×", "3×", "pipeline:segment=8KiB"} <= set(draw.texts(result, "latency"))
    assert "ranks per node" in draw.texts(result, "ranks-per-node")


def test_changes_made_together_are_drawn_by_their_label(collsim, draw):
    result = collsim.json("compare", "bcast", "-p", "textbook", "-n", 2, "-s", 8, "-a", "linear",
                          "--what-if", "latency=2,bandwidth=2")
    assert {"as it is", "latency=2,bandwidth=2"} <= set(draw.texts(result, "what-if"))


@pytest.mark.parametrize("options, expected", [
    ("--what-if bandwidth=2..4", {"bandwidth", "4×", "computation", "communication"}),
    ("--compare bcast -a knomial:radix=2..8", {"radix", "8", "knomial", "auto"})])
def test_a_replay_has_a_chart_over_its_sweep(collsim, draw, options, expected):
    (collsim.folder / "t").write_text("collsim-trace 1\nranks 2\nall bcast 984 root=0\n")
    assert expected <= set(draw.texts(collsim.json("replay", "t", "-ptextbook", *options.split())))


def test_gpus_have_a_chart_of_bus_bandwidth(collsim, draw):
    result = collsim.json("compare", "allreduce", "-p", "a100", "-n", 4, "-s", "1M",
                          "-a", "nccl/ring:protocol=ll,simple")
    assert {"bus bandwidth", "protocol", "ll", "simple"} <= set(draw.texts(result, "bus-bandwidth"))
