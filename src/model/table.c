/* The table of the machine's parameters. The defaults of SMPI's settings are SimGrid's. */
#include "model/parameters.h"

#include <math.h>

#define AT(member) offsetof(machine_model, member)
#define OF_NODE (PARAMETER_LOCAL_COST | PARAMETER_NODE)

const machine_parameter machine_parameters[] = {
    {"smpi/lat-factor", AT(latency_factor), FORM_FACTORS, "factor",
     "0:2.01467;257:1.95341;732:1.9503;1426:1.61075;3484:1.88101;5776:2.18796;9376:2.59299;"
     "15424:3.48845;65472:11.6436",
     "multiplies latency, by size", .flags = PARAMETER_FACTOR, .aliases = "network/latency-factor"},

    {"smpi/bw-factor", AT(bandwidth_factor), FORM_FACTORS, "factor",
     "0:0.812084;257:0.338112;732:0.341987;1426:0.608902;3484:0.77493;5776:1.08739;9376:0.58729;"
     "15424:0.697866;65472:0.940694",
     "multiplies bandwidth, by size", .range = {{.min = 1e-9}}, .flags = PARAMETER_FACTOR,
     .aliases = "network/bandwidth-factor"},

    {"smpi/os", AT(send), FORM_TIMES, "seconds", "0:0:0", "sender's time in a small blocking send",
     .range = {{.min = -INFINITY}}, .flags = PARAMETER_PER_HOST},

    {"smpi/ois", AT(isend), FORM_TIMES, "seconds", "0:0:0", "sender's time in a nonblocking send",
     .range = {{.min = -INFINITY}}, .flags = PARAMETER_PER_HOST},

    {"smpi/or", AT(recv), FORM_TIMES, "seconds", "0:0:0", "receiver's time for a small message",
     .range = {{.min = -INFINITY}}, .flags = PARAMETER_PER_HOST},

    {"smpi/async-small-thresh", AT(eager_below), FORM_BYTES, "bytes", "0",
     "smaller messages leave before their receive", .range = {{0, INT32_MAX}},
     .aliases = "smpi/async-small-thres"},

    {"smpi/send-is-detached-thresh", AT(detached_below), FORM_BYTES, "bytes", "65536",
     "smaller sends return at once", .range = {{0, INT32_MAX}},
     .aliases = "smpi/send-is-detached-thres"},

    /* The defaults are for one core of a current server, on data that is not in its cache; a
     * reduction reads two streams where a copy reads one. Calibration starts from the rates in the
     * cache, as it fits the spill rate too. */
    {"collsim/reduce-rate", AT(reduce), FORM_RATES, "bytes per second", "5e9",
     "a core's rate of reducing, by size", .flags = PARAMETER_LOCAL_COST,
     .stock_misses = "The time of reducing: SMPI's own collectives reduce for free, as does "
                     "--no-local-cost.",
     .fit = {"reduce rate", 10e9, 0.5, WORK_REDUCES, 500e6, 200e9}},

    {"collsim/copy-rate", AT(copy), FORM_RATES, "bytes per second", "1e10",
     "a core's rate of copying, by size", .flags = PARAMETER_LOCAL_COST | PARAMETER_MEASURED,
     .stock_misses = "The time of copying, likewise.",
     .fit = {"copy rate", 20e9, 0.6, WORK_COPIES, 1e9, 200e9}},

    {"collsim/spill-rate", AT(spill), FORM_RATES, "bytes per second", "0",
     "slows both, by the size of a node's buffers",
     .flags = PARAMETER_LOCAL_COST | PARAMETER_MEASURED,
     .stock_misses = "The slower work on buffers that outgrow the caches.",
     .fit = {"out of cache", .needs = WORK_REDUCES | WORK_COPIES}},

    {"collsim/touch-rate", AT(touch), FORM_RATES, "bytes per second", "0",
     "rate of page faults, by a rank's scratch size",
     .flags = PARAMETER_LOCAL_COST | PARAMETER_MEASURED,
     .stock_misses = "The page faults in fresh scratch buffers.", .fit.label = "first touch"},

    {"collsim/call-overhead", AT(call), FORM_NUMBER, "seconds", "0",
     "a rank's time to enter a collective", .flags = PARAMETER_LOCAL_COST,
     .stock_misses = "The fixed time of entering a collective.",
     .fit = {"call overhead", .spread = 0.8, .max = 1e-3}},

    {"collsim/piece-overhead", AT(piece), FORM_NUMBER, "seconds", "15e-9",
     "a core's time for each separate piece that it copies, packs or reduces",
     .flags = OF_NODE | PARAMETER_MEASURED,
     .fit = {"piece overhead", 15e-9, 0.5, WORK_REDUCES | WORK_COPIES, 1e-9, 1e-6}},

    {"collsim/node-time", AT(node_time), FORM_TIMES, "seconds", "",
     "a lone message inside a node, by size; else that of the loopback link", .flags = OF_NODE},

    {"collsim/node-eager-limit", AT(node_eager_below), FORM_BYTES, "bytes", "0",
     "smaller sends inside a node return at once; 0 is the limit between nodes",
     .range = {{0, INT32_MAX}}, .flags = OF_NODE},

    {"collsim/memory-bandwidth", AT(memory_bandwidth), FORM_RATE, "bytes per second", "0",
     "a node's reads and writes together, as STREAM counts them; 0 is by its cores",
     .range = {{.min = 1e6}}, .flags = OF_NODE,
     .fit = {"memory bandwidth", .spread = 0.4, .needs = WORK_SHARES_NODE, 5e9, 5e12}},

    {"collsim/cache-size", AT(cache_size), FORM_NUMBER, "bytes", "0",
     "all of a node's caches; 0 is 1 MiB for each core", .range = {{.min = 4096}},
     .flags = OF_NODE},

    {"collsim/cache-speedup", AT(cache_speedup), FORM_SPEEDUP, "factor", "1.5",
     "multiplies the memory bandwidth for data that fit the caches", .range = {{.min = 1}},
     .flags = OF_NODE, .fit = {"cache speed-up", 1.5, 0.6, WORK_SHARES_NODE, 1, 10}},

    {"collsim/message-rate", AT(message_rate), FORM_RATE, "messages per second", "15e6",
     "a node's NICs together, each way", .range = {{.min = 1e3}}, .flags = OF_NODE,
     .fit = {"message rate", 15e6, 0.7, WORK_BETWEEN_NODES, 1e5, 2e9}},

    {"collsim/nic-rate", AT(nic_rate), FORM_RATE, "bytes per second", "0",
     "a node's NICs together, each way", .range = {{.min = 1e4}}, .flags = OF_NODE},

    {"collsim/duplex-rate", AT(duplex_rate), FORM_RATE, "bytes per second", "0",
     "a node's NICs, both ways together", .range = {{.min = 1e4}}, .flags = OF_NODE},

    {"collsim/flow-rate", AT(flow_rate), FORM_FACTORS, "bytes per second", "0",
     "one rank's messages between nodes, each way, by size; replaces smpi/bw-factor",
     .range = {{.min = 1e4}}, .flags = OF_NODE},

    {"collsim/near-latency", AT(near_latency), FORM_NUMBER, "seconds", "0",
     "the part of a route's latency that smpi/lat-factor multiplies; 0 is all", .flags = OF_NODE},

    {"collsim/hop-factor", AT(hop_factor), FORM_NUMBER, "factor", "1",
     "multiplies the rest of a route's latency", .flags = OF_NODE},

    {"collsim/memory-size", AT(memory_size), FORM_NUMBER, "bytes", "0",
     .meaning = "a node's memory; 0 is unknown"},

    /* With the defaults, dgemm has 64, 80, 91 and 98% of its speed at inner dimensions of 16, 32,
     * 64 and 128. OpenBLAS on one core of a server was measured at 65, 79, 92 and 98%. */
    {"collsim/dgemm-overhead", AT(dgemm_overhead), FORM_NUMBER, "flops", "19.5",
     "dgemm's time to load and store an entry of its result", .fit.label = "dgemm overhead"},

    {"collsim/dgemm-block", AT(dgemm_block), FORM_NUMBER, "columns", "192",
     "the least dimension at which dgemm has the core's speed", .range = {{.min = 1}},
     .fit.label = "dgemm block"},

    {"collsim/blas-latency", AT(blas_latency), FORM_NUMBER, "seconds", "0",
     .meaning = "time of a dgemm or dtrsm besides its work"},

    {"collsim/blas-spread", AT(blas_spread), FORM_PAIR, "ratios", "1,1",
     "dgemm's time on the 5th and 95th percentile of nodes, over the median",
     .range = {{0.5, 1}, {.min = 1}}},

    {"collsim/loaded-rates", AT(loaded_rates), FORM_PAIR, "bytes per second", "0,0",
     .meaning = "a message's top rate between nodes and inside one, while the other cores run "
                "dgemm"},

    /* From here on, all rows are about GPUs. */
    {"collsim/gpus", AT(gpus), FORM_COUNT, "GPUs", "0",
     "in a node, one for each core; the loopback is then each GPU's own link",
     .range = {{0, 1 << 16}}},

    {"collsim/rails", AT(rails), FORM_COUNT, "NICs", "1",
     "in a node with GPUs; each has an equal share of the NICs' rates",
     .range = {{1, COLLSIM_MAX_RAILS}}},

    {"collsim/rail-optimized", AT(rail_optimized), FORM_COUNT, "yes or no", "0",
     "1 if a message first moves to the receiver's rail", .range = {{0, 1}}},

    /* NCCL chooses by nominal figures, so these stay as they are when the others are fitted. */
    {"collsim/gpu-generation", AT(gpu_generation), FORM_COUNT, "compute capability", "8",
     "for NCCL's choices: 7 for V100, up to 10 for B200", .range = {{7, 10}}},

    {"collsim/nvlinks", AT(nvlinks), FORM_COUNT, "links", "0",
     "for NCCL's choices: a GPU's NVLinks", .range = {{0, 72}}},

    {"collsim/port-rate", AT(port_rate), FORM_RATE, "bytes per second", "25e9",
     "for NCCL's choices: the nominal rate of one rail", .range = {{.min = 1e4}}},

    {"collsim/nccl-channels", AT(nccl_channels), FORM_COUNT, "channels", "0",
     "between nodes; 0 is NCCL's own number", .range = {{0, 64}}},

    {"collsim/nccl-protocols", AT(nccl_protocols), FORM_TRIPLE, "yes or no", "0,0,0",
     "1 for each of LL, LL128 and Simple that NCCL may choose; none is its default",
     .range = {{0, 1}}},

    /* The defaults are from NCCL's tuning model, less what a fast network's route adds. */
    {"collsim/nccl-launch", AT(launch), FORM_TRIPLE, "seconds", "6.6e-6,14e-6,8.4e-6",
     "start of a call, for the three protocols", .flags = OF_NODE, .fit.label = "launch"},

    {"collsim/nccl-link-step", AT(link_step), FORM_TRIPLE, "seconds", "0.6e-6,1.6e-6,3.7e-6",
     "latency between two GPUs of a node, likewise", .flags = OF_NODE,
     .fit.label = "step in a node"},

    {"collsim/nccl-network-step", AT(network_step), FORM_TRIPLE, "seconds", "3e-6,5e-6,13e-6",
     "what NCCL adds to a route's latency, likewise", .flags = OF_NODE,
     .fit.label = "step between nodes"},

    {"collsim/nccl-channel-rate", AT(channel_rate), FORM_TRIPLE, "bytes per second",
     "8e9,18e9,20e9", "one channel's data, likewise", .range = {{.min = 1e4}},
     .flags = PARAMETER_LOCAL_COST, .fit.label = "channel rate"},

    {"collsim/nccl-channel-launch", AT(channel_launch), FORM_NUMBER, "seconds", "0.5e-6",
     "what each further channel adds to the start of a call", .flags = OF_NODE},

    {"collsim/nccl-proxy-launch", AT(proxy_launch), FORM_NUMBER, "seconds", "4e-6",
     "what the host's network thread adds to it, on several nodes", .flags = OF_NODE},

    {0},
};

_Static_assert(sizeof machine_parameters / sizeof *machine_parameters <= MAX_PARAMETERS,
               "raise MAX_PARAMETERS");
