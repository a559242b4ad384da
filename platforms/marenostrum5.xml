<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<!-- 256 nodes of 32 cores on one switch.
     Between near nodes: 1.258362us over two links, and 31.7117GBps each way for all of a node's ranks.
     Inside a node: 197.8598ns, and 5GBps for a lone pair of ranks. -->
<platform version="4.1">
  <config>
    <prop id="smpi/lat-factor" value="0:1;27:1.028727;38:1.08618;61:1.201086;87:1.233577;106:1.274514;130:1.326091;159:1.391074;197:1.472947;244:1.576101;303:1.576019;378:1.575936;472:1.575854;590:1.628681;740:1.69796;928:1.785245;1165:1.895218;1464:2.033775;1840:2.208345;2314:2.208264;2912:2.208184;3665:2.208103;4613:2.339959;5808:2.509104;7314:2.722213;9211:2.990714;11601:3.329003;14612:3.755221;18406:4.093242;23186:4.519121;29208:5.055695;32783:7.118545;36796:7.118531;46356:7.118518;58401:7.118505;73577:7.118493;92697:7.118483;116787:7.266354;147139:8.292447;185379:9.585243;233559:11.21406;294262:11.5274;370743:11.92219;467103:12.41958;588509:13.04626;741471:13.83583;934191:14.83062"/>
    <prop id="smpi/bw-factor" value="0:1"/>
    <prop id="network/crosstraffic" value="0"/>
    <prop id="network/TCP-gamma" value="0"/>
    <prop id="smpi/os" value="0:2.021402e-07:0"/>
    <prop id="smpi/ois" value="0:2.021402e-07:0;32767:0:0"/>
    <prop id="smpi/or" value="0:1e-07:7e-11"/>
    <prop id="smpi/async-small-thresh" value="32768"/>
    <prop id="smpi/send-is-detached-thresh" value="32768"/>
  </config>
  <zone id="world" routing="Full">
    <prop id="collsim/memory-bandwidth" value="1.131371e+11"/>
    <prop id="collsim/nic-rate" value="3.17117e+10"/>
    <prop id="collsim/message-rate" value="2.314614e+07"/>
    <prop id="collsim/node-eager-limit" value="4096"/>
    <prop id="collsim/reduce-rate" value="0:1.925607e+10"/>
    <prop id="collsim/copy-rate" value="0:2e+10"/>
    <prop id="collsim/spill-rate" value="0:0;1048576:2e+11;2097152:1e+11;4194304:6.666667e+10;8388608:5e+10;16777216:3.685382e+10;33554432:2.918135e+10;67108864:2.415302e+10;134217728:2.114458e+10;268435456:1.880257e+10;536870912:1.692764e+10"/>
    <prop id="collsim/touch-rate" value="0:6e+09;33554431:4.633697e+09"/>
    <prop id="collsim/call-overhead" value="1.816532e-06"/>
    <prop id="collsim/piece-overhead" value="1.5e-08"/>
    <prop id="collsim/node-time" value="0:5e-07:6e-10;4096:2.1384e-06:2e-10"/>
    <prop id="collsim/cache-speedup" value="1.5"/>
    <prop id="collsim/flow-rate" value="0:2.600779e+10"/>
    <prop id="collsim/basis" value="calibrated"/>
    <prop id="collsim/valid-up-to" value="536870912"/>
    <prop id="collsim/model-error" value="0.25"/>
    <prop id="collsim/assumed" value="both ways, eager limit, receive overhead, node latency, node bandwidth, node eager rate, copy rate, call overhead, piece overhead, memory bandwidth, cache speed-up"/>
    <prop id="collsim/description" value="256 nodes of 32 cores on one switch"/>
    <prop id="collsim/source" value="MareNostrum 5 with Open MPI 4.1.5, on 32 nodes with one rank each. Timed by Daniele De Sensi, Saverio Pasqualoni and colleagues (2025), whose raw results are in HLC-Lab/pico on GitHub (MIT licence). The node count, the cores and the single switch are not the machine&apos;s."/>
    <prop id="collsim/command" value="collsim calibrate marenostrum5-calibrate.csv --nodes 256"/>
    <cluster id="cluster" prefix="node-" suffix="" radical="0-255" core="32" speed="30Gf"
             bw="31.7117GBps" lat="629.181ns" loopback_bw="5GBps" loopback_lat="197.8598ns"/>
  </zone>
</platform>
