#include "model/local_cost.h"

#include <math.h>

/* The reads and writes of each byte. */
enum {
    COPY_PASSES = 2,
    REDUCE_PASSES = 3
};

static double seconds_per_byte(const curve *rates, int64_t bytes)
{
    double rate = curve_at(rates, bytes);
    return rate > 0 ? 1 / rate : 0;
}

double reduce_seconds(const machine_model *m, int64_t bytes)
{
    return (double)bytes * seconds_per_byte(&m->reduce, bytes);
}

double copy_seconds(const machine_model *m, int64_t bytes)
{
    return (double)bytes * seconds_per_byte(&m->copy, bytes);
}

static core_work on_two_buffers(const node_model *node, int64_t bytes, double seconds, int passes)
{
    return (core_work){seconds, memory_seconds(node, seconds > 0 ? (double)bytes * passes : 0,
                                               2 * (double)bytes * node->ranks)};
}

core_work reduce_work(const node_model *node, int64_t bytes)
{
    return on_two_buffers(node, bytes, reduce_seconds(node->model, bytes), REDUCE_PASSES);
}

core_work copy_work(const node_model *node, int64_t bytes)
{
    return on_two_buffers(node, bytes, copy_seconds(node->model, bytes), COPY_PASSES);
}

int64_t buffers_on_node(const collsim_schedule *s)
{
    const collsim_call *call = &s->call;
    const collsim_topology *t = call->topology;
    int ranks = t ? t->first[t->node_of[call->rank] + 1] - t->first[t->node_of[call->rank]] : 1;
    int64_t elements = call->input.count + call->output.count + s->scratch;

    return (int64_t)fmin(1e18, (double)elements * (double)call->element_size * ranks);
}

core_work meter_prepare(work_meter *meter, const node_model *node, const collsim_schedule *s)
{
    const machine_model *m = node->model;
    const collsim_call *call = &s->call;
    int64_t scratch = s->scratch * call->element_size, buffers = buffers_on_node(s);
    bool entering = !meter->node && call->size > 1;

    meter->node = node;
    hack_ws = (double)buffers;
    meter->spill = seconds_per_byte(&m->spill, buffers);
    meter->touch = scratch_kept(s) < scratch ? seconds_per_byte(&m->touch, scratch) : 0;
    meter->memory = memory_seconds(node, 1, (double)buffers);
    if (X(PRIV, 1) && node->detailed)
        meter->memory = (1e-6 + cache_misses(node, (double)buffers)) / node->memory_bandwidth;
    return (core_work){.seconds = entering ? m->call : 0};
}

/* Work that reads and writes each byte so many times. */
static core_work passing_over(const work_meter *meter, const step *t, int64_t bytes, double seconds, double passes)
{
    int pieces = t->payload == PAYLOAD_LIST && t->kind != STEP_COPY && t->kind != STEP_COMBINE ? t->items : 1;

    return (core_work){seconds + (double)bytes * meter->spill + (meter->node->detailed ? pieces * meter->node->model->piece : 0),
                       passes * (double)bytes * meter->memory};
}

static core_work copying(const work_meter *meter, const step *t, int64_t bytes)
{
    return passing_over(meter, t, bytes, copy_seconds(meter->node->model, bytes), X(CP, 2));
}

core_work meter_step(work_meter *meter, const collsim_schedule *s, const step *t)
{
    int64_t bytes = step_bytes(s, t);
    double fresh = meter->touch > 0 ? (double)pages_touch(&meter->pages, s, t) : 0;
    core_work faults = {fresh * meter->touch, X(TP, 1) * fresh * meter->memory}; /* pages are cleared */

    if (t->kind == STEP_COMBINE)
        return work_sum(faults,
                        passing_over(meter, t, bytes, reduce_seconds(meter->node->model, bytes), X(RP, 3)));
    if (t->kind == STEP_COPY || (t->kind == STEP_SEND && t->payload == PAYLOAD_LIST))
        return work_sum(faults, copying(meter, t, bytes));
    return faults;
}

core_work meter_arrival(const work_meter *meter, const collsim_schedule *s, const step *recv)
{
    return recv->payload == PAYLOAD_LIST ? copying(meter, recv, step_bytes(s, recv)) : (core_work){0};
}
