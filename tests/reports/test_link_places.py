"""--why names links by where they are. Each expected place is read off the platform by hand."""

import pytest

HEAD = """<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">"""


def cluster(hosts, attributes="", name="c", first=0):
    return (f'<cluster id="{name}" prefix="n" suffix="" radical="{first}-{first + hosts - 1}" '
            f'speed="1Gf" bw="1GBps" lat="1us" {attributes}/>')


def shaped(hosts, topology, parameters, more=""):
    return cluster(hosts, f'topology="{topology}" topo_parameters="{parameters}" {more}')


def places(collsim, platform, *hosts):
    """Of the links that one message from the first host to the last crosses."""
    if platform.startswith("<"):
        (collsim.folder / "a.xml").write_text(
            f'{HEAD}<zone id="world" routing="Full">{platform}</zone></platform>')
        platform = "a.xml"
    (collsim.folder / "hosts").write_text("\n".join(hosts))
    why, = collsim.json("compare", "bcast", "-a", "linear", "-n", 2, "-s", 1000, "-p", platform,
                        "--hostfile", "hosts", "--oversubscribe", "--no-local-cost", "--why")["why"]
    return {link["place"] for link in why["links"]["busiest"]}


def nics(sender, receiver):
    return {f"{sender}'s NIC, outgoing", f"{receiver}'s NIC, incoming"}


CABINETS = (cluster(4, 'router_id="ra"', "a") + cluster(8, 'router_id="rb"', "b", 4) +
            '<link id="wan" bandwidth="1GBps" latency="1us"/>'
            '<zoneRoute src="a" dst="b" gw_src="ra" gw_dst="rb"><link_ctn id="wan"/></zoneRoute>')
BUS = ("".join(f'<host id="n{i}" speed="1Gf"/>' for i in range(3)) +
       '<link id="bus" bandwidth="1GBps" latency="1us"/>' +
       "".join(f'<route src="n{a}" dst="n{b}"><link_ctn id="bus"/></route>'
               for a, b in [(0, 1), (0, 2), (1, 2)]))


@pytest.mark.parametrize("platform, sender, receiver, expected", [
    (cluster(4, 'sharing_policy="SHARED"'), 3, 1, {"n3's NIC, both ways", "n1's NIC, both ways"}),
    (cluster(12, 'bb_bw="1GBps" limiter_link="1GBps"'), 3, 1,
     nics("n3", "n1") | {"the backbone of n0 to n11", "n3's limiter link", "n1's limiter link"}),
    (shaped(16, "FAT_TREE", "3;2,2,4;1,2,2;1,1,1"), 5, 14, nics("n5", "n14") | {
        "an uplink of leaf switch 2 (n4 to n5), outgoing",
        "an uplink of a level-2 switch (n4 to n7), outgoing",
        "an uplink of a level-2 switch (n12 to n15), incoming",
        "an uplink of leaf switch 7 (n14 to n15), incoming"}),
    (shaped(16, "TORUS", "4,4"), 1, 4, {"the link from n1 to n0", "the link from n0 to n4"}),
    (shaped(24, "DRAGONFLY", "2,1;2,1;3,1;2"), 23, 3, nics("n23", "n3") | {
        "the local link from router 2 to router 0 in chassis 1 of n23's group",
        "router 0's link from chassis 1 to chassis 0 in group 1",
        "the global link from group 1 to group 0"}),
    (shaped(4, "FAT_TREE", "1;4;2;1"), 0, 2, nics("n0", "n2")),
    (BUS, 0, 1, {"the backbone of n0 to n2"}),
    (CABINETS, 9, 2, nics("n9", "n2") | {"the uplink of n0 to n3 (wan), both ways"}),
], ids=["switch", "backbone", "fat-tree", "torus", "dragonfly", "two rails", "bus", "by hand"])
def test_the_links_of_a_route(collsim, platform, sender, receiver, expected):
    assert places(collsim, platform, f"n{sender}", f"n{receiver}") == expected


def test_generated_trees(collsim):
    (collsim.folder / "topology.conf").write_text(
        "SwitchName=top Switches=rack[1-2]\nSwitchName=rack1 Nodes=a[01-02,07]\n"
        "SwitchName=rack2 Nodes=a[03-06]\n")
    collsim("platform", "new", "topology.conf", "--network", "edr", "-o", "site.xml")
    assert places(collsim, "site.xml", "a04", "a07") == nics("a04", "a07") | {
        "the uplink of switch rack2 (a03 to a06), outgoing",
        "the uplink of switch rack1 (a01 to a02 and a07), incoming"}
    assert "the uplink of leaf switch 2 (node-40 to node-59), outgoing" in places(
        collsim, "infiniband-hdr", "node-41", "node-0")


def test_no_route_is_asked_for_that_the_platform_lacks(collsim):
    apart = ("".join(f'<host id="{name}" speed="1Gf"/>' for name in "abc") +
             '<link id="l" bandwidth="1GBps" latency="1us"/>'
             '<route src="a" dst="b"><link_ctn id="l"/></route>')
    assert places(collsim, apart, "a", "b") == {"link l on the way from a to b"}
