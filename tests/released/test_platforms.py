"""Platforms that release 0.2.0 wrote keep what they said about the inside of a node.

platforms/inside.xml           by `calibrate --inside-node`, from made-up timings
platforms/memory.xml           by `platform new --memory-bandwidth 60GBps`
platforms/lone_messages.json   0.2.0's seconds for one message inside a node, by size
"""

import json
from pathlib import Path

import pytest
from pytest import approx

HERE = Path(__file__).parent
LONE = json.loads((HERE / "platforms" / "lone_messages.json").read_text())


@pytest.fixture(params=["in memory", "saved"])
def migrated(request, collsim):
    def migrate(path):
        if request.param == "in memory":
            assert "0.2.0's" in collsim("platform", "show", path).stderr
            return path
        collsim("platform", "upgrade", path, "-o", "new.xml")
        assert collsim("platform", "show", "new.xml").stderr == ""
        return "new.xml"
    return migrate


def lone_messages(collsim, platform, sizes):
    rows = collsim.json("compare", "bcast", "-a", "linear", "-n", 2, "--ranks-per-node", 2,
                        "--element-size", 1, "-p", platform, "-s", ",".join(map(str, sizes)))
    return {str(row["bytes"]): row["seconds"] for row in rows["results"]}


@pytest.mark.parametrize("name", LONE)
def test_a_lone_message_inside_a_node_takes_what_it_took(collsim, migrated, name):
    assert lone_messages(collsim, migrated(HERE / name), LONE[name]) == approx(LONE[name], rel=1e-3)


def test_a_small_nodes_default_memory_does_not_slow_it(collsim, migrated):
    name = "inputs/ours.xml"
    text = (HERE / name).read_text()
    (collsim.folder / "a.xml").write_text(text.replace('core="32"', 'core="2"'))
    assert lone_messages(collsim, migrated("a.xml"), LONE[name]) == approx(LONE[name], rel=1e-3)


def test_all_else_is_kept(collsim, migrated):
    old = HERE / "platforms" / "inside.xml"
    settings = collsim.json("platform", "show", migrated(old))["platform"]["settings"]
    stated = [line.split('"')[1:4:2] for line in old.read_text().splitlines() if "<prop" in line]
    assert {name for name, value in stated if settings.get(name) != value} == {
        "collsim/node-overhead"}


@pytest.mark.parametrize("size", [100_000, 30_000_000])
def test_a_nodes_messages_share_the_memory_bandwidth_that_was_given(collsim, migrated, size):
    (collsim.folder / "a.trace").write_text(
        f"collsim-trace 1\nranks 32\nall irecv -1\nall isend +1 {size}\nall wait\n")
    row, = collsim.json("replay", "a.trace", "--ranks-per-node", 32,
                        "-p", migrated(HERE / "platforms" / "memory.xml"))["results"]
    assert row["seconds"] == approx(32 * size / 60e9, rel=0.01)


def test_a_node_overhead_that_was_written_by_hand(collsim, migrated):
    (collsim.folder / "a.xml").write_text("""<platform version="4.1"><config>
        <prop id="smpi/lat-factor" value="0:2"/><prop id="smpi/bw-factor" value="0:0.5"/>
        <prop id="smpi/os" value="0:1e-6:0"/><prop id="smpi/or" value="0:2e-6:0"/></config>
        <cluster id="c" prefix="n" suffix="" radical="0-1" core="8" speed="1Gf" bw="1GBps" lat="1us"
                 loopback_bw="2GBps" loopback_lat="100ns">
        <prop id="collsim/node-overhead" value="0:-1e-6:1e-9"/></cluster></platform>""")
    sizes = [1, 999, 1001, 65535, 65536, 1 << 24]
    assert lone_messages(collsim, migrated("a.xml"), sizes) == approx(
        {str(n): max(0, n * 1e-9 - 1e-6) + 3e-6 * (n < 65536) + 200e-9 + (n + 16) * 1e-9
         for n in sizes}, rel=1e-3)
