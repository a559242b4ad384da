#include "model/message.h"

#include <math.h>

/* The time that load adds to a byte is taken to grow with the share of other cores that compute. */
static double loaded_rate(const node_model *node, bool inside)
{
    int others = node->busy_cores - 1;

    return others > 0 ? node->model->loaded_rates[inside] * fmax(node->cores - 1, others) / others
                      : 0;
}

message_cost message_price(const node_model *from, const node_model *to, int64_t bytes,
                           send_mode mode, bool blocking)
{
    const machine_model *m = from->model;
    bool inside = from == to, synchronous = mode == SEND_SYNCHRONOUS;
    message_cost cost = {
        .eager = !synchronous && bytes < m->eager_below,
        .detached = mode == SEND_BUFFERED || (!synchronous && bytes < m->detached_below),
        .send_work = inside ? fmax(0, curve_at(&m->node_send, bytes)) : 0,
        .latency_factor = curve_at(&m->latency_factor, bytes + ENVELOPE_BYTES),
        .bandwidth_factor = curve_at(&m->bandwidth_factor, bytes + ENVELOPE_BYTES),
        .wire_bytes = bytes + ENVELOPE_BYTES,
        .max_rate = loaded_rate(from, inside),
    };

    /* As in SMPI, a blocking rendezvous has no overheads: its latency factor stands for them. */
    if (!blocking || cost.detached || synchronous)
        cost.send_overhead = curve_at(blocking ? &m->send : &m->isend, bytes);
    if (cost.detached)
        cost.recv_overhead = curve_at(&to->model->recv, bytes);
    return cost;
}

message_cost message_best_case(const node_model *from, const node_model *to)
{
    const curve *factors[] = {&from->model->latency_factor, &from->model->bandwidth_factor};
    message_cost best = message_price(from, to, 0, SEND_STANDARD, true);

    for (int k = 0; k < 2; k++) {
        for (int i = 0; i < factors[k]->length; i++) {
            int64_t bytes = factors[k]->ranges[i].above + 1 - ENVELOPE_BYTES;
            message_cost cost = message_price(from, to, bytes > 0 ? bytes : 0, SEND_STANDARD, true);

            best.latency_factor = fmin(best.latency_factor, cost.latency_factor);
            best.bandwidth_factor = fmax(best.bandwidth_factor, cost.bandwidth_factor);
        }
    }
    return best;
}
