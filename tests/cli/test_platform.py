"""collsim platform, held against plain smpirun."""

import shlex
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
OLD = ROOT / "tests" / "platform" / "old.xml"
ENVELOPE = 16
MEGABYTE = 10**6


@pytest.fixture
def slowest(time_pairs):
    """The time of simultaneous messages between pairs of hosts."""
    def run(platform, size, pairs):
        hosts = [sender for sender, _ in pairs] + [receiver for _, receiver in pairs]
        times = time_pairs(platform, size, hosts=hosts)
        assert len(times) == len(pairs)
        return max(time for _, time in times)
    return run


def about(seconds):
    return pytest.approx(seconds, rel=1e-6, abs=2e-9)


def shown(collsim, platform):
    return collsim.json("platform", "show", platform)["results"][0]


def test_list_names_every_shipped_platform_with_its_source(collsim):
    rows = collsim.json("platform", "list")["results"]
    assert sorted(row["name"] for row in rows) == sorted(
        path.stem for path in (ROOT / "platforms").glob("*.xml"))
    assert all(row["basis"] in ("nominal", "calibrated") and row["source"] for row in rows)
    assert "infiniband-ndr" in collsim("platform", "list").stdout


def test_nominal_networks_have_the_processors_of_a_new_platform(collsim):
    (collsim.folder / "t").write_text("collsim-trace 1\nranks 2\nall compute 3Gflop\n")
    collsim("platform", "new", "--nodes", 2, "--network", "edr", "-o", "new.xml")
    names = [row["name"] for row in collsim.json("platform", "list")["results"]
             if row["basis"] == "nominal" and row["name"] not in ("textbook", "a100", "h100")]
    rows = collsim.json("replay", "t", "-p", ",".join([*names, "new.xml"]), "--ranks-per-node", 2)
    assert [row["seconds"] for row in rows["results"]] == pytest.approx([0.1] * 12)


def test_shipped_platforms_are_what_their_commands_make(collsim, tmp_path):
    rows = collsim.json("platform", "list")["results"]
    made = [row for row in rows if row.get("command", "").startswith("collsim platform new")]
    assert len(made) >= 10
    for row in made:
        collsim(*shlex.split(row["command"])[1:], "-op.xml", "--write-hostfile", "p.hostfile")
        for suffix in (".xml", ".hostfile"):
            shipped = Path(row["path"]).with_suffix(suffix)
            assert (tmp_path / f"p{suffix}").read_text() == shipped.read_text(), shipped


def test_shipped_platform_runs_quietly_under_smpirun(collsim, time_pairs, shipped):
    name = shipped.stem
    for suffix in ".xml", ".hostfile":  # smpirun splits a hostfile's path at blanks
        shutil.copy(shipped.with_suffix(suffix), collsim.folder)
    assert collsim("platform", "show", name).stderr == ""
    ours, = collsim.json("compare", "bcast", "-p", name, "-n", 2, "-s", 8, "-a", "linear",
                         "--no-local-cost")["results"]
    assert time_pairs(f"{name}.xml", 8, "-np", "2", "-hostfile", f"{name}.hostfile") == [
        ("node-0" if name in ("a100", "h100") else "node-1", about(ours["seconds"]))]


@pytest.mark.parametrize("size", [0, 1000, 65536, 4 * MEGABYTE])
def test_textbook_takes_alpha_plus_n_beta(slowest, size):
    time = slowest(ROOT / "platforms" / "textbook.xml", size, [("node-0", "node-1023")])
    assert time == about(10e-6 + (size + ENVELOPE) * 1e-9)


def new(collsim, options):
    collsim("platform", "new", "--nodes", 64, "--bandwidth", "8 Gb/s", "--latency", "2us",
            "--node-bandwidth", "4GBps", "--node-latency", "100ns", *options.split(), "-o", "p.xml")
    return "p.xml"


def nodes(*pairs):
    return [(f"node-{a}", f"node-{b}") for a, b in pairs]


LEAVES = "--topology fat-tree --nodes-per-switch 4 --oversubscription 4:1"
FROM_ONE_LEAF = nodes((0, 4), (1, 5), (2, 6), (3, 7))
INSIDE = nodes((0, 0)) * 4


@pytest.mark.parametrize("options, pairs, latency, bandwidth", [
    *((f"--topology {shape}", nodes((0, 1)), 2e-6, 1e9)
      for shape in ("switch", "backbone", "fat-tree", "torus", "dragonfly")),
    ("", nodes((0, 1), (0, 2), (0, 3), (0, 4)), 2e-6, 1e9 / 4),
    ("", nodes((0, 1), (1, 0), (2, 3)), 2e-6, 1e9),
    ("", INSIDE, 100e-9, 4e9),
    ("--topology dragonfly", INSIDE, 100e-9, 4e9),
    # A message inside a node passes through its memory four times.
    ("--memory-bandwidth 32GBps", INSIDE[:1], 100e-9, 4e9),
    ("--memory-bandwidth 32GBps", INSIDE, 100e-9, 32e9 / 4 / 4),
    ("--memory-bandwidth 8GBps", nodes((0, 1), (0, 2), (1, 0)), 2e-6, 1e9 / 2),
    ("--topology backbone --backbone 2GBps", FROM_ONE_LEAF, 2e-6, 2e9 / 4),
    ("--topology backbone --backbone 2GBps --memory-bandwidth 8GBps", FROM_ONE_LEAF, 2e-6, 2e9 / 4),
    (LEAVES, FROM_ONE_LEAF, 4e-6, 1e9 / 4),
    (f"{LEAVES} --far-latency 2.5us", FROM_ONE_LEAF, 2.5e-6, 1e9 / 4),
    (f"{LEAVES} --far-latency 2.5us", nodes((0, 4), (5, 1)), 2.5e-6, 1e9),
    (f"{LEAVES} --memory-bandwidth 8GBps", FROM_ONE_LEAF, 2e-6 * (1 + 2 * 0.15), 1e9 / 4),
    (f"{LEAVES} --memory-bandwidth 8GBps --hop-latency 1us", FROM_ONE_LEAF, 4e-6, 1e9 / 4),
    ("--topology torus --dimensions 8x8", nodes((0, 63)), 4e-6, 1e9),
])
def test_new_platform_has_the_figures_asked_for(
        collsim, slowest, options, pairs, latency, bandwidth):
    time = slowest(new(collsim, options), MEGABYTE, pairs)
    assert time == about(latency + (MEGABYTE + ENVELOPE) / bandwidth)


@pytest.mark.parametrize("options", [
    "--topology fat-tree --nodes 2", "--topology fat-tree --nodes 7",
    "--topology dragonfly --nodes 4", "--topology dragonfly --nodes 13",
    "--topology torus --nodes 4 --dimensions 1x4x1"])
def test_awkward_node_counts_keep_the_latency(collsim, slowest, options):
    assert slowest(new(collsim, options), 0, nodes((0, 1))) == about(2e-6 + ENVELOPE / 1e9)


@pytest.mark.parametrize("command", ["platform new --network edr", "calibrate in"])
def test_a_hostfile_is_written_only_by_write_hostfile(collsim, tmp_path, command):
    (tmp_path / "in").write_text("bytes seconds\n0 1e-6\n4096 2e-6\n1000000 1e-4\n")
    (tmp_path / "hosts").write_text("mine\n")
    words = [*command.split(), "--nodes", 2, "-o", "p.xml"]
    for option in ["--hostfile", "hosts"], ["--hostfile=hosts"]:
        assert "did you mean --write-hostfile?" in collsim(*words, *option, status=2).stderr
    assert (tmp_path / "hosts").read_text() == "mine\n" and not (tmp_path / "p.xml").exists()
    collsim(*words, "--write-hostfile", "hosts")
    assert (tmp_path / "hosts").read_text() == "node-0\nnode-1\n"


@pytest.mark.parametrize("options, words", [
    ("--nodes 4 --network edr --write-hostfile ./p.xml", "a file of its own"),
    ("--nodes 4 --network edr --write-hostfile absent/hosts", "there is no folder"),
    ("--network edr", "--nodes N is missing"),
    ("--nodes 4 --bandwidth 1GBps", "the network is missing"),
    ("--nodes 4 --network xdr", "infiniband-ndr"),
    ("--nodes 4 --network edr --bandwidth 100", "such as 12.5GBps"),
    ("--nodes 4 --network edr --groups 2", "does not apply to a switch"),
    ("--nodes 4 --network edr --topology torus --dimensions 2x3", "make 6 nodes"),
    ("--nodes 9 --network edr --topology dragonfly --groups 2", "multiple of 2"),
    ("--nodes 8 --network edr --topology dragonfly --groups 4", "as many routers"),
    ("--nodes 8 --network edr --topology fat-tree --far-latency 1ns", "below the near one"),
    ("--nodes 8 --network edr --topology fat-tree --far-latency 2us --hop-latency 9ns", "exclude"),
    ("--nodes 8 --network edr --topology fat-tree --oversubscription 1:2", "ratio of 1 or more"),
])
def test_new_refuses_and_writes_nothing(collsim, tmp_path, options, words):
    assert words in collsim("platform", "new", *options.split(), "-o", "p.xml", status=2).stderr
    assert not (tmp_path / "p.xml").exists()


def test_show_explains_hosts_routes_and_settings(collsim):
    row = shown(collsim, OLD)
    routes = {route["route"]: route for route in row["routes"]}
    settings = {setting["name"]: setting for setting in row["settings"]}
    assert [(kind["hosts"], kind["last"]) for kind in row["host_kinds"]] == [
        (10, "n12.lab"), (2, "r2")]
    assert (routes["near"]["to"], routes["near"]["latency"]) == ("n2.lab", about(20e-6))
    assert (routes["far"]["to"], routes["far"]["latency"]) == ("r2", about(25e-6))
    assert settings["smpi/bw-factor"]["value"] == "0:1;1000:0.5"
    assert settings["smpi/send-is-detached-thresh"]["from"] == "default"
    assert "16 switches, with 32 below each" in collsim("platform", "show", "fat-tree").stdout


def test_show_gives_the_defaults_of_simgrid_itself(collsim, slowest, tmp_path):
    cluster = ('<cluster id="c" prefix="node-" suffix="" radical="0-1" speed="1Gf" bw="1GBps" '
               'lat="10us"/></platform>')
    start = '<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd"><platform version="4.1">'
    (tmp_path / "bare.xml").write_text(start + cluster)
    stated = "".join(f'<prop id="{setting["name"]}" value="{setting["value"]}"/>'
                     for setting in shown(collsim, "bare.xml")["settings"])
    (tmp_path / "stated.xml").write_text(f"{start}<config>{stated}</config>{cluster}")
    for size in (0, 300, 800, 2000, 4000, 6000, 10000, 20000, MEGABYTE):
        pair = nodes((0, 1))
        assert slowest("stated.xml", size, pair) == slowest("bare.xml", size, pair)


@pytest.mark.parametrize("routing", ["Full", "Floyd"])
def test_show_survives_a_missing_route(collsim, tmp_path, routing):
    (tmp_path / "p.xml").write_text(
        f'<platform version="4.1"><zone id="z" routing="{routing}">'
        '<host id="a" speed="1f"/><host id="b" speed="1f"/></zone></platform>')
    assert "no route from 'a' to 'b'" in collsim("platform", "show", "p.xml").stderr


def test_upgrade_keeps_comments_and_host_side_settings(collsim, slowest, tmp_path):
    path = tmp_path / "p.xml"
    path.write_bytes(OLD.read_text().replace("\n", "\r\n").encode("utf-8-sig"))
    assert "version 3 to 4.1" in collsim("platform", "upgrade", path).stderr
    text = path.read_text()
    assert "<!-- The two racks. -->" in text and "contexts/stack-size" in text
    assert "sender" not in text and "\n\n" not in text
    assert "up to date" in collsim("platform", "upgrade", path).stdout
    assert slowest(path, 500, [("n1.lab", "r1")]) == about(25e-6 + (500 + ENVELOPE) / 1e8)


def test_upgrade_leaves_a_bad_file_alone(collsim, tmp_path):
    bad = OLD.read_text().replace("1-9", "9-1")
    (tmp_path / "p.xml").write_text(bad)
    assert "p.xml:16: " in collsim("platform", "upgrade", "p.xml", status=2).stderr
    assert (tmp_path / "p.xml").read_text() == bad


def test_unknown_platform_gets_the_nearest_name(collsim):
    assert "did you mean 'fat-tree'" in collsim("platform", "show", "fattree", status=2).stderr


def test_profiles_are_found_beside_the_platform_and_reach_the_cache_key(collsim, tmp_path):
    folder = tmp_path / "my site, 2"
    folder.mkdir()
    (folder / "p.xml").write_text(
        '<platform version="4.1"><config><prop id="smpi/lat-factor" value="0:1"/>'
        '<prop id="smpi/bw-factor" value="0:1"/><prop id="network/crosstraffic" value="0"/>'
        '</config><zone id="z" routing="Full"><host id="a" speed="1Gf"/><host id="b" speed="1Gf"/>'
        '<link id="l" bandwidth="1GBps" latency="1us" bandwidth_file="load.txt"/>'
        '<link id="spare" bandwidth="1GBps" bandwidth_file="load.txt"/>'
        '<route src="a" dst="b"><link_ctn id="l"/></route></zone></platform>')
    for bandwidth in (1e8, 2e8):
        (folder / "load.txt").write_text(f"# the afternoon\n0 {bandwidth}\n")
        result = collsim.json("compare", "bcast", "-p", folder / "p.xml", "-n", 2, "-s", MEGABYTE,
                              "-a", "binomial")
        assert result["results"][0]["seconds"] == about(1e-6 + (MEGABYTE + ENVELOPE) / bandwidth)


def test_a_profile_that_simgrid_cannot_decode_is_named(collsim, tmp_path):
    (tmp_path / "load.txt").write_bytes("0 0.5\n".encode("utf-8-sig"))
    (tmp_path / "p.xml").write_text(
        '<platform version="4.1"><zone id="z" routing="Full">'
        '<host id="a" speed="1f" speed_file="load.txt"/></zone></platform>')
    assert "load.txt: SimGrid reads" in collsim("platform", "show", "p.xml", status=2).stderr


def cluster(attributes, name="c", radical="0-5"):
    return (f'<cluster id="{name}" prefix="node-" suffix="" radical="{radical}" speed="1Gf" '
            f'bw="1GBps" lat="1us" {attributes}/>')


@pytest.mark.parametrize("body", [
    cluster('bb_bw="0" loopback_bw="0Bps" limiter_link="0"'),
    cluster('topology="TORUS" topo_parameters="2,2" bb_lat="1us"'),
    '<config><prop id="smpi/cpu-threshold" value="-1"/></config>' + cluster(""),
    cluster("") + '<trace id="t" periodicity="-1">DET 0 NORM 0.5 0.1 # busy</trace>'
    '<trace_connect trace="t" element="node-0"/>',
    '<zone id="z" routing="Full"><zone id="a" routing="Cluster"><cabinet id="k" prefix="node-" '
    'suffix="" radical="0" speed="1Gf" bw="1MBps" lat="5us"/></zone>' + cluster("", "b", "1")
    + '<zoneRoute src="a" dst="b" gw_src="node-0" gw_dst="node-1"><link_ctn id="link_node-0_UP"/>'
    '<link_ctn id="b_link_1" direction="UP"/><link_ctn id="b_link_1_DOWN"/></zoneRoute></zone>',
], ids=["links of 0", "spare radical", "no threshold", "laws", "made-up links"])
def test_what_simgrid_takes_means_the_same(collsim, slowest, tmp_path, body):
    (tmp_path / "p.xml").write_text('<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">'
                                    f'<platform version="4.1">{body}</platform>')
    row, = collsim.json("compare", "bcast", "-p", "p.xml", "-n", 2, "-s", MEGABYTE,
                        "-a", "binomial")["results"]
    collsim("platform", "upgrade", "p.xml", "-o", "q.xml")
    saved = "q.xml" if "TORUS" in body else "p.xml"  # SimGrid 4 needs a zone around a torus
    assert row["seconds"] == about(slowest(saved, MEGABYTE, nodes((0, 1))))


def check_against_smpirun(collsim, time_pairs, tmp_path, path):
    """With no hostfile, smpirun gives ranks to all of SimGrid's hosts in turn."""
    row = shown(collsim, path)
    collsim("platform", "upgrade", path, "-o", "p.xml")
    # A file may ask for stacks that no machine has for so many ranks.
    hosts = {host for host, _ in time_pairs(
        "p.xml", 1, "-np", str(2 * row["hosts"]), "--cfg=contexts/stack-size:256",
        "--cfg=smpi/privatization:no")}
    assert len(hosts) == row["hosts"], path
    (tmp_path / "hosts").write_text("\n".join(hosts))
    collsim("compare", "bcast", "-p", path, "-n", len(hosts), "-s", 8, "-a", "binomial",
            "--hostfile", "hosts")

    (tmp_path / "hosts").write_text(f"{min(hosts)}\n{max(hosts)}\n")
    [(_, stock)] = time_pairs("p.xml", MEGABYTE, "-np", "2", "-hostfile", "hosts")
    ours, = collsim.json("compare", "bcast", "-p", path, "-n", 2, "-s", MEGABYTE, "-a", "linear",
                         "--hostfile", "hosts", "--no-local-cost")["results"]
    assert ours["seconds"] == pytest.approx(stock, 1e-3), path


def test_hosts_are_those_of_simgrid(collsim, time_pairs, tmp_path):
    check_against_smpirun(collsim, time_pairs, tmp_path, OLD)


def test_other_peoples_platforms_work(collsim, time_pairs, tmp_path, outside_data):
    paths = sorted((outside_data / "platforms").glob("*.xml"))
    assert paths
    for path in paths:
        check_against_smpirun(collsim, time_pairs, tmp_path, path)


def test_a_named_network_keeps_its_senders_busy(collsim):
    """EDR: 1 us from end to end, of which 200 ns are the sender's; 12.5 GB/s. The receiver
    copies a byte in 70 ps, and the NIC takes 500 ns to fetch a message of over 128 bytes."""
    def alone(size):
        return 1e-6 + (size + ENVELOPE) / 12.5e9 + size * 70e-12 + (500e-9 if size > 128 else 0)

    collsim("platform", "new", "--nodes", 9, "--network", "edr", "-o", "p.xml")
    rows = collsim.json("compare", "bcast", "-p", "p.xml", "-n", "2,9", "-s", 9, "-a", "linear")
    assert [row["seconds"] for row in rows["results"]] == pytest.approx(
        [alone(9), alone(9) + 7 * 200e-9])
    assert "below the latency" in collsim("platform", "new", "--nodes", 9, "--network", "edr",
                                          "--overhead", "1us", status=2).stderr
    large = collsim.json("compare", "bcast", "-p", "p.xml", "-n", 2, "-a", "linear",
                         "-s", "128,129,2484,2500,2501,12484,32767")["results"]
    assert [row["seconds"] for row in large] == pytest.approx(
        [alone(row["bytes"]) for row in large])
