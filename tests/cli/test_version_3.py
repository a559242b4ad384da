"""What version 3 of SimGrid's format allowed keeps its meaning, or is refused with the cause."""

import pytest

MEGABYTE = 10**6
CONFIG = ('<config><prop id="smpi/lat_factor" value="0:1"/><prop id="smpi/bw_factor" value="0:1"/>'
          '<prop id="network/fullduplex" value="0"/><prop id="TCP_gamma" value="0"/></config>')
PAIR = ('<host id="a" power="2Gf" {a}/><host id="b" power="2Gf" {b}/>\n'
        '<link id="l" bandwidth="1E8" latency="1E-5" {link}/>{more}'
        '<route src="a" dst="b"><link_ctn id="l"/></route>')
CLUSTER = '<cluster id="c" prefix="n" suffix="" radical="0-1" power="1E9" bw="1E8" lat="5E-6" {}/>'
PEER = '<peer id="{}" power="1E9" bw_in="2E8" bw_out="1E8" lat="1E-3" coordinates="{}"/>'


def zone(body, routing="Full", name="z"):
    return f'<AS id="{name}" routing="{routing}">{body}</AS>'


def pair(a="", b="", link="", more=""):
    return PAIR.format(a=a, b=b, link=link, more=more)


def write(collsim, body):
    (collsim.folder / "p.xml").write_text(f'<platform version="3">{CONFIG}\n{body}</platform>')
    (collsim.folder / "half").write_text("0 5E7\n")
    (collsim.folder / "parts").mkdir()
    for name, text in {"outer": '<?xml version="1.0"?>\n<!-- ours --><include file="inner"/>',
                       "inner": CLUSTER.format(""), "wrong": "\n\n" + CLUSTER.format('cores="2"'),
                       "whole": f'<platform version="3">{zone(pair(), name="y")}</platform>',
                       "loop": '<include file="loop"/>'}.items():
        (collsim.folder / "parts" / name).write_text(text)


CASES = {
    "defaults": (zone(pair('availability="1.0" state="ON" availability_file="" state_file=""',
                           link='state="ON" state_file=""')), "a b", 1e-5, 1e8),
    "off": (zone(pair(more='<host id="a0" power="1" state="OFF"><prop id="k" value="v"/></host>'
                      '<link id="m" bandwidth="1" state="OFF"/>'
                      '<route src="a" dst="a0"><link_ctn id="m"/></route>')), "a b", 1e-5, 1e8),
    "storage": (zone('<storage_type id="t" model="m" size="1"><model_prop id="a" value="b"/>'
                     '</storage_type><gpu name="g"/>' + pair().replace(
                         "/>", '><mstorage typeId="t" name="/"/></host>', 1)), "a b", 1e-5, 1e8),
    "cluster": (CLUSTER.format('availability_file="" state_file="gone"'), "n0 n1", 1e-5, 1e8),
    "nested includes": (zone('<include file="parts/outer"></include>'), "n0 n1", 1e-5, 1e8),
    "included platform": ('<include file="parts/whole"/>', "a b", 1e-5, 1e8),
    "link's trace": (zone(pair(more='<trace id="t" file="half" periodicity="1"/><trace_connect '
                               'kind="BANDWIDTH" trace="t" element="l"/>')), "a b", 1e-5, 5e7),
    "both ways": (zone(pair(more='<link id="m" bandwidth="1"/><route src="b" dst="a">'
                            '<link_ctn id="m"/></route>'), "Floyd"), "a b", 1e-5, 1e8),
    "vivaldi": (zone(PEER.format("a", "0 0 -1") + PEER.format("b", "3 4 0"), "Vivaldi"),
                "a b", (5 + 1 + 2) * 1e-3, 1e8),
    "peers": (zone(PEER.format("a", "") + PEER.format("b", "") + '<link id="l" bandwidth="1E9"/>'
                   '<ASroute src="a" dst="b" gw_src="router_a" gw_dst="router_b">'
                   '<link_ctn id="l"/></ASroute>'), "peer_a peer_b", 2e-3, 1e8),
    "no routing": (zone('<AS id="x"><host id="a" power="1"/></AS>'
                        '<AS id="y"><host id="b" power="1"/><host id="c" power="1"/></AS>'
                        '<link id="l" bandwidth="1E8" latency="1E-5"/><ASroute src="x" dst="y" '
                        'gw_src="a" gw_dst="b"><link_ctn id="l"/></ASroute>'), "a b", 1e-5, 1e8),
    "bypass": (zone(zone('<host id="a" power="1"/>', name="x")
                    + zone('<host id="b" power="1"/>', name="y")
                    + '<link id="l" bandwidth="1"/><link id="m" bandwidth="1E8" latency="1E-5"/>'
                    '<ASroute src="x" dst="y" gw_src="a" gw_dst="b"><link_ctn id="l"/></ASroute>'
                    '<bypassRoute src="x" dst="y" gw_src="a" gw_dst="b"><link_ctn id="m"/>'
                    '</bypassRoute>'), "a b", 1e-5, 1e8),
}


@pytest.mark.parametrize("body, hosts, latency, bandwidth", CASES.values(), ids=CASES)
def test_it_means_the_same_here_and_upgraded_under_smpirun(
        collsim, time_pairs, body, hosts, latency, bandwidth):
    expected = pytest.approx(latency + (MEGABYTE + 16) / bandwidth, 1e-6)
    write(collsim, body)
    row, = collsim.json("compare", "bcast", "-p", "p.xml", "-n", 2, "-s", MEGABYTE, "-a",
                        "linear")["results"]
    assert row["seconds"] == expected

    collsim("platform", "upgrade", "p.xml")
    (_, seconds), = time_pairs("p.xml", MEGABYTE, hosts=hosts.split(), quiet=False)
    assert seconds == expected


@pytest.mark.parametrize("a, more", [
    ('availability="0.25"', ""),
    ("", '<trace id="t" periodicity="-1">0 0.25</trace>'
     '<trace_connect kind="POWER" trace="t" element="a"/>')])
def test_a_share_of_the_speed_slows_computation(collsim, a, more):
    write(collsim, zone(pair(a, more=more)))
    (collsim.folder / "trace").write_text("collsim-trace 1\nranks 1\n0 compute 1Gflop\n")
    row, = collsim.json("replay", "trace", "-p", "p.xml")["results"]
    assert row["seconds"] == pytest.approx(1e9 / 0.5e9)


@pytest.mark.parametrize("body, words", [
    (zone(pair(link='state="OFF"')), "p.xml:3: link 'l' is OFF"),
    (zone(pair('state="DOWN"')), "write ON or OFF"),
    (zone(pair('state="OFF" state_file="half"')), "cannot follow a profile"),
    (zone(pair('availability="0"')), "write a number above 0"),
    (zone(pair('availability="0.5" availability_file="half"')), "with the event '0 0.5'"),
    (CLUSTER.format('availability_file="load_${radical}"'), "a speed_file each"),
    (zone(pair(), "RuleBased"), "no longer has RuleBased"),
    (zone(pair().replace("2Gf", "$rand(r)")), "no longer draws speeds"),
    (zone('<include file="parts/wrong"/>'), "parts/wrong:3: <cluster> has no attribute 'cores'"),
    (zone('<include file="parts/loop"/>'), "does not include itself"),
])
def test_what_cannot_be_kept_is_refused(collsim, body, words):
    write(collsim, body)
    assert words in collsim("platform", "show", "p.xml", status=2).stderr
