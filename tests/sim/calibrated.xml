<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<!-- Every part of SMPI's protocol in use: overheads, and eager and detached sends. -->
<platform version="4.1">
  <config>
    <prop id="smpi/os" value="0:2e-6:1e-10;1400:4e-6:8e-11;60000:3e-5:1e-10"/>
    <prop id="smpi/ois" value="0:1.5e-6:1e-10;1400:3e-6:6e-11;60000:4e-6:1e-12"/>
    <prop id="smpi/or" value="0:3e-6:3e-10;1400:7e-6:2e-10;60000:4e-5:9e-10"/>
    <prop id="smpi/lat-factor" value="0:1.2;1400:2.5;60000:4"/>
    <prop id="smpi/bw-factor" value="0:0.3;1400:0.7;60000:0.95"/>
    <prop id="smpi/async-small-thresh" value="8000"/>
    <prop id="smpi/send-is-detached-thresh" value="100000"/>
  </config>
  <zone id="world" routing="Full">
    <prop id="collsim/reduce-rate" value="0:8e9;30000:2e9"/>
    <prop id="collsim/copy-rate" value="4e9"/>
    <prop id="collsim/spill-rate" value="0:0;100000:6e9"/>
    <prop id="collsim/touch-rate" value="0:0;10000:1e9"/>
    <prop id="collsim/call-overhead" value="2e-6"/>
    <prop id="collsim/node-time" value="0:1e-6:1e-10;10000:4e-6:2e-10"/>
    <cluster id="cluster" prefix="node-" suffix="" radical="0-15" core="2" speed="2Gf"
             bw="1GBps" lat="3us" bb_bw="4GBps" bb_lat="1us"
             loopback_bw="5GBps" loopback_lat="400ns"/>
  </zone>
</platform>
