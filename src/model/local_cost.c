#include "model/local_cost.h"

#include <math.h>

static bool is_rate(const curve *c)
{
    for (int i = 0; i < c->length; i++)
        if (c->ranges[i].constant < 0 || c->ranges[i].slope != 0)
            return false;
    return true;
}

bool local_cost_read(property_reader *property, const void *platform, local_cost *result,
                     problem *why)
{
    const struct {
        const char *name, *otherwise;
        curve *value;
        bool rate;
    } costs[] = {
        {REDUCE_RATE_PROPERTY, DEFAULT_REDUCE_RATE, &result->reduce, true},
        {COPY_RATE_PROPERTY, DEFAULT_COPY_RATE, &result->copy, true},
        {SPILL_RATE_PROPERTY, "", &result->spill, true},
        {TOUCH_RATE_PROPERTY, "", &result->touch, true},
        {CALL_OVERHEAD_PROPERTY, "", &result->call, false},
        {NODE_OVERHEAD_PROPERTY, "", &result->node, false},
    };

    for (size_t i = 0; i < sizeof costs / sizeof *costs; i++) {
        const char *name = costs[i].name, *text = property(platform, name);
        problem cause;

        if (!curve_parse(text ? text : costs[i].otherwise, costs[i].value, &cause))
            return fail(why, cause.kind, "%s: %s", name, cause.text);
        if (costs[i].rate && !is_rate(costs[i].value))
            return fail(why, PROBLEM_INPUT, "%s: each size takes one rate, which is not negative",
                        name);
    }
    return true;
}

static double seconds_per_byte(const curve *rates, int64_t bytes)
{
    double rate = curve_at(rates, bytes);
    return rate > 0 ? 1 / rate : 0;
}

double reduce_seconds(const local_cost *rates, int64_t bytes)
{
    return (double)bytes * seconds_per_byte(&rates->reduce, bytes);
}

double copy_seconds(const local_cost *rates, int64_t bytes)
{
    return (double)bytes * seconds_per_byte(&rates->copy, bytes);
}

double node_seconds(const local_cost *rates, int64_t bytes)
{
    return fmax(0, curve_at(&rates->node, bytes));
}

int64_t buffers_on_node(const collsim_schedule *s)
{
    const collsim_call *call = &s->call;
    const collsim_topology *t = call->topology;
    int ranks = t ? t->first[t->node_of[call->rank] + 1] - t->first[t->node_of[call->rank]] : 1;
    int64_t elements = call->input.count + call->output.count + s->scratch;

    return (int64_t)fmin(1e18, (double)elements * (double)call->element_size * ranks);
}

double meter_prepare(work_meter *meter, const local_cost *rates, const collsim_schedule *s)
{
    const collsim_call *call = &s->call;
    int64_t scratch = s->scratch * call->element_size;
    bool entering = !meter->rates && call->size > 1;

    meter->rates = rates;
    meter->spill = seconds_per_byte(&rates->spill, buffers_on_node(s));
    meter->touch = scratch_kept(s) < scratch ? seconds_per_byte(&rates->touch, scratch) : 0;
    return entering ? fmax(0, curve_at(&rates->call, 0)) : 0;
}

static double copying(const work_meter *meter, int64_t bytes)
{
    return copy_seconds(meter->rates, bytes) + (double)bytes * meter->spill;
}

double meter_step(work_meter *meter, const collsim_schedule *s, const step *t)
{
    int64_t bytes = step_bytes(s, t);
    double faults = meter->touch > 0 ? (double)pages_touch(&meter->pages, s, t) * meter->touch : 0;

    if (t->kind == STEP_COMBINE)
        return faults + reduce_seconds(meter->rates, bytes) + (double)bytes * meter->spill;
    if (t->kind == STEP_COPY || (t->kind == STEP_SEND && t->payload == PAYLOAD_LIST))
        return faults + copying(meter, bytes);
    return faults;
}

double meter_arrival(const work_meter *meter, const collsim_schedule *s, const step *recv)
{
    return recv->payload == PAYLOAD_LIST ? copying(meter, step_bytes(s, recv)) : 0;
}
