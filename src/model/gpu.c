#include "model/gpu.h"

#include "base/arith.h"
#include "schedule/schedule.h"
#include "schedule/topology.h"

#include <math.h>

#define LONGEST_SLICE 1048576.0 /* bytes of a channel that fill a buffer before it is sent */

/* The share of data in what a protocol sends. The rest is flags. */
static const double payload_share[NCCL_PROTOCOLS] = {1.0 / 2, 15.0 / 16, 1};

/* Between GPUs, LL's stores of 16 bytes also fill the link's packets badly. NCCL's tuning model
 * gives it 33 to 39% of NVLink in every generation. */
#define LL_LINK_SHARE 0.37

collsim_gpus model_gpus(const machine_model *m)
{
    collsim_gpus gpus = {
        .count = (int)m->gpus,
        .rails = (int)min64(m->rails, m->gpus),
        .rail_rate = m->port_rate,
        .generation = (int)m->gpu_generation,
        .nvlinks = (int)m->nvlinks,
        .channels = (int)m->nccl_channels,
    };

    for (int i = 0; i < NCCL_PROTOCOLS; i++)
        gpus.protocols |= (m->nccl_protocols[i] > 0) << i;
    return gpus.count ? gpus : (collsim_gpus){0};
}

int gpu_rail(const node_model *node, int index)
{
    return node->gpus ? rail_of_gpu(index, node->gpus, node->rails) : 0;
}

int gpu_rails_in_use(const node_model *node)
{
    return gpu_rail(node, max_int(min_int(node->ranks, node->gpus), 1) - 1) + 1;
}

bool gpu_runs_as_kernel(const node_model *node, const collsim_schedule *s)
{
    return node->gpus && s->streams && s->streams[1].kind.protocol != COLLSIM_PLAIN;
}

/* Each channel is a thread block, which must be started and fetch its work. Streams with one tag
 * are halves of the same channels. */
double gpu_launch_seconds(const node_model *node, const collsim_schedule *s)
{
    const machine_model *m = node->model;
    const collsim_topology *t = s->call.topology;
    double seconds = 0, proxy = (t ? t->nodes : s->call.size) > 1 ? m->proxy_launch : 0;

    for (int i = 1; node->gpus && i <= s->last_stream; i++) {
        const stream_steps *stream = &s->streams[i];

        if (stream->kind.protocol == COLLSIM_PLAIN)
            continue;
        if (stream->leader == i)
            seconds += m->launch[stream->kind.protocol - COLLSIM_LL] - m->channel_launch + proxy;
        if (stream->leader == i || stream->kind.tag != stream[-1].kind.tag)
            seconds += max_int(s->folded, 1) * stream->kind.channels * m->channel_launch;
    }
    return seconds;
}

static double link_seconds(const node_model *node, double bytes)
{
    return bytes / node->loopback.bandwidth;
}

static void load_links(message_cost *cost, const node_model *node, double bytes)
{
    cost->bandwidth_factor = 1;
    for (int end = 0; end < ENDS; end++)
        cost->load[end][RESOURCE_FLOW] = link_seconds(node, bytes);
}

/* Without NVLink, the way to the NIC is the GPU's only link too. */
static void load_rails(message_cost *cost, const node_model *const ends[ENDS], double bytes)
{
    const node_model *from = ends[END_SENDER];

    for (int end = 0; end < ENDS; end++) {
        if (!ends[end]->gpus)
            continue;
        cost->load[end][RESOURCE_NIC] = nic_seconds(ends[end], bytes);
        if (!ends[end]->model->nvlinks)
            cost->load[end][RESOURCE_FLOW] = link_seconds(ends[end], bytes);
    }
    cost->relay_load = link_seconds(from, bytes);

    /* A link stands for the cables of all rails, of which only those in use can carry anything. */
    if (from->model->rail_optimized)
        cost->bandwidth_factor *= (double)gpu_rails_in_use(from) / from->rails;
}

/* Each end's host takes a third of the latency to start or to see the copy. */
void gpu_price_link(message_cost *cost, const node_model *node)
{
    double part = node->loopback.latency / 3;

    load_links(cost, node, (double)cost->wire_bytes);
    cost->send_overhead = part;
    cost->recv_overhead = cost->detached ? part : 0;
    cost->own_latency = node->loopback.latency - cost->send_overhead - cost->recv_overhead;
}

void gpu_price_rails(message_cost *cost, const node_model *from, const node_model *to)
{
    load_rails(cost, (const node_model *[]){from, to}, (double)cost->wire_bytes);
    cost->relay_latency = from->loopback.latency + cost->relay_load;
}

/* The channels write straight into the receiver's buffer, and so take their time while the link
 * does. To another node they first fill a buffer, on whichever GPU has the NIC, and a thread of the
 * host then sends that. */
message_cost gpu_price_nccl(const node_model *from, const node_model *to,
                            const message_spec *message)
{
    const machine_model *m = from->model;
    collsim_stream stream = message->part.stream;
    int p = (int)stream.protocol - COLLSIM_LL;
    message_cost cost = {
        .way = from == to ? WAY_MEMORY : WAY_NETWORK,
        .queued = true,
        .folded = message->part.folded,
        .wire_bytes = message->bytes + ENVELOPE_BYTES,
        .bandwidth_factor = payload_share[p],
        .least_seconds = (double)message->bytes / (stream.channels * m->channel_rate[p]),
    };
    double bytes = (double)cost.wire_bytes / payload_share[p];

    if (from == to) {
        load_links(&cost, from,
                   stream.protocol == COLLSIM_LL ? (double)cost.wire_bytes / LL_LINK_SHARE : bytes);
        cost.own_latency = m->link_step[p];
        return cost;
    }
    load_rails(&cost, (const node_model *[]){from, to}, bytes);
    cost.own_latency =
        m->network_step[p] + fmin(cost.least_seconds, LONGEST_SLICE / m->channel_rate[p]);
    cost.bandwidth_factor /= max_int(cost.folded, 1);
    cost.near_latency = m->near_latency;
    cost.latency_factor = 1;
    cost.hop_factor = m->near_latency > 0 ? m->hop_factor : 1;
    return cost;
}
