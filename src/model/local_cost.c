#include "model/local_cost.h"

#include "base/arith.h"
#include "schedule/call.h"

#include "model/gpu.h"

#include <math.h>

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

/* Work on data in a core's own caches or on a GPU, and free work, leave the node's memory alone. */
static core_work passing_over(const node_model *node, double seconds, double traffic,
                              double working_set)
{
    if (!node->detailed || node->gpus || seconds <= 0)
        return (core_work){.seconds = seconds};
    return (core_work){seconds, traffic * cache_misses(node, working_set) / node->memory_bandwidth};
}

core_work reduce_work(const node_model *node, int64_t bytes)
{
    return passing_over(node, reduce_seconds(node->model, bytes), REDUCE_PASSES * (double)bytes,
                        2 * (double)bytes * node->ranks);
}

core_work copy_work(const node_model *node, int64_t bytes)
{
    return passing_over(node, copy_seconds(node->model, bytes), COPY_PASSES * (double)bytes,
                        2 * (double)bytes * node->ranks);
}

/* Nothing reads or writes the gaps between listed blocks, and a trace does not hold their sizes. */
static int64_t without_gaps(collsim_range buffer, collsim_blocks blocks, int size)
{
    return blocks.counts && buffer.count > 0 ? min64(blocks_total(blocks, size), buffer.count)
                                             : buffer.count;
}

int64_t buffers_on_node(const collsim_schedule *s)
{
    const collsim_call *call = &s->call;
    const collsim_topology *t = call->topology;
    int ranks = t ? t->first[t->node_of[call->rank] + 1] - t->first[t->node_of[call->rank]] : 1;
    int64_t elements = without_gaps(call->input, call->input_blocks, call->size) +
                       without_gaps(call->output, call->output_blocks, call->size) + s->scratch;

    return (int64_t)fmin(1e18, (double)elements * (double)call->element_size * ranks);
}

static bool is_in_kernel(const work_meter *meter, const collsim_schedule *s, const step *t)
{
    return meter->node->gpus && step_stream(s, t).protocol != COLLSIM_PLAIN;
}

/* A kernel reduces and copies the data as it sends them, at the channels' rate. */
static bool is_part_of_send(const collsim_schedule *s, const step *t)
{
    const step *end = s->steps + s->streams[t->stream].end;

    while (t < end && (t->kind == STEP_COPY || t->kind == STEP_COMBINE))
        t++;
    return t < end && t->kind == STEP_SEND;
}

core_work meter_prepare(work_meter *meter, const node_model *node, const collsim_schedule *s)
{
    const machine_model *m = node->model;
    const collsim_call *call = &s->call;
    int64_t scratch = s->scratch * call->element_size;
    bool entering = !meter->node && call->size > 1;

    meter->node = node;
    meter->buffers = buffers_on_node(s);
    meter->spill = seconds_per_byte(&m->spill, meter->buffers);
    meter->touch = scratch_kept(s) < scratch ? seconds_per_byte(&m->touch, scratch) : 0;
    return (core_work){.seconds = entering ? fmax(m->call, gpu_launch_seconds(node, s)) : 0};
}

static core_work metered(const work_meter *meter, const step *t, int64_t bytes)
{
    const node_model *node = meter->node;
    bool reduces = t->kind == STEP_COMBINE, packs = !reduces && t->kind != STEP_COPY;
    int pieces = t->payload == PAYLOAD_RANGE ? 1 : t->items, calls = packs ? 1 : pieces;
    double seconds = calls * (reduces ? reduce_seconds : copy_seconds)(node->model, bytes / calls) +
                     (double)bytes * meter->spill;

    if (node->detailed && seconds > 0)
        seconds += pieces * node->model->piece;
    return passing_over(node, seconds, (reduces ? REDUCE_PASSES : COPY_PASSES) * (double)bytes,
                        (double)meter->buffers);
}

static bool is_packed(const step *transfer)
{
    return transfer->payload == PAYLOAD_LIST || transfer->payload == PAYLOAD_SPAN;
}

core_work meter_step(work_meter *meter, const collsim_schedule *s, const step *t)
{
    if (is_in_kernel(meter, s, t)) {
        if (t->kind == STEP_RECV || is_part_of_send(s, t))
            return (core_work){0};
        return (t->kind == STEP_COPY ? copy_work : reduce_work)(meter->node, step_bytes(s, t));
    }

    double fresh = meter->touch > 0 ? (double)pages_touch(&meter->pages, s, t) : 0;
    core_work faults = /* the kernel clears each page */
        passing_over(meter->node, fresh * meter->touch, fresh, (double)meter->buffers);

    if (t->kind == STEP_COMBINE || t->kind == STEP_COPY || (t->kind == STEP_SEND && is_packed(t)))
        return work_sum(faults, metered(meter, t, step_bytes(s, t)));
    return faults;
}

core_work meter_arrival(const work_meter *meter, const collsim_schedule *s, const step *recv)
{
    return is_packed(recv) ? metered(meter, recv, step_bytes(s, recv)) : (core_work){0};
}
