"""Machines whose figures are known, and measurements made on them."""

import pytest

MACHINE = """<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <config>
    <prop id="smpi/lat-factor" value="0:1;{eager}:3"/>
    <prop id="smpi/bw-factor" value="0:1"/>
    <prop id="network/crosstraffic" value="0"/>
    <prop id="network/TCP-gamma" value="0"/>
    <prop id="smpi/os" value="0:{send}:0"/>
    <prop id="smpi/ois" value="0:{send}:0"/>
    <prop id="smpi/or" value="0:{recv}:0"/>
    <prop id="smpi/async-small-thresh" value="{eager}"/>
    <prop id="smpi/send-is-detached-thresh" value="{eager}"/>
  </config>
  <zone id="world" routing="Full">
    <prop id="collsim/reduce-rate" value="{reduce}"/>
    <prop id="collsim/copy-rate" value="{copy}"/>
    <prop id="collsim/nic-rate" value="{bandwidth}"/>
    {more}
    <cluster id="cluster" prefix="node-" suffix="" radical="0-31" core="4" speed="1Gf"
             bw="{bandwidth}Bps" lat="{hop}s" loopback_bw="{inside}Bps" loopback_lat="100ns"/>
  </zone>
</platform>
"""


@pytest.fixture
def machine(tmp_path):
    """Writes truth.xml; `more` holds collsim's further properties."""
    def write(more=None, **figures):
        usual = dict(eager=16384, send=3e-7, recv=1e-7, reduce=3e9, copy=8e9, bandwidth=6e9,
                     hop=1e-6, inside=4e9)
        properties = "".join(f'<prop id="collsim/{name}" value="{value}"/>'
                             for name, value in (more or {}).items())
        (tmp_path / "truth.xml").write_text(MACHINE.format(**{**usual, **figures}, more=properties))
        return "truth.xml"
    return write


@pytest.fixture
def calibrate(collsim):
    """Writes fitted.xml; returns the result, with its figures by name."""
    def run(*arguments):
        result = collsim.json("calibrate", "--nodes", 32, "-o", "fitted.xml", *arguments)
        result["figures"] = {item["name"]: item for item in result["figures"]}
        return result
    return run


@pytest.fixture
def setting(collsim):
    """A setting or property of fitted.xml."""
    def read(name):
        result = collsim.json("compare", "barrier", "-p", "fitted.xml", "-n", 2, "-a", "linear")
        return result["platform"]["settings"][name]
    return read
