<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<!-- 4 nodes of 2 GPUs (A100) and 2 NICs in a 1:1 rail-optimized fat tree.
     Between near nodes: 1us over two links, and 50GBps each way for all of a node's ranks.
     A message of up to 10000 bytes spends 200ns of that latency at its sender.
     Inside a node: 2us, and 240GBps for a lone pair of ranks. -->
<platform version="4.1">
  <config>
    <prop id="smpi/lat-factor" value="0:0.7;144:1.2;10016:1.4;32783:6.08752"/>
    <prop id="smpi/bw-factor" value="0:1"/>
    <prop id="network/crosstraffic" value="0"/>
    <prop id="network/TCP-gamma" value="0"/>
    <prop id="smpi/or" value="0:1e-07:7e-11"/>
    <prop id="smpi/send-is-detached-thresh" value="32768"/>
    <prop id="smpi/os" value="0:2e-07:0;10000:0:0"/>
    <prop id="smpi/ois" value="0:2e-07:0;10000:0:0"/>
  </config>
  <zone id="world" routing="Floyd">
    <prop id="collsim/reduce-rate" value="5.43733333e+11"/>
    <prop id="collsim/copy-rate" value="8.156e+11"/>
    <prop id="collsim/piece-overhead" value="5e-06"/>
    <prop id="collsim/memory-bandwidth" value="3.2624e+12"/>
    <prop id="collsim/dgemm-overhead" value="191.270231"/>
    <prop id="collsim/dgemm-block" value="512"/>
    <prop id="collsim/blas-latency" value="5e-06"/>
    <prop id="collsim/gpus" value="2"/>
    <prop id="collsim/rails" value="2"/>
    <prop id="collsim/rail-optimized" value="1"/>
    <prop id="collsim/nvlinks" value="12"/>
    <prop id="collsim/memory-size" value="160000000000"/>
    <prop id="collsim/nic-rate" value="5e+10"/>
    <prop id="collsim/message-rate" value="30000000"/>
    <prop id="collsim/node-eager-limit" value="4096"/>
    <prop id="collsim/near-latency" value="1e-06"/>
    <prop id="collsim/description" value="4 nodes of 2 GPUs (A100) and 2 NICs in a 1:1 rail-optimized fat tree, HDR InfiniBand"/>
    <prop id="collsim/basis" value="nominal"/>
    <prop id="collsim/source" value="Not measured. The bandwidth is the data rate of InfiniBand 4x HDR. The latency is an estimate for such networks. Other figures are those in the command, or else defaults."/>
    <prop id="collsim/command" value="collsim platform new --topology rails --nodes 4 --gpus 2 --gpu a100 --network hdr --nics 2"/>
    <!-- A leaf's uplinks are one link, as if traffic were spread evenly over them. -->
    <zone id="spine" routing="Full"><router id="spine-router"/></zone>
    <cluster id="leaf-0" prefix="node-" suffix="" radical="0-1" core="2" speed="19.5Tf"
             bw="50GBps" lat="500ns" loopback_bw="240GBps" loopback_lat="2us"/>
    <link id="uplink-0" bandwidth="100GBps" latency="150ns" sharing_policy="SPLITDUPLEX"/>
    <cluster id="leaf-1" prefix="node-" suffix="" radical="2-3" core="2" speed="19.5Tf"
             bw="50GBps" lat="500ns" loopback_bw="240GBps" loopback_lat="2us"/>
    <link id="uplink-1" bandwidth="100GBps" latency="150ns" sharing_policy="SPLITDUPLEX"/>
    <zoneRoute src="leaf-0" dst="spine" gw_src="node-leaf-0_router" gw_dst="spine-router">
      <link_ctn id="uplink-0" direction="UP"/>
    </zoneRoute>
    <zoneRoute src="leaf-1" dst="spine" gw_src="node-leaf-1_router" gw_dst="spine-router">
      <link_ctn id="uplink-1" direction="UP"/>
    </zoneRoute>
  </zone>
</platform>
