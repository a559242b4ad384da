#include "model/local_cost.h"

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

int64_t buffers_on_node(const collsim_schedule *s)
{
    const collsim_call *call = &s->call;
    const collsim_topology *t = call->topology;
    int ranks = t ? t->first[t->node_of[call->rank] + 1] - t->first[t->node_of[call->rank]] : 1;
    int64_t elements = call->input.count + call->output.count + s->scratch;

    return (int64_t)fmin(1e18, (double)elements * (double)call->element_size * ranks);
}

double meter_prepare(work_meter *meter, const machine_model *m, const collsim_schedule *s)
{
    const collsim_call *call = &s->call;
    int64_t scratch = s->scratch * call->element_size;
    bool entering = !meter->model && call->size > 1;

    meter->model = m;
    meter->spill = seconds_per_byte(&m->spill, buffers_on_node(s));
    meter->touch = scratch_kept(s) < scratch ? seconds_per_byte(&m->touch, scratch) : 0;
    return entering ? m->call : 0;
}

static double copying(const work_meter *meter, int64_t bytes)
{
    return copy_seconds(meter->model, bytes) + (double)bytes * meter->spill;
}

double meter_step(work_meter *meter, const collsim_schedule *s, const step *t)
{
    int64_t bytes = step_bytes(s, t);
    double faults = meter->touch > 0 ? (double)pages_touch(&meter->pages, s, t) * meter->touch : 0;

    if (t->kind == STEP_COMBINE)
        return faults + reduce_seconds(meter->model, bytes) + (double)bytes * meter->spill;
    if (t->kind == STEP_COPY || (t->kind == STEP_SEND && t->payload == PAYLOAD_LIST))
        return faults + copying(meter, bytes);
    return faults;
}

double meter_arrival(const work_meter *meter, const collsim_schedule *s, const step *recv)
{
    return recv->payload == PAYLOAD_LIST ? copying(meter, step_bytes(s, recv)) : 0;
}
