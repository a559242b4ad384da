"""GPU nodes and NCCL's algorithms, against closed forms."""

import pytest
from pytest import approx

GIB, US = 1 << 30, 1e-6
NIC, NVLINK, PCIE = 25e9, 240e9, 24e9
LL_LAUNCH, LL_LINK_STEP, LL_NETWORK_STEP, LATENCY = (6.6 + 4) * US, 0.6 * US, 3 * US, 1 * US


def a100s(collsim, options="--nics 8", name="gpus.xml"):
    collsim("platform", "new", *f"--nodes 16 --gpus 8 --gpu a100 --network hdr {options}".split(),
            "-o", name)
    return name


def row_of(collsim, platform, call, ranks, size, *options):
    collective, algorithm = call.split()
    row, = collsim.json("compare", collective, "-a", algorithm, "-p", platform, "-n", ranks,
                        "-s", size, *options)["results"]
    return row


def seconds(*question):
    return row_of(*question)["seconds"]


def replayed(collsim, platform, ranks, *lines, options=()):
    (collsim.folder / "t").write_text("\n".join(["collsim-trace 2", f"ranks {ranks}", *lines, ""]))
    return collsim.json("replay", "t", "-p", platform, *options)["results"][0]["seconds"]


@pytest.mark.parametrize("options, ranks, per_node, rate", [
    ("--nics 8", 8, 8, NVLINK), ("--nics 8", 32, 8, 8 * NIC), ("--nics 2", 32, 8, 2 * NIC),
    ("--nics 1", 32, 8, NIC), ("--nics 8", 12, 3, 3 * NIC), ("--nics 4", 8, 2, NIC),
    ("--nics 16", 4, 1, 2 * NIC), ("--gpu-link pcie", 8, 8, PCIE)])
def test_a_long_ring_runs_at_the_rate_of_its_links_or_nics(collsim, options, ranks, per_node, rate):
    taken = seconds(collsim, a100s(collsim, options), "allreduce nccl/ring:protocol=simple", ranks,
                    GIB, "--ranks-per-node", per_node)
    assert taken == approx(2 * (ranks - 1) / ranks * GIB / rate, rel=0.025)


def test_protocols_send_flags_and_channels_have_a_rate(collsim):
    def rate(parameters):
        return 0.75 * GIB / seconds(collsim, "gpus.xml", f"allgather nccl/ring:{parameters}", 4,
                                    GIB // 4, "--ranks-per-node", 1)

    a100s(collsim)
    assert rate("protocol=ll128:channels=8") == approx(NIC * 15 / 16, rel=0.02)
    assert rate("protocol=ll:channels=16") == approx(NIC / 2, rel=0.02)
    taken = seconds(collsim, "gpus.xml", "allreduce nccl/ring:protocol=simple:channels=2", 8, GIB)
    assert 1.75 * GIB / taken == approx(2 * 20e9, rel=0.02)


def test_a_short_call_takes_the_latencies_on_its_longest_path(collsim):
    platform, network = a100s(collsim), LL_NETWORK_STEP + LATENCY
    # 62 hops, of which 8 leave a node.
    assert seconds(collsim, platform, "allreduce nccl/ring", 32, 8) == approx(
        LL_LAUNCH + 54 * LL_LINK_STEP + 8 * network, rel=0.02)
    # Each way: a chain of 8, and 4 levels of nodes, 3 of them through a second GPU.
    assert seconds(collsim, platform, "allreduce nccl/tree", 128, 8) == approx(
        LL_LAUNCH + 2 * (10 * LL_LINK_STEP + 4 * network), rel=0.02)


def test_a_tree_crosses_between_two_nodes_once_and_otherwise_twice(collsim):
    platform = a100s(collsim, "--nics 1")
    for ranks, crossings in (16, 1), (64, 2):
        assert seconds(collsim, platform, "allreduce nccl/tree:protocol=simple", ranks,
                       GIB // 4) == approx(crossings * GIB / 4 / NIC, rel=0.05)


def test_the_trees_are_those_that_nccl_prints(collsim):
    """NCCL prints 'Trees [0] 9/12/-1->8->0 [1] 9/-1/-1->8->5' for rank 8, and so on."""
    platform = "four.xml"
    collsim("platform", "new", *"--nodes 4 --gpus 4 --gpu v100 --network edr -o".split(), platform)
    rounds = collsim.json("explain", "allreduce", "nccl/tree:channels=2", "-n", 16, "-p", platform,
                          "-s", 64)["results"]
    between = {frozenset((t["from"], t["to"])) for r in rounds for t in r["transfers"]
               if t["from"] // 4 != t["to"] // 4}
    assert between == set(map(frozenset, [(0, 8), (8, 12), (9, 4), (12, 4), (4, 0), (5, 8)]))


def test_alltoall_is_bound_by_each_gpus_nic(collsim):
    assert seconds(collsim, a100s(collsim), "alltoall nccl/default", 32, 32 << 20) == approx(
        24 * (32 << 20) / NIC, rel=0.03)


def test_nccl_goes_from_tree_and_ll_to_ring_and_simple(collsim):
    ran = [row_of(collsim, "h100", "allreduce nccl/default", 32, size)["ran"].split(":")[:3]
           for size in (8, 4 << 20, 4 * GIB)]
    assert ran == [["nccl/tree", "protocol=ll", "channels=1"],
                   ["nccl/tree", "protocol=ll128", "channels=16"],
                   ["nccl/ring", "protocol=simple", "channels=16"]]
    pcie = a100s(collsim, "--gpu-link pcie")
    assert not any("ll128" in row_of(collsim, pcie, "allreduce nccl/default", 32, 1 << power)["ran"]
                   for power in (16, 20, 24))


def test_two_gpus_share_their_nic_and_no_other(collsim):
    def both(second):
        return replayed(collsim, "gpus.xml", 16, f"0,{second} send +8 1GiB",
                        f"8,{8 + second} recv -8")

    a100s(collsim, "--nics 4")
    assert (both(1), both(2)) == approx((2 * GIB / NIC, GIB / NIC), rel=0.01)


def test_on_rails_a_message_leaves_by_the_receivers_rail(collsim):
    def scatter(platform):
        return replayed(collsim, platform, 16, *(f"0 isend {to} 100MB" for to in range(8, 16)),
                        "8-15 recv 0")

    assert scatter(a100s(collsim)) == approx(8e8 / NIC, rel=0.01)
    # The relay stores a message before it sends it on.
    assert scatter(a100s(collsim, "--nics 8 --topology rails")) == approx(
        1e8 / NIC + 1e8 / NVLINK, rel=0.01)


def test_one_rail_of_an_oversubscribed_tree_has_only_its_own_uplinks(collsim):
    platform = a100s(collsim, "--nics 8 --topology rails --oversubscription 4 --nodes-per-switch 8")
    assert replayed(collsim, platform, 16, "0-7 send +8 1GiB", "8-15 recv -8",
                    options=["--ranks-per-node", 1]) == approx(4 * GIB / NIC, rel=0.01)


def test_mpi_reduces_at_the_gpus_rate_after_a_launch(collsim):
    memory = 0.8 * 2039e9
    assert seconds(collsim, a100s(collsim), "reduce binomial", 2, GIB) == approx(
        GIB / NVLINK + 3 * GIB / memory, rel=0.01)


def test_nccl_goes_on_during_computation_one_call_after_another(collsim):
    def step(*lines, use="nccl/ring"):
        return replayed(collsim, "a100", 16, *lines, options=["--use", f"allreduce={use}"])

    start, alone = "all iallreduce 64MiB element=4", step("all allreduce 64MiB element=4")
    assert alone == approx(seconds(collsim, "a100", "allreduce nccl/ring", 16, "64MiB"), rel=1e-3)
    assert step(start, "all compute 5ms", "all wait") == approx(5e-3)
    assert step(start, start, start, "all compute 1ms", "all wait") == approx(3 * alone, rel=0.01)
    assert step(start, "all compute 5ms", "all wait", use="ring") > 5e-3 + alone


@pytest.mark.parametrize("options", [
    "--nics 8 --topology rails", "--nics 4 --topology fat-tree --oversubscription 2"])
def test_one_rail_stands_for_all(collsim, options):
    question = collsim, a100s(collsim, options), "allreduce nccl/ring:segment=16KiB", 64, "32MiB"
    folded, full = row_of(*question), row_of(*question, "--full")
    assert (folded["simulated"], full["simulated"]) == ("sampled", "full")
    assert folded["messages"] == full["messages"]
    assert folded["seconds"] == approx(full["seconds"], rel=0.01)


def test_why_names_the_rail_and_its_bound_holds(collsim):
    for ranks, place in (32, "NIC"), (8, "NVLink"):
        result = collsim.json("compare", "allreduce", "-a", "nccl/ring", "-p", a100s(collsim),
                              "-n", ranks, "-s", "64MiB", "--why")
        why, taken = result["why"][0], result["results"][0]["seconds"]
        assert place in why["links"]["busiest"][0]["place"]
        assert 0.6 * taken < why["lower_bound"]["seconds"] < taken


def test_nccl_is_compared_only_on_gpus_unless_it_is_named(collsim):
    def names(platform):
        return {row["algorithm"] for row in
                collsim.json("compare", "bcast", "-p", platform, "-n", 4, "-s", 8)["results"]}

    assert names("a100") - names("textbook") == {"nccl/ring", "nccl/default"}
    assert row_of(collsim, "textbook", "bcast nccl/ring", 4, 8)["status"] == "ok"


@pytest.mark.parametrize("options, cause", [
    ("--gpus 8", "--gpu NAME"), ("--gpu h100", "--gpus N"), ("--topology rails", "--gpus N"),
    ("--gpus 8 --gpu mi250", "one of v100"), ("--gpus 8 --gpu h100 --cores 64", "--cores"),
    ("--gpus 32 --gpu h100 --nics 32", "up to 16 NICs"),
    ("--gpus 8 --gpu h100 --topology torus", "does not apply to a torus")])
def test_an_impossible_node_is_refused(collsim, options, cause):
    assert cause in collsim("platform", "new", "--nodes", 8, "--network", "ndr", *options.split(),
                            status=2).stderr


def test_each_gpu_needs_a_core(collsim):
    platform = collsim.folder / a100s(collsim)
    platform.write_text(platform.read_text().replace('core="8"', 'core="64"'))
    assert "as many cores as GPUs" in collsim("platform", "show", platform, status=2).stderr
