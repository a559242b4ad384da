"""What must hold of the node model, whatever its figures are. Machines are drawn from seeds."""

import random
import re

import pytest
from pytest import approx

SEEDS = range(4)
MB = 10**6

# In each of these, every rank sends one block to every other.
EXCHANGES = [("alltoall", "linear"), ("alltoall", "pairwise"), ("reduce_scatter", "pairwise")]


def machine(collsim, cores=8, loopback='loopback_bw="8GBps" loopback_lat="300ns"', **parameters):
    """Four nodes, on links that are too fast to matter."""
    properties = "".join(f'<prop id="collsim/{name.replace("_", "-")}" value="{value}"/>'
                         for name, value in parameters.items())
    (collsim.folder / "m.xml").write_text(f"""<platform version="4.1"><config>
        <prop id="smpi/lat-factor" value="0:1"/><prop id="smpi/bw-factor" value="0:1"/>
        <prop id="network/crosstraffic" value="0"/><prop id="network/TCP-gamma" value="0"/></config>
        <zone id="z" routing="Full">{properties}
        <cluster id="c" prefix="node-" suffix="" radical="0-3" core="{cores}" speed="1Gf"
                 bw="1TBps" lat="1us" {loopback}/></zone></platform>""")
    return "m.xml"


def generated(collsim, options):
    collsim("platform", "new", *options.split(), "-o", "new.xml")
    return "new.xml"


def timed(collsim, platform, collective, algorithm, ranks, per_node, size, *options):
    return collsim.json("compare", collective, "-a", algorithm, "-p", platform, "-n", ranks,
                        "--ranks-per-node", per_node, "-s", size, *options)


def seconds(*question):
    return timed(*question)["results"][0]["seconds"]


def replayed(collsim, platform, hosts, *lines):
    (collsim.folder / "hosts").write_text("".join(f"node-{host}\n" for host in hosts))
    (collsim.folder / "a.trace").write_text(
        "\n".join(["collsim-trace 1", f"ranks {len(hosts)}", *lines, ""]))
    return collsim.json("replay", "a.trace", "-p", platform, "--hostfile", "hosts")["results"][0][
        "seconds"]


def lone(collsim, platform, hosts, sizes, *options):
    (collsim.folder / "hosts").write_text("".join(f"{host}\n" for host in hosts))
    rows = collsim.json("compare", "bcast", "-a", "linear", "-p", platform, "-n", 2,
                        "--hostfile", "hosts", "--element-size", 1, "--oversubscribe", *options,
                        "-s", ",".join(map(str, sizes)))["results"]
    return [row["seconds"] for row in rows]


def drawn(seed):
    """Dice, ranks on a node, an exchange, and a size for each protocol."""
    dice = random.Random(seed)
    return (dice, dice.randint(4, 8), dice.choice(EXCHANGES),
            [4 * dice.randint(2000, 16000), 4 * dice.randint(20000, 500000)])


def assert_limited(time, least, slack=3):
    """The limit is kept, and it is what the time is mostly made of."""
    assert least <= time < slack * least


@pytest.mark.parametrize("seed", SEEDS)
def test_no_node_exceeds_its_memory_bandwidth(collsim, seed):
    dice, c, _, sizes = drawn(seed)
    rate, nodes = dice.uniform(2e8, 1e9), dice.randint(1, 3)
    platform = machine(collsim, memory_bandwidth=rate, cache_speedup=1)
    for n in sizes:
        # A block is at least read and written inside the node; its NICs read or write the others.
        traffic = n * (2 * c * (c - 1) + 2 * c * c * (nodes - 1))
        assert_limited(seconds(collsim, platform, "alltoall", "pairwise", nodes * c, c, n),
                       traffic / rate)


def test_caches_speed_memory_up_only_while_the_data_fit(collsim):
    platform = machine(collsim, memory_bandwidth=1e9, cache_speedup=3, cache_size=50 * MB)
    small, large = (seconds(collsim, platform, "allgather", "ring", 8, 8, n) / n
                    for n in (100_000, 1000 * MB))
    # A rank's 7 messages pass through memory 4 times. The copy of its own block passes twice, but
    # only if it misses the caches.
    assert large / small == approx((7 * 4 + 2) / (7 * 4 / 3), rel=0.01)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("limit, ways", [("nic_rate", 1), ("duplex_rate", 2)])
def test_no_node_exceeds_its_nics_rate(collsim, seed, limit, ways):
    dice, c, exchange, sizes = drawn(seed)
    rate, nodes = dice.uniform(2e8, 1e9), dice.randint(2, 4)
    platform = machine(collsim, **{limit: rate})
    for n in sizes:
        assert_limited(seconds(collsim, platform, *exchange, nodes * c, c, n),
                       ways * c * c * (nodes - 1) * n / rate)


@pytest.mark.parametrize("seed", SEEDS)
def test_no_node_exceeds_its_message_rate(collsim, seed):
    dice, c, exchange, _ = drawn(seed)
    rate, nodes = dice.uniform(1e5, 5e5), dice.randint(2, 4)
    platform = machine(collsim, message_rate=rate)
    assert_limited(seconds(collsim, platform, *exchange, nodes * c, c, 4),
                   c * c * (nodes - 1) / rate)


@pytest.mark.parametrize("seed", SEEDS)
def test_no_rank_exceeds_its_flow_limit(collsim, seed):
    dice, _, _, sizes = drawn(seed)
    rate = dice.uniform(2e8, 1e9)
    platform = machine(collsim, flow_rate=rate)
    for n in sizes:
        out = ["1-3 recv 0", *(f"0 isend {peer} {n}" for peer in (1, 2, 3)), "0 wait"]
        into = [f"1-3 send 0 {n}", *(f"0 irecv {peer}" for peer in (1, 2, 3)), "0 wait"]
        for lines in out, into:
            assert_limited(replayed(collsim, platform, range(4), *lines), 3 * n / rate, 1.5)


@pytest.mark.parametrize("seed", SEEDS)
def test_no_rank_copies_faster_than_its_core(collsim, seed):
    dice, c, _, (small, large) = drawn(seed)
    rate = dice.uniform(2e8, 1e9)
    platform = machine(collsim, loopback=f'loopback_bw="{rate}Bps" loopback_lat="300ns"')
    # The sender of a small message makes one of its two copies.
    for n, share in (small, 0.5), (large, 1):
        lines = [f"1-{c - 1} send 0 {n}", *(f"0 irecv {peer}" for peer in range(1, c)), "0 wait"]
        assert_limited(replayed(collsim, platform, [0] * c, *lines), share * (c - 1) * n / rate, 2)


@pytest.mark.parametrize("seed, collective", enumerate(
    ["barrier", "bcast", "reduce", "allreduce", "gather", "allgather", "alltoall",
     "reduce_scatter"]))
def test_no_algorithm_beats_the_lower_bound_of_why(collsim, seed, collective):
    dice, c, _, sizes = drawn(seed)
    limits = dice.sample(["memory_bandwidth", "nic_rate", "duplex_rate", "flow_rate"], 2)
    platform = machine(collsim, **{name: dice.uniform(2e8, 2e9) for name in limits})
    result = collsim.json("compare", collective, "-p", platform, "-n", dice.randint(c, 2 * c),
                          "--ranks-per-node", c, "-s", dice.choice(sizes), "--why")
    fastest = min(row["seconds"] for row in result["results"] if "seconds" in row)
    assert 0 < result["why"][0]["lower_bound"]["seconds"] <= fastest


@pytest.mark.parametrize("nics", [1, 2, 4])
def test_each_nic_serves_a_pair_at_its_own_rate(collsim, nics):
    platform = generated(collsim, f"--nodes 2 --bandwidth 5GBps --latency 1us --nics {nics}")
    for pairs in sorted({1, nics, 2 * nics}):
        time = replayed(collsim, platform, [0] * pairs + [1] * pairs,
                        f"0-{pairs - 1} send +{pairs} {100 * MB}",
                        f"{pairs}-{2 * pairs - 1} recv -{pairs}")
        assert pairs * 100 * MB / time == approx(min(pairs, nics) * 5e9, rel=0.01)


def assert_no_message_gets_quicker_by_growing(collsim, platform):
    """At each power of two, and on both sides of every size at which a parameter changes."""
    row = collsim.json("platform", "show", platform)["results"][0]
    edges = {2**k for k in range(1, 28)}
    for setting in row["settings"] + row["local_work"]:
        if "by size" in setting.get("meaning", "") or setting.get("unit") in ("seconds", "bytes"):
            edges |= set(map(int, re.findall(r"(?:^|;)(\d+)(?=:|$)", setting["value"])))
    sizes = sorted({edge + step for edge in edges for step in (-16, -15, -1, 0, 1)
                    if 0 < edge + step < 2**31})
    quicker = []
    for route in {route["to"]: route for route in row["routes"]}.values():
        times = lone(collsim, platform, [route["from"], route["to"]], sizes)
        slowest = 0
        for size, time in zip(sizes, times, strict=True):
            if time < slowest * (1 - 1e-4) - 2e-9:
                quicker.append(f"{route['route']}: {size} B take {time:.4g} s, after {slowest:.4g}")
            slowest = max(slowest, time)
    assert not quicker


def test_no_message_gets_quicker_by_growing_on_a_shipped_platform(collsim, shipped):
    assert_no_message_gets_quicker_by_growing(collsim, shipped.stem)


@pytest.mark.parametrize("seed, topology",
                         enumerate(["switch", "backbone", "fat-tree", "torus", "dragonfly"]))
def test_no_message_gets_quicker_by_growing_on_a_generated_platform(collsim, seed, topology):
    dice = random.Random(seed)
    assert_no_message_gets_quicker_by_growing(collsim, generated(
        collsim, f"--topology {topology} --nodes 64 --cores {dice.choice([2, 16, 128])} "
        f"--network {dice.choice(['1gbe', '10gbe', 'edr', 'ndr'])} --nics {dice.randint(1, 4)} "
        f"--node-latency {dice.randint(100, 900)}ns --node-bandwidth {dice.randint(2, 30)}GBps"))


def test_128_bytes_are_no_slower_than_256_inside_a_node(collsim):
    small, large = lone(collsim, "ethernet-1g", ["node-0"] * 2, [128, 256])
    assert small <= large < 1e-6


@pytest.mark.parametrize("hop", [40, 250])
def test_a_further_hop_of_a_torus_costs_the_hop_latency(collsim, hop):
    platform = generated(collsim, "--topology torus --dimensions 8x8 --network edr --latency 1us "
                         f"--hop-latency {hop}ns")
    times = [lone(collsim, platform, ["node-0", f"node-{to}"], [1])[0] for to in (1, 2, 3, 11)]
    assert times == approx([1e-6 + hops * hop * 1e-9 for hops in range(4)], abs=5e-9)


@pytest.mark.parametrize("hosts", [(0, 0), (0, 1)])
def test_a_late_receiver_does_not_wait_for_the_whole_handshake(collsim, hosts):
    platform, send = machine(collsim), "0 send 1 100000"
    punctual = replayed(collsim, platform, hosts, send, "1 recv 0")
    late = replayed(collsim, platform, hosts, send, "1 sleep 1ms", "1 recv 0") - 1e-3
    latency, = lone(collsim, platform, [f"node-{host}" for host in hosts], [1])
    assert 0.1 * latency < punctual - late < latency


def test_several_cores_get_the_node_model_unless_local_costs_are_off(collsim):
    platform = machine(collsim, cores=64)
    question = collsim, platform, "alltoall", "linear", 64, 64, MB
    assert seconds(*question, "--no-local-cost") == approx(300e-9 + MB / 8e9, rel=1e-3)
    assert seconds(*question) > 63 * MB / 8e9
    assert "collsim/memory-bandwidth" in timed(*question)["platform"]["settings"]
    assert not [name for name in timed(*question, "--no-local-cost")["platform"]["settings"]
                if name.startswith("collsim/")]


def test_textbook_never_gets_the_node_model(collsim):
    question = collsim, "textbook", "alltoall", "linear", 16, 8, MB, "--oversubscribe"
    assert seconds(*question) == seconds(*question, "--no-local-cost")
    assert "collsim/message-rate" not in timed(*question)["platform"]["settings"]


CLUSTER = ('<cluster id="c" prefix="node-" suffix="" radical="0-3" core="16" speed="1Gf" '
           'bw="100MBps" lat="50us" {}/>')
HOST = '<host id="node-0" core="16" speed="1Gf"/>'


@pytest.mark.parametrize("body", [
    CLUSTER.format(""), CLUSTER.format('topology="TORUS" topo_parameters="2,2"'),
    CLUSTER.format('topology="FAT_TREE" topo_parameters="2;2,2;1,1;1,1"'),
    CLUSTER.format('topology="DRAGONFLY" topo_parameters="1,1;1,1;2,1;2"'),
    f'<zone id="z" routing="Full">{HOST}</zone>',
    f'<zone id="z" routing="Cluster">{HOST}<link id="l" bandwidth="100MBps" latency="50us"/>'
    '<host_link id="node-0" up="l" down="l"/></zone>'],
    ids=["flat", "torus", "fat tree", "dragonfly", "host", "host_link"])
def test_a_node_without_a_loopback_gets_the_default_inside(collsim, body):
    (collsim.folder / "a.xml").write_text(f'<platform version="4.1">{body}</platform>')
    sizes = [1, 1000, MB]
    assert lone(collsim, "a.xml", ["node-0"] * 2, sizes) == approx(
        [500e-9 + (size + 16) / 5e9 + min(size, 4096) * 0.4e-9 for size in sizes])


def test_without_local_costs_such_a_node_talks_through_the_network(collsim):
    platform = machine(collsim, loopback="")
    assert lone(collsim, platform, ["node-0"] * 2, [1], "--no-local-cost") == approx([2e-6], 1e-3)


def test_show_gives_the_figures_that_the_simulator_uses(collsim):
    platform = generated(collsim, "--topology fat-tree --nodes 64 --network edr --nics 2 "
                         "--memory-bandwidth 20GBps")
    row = collsim.json("platform", "show", platform)["results"][0]
    node = row["host_kinds"][0]["node"]
    assert (node["memory_bandwidth"], node["nic_rate"], node["flow_rate"]) == (20e9, 25e9, 12.5e9)
    assert [route["route"] for route in row["routes"]] == ["inside", "near", "far"]
    for route in row["routes"]:
        short, long = lone(collsim, platform, [route["from"], route["to"]], [1, 2000 * MB])
        assert route["message_latency"] == approx(short, abs=3e-9)
        assert route["message_bandwidth"] == approx(2000 * MB / long, rel=0.02)
    assert "limit on one rank's rate" in " ".join(row["stock_misses"])
    assert collsim.json("platform", "show", "textbook")["results"][0]["stock_misses"] == []
