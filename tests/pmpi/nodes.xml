<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<!-- Every parameter of a node in use, with little enough memory and NIC that ranks contend. -->
<platform version="4.1">
  <config>
    <prop id="smpi/lat-factor" value="0:1;8015:3"/>
    <prop id="smpi/bw-factor" value="0:1"/>
    <prop id="smpi/async-small-thresh" value="8000"/>
    <prop id="smpi/send-is-detached-thresh" value="8000"/>
  </config>
  <zone id="world" routing="Full">
    <prop id="collsim/node-time" value="0:4e-7:2e-10;4096:1e-6:1e-10"/>
    <prop id="collsim/node-eager-limit" value="300"/>
    <prop id="collsim/memory-bandwidth" value="2e10"/>
    <prop id="collsim/cache-size" value="1e6"/>
    <prop id="collsim/cache-speedup" value="3"/>
    <prop id="collsim/message-rate" value="4e6"/>
    <prop id="collsim/nic-rate" value="8e9"/>
    <prop id="collsim/duplex-rate" value="12e9"/>
    <prop id="collsim/flow-rate" value="0:2e9;20000:5e9"/>
    <prop id="collsim/near-latency" value="1e-6"/>
    <prop id="collsim/hop-factor" value="0.5"/>
    <prop id="collsim/touch-rate" value="0:0;10000:4e9"/>
    <prop id="collsim/call-overhead" value="3e-7"/>
    <cluster id="cluster" prefix="node-" suffix="" radical="0-15" core="4" speed="20Gf"
             bw="10GBps" lat="500ns" bb_bw="20GBps" bb_lat="300ns"
             loopback_bw="10GBps" loopback_lat="400ns"/>
  </zone>
</platform>
