<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<!-- 2 nodes of 32 cores on one switch.
     Between near nodes: 1us over two links, and 12.5GBps each way for all of a node's ranks.
     A message of up to 2500 bytes spends 200ns of that latency at its sender.
     Inside a node: 300ns, and 10GBps for each pair of ranks, out of 60GBps. -->
<platform version="4.1">
  <config>
    <prop id="smpi/lat-factor" value="0:0.8;2516:1"/>
    <prop id="smpi/bw-factor" value="0:1"/>
    <prop id="network/crosstraffic" value="0"/>
    <prop id="network/TCP-gamma" value="0"/>
    <prop id="smpi/os" value="0:2e-07:0;2500:0:0"/>
    <prop id="smpi/ois" value="0:2e-07:0;2500:0:0"/>
  </config>
  <zone id="world" routing="Full">
    <prop id="collsim/description" value="2 nodes of 32 cores on one switch, EDR InfiniBand"/>
    <prop id="collsim/basis" value="nominal"/>
    <prop id="collsim/source" value="Not measured. The bandwidth is the data rate of InfiniBand 4x EDR. The latency is an estimate for such networks. Other figures are those in the command, or else defaults."/>
    <prop id="collsim/command" value="collsim platform new --nodes 2 --network edr --memory-bandwidth 60GBps"/>
    <zone id="cluster" routing="Cluster">
      <router id="node-cluster_router"/>
      <link id="cluster-pair" bandwidth="10GBps" latency="300ns" sharing_policy="FATPIPE"/>
      <host id="node-0" core="32" speed="30Gf"/>
      <link id="card-0" bandwidth="12.5GBps" latency="500ns" sharing_policy="SPLITDUPLEX"/>
      <link id="memory-0" bandwidth="60GBps" latency="0s" sharing_policy="SHARED"/>
      <host_link id="node-0" up="card-0_UP" down="card-0_DOWN"/>
      <host id="node-1" core="32" speed="30Gf"/>
      <link id="card-1" bandwidth="12.5GBps" latency="500ns" sharing_policy="SPLITDUPLEX"/>
      <link id="memory-1" bandwidth="60GBps" latency="0s" sharing_policy="SHARED"/>
      <host_link id="node-1" up="card-1_UP" down="card-1_DOWN"/>
      <route src="node-0" dst="node-0"><link_ctn id="cluster-pair"/><link_ctn id="memory-0"/></route>
      <route src="node-1" dst="node-1"><link_ctn id="cluster-pair"/><link_ctn id="memory-1"/></route>
    </zone>
  </zone>
</platform>
