<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<!-- The dahu cluster of Grid'5000: 32 nodes of two 16-core Xeon Gold 6130 on one Omni-Path switch.
     The network is what the command below fits to a ping-pong. The rest was added from these figures:

       dgemm on one core takes 2.4 us + 7.34e-11 s x MNK       speed, blas-latency
       7.04e-11 at the 5th percentile, 7.82e-11 at the 95th    blas-spread
       256 MiB inside an idle node take 58 ms                  loopback_bw, copy-rate
       beside dgemm, 141 ms between nodes and 152 ms inside    loaded-rates

     No timing of HPL went into it. -->
<platform version="4.1">
  <config>
    <prop id="smpi/lat-factor" value="0:1;23:1.150226;31:1.321913;39:1.4936;47:1.246206;50:1.244941;52:1.254531;72:1.273234;110:1.396754;355:1.38855;405:1.53008;759:1.529543;769:1.527065;953:1.492861;1402:1.571999;1881:1.798161;2393:2.039858;2939:2.298003;3522:2.573509;4145:2.862723;4789:1.962288;6583:2.226079;7715:2.420426;8207:0.2268924;10878:0.7112694;13907:0.996287;14233:2.634205;15814:0.1496993;25195:0.3644534;32783:0.6653063;41554:2.084525;51491:3.533178;60651:0.9462509;63892:2.377309;65551:42.86925;69272:97.16859;207314:113.611;215467:113.6109;223655:113.6108;231878:113.6107;235856:90.0722;400347:130.0269;409864:130.027;419381:130.0272;420853:130.0274"/>
    <prop id="smpi/bw-factor" value="0:1;8207:0.6540213;14233:0.958389;15814:0.7484897;25195:0.8076835;32783:0.7343497;60651:0.7968363;65551:0.4360804;69272:0.8764474;207314:1;235856:0.8493401;400347:1"/>
    <prop id="network/crosstraffic" value="0"/>
    <prop id="network/TCP-gamma" value="0"/>
    <prop id="smpi/os" value="0:1.760287e-07:3.599058e-09;34:3.019957e-07:0;36:2.584246e-07:0;56:2.60794e-07:0;94:2.723552e-07:0;339:2.546662e-07:8.170466e-11;389:3.013195e-07:0;753:2.546662e-07:8.170466e-11;4773:0:1.442364e-10;7699:2.173373e-07:1.168812e-10;8191:2.680927e-06:6.203337e-11;14217:3.842382e-06:3.586289e-12;15798:3.468179e-06:2.755631e-11;25179:3.746148e-06:2.623928e-11;32767:6.941735e-06:5.401177e-11;60635:1.135885e-05:0"/>
    <prop id="smpi/ois" value="0:4.250742e-07:2.058937e-10;2734:2.071971e-07:1.104976e-10;16383:3.180816e-06:2.858033e-11;60635:4.913784e-06:0;65535:0:0"/>
    <prop id="smpi/or" value="0:1.017562e-06:7.382586e-09;31:1.043267e-06:8.257324e-09;34:1.322758e-06:0;36:1.36486e-06:0;56:1.359699e-06:0;94:1.33014e-06:0;339:1.180021e-06:4.151209e-10;389:1.306022e-06:0;753:1.232955e-06:7.744944e-11;937:1.256389e-06:5.750373e-11;4773:1.494974e-06:3.509759e-11;7699:2.014332e-06:0;8191:0:0"/>
    <prop id="smpi/async-small-thresh" value="65536"/>
    <prop id="smpi/send-is-detached-thresh" value="65536"/>
  </config>
  <zone id="world" routing="Full">
    <prop id="collsim/memory-bandwidth" value="1.131371e+11"/>
    <prop id="collsim/nic-rate" value="1.225163e+10"/>
    <prop id="collsim/message-rate" value="1.5e+07"/>
    <prop id="collsim/node-eager-limit" value="4096"/>
    <prop id="collsim/reduce-rate" value="0:5e+09"/>
    <prop id="collsim/copy-rate" value="4.628e9"/>
    <prop id="collsim/touch-rate" value="0:0;33554431:4e+09"/>
    <prop id="collsim/piece-overhead" value="1.5e-08"/>
    <prop id="collsim/node-time" value="0:5e-07:2.160761e-10;4096:5e-07:2.160761e-10"/>
    <prop id="collsim/cache-speedup" value="1.5"/>
    <prop id="collsim/flow-rate" value="0:1.225163e+10;8207:8.012828e+09;14233:1.174183e+10;15814:9.17022e+09;25195:9.89544e+09;32783:8.996982e+09;60651:9.762545e+09;65551:5.342697e+09;69272:1.073791e+10;207314:1.225163e+10;235856:1.04058e+10;400347:1.225163e+10"/>
    <prop id="collsim/blas-latency" value="2.4e-6"/>
    <prop id="collsim/blas-spread" value="0.959,1.065"/>
    <prop id="collsim/loaded-rates" value="1.904e9,1.766e9"/>
    <prop id="collsim/basis" value="calibrated"/>
    <prop id="collsim/valid-up-to" value="924162125"/>
    <prop id="collsim/model-error" value="0.3"/>
    <prop id="collsim/assumed" value="both ways, node latency, reduce rate, copy rate, first touch, piece overhead, memory bandwidth, cache speed-up, message rate"/>
    <prop id="collsim/description" value="Grid'5000 dahu: 32 nodes of 32 cores on one Omni-Path switch"/>
    <prop id="collsim/source" value="Ping-pong, dgemm and large transfers measured by Tom Cornebize, 2018-2020 (github.com/Ezibenroc/thesis)."/>
    <prop id="collsim/command" value="collsim calibrate dahu-pingpong.csv --nodes 32 --cores 32 --speed 27.25Gf --node-bandwidth 4.628GBps"/>
    <cluster id="cluster" prefix="node-" suffix="" radical="0-31" core="32" speed="27.25Gf"
             bw="12.25163GBps" lat="72.5375ns" loopback_bw="4.628GBps" loopback_lat="50ns"/>
  </zone>
</platform>
