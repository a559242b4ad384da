<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<!-- 256 nodes of 32 cores on one switch.
     Between near nodes: 2.660913us over two links, and 9.117037GBps each way for all of a node's ranks.
     Inside a node: 200ns, and 5GBps for a lone pair of ranks. -->
<platform version="4.1">
  <config>
    <prop id="smpi/lat-factor" value="0:1;38:1.010271;61:1.030814;87:1.041493;106:1.054948;130:1.0719;159:1.131772;197:1.207206;244:1.302247;303:1.345388;378:1.399743;472:1.468225;590:1.46816;740:1.468096;928:1.468032;1165:1.467968;1464:1.467904;1840:1.467839;2314:1.467775;2912:1.467711;3665:1.467648;4613:1.467584;5808:1.46752;7314:1.467457;9211:1.551416;11601:1.662502;14612:1.802461;18406:1.978799;23186:2.200971;29208:2.48089;32783:3.455595;36796:3.455564;46356:3.455533;58401:3.455504;73577:3.64711;92697:4.392273;116787:5.331121;147139:6.513994;185379:8.00432;233559:9.882015;294262:10.38996;370743:11.02994;467103:11.83625;588509:12.29753;741471:12.8787;934191:13.61093"/>
    <prop id="smpi/bw-factor" value="0:1"/>
    <prop id="network/crosstraffic" value="0"/>
    <prop id="network/TCP-gamma" value="0"/>
    <prop id="smpi/os" value="0:2e-07:0"/>
    <prop id="smpi/ois" value="0:2e-07:0;32767:0:0"/>
    <prop id="smpi/or" value="0:1e-07:7e-11"/>
    <prop id="smpi/async-small-thresh" value="32768"/>
    <prop id="smpi/send-is-detached-thresh" value="32768"/>
  </config>
  <zone id="world" routing="Full">
    <prop id="collsim/memory-bandwidth" value="1.131371e+11"/>
    <prop id="collsim/nic-rate" value="9.117037e+09"/>
    <prop id="collsim/message-rate" value="1.5e+07"/>
    <prop id="collsim/node-eager-limit" value="4096"/>
    <prop id="collsim/reduce-rate" value="0:4.856997e+09"/>
    <prop id="collsim/copy-rate" value="0:2e+10"/>
    <prop id="collsim/spill-rate" value="0:0;1048576:1.260106e+11;2097152:6.300531e+10;4194304:4.200354e+10;8388608:3.150265e+10;16777216:2.395591e+10;33554432:1.932615e+10;67108864:1.619607e+10;134217728:1.536649e+10;268435456:1.461774e+10;536870912:1.393857e+10"/>
    <prop id="collsim/touch-rate" value="0:8e+09;33554431:8e+09"/>
    <prop id="collsim/call-overhead" value="2.258958e-06"/>
    <prop id="collsim/piece-overhead" value="1.5e-08"/>
    <prop id="collsim/node-time" value="0:5e-07:6e-10;4096:2.1384e-06:2e-10"/>
    <prop id="collsim/cache-speedup" value="1.5"/>
    <prop id="collsim/flow-rate" value="0:9.117037e+09"/>
    <prop id="collsim/basis" value="calibrated"/>
    <prop id="collsim/valid-up-to" value="268435456"/>
    <prop id="collsim/model-error" value="0.25"/>
    <prop id="collsim/assumed" value="both ways, flow rate, eager limit, send overhead, receive overhead, node latency, node bandwidth, node eager rate, copy rate, first touch, call overhead, piece overhead, memory bandwidth, cache speed-up, message rate"/>
    <prop id="collsim/description" value="256 nodes of 32 cores on one switch"/>
    <prop id="collsim/source" value="LUMI with Cray MPICH, on 16 nodes with one rank each. Timed by Daniele De Sensi, Saverio Pasqualoni and colleagues (2025), whose raw results are in HLC-Lab/pico on GitHub (MIT licence). The node count, the cores and the single switch are not the machine&apos;s."/>
    <prop id="collsim/command" value="collsim calibrate lumi-calibrate.csv --nodes 256"/>
    <cluster id="cluster" prefix="node-" suffix="" radical="0-255" core="32" speed="30Gf"
             bw="9.117037GBps" lat="1.3304565us" loopback_bw="5GBps" loopback_lat="200ns"/>
  </zone>
</platform>
