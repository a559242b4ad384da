"""Platforms from Slurm's topology.conf and host lists, held against closed forms."""

import itertools
import json
import random

import pytest

ENVELOPE = 16
MEGABYTE = 10**6
LATENCY, HOP, NIC = 2e-6, 0.5e-6, 1e9
FIGURES = ["--bandwidth", "1GBps", "--latency", "2us", "--hop-latency", "500ns", "--cores", 4]

SMALL = "SwitchName=east Nodes=k[01-03]\nSwitchName=west Nodes=k[04-06]\n" \
        "SwitchName=root Switches=east,west\n"

# Uneven leaves, two spines above a pod's leaves, and a leaf that hangs from the core.
PODS = """\
SwitchName=core1 Switches=pa1,pb,io
SwitchName=core2 Switches=pa2,pb,io
SwitchName=a1 Nodes=r[1-2]n[08-09]
SwitchName=a2 Nodes=g1,g2
SwitchName=b1 Nodes=m[1-3]
SwitchName=b2 Nodes=m4
SwitchName=io Nodes=login
SwitchName=pa1 Switches=a[1-2]
SwitchName=pa2 Switches=a[1-2]
SwitchName=pb Switches=b[1-2]
"""


def new(collsim, text, *options, status=0):
    (collsim.folder / "topology.conf").write_bytes(text.encode())
    return collsim("platform", "new", "topology.conf", *FIGURES, *options, "-o", "site.xml",
                   status=status).stderr


def made(collsim):
    return (collsim.folder / "site.xml").read_text()


def time_of(uplinks, bandwidth=NIC):
    return pytest.approx(LATENCY + uplinks * HOP + (MEGABYTE + ENVELOPE) / bandwidth, abs=2e-9)


@pytest.fixture
def stock(time_pairs):
    """The time of each of some simultaneous messages under plain smpirun, by its receiver."""
    def run(*pairs):
        hosts = [pair.split()[end] for end in (0, 1) for pair in pairs]
        return dict(time_pairs("site.xml", MEGABYTE, hosts=hosts))
    return run


def parts(collsim):
    row, = collsim.json("platform", "show", "site.xml")["results"]
    return {part["id"].removeprefix("switch:"): part for part in row["parts"][1:]}


def test_a_route_climbs_only_as_far_as_it_must(collsim, stock):
    said = new(collsim, PODS)
    assert "assumed to be non-blocking" in said and "--uplink-bandwidth" in said
    assert "such as 'pa1' and 'pa2', count as one" in said
    assert stock("r1n08 r2n09", "r1n09 g1", "g2 m4", "m1 login") == {
        "r2n09": time_of(0), "g1": time_of(2), "m4": time_of(4), "login": time_of(3)}
    row, = collsim.json("compare", "bcast", "-p", "site.xml", "-n", 2, "-s", MEGABYTE, "-a",
                        "linear", "--hostfile", "g2,m4", "--no-local-cost")["results"]
    assert row["seconds"] == time_of(4)


@pytest.mark.parametrize("options, each", [
    ([], NIC), (["--oversubscription", "2:1"], NIC * 3 / 2 / 3),
    (["--oversubscription", "1,4"], NIC * 4 / 4 / 3), (["--uplink-bandwidth", "600MBps"], 200e6),
    (["--uplink-bandwidth", "9GBps,1.2GBps"], 400e6)])
def test_flows_share_the_uplinks_that_were_asked_for(collsim, stock, options, each):
    assert ("assumed" in new(collsim, PODS, *options)) == (not options)
    times = stock("m1 r1n08", "m2 r1n09", "m3 r2n08")
    assert list(times.values()) == [time_of(4, each)] * 3


def test_a_lone_node_keeps_its_bandwidth_and_its_loopback(collsim, stock):
    new(collsim, PODS, "--oversubscription", 4, "--node-bandwidth", "4GBps",
        "--node-latency", "1us")
    inside = pytest.approx(1e-6 + (MEGABYTE + ENVELOPE) / 4e9, abs=2e-9)
    assert stock("m4 login", "g1 g1", "r1n08 r1n08") == {
        "login": time_of(3), "g1": inside, "r1n08": inside}


def test_random_trees_keep_each_switch_above_its_own(collsim):
    rng = random.Random(7)
    numbers, above = itertools.count(), {}
    lines = []

    def grow(depth):
        """Returns the names under which the file has one switch."""
        name = f"s{next(numbers)}"
        if depth == 0 or (depth < 3 and rng.random() < 0.3):
            lines.append(f"SwitchName={name} Nodes={name}n[1-{rng.randint(1, 3)}]")
            return [name]
        children = [grow(depth - 1) for _ in range(rng.randint(2, 4))]
        above.update({child[0]: name for child in children})
        twins = [name] + [f"{name}t{i}" for i in range(rng.randint(0, 2))]
        lines.extend(f"SwitchName={twin} Switches={','.join(sum(children, []))}" for twin in twins)
        return twins

    grow(3)
    new(collsim, "\n".join(lines))
    assert {name: part["uplink"]["to"].removeprefix("switch:")
            for name, part in parts(collsim).items() if "uplink" in part} == above


@pytest.mark.parametrize("text", [
    "\ufeff# ours\r\n\r\nswitchname=east  NODES=k[01-03] # rack 1\r\n"
    "\tSwitchName = west\tNodes = \"k04,k[05-06]\"\r\nSWITCHNAME=root Switches=east,west",
    "SwitchName=east Nodes=k01,\\\n  k[02-\\\n03]\nSwitchName=west \\ # more\n"
    " Nodes=k04, k[05,06]\nSwitchName=root Switches=east,west\n",
    "SwitchName=root Switches=east,west,east\nNodes=k[01-03],k02 SwitchName=east LinkSpeed=900\n"
    "SwitchName=west Nodes=k[04-06] LinkSpeed=1800\nSwitchName=spare\n",
    "SwitchName=east Level=0 LinkSpeed=1 Nodes=k[01-03]\n"
    "SwitchName=west Level=0 LinkSpeed=1 Nodes=k[04-06]\n"
    "SwitchName=root Level=1 LinkSpeed=1 Nodes=k[01-06] Switches=east,west\n",
    SMALL + "SwitchName=spare Switches=west\nSwitchName=over Switches=root,east\n",
    SMALL + "SwitchName=east2 Nodes=k[01-03]\nSwitchName=west2 Nodes=k[04-06]\n"
    "SwitchName=root2 Switches=east2,west2\n",
], ids=["typed", "continued", "reordered", "scontrol", "redundant", "two rails"])
def test_other_spellings_give_the_same_platform(collsim, text):
    new(collsim, SMALL)
    clean = made(collsim)
    assert ("LinkSpeed" in new(collsim, text)) == ("LinkSpeed" in text)
    assert made(collsim) == clean


def test_blocks_are_leaves_under_one_switch(collsim, stock):
    said = new(collsim, "BlockName=b1 Nodes=n[1-2]\nBlockName=b2 Nodes=n[3-5]\nBlockSizes=2,4\n")
    assert "does not say what joins its blocks" in said
    assert stock("n1 n3", "n4 n5") == {"n3": time_of(2), "n5": time_of(0)}


def test_nodes_chooses_a_part_with_the_uplinks_of_the_whole(collsim):
    new(collsim, PODS + "SwitchName=island Nodes=far[1-2],login\n", "--nodes", "m[1,4],a2",
        "--oversubscription", 2, "--write-hostfile", "hosts")
    assert (collsim.folder / "hosts").read_text().split() == ["g1", "g2", "m1", "m4"]
    assert {name: part.get("uplink", {}).get("bandwidth") for name, part in parts(collsim).items()
            } == {"a2": 1e9, "b1": 1.5e9, "b2": 1e9, "pa1": 3e9, "pb": 2.5e9, "core1": None}


@pytest.mark.parametrize("shape, uplinks", [("switch", 0), ("fat-tree", 2)])
def test_nodes_names_the_hosts_of_a_plain_shape(collsim, stock, shape, uplinks):
    collsim("platform", "new", "--nodes", "c[07-09],gpu1", "--topology", shape,
            *FIGURES[:6 if uplinks else 4], "-o", "site.xml")
    assert stock("c07 gpu1") == {"gpu1": time_of(uplinks)}


@pytest.mark.parametrize("text, options, words", [
    (SMALL.replace("east,west", "east,wset"), "", ":3: no line defines the switch 'wset' (did you"),
    (SMALL.replace("Nodes=k[04", "Node=k[04"), "", ":2: topology.conf has no parameter 'Node'"),
    ("\n# x\n" + SMALL.replace("04-06", "06-04"), "", ":4: the range 06-04"),
    (SMALL.replace("04-06", "03-06"), "", ":2: 'k03' is also on 'east', on line 1"),
    (SMALL + "SwitchName=east Nodes=x", "", ":4: line 1 already has 'east'"),
    (SMALL + "SwitchName=far Nodes=x", "", ":4: no switch is above both 'east' and 'far'"),
    (SMALL + "Nodes=x", "", ":4: the line has no SwitchName"),
    (SMALL + "SwitchName=a Switches=b\nSwitchName=b Switches=a", "", ":4: 'a' is below itself"),
    (SMALL + "SwitchName=far Nodes=x\nSwitchName=s Switches=west,far", "", "do not form a tree"),
    (SMALL + "BlockName=b Nodes=x", "", ":4: the file has both switches and blocks"),
    ("Our network\n" + SMALL, "", ":1: 'Our network' is not a line of topology.conf"),
    ("SwitchName=a Nodes=x SwitchName=b Nodes=y", "", ":1: the line has SwitchName twice"),
    ("SwitchName=a Nodes=x;y", "", ":1: 'x;y' is not a host name"),
    ("RingName=r Nodes=n[1-8]", "", ":1: rings are not read"),
    ("Include more.conf", "", ":1: Include is not followed"),
    ("---\n- topology: ours\n  tree:\n", "", "topology.yaml is not read"),
    ("# to do\n", "", "names no node"),
    (SMALL, "--nodes 8", "has 6 nodes, not 8"),
    (SMALL, "--nodes k[06-07]", "has no node or switch 'k07'"),
    (SMALL, "--nodes-per-switch 2", "does not apply to a topology.conf"),
    (SMALL, "--oversubscription 1,5", "has uplinks at 1 level"),
    (SMALL, "--oversubscription 2 --uplink-bandwidth 1GBps", "exclude each other"),
    (SMALL, "--topology torus", "two topologies"),
    (SMALL, "--write-hostfile topology.conf", "would be overwritten"),
])
def test_a_mistake_is_named_and_nothing_is_written(collsim, text, options, words):
    assert words in new(collsim, text, *options.split(), status=2)
    assert not (collsim.folder / "site.xml").exists()
    assert (collsim.folder / "topology.conf").read_text() == text


def test_as_a_platform_it_gets_the_command_that_makes_one(collsim):
    (collsim.folder / "topology.conf").write_text(SMALL)
    said = collsim("compare", "bcast", "-p", "topology.conf", "-n", 2, status=2).stderr
    collsim(*said.split("as in: collsim ")[1].split())
    shown = collsim("platform", "show", "site.xml").stdout
    assert "└─■ switch:west: 3 hosts; uplink of 75.0 GB/s" in shown
    rows = collsim.json("tune", "barrier", "-p", "site.xml", "--nodes", 6, "--ranks-per-node",
                        2)["results"]
    assert {(row["nodes"], row["ranks"]) for row in rows} == {(6, 12)}


@pytest.mark.parametrize("given", [["--topology", "topology.conf"], ["topology.conf"]])
def test_calibrate_fits_a_site_whose_first_hosts_are_apart(collsim, given):
    (collsim.folder / "topology.conf").write_text(
        SMALL.replace("01-03", "01,03,05").replace("04-06", "02,04,06"))
    for name, latency in ("near", 2), ("far", 3):
        (collsim.folder / name).write_text("bytes,time_us\n" + "".join(
            f"{2**k},{latency + 2**k / 1e4}\n" for k in range(23)))
    done = collsim("calibrate", "near", "--far", "far", *given, "-o", "site.xml", "--json")
    assert "assumed to be non-blocking" in done.stderr
    assert all(abs(row["error"]) < 0.03 for row in json.loads(done.stdout)["results"])
    row, = collsim.json("platform", "show", "site.xml")["results"]
    assert {route["route"]: (route["to"], route["message_latency"]) for route in row["routes"][1:]
            } == {"near": ("k03", pytest.approx(2e-6, 0.02)),
                  "far": ("k06", pytest.approx(3e-6, 0.02))}


def test_thousands_of_nodes(collsim):
    new(collsim, "".join(f"SwitchName=l{i} Nodes=r{i:02}n[01-40]\n" for i in range(50))
        + "".join(f"SwitchName=s{i} Switches=l[0-49]\n" for i in range(20)))
    row, = collsim.json("compare", "bcast", "-p", "site.xml", "-n", 2, "-s", MEGABYTE, "-a",
                        "linear", "--hostfile", "r[00,49]n40", "--no-local-cost")["results"]
    assert row["seconds"] == time_of(2)


def test_a_host_list_places_ranks_as_its_names_do(collsim):
    def result(hostfile):
        return collsim.json("compare", "allgather", "-p", "fat-tree", "-n", 6, "-s", "64KiB", "-a",
                            "ring", "--hostfile", hostfile)["results"]

    (collsim.folder / "plain").write_text("node-30:2\nnode-31:2\nnode-900:2\n")
    (collsim.folder / "list").write_text("node-[30-31,900] slots=2\n")
    assert result("plain") == result("list") == result("node-[30-31,900]:2") != result("node-[0-5]")
