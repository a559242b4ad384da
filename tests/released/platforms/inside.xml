<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<!-- 2 nodes of 32 cores on one switch.
     Between near nodes: 1.098us over two links, and 11GBps each way for all of a node's ranks.
     Inside a node: 124.19ns, and 16.702GBps for each pair of ranks, however many talk at once. -->
<platform version="4.1">
  <config>
    <prop id="smpi/lat-factor" value="0:1;10361:3.9205;16399:4.098"/>
    <prop id="smpi/bw-factor" value="0:0.22705;10361:1"/>
    <prop id="network/crosstraffic" value="0"/>
    <prop id="network/TCP-gamma" value="0"/>
    <prop id="smpi/os" value="0:1.2993e-07:0"/>
    <prop id="smpi/ois" value="0:1.2993e-07:0"/>
    <prop id="smpi/or" value="0:6.4965e-08:0"/>
    <prop id="smpi/async-small-thresh" value="16384"/>
    <prop id="smpi/send-is-detached-thresh" value="16384"/>
  </config>
  <zone id="world" routing="Full">
    <prop id="collsim/reduce-rate" value="0:5e+09"/>
    <prop id="collsim/copy-rate" value="0:1e+10"/>
    <prop id="collsim/touch-rate" value="0:4e+09"/>
    <prop id="collsim/node-overhead" value="0:2.6499e-08:6.9103e-11;2896:1.5791e-06:-1.5264e-10;10345:1.2196e-06:5.1194e-11;16383:1.3925e-06:5.1194e-11;741455:-5.0561e-07:8.2983e-11"/>
    <prop id="collsim/basis" value="calibrated"/>
    <prop id="collsim/valid-up-to" value="4194304"/>
    <prop id="collsim/assumed" value="eager limit, send overhead, receive overhead, reduce rate, copy rate, first touch"/>
    <prop id="collsim/description" value="2 nodes of 32 cores on one switch"/>
    <prop id="collsim/source" value="Fitted to the measurements in the command."/>
    <prop id="collsim/command" value="collsim calibrate osu.txt --inside-node inside.txt --nodes 2"/>
    <cluster id="cluster" prefix="node-" suffix="" radical="0-1" core="32" speed="30Gf"
             bw="11GBps" lat="549ns" loopback_bw="16.702GBps" loopback_lat="124.19ns"/>
  </zone>
</platform>
