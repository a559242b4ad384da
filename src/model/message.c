#include "model/message.h"

#include "model/gpu.h"

#include <math.h>

/* No MPI is quicker inside a node. A loopback link may be, if it counts on SMPI's overheads. */
#define SHORTEST_INSIDE 150e-9

/* Of a rendezvous's latency: the sender's preparing, and its request's way to the receiver. */
#define HANDSHAKE_SHARE 0.5

static double seconds_at(double rate, double amount)
{
    return rate > 0 ? amount / rate : 0;
}

/* The time that load adds to a byte is taken to grow with the share of other cores that compute. */
static double loaded_rate(const node_model *node, bool inside)
{
    int others = node->busy_cores - 1;

    return others > 0 ? node->model->loaded_rates[inside] * fmax(node->cores - 1, others) / others
                      : 0;
}

/* Each of the node's ranks has at least one such message to send and one to receive. */
static double memory_load(const node_model *node, const message_spec *message, double passes)
{
    double bytes = (double)(message->bytes + ENVELOPE_BYTES);

    return memory_seconds(node, passes * bytes,
                          fmax((double)message->part.buffers, 2 * bytes * node->ranks));
}

/* As SMPI has it. */
static void price_links(message_cost *cost, const node_model *from, const node_model *to,
                        const message_spec *message)
{
    const machine_model *m = from->model;

    cost->latency_factor = cost->hop_factor = curve_at(&m->latency_factor, cost->wire_bytes);
    cost->bandwidth_factor = curve_at(&m->bandwidth_factor, cost->wire_bytes);
    cost->max_rate = loaded_rate(from, from == to);

    /* A blocking rendezvous has no overheads: its latency factor stands for them. */
    if (!message->blocking || cost->detached || message->mode == SEND_SYNCHRONOUS)
        cost->send_overhead = curve_at(message->blocking ? &m->send : &m->isend, message->bytes);
    if (cost->detached)
        cost->recv_overhead = curve_at(&to->model->recv, message->bytes);
}

/* The platform's overhead for a small message, or else a typical one. */
static double overhead_or(const curve *overhead, double typical)
{
    double seconds = curve_at(overhead, 0);

    return seconds > 0 ? seconds : typical;
}

static void load_end(message_cost *cost, int end, const node_model *node,
                     const message_spec *message)
{
    const machine_model *m = node->model;
    double *load = cost->load[end], bytes = (double)cost->wire_bytes;

    if (node->gpus)
        return;
    load[RESOURCE_FLOW] = seconds_at(curve_at(&m->flow_rate, cost->wire_bytes), bytes);
    load[RESOURCE_MEMORY] = memory_load(node, message, 1);
    load[RESOURCE_NIC] = nic_seconds(node, bytes);
    load[RESOURCE_DUPLEX] = seconds_at(m->duplex_rate, bytes);
}

/* Adds the two nodes to what price_links has found. */
static void price_network(message_cost *cost, const node_model *from, const node_model *to,
                          const message_spec *message)
{
    const machine_model *m = from->model;
    double send = overhead_or(&m->isend, TYPICAL_SEND_OVERHEAD);
    double recv = overhead_or(&to->model->recv, RECV_OVERHEAD_SHARE * send);

    load_end(cost, END_SENDER, from, message);
    load_end(cost, END_RECEIVER, to, message);
    if (cost->load[END_SENDER][RESOURCE_FLOW] > 0)
        cost->bandwidth_factor = 1;
    if (m->near_latency > 0) {
        cost->near_latency = m->near_latency;
        cost->hop_factor = m->hop_factor * (cost->detached ? 1 : 3); /* request, answer, data */
    }

    /* What the platform does not charge to a call is a part of its latency. */
    if (!cost->detached) {
        cost->load[END_SENDER][RESOURCE_CORE] = cost->send_overhead > 0 ? 0 : send;
        cost->load[END_RECEIVER][RESOURCE_CORE] = recv;
        return;
    }
    if (cost->send_overhead <= 0)
        cost->own_latency -= cost->send_overhead = send;
    if (curve_at(&to->model->recv, 0) <= 0 && cost->recv_overhead <= 0)
        cost->own_latency -= cost->recv_overhead = recv;
}

/* A small message is copied into a shared buffer by its sender, and out of it by its receiver. A
 * large one is copied by its receiver alone, through the kernel. Sender, receiver and the way
 * between their caches each take a third of the latency. */
static void price_memory(message_cost *cost, const node_model *node, const message_spec *message)
{
    const curve *times = &node->model->node_time;
    const loopback *link = &node->loopback;
    double size = (double)cost->wire_bytes;
    double latency = times->length ? curve_at(times, 0) : fmax(link->latency, SHORTEST_INSIDE);
    double small = link->small * fmin((double)message->bytes, TYPICAL_NODE_EAGER_LIMIT);
    double copying = times->length ? fmax(0, curve_at(times, message->bytes) - latency)
                                   : size / link->bandwidth + small;
    double memory = fmax(memory_load(node, message, MESSAGE_PASSES),
                         node->model->memory_bandwidth > 0 ? 0 : size / link->shared_bandwidth);
    double part = latency / 3;

    cost->bandwidth_factor = 1;
    cost->load[END_SENDER][RESOURCE_FLOW] = seconds_at(loaded_rate(node, true), size);
    if (cost->detached) {
        cost->send_work = cost->recv_work = (core_work){part + copying / 2, memory / 2};
        cost->own_latency = latency - 2 * part;
    } else {
        cost->load[END_SENDER][RESOURCE_CORE] = part;
        cost->load[END_RECEIVER][RESOURCE_CORE] = part + copying;
        cost->load[END_RECEIVER][RESOURCE_MEMORY] = memory;
        cost->own_latency = latency - part;
    }
}

message_cost message_price(const node_model *from, const node_model *to, message_spec message)
{
    const machine_model *m = from->model;
    message_way way = !from->detailed && !to->detailed ? WAY_LINKS
                      : from == to                     ? WAY_MEMORY
                                                       : WAY_NETWORK;
    int64_t limit =
        way == WAY_MEMORY && m->node_eager_below > 0 ? m->node_eager_below : m->detached_below;
    bool waits = message.mode == SEND_SYNCHRONOUS;
    message_cost cost = {
        .way = way,
        .eager = !waits && message.bytes < (way == WAY_LINKS ? m->eager_below : limit),
        .detached = message.mode == SEND_BUFFERED || (!waits && message.bytes < limit),
        .wire_bytes = message.bytes + ENVELOPE_BYTES,
    };

    if (from->gpus && message.part.stream.protocol != COLLSIM_PLAIN)
        return gpu_price_nccl(from, to, &message);
    if (way == WAY_MEMORY && from->gpus)
        gpu_price_link(&cost, from);
    else if (way == WAY_MEMORY)
        price_memory(&cost, from, &message);
    else
        price_links(&cost, from, to, &message);
    if (way == WAY_NETWORK)
        price_network(&cost, from, to, &message);
    if (way == WAY_NETWORK && from->gpus)
        gpu_price_rails(&cost, from, to);
    return cost;
}

static double longest_load(const message_cost *message, node_resource which)
{
    return fmax(message->load[END_SENDER][which], message->load[END_RECEIVER][which]);
}

message_times message_on_route(const message_cost *message, double latency, double bandwidth)
{
    double near = fmin(latency, message->near_latency);
    double bytes = fmax(message_load(message) / bandwidth, longest_load(message, RESOURCE_FLOW));
    double handling =
        fmax(longest_load(message, RESOURCE_CORE), longest_load(message, RESOURCE_NIC));
    message_times times = {
        .latency = message->own_latency + near * message->latency_factor +
                   (latency - near) * message->hop_factor,
    };

    bytes = fmax(bytes, seconds_at(message->max_rate, (double)message->wire_bytes));
    bytes = fmax(bytes, message->least_seconds);
    times.transfer = fmax(fmax(bytes, handling), fmax(longest_load(message, RESOURCE_MEMORY),
                                                      longest_load(message, RESOURCE_DUPLEX)));

    /* A ping-pong's latency already has the handling of one message by NICs and cores. */
    if (message->way == WAY_NETWORK && !message->queued)
        times.latency -= fmax(0, handling - bytes);
    times.latency = fmax(0, times.latency);
    if (message->way != WAY_LINKS && !message->eager && !message->queued)
        times.handshake = times.latency * HANDSHAKE_SHARE;
    return times;
}

double message_alone(const message_cost *message, double latency, double bandwidth)
{
    message_times times = message_on_route(message, latency, bandwidth);

    return work_alone(message->send_work) + message->send_overhead + times.latency +
           times.transfer + work_alone(message->recv_work) + message->recv_overhead;
}
