#include "calibrate/unknowns.h"

#include "calibrate/segments.h"
#include "model/local_cost.h"

#include <math.h>

#define MAX_TYPICAL_CALL 3e-6
#define DEFAULT_GROWTH 1.15 /* of the flight time, when the size doubles */

/* Work slows as a node's buffers outgrow a core's cache, the shared cache, and the reach of the
 * TLB. With all three, the rates are near the defaults of model/table.c. */
static const struct {
    int from, to; /* octaves */
    double prior; /* seconds more per byte */
} spill_steps[] = {{20, 24, 2e-11}, {24, 27, 3e-11}, {27, 30, 1e-11}};

/* A fault takes a microsecond for a page of 4 KiB, and next to nothing with huge pages or an
 * allocator that keeps its memory, so the prior is wide. Of the two kinds of model/pages.h, memory
 * from the heap faults less surely, and its unknown is a factor of the other's, up to a limit. */
#define TYPICAL_TOUCH_RATE 8e9
#define SLOWEST_HEAP_RATE 6e9

enum {
    TOUCH_HEAP,
    TOUCH_MAPPED,
    TOUCH_KINDS
};

/* Costs per message, and costs per byte, have no part in such a time. */
enum {
    HUGE_MESSAGE = 1 << 20,
    TINY_MESSAGE = 64,
    TINY_BUFFERS = 16 << 10
};

static uint32_t octaves_around(int64_t bytes)
{
    double octave = CLAMP(log2((double)MAX(bytes, 1)), FIRST_OCTAVE, LAST_OCTAVE);
    return 1U << (int)floor(octave) | 1U << (int)ceil(octave);
}

void activity_add(activity *a, const collsim_schedule *s)
{
    const collsim_call *call = &s->call;
    const collsim_topology *t = call->topology;
    int64_t scratch = s->scratch * call->element_size;

    if (scratch_kept(s) < scratch)
        a->work |= scratch < ALWAYS_MAPPED ? WORK_FAULTS : WORK_MAPS;
    if (t->fullest > 1)
        a->work |= WORK_SHARES_NODE;
    a->buffers = MAX(a->buffers, buffers_on_node(s));
    for (const step *next = s->steps; next < s->steps + s->length; next++) {
        if (next->kind == STEP_COMBINE)
            a->work |= WORK_REDUCES;
        if (next->kind == STEP_COPY || (next->kind != STEP_WAIT && next->payload == PAYLOAD_LIST))
            a->work |= WORK_COPIES;
        if (next->kind != STEP_SEND)
            continue;

        bool inside = t->node_of[next->peer] == t->node_of[call->rank];
        int64_t bytes = step_bytes(s, next);
        a->work |= inside ? WORK_INSIDE_NODE : WORK_BETWEEN_NODES;
        a->work |= (inside ? WORK_SENDS_INSIDE : WORK_SENDS_BETWEEN)
                   << step_stream(s, next).protocol;
        a->octaves |= inside ? 0 : octaves_around(bytes);
        a->injected += inside ? 0 : (double)bytes / t->nodes;
        a->smallest = a->largest ? MIN(a->smallest, bytes) : bytes;
        a->largest = MAX(a->largest, bytes);
    }
}

static bool is_per_message(fit_target which)
{
    return which == FIT_LATENCY || which == FIT_FAR_LATENCY || which == FIT_SEND ||
           which == FIT_ISEND || which == FIT_RECV || which == FIT_NODE_LATENCY ||
           which == fitted_as(PARAMETER(call)) || which == fitted_as(PARAMETER(piece)) ||
           which == fitted_as(PARAMETER(message_rate));
}

bool unknown_matters(const unknowns *u, int index, const activity *a)
{
    struct role role = u->roles[index];

    if (role.needs >= WORK_SENDS_INSIDE)
        return a->work & role.needs;
    /* The first flight time is the links' latency, to which all other latencies are tied. */
    if (role.target == FIT_LATENCY && index > 0 && !(a->octaves & 1U << role.level))
        return false;
    if (role.target == fitted_as(PARAMETER(spill)) &&
        a->buffers <= INT64_C(1) << spill_steps[role.level].from)
        return false;
    if (is_per_message(role.target) ? a->smallest >= HUGE_MESSAGE
                                    : a->largest < TINY_MESSAGE && a->buffers < TINY_BUFFERS)
        return false;
    return !role.needs || a->work & role.needs;
}

/* All unknowns are costs, so that a rate's is its inverse; and back. */
static double as_cost(const machine_parameter *p, double value)
{
    return p->form == FORM_RATES || p->form == FORM_RATE || p->form == FORM_SPEEDUP ? 1 / value
                                                                                    : value;
}

/* A `max` of 0 is no limit. */
static unknown *add(unknowns *u, struct role role, double prior, double spread, double min,
                    double max)
{
    double start = fmax(min, max > 0 ? fmin(prior, max) : prior);

    u->roles[u->count] = role;
    u->values[u->count] = (unknown){start, start, spread, .min = min, .max = max};
    return &u->values[u->count++];
}

static void add_flight_times(unknowns *u, uint32_t octaves, double latency)
{
    for (int octave = FIRST_OCTAVE, last = 0; octave <= LAST_OCTAVE; octave++) {
        if (!(octaves & 1U << octave))
            continue;

        unknown *next =
            add(u, (struct role){FIT_LATENCY, octave, WORK_BETWEEN_NODES}, latency, 2, 0, 0);
        if (last) {
            double growth = pow(DEFAULT_GROWTH, octave - last);
            *next = (unknown){next[-1].value * growth, growth, 0.2 * sqrt(octave - last),
                              .follows = true};
        }
        last = octave;
    }
}

static struct role between_nodes(fit_target which)
{
    return (struct role){which, 0, WORK_BETWEEN_NODES};
}

/* The latency starts from a round of small messages, and no byte is quicker than the NICs. Returns
 * that latency. */
static double add_network(unknowns *u, const model_params *known, const cluster_spec *spec,
                          activity_list activities)
{
    double_list rounds = {0};
    double per_byte = INFINITY;
    uint32_t octaves = 0;
    bool shared = false;

    FOR_EACH (a, activities) {
        octaves |= a->octaves;
        if (!(a->work & WORK_BETWEEN_NODES))
            continue;
        shared |= (a->work & WORK_SHARES_NODE) != 0;
        if (a->largest <= SMALL_MESSAGE)
            APPEND(rounds, a->seconds / a->rounds);
        per_byte = fmin(per_byte, a->seconds / fmax(a->bytes, a->injected));
    }

    double latency = quantile(rounds, 0.5);
    add_flight_times(u, octaves, latency);
    if (spec->bandwidth > 0)
        add(u, between_nodes(FIT_BANDWIDTH), 1 / cluster_spec_injection(spec), 0.1, 0, 0);
    else
        add(u, between_nodes(FIT_BANDWIDTH), 0.8 * per_byte, 1, 0, 1 / 1e5);

    /* A rank's time for a byte over the node's. It may use one of several NICs, or all of them. The
     * search starts from all, where both limits show in the times. With one rank a node, no timing
     * can tell them apart. */
    unknown *flow =
        add(u, between_nodes(FIT_FLOW), sqrt(spec->nics), 0.4 + log(spec->nics) / 3, 1, 0);
    flow->pinned = !shared && spec->bandwidth == 0;
    flow->value = flow->pinned ? flow->prior : 1;
    if (spec->topology == SHAPE_FAT_TREE && known->far_latency == 0)
        add(u, between_nodes(FIT_FAR_LATENCY), 2 * TYPICAL_HOP_SHARE * latency, 1, 0, 0);
    add(u, between_nodes(FIT_SEND), default_send_overhead(latency), 1, 10e-9, 0);
    add(u, between_nodes(FIT_RECV), RECV_OVERHEAD_SHARE * default_send_overhead(latency), 0.5,
        10e-9, 0);
    add(u, (struct role){FIT_RECV, 1, WORK_BETWEEN_NODES}, EAGER_COPY_SECONDS, 0.7, 0, 1 / 500e6);
    return latency;
}

/* What a ping-pong or a stream between two ranks cannot show. */
static void add_beyond_one_pair(unknowns *u, const model_params *known, bool many_peers)
{
    /* One rank may not have filled the NICs, but cannot outdo them. */
    add(u, between_nodes(FIT_BANDWIDTH), known->injection, 0.4, 0, fastest_wire(known));

    /* A factor of the time in a nonblocking send, which is no part of a ping-pong. */
    if (many_peers || known->basis[FIT_SEND] == BASIS_ASSUMED)
        add(u, between_nodes(FIT_ISEND), 1, 0.7, 0.1, 20);
}

static void add_inside(unknowns *u, const model_params *known)
{
    const struct {
        fit_target target;
        double prior, spread, min, max;
    } costs[] = {
        {FIT_NODE_LATENCY, known->node_latency, 0.5, 50e-9, 50e-6},
        {FIT_NODE_BANDWIDTH, 1 / known->node_bandwidth, 0.4, 1 / 100e9, 1 / 200e6},
        {FIT_NODE_SMALL, known->node_small, 0.7, 0, 1 / 100e6},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(costs); i++)
        if (known->basis[costs[i].target] == BASIS_ASSUMED)
            add(u, (struct role){costs[i].target, 0, WORK_INSIDE_NODE}, costs[i].prior,
                costs[i].spread, costs[i].min, costs[i].max);
}

/* It starts from what `known` has, or else from the table. */
static unknown *add_parameter(unknowns *u, const machine_parameter *p, const model_params *known,
                              double latency)
{
    curve own = parameter_curve(p, &known->model);
    double typical = own.length ? curve_at(&own, 0) : p->fit.typical;
    double ends[] = {as_cost(p, p->fit.min), as_cost(p, p->fit.max)};

    return add(u, (struct role){fitted_as(p), 0, p->fit.needs},
               typical > 0 ? as_cost(p, typical) : fmin(latency / 2, MAX_TYPICAL_CALL),
               p->fit.spread, fmin(ends[0], ends[1]), fmax(ends[0], ends[1]));
}

/* STREAM's figure is a close guide, but messages may pass through memory more or less often than
 * the model has it. The memory cannot be slower than the messages that were timed. */
static void add_memory(unknowns *u, const model_params *known)
{
    const machine_parameter *p = PARAMETER(memory_bandwidth);

    if (known->basis[fitted_as(p)] == BASIS_GIVEN)
        return;

    unknown *memory = add_parameter(u, p, known, 0);
    memory->max = fmax(memory->value, fmin(memory->max, 1 / known->least_memory));
    if (known->basis[fitted_as(p)] == BASIS_FITTED)
        memory->spread /= 2;
}

static void add_local_work(unknowns *u, const model_params *known, double latency, bool collectives)
{
    const machine_parameter *touch = PARAMETER(touch), *spill = PARAMETER(spill);

    add_memory(u, known);
    for (const machine_parameter *p = machine_parameters; p->name; p++)
        if (p->fit.spread > 0 && known->basis[fitted_as(p)] == BASIS_ASSUMED &&
            p != PARAMETER(memory_bandwidth) && (collectives || p != PARAMETER(call)))
            add_parameter(u, p, known, latency);

    add(u, (struct role){fitted_as(touch), TOUCH_HEAP, WORK_FAULTS}, 1, 1, 0, 10);
    add(u, (struct role){fitted_as(touch), TOUCH_MAPPED, WORK_MAPS | WORK_FAULTS},
        1 / TYPICAL_TOUCH_RATE, 1.5, 0, 1 / 200e6);

    /* Rates that were measured by size already have much of the slowing. */
    double left = known->basis[fitted_as(PARAMETER(reduce))] == BASIS_FITTED ? 0.2 : 1;
    for (int i = 0; i < (int)G_N_ELEMENTS(spill_steps); i++)
        add(u, (struct role){fitted_as(spill), i, spill->fit.needs}, left * spill_steps[i].prior, 1,
            0, 1 / 1e9);
}

void unknowns_choose(unknowns *u, const model_params *known, const cluster_spec *spec,
                     activity_list activities, timed_kinds timed)
{
    double latency = known->flight.length ? one_way_seconds(known, 0) : 0;

    u->count = 0;
    if (known->flight.length)
        add_beyond_one_pair(u, known, timed.many_peers);
    else
        latency = add_network(u, known, spec, activities);

    /* The time of a byte each way, over that of a byte one way. */
    add(u, between_nodes(FIT_DUPLEX), 1, 0.4, 1, 2);
    add_inside(u, known);
    add_local_work(u, known, latency, timed.collectives);
}

/* Linear in the size between the unknown flight times, which come first, and level outside them. */
static double flight_at(const unknowns *u, double bytes)
{
    int i = 0;

    for (; u->roles[i + 1].target == FIT_LATENCY; i++) {
        double from = ldexp(1, u->roles[i].level), to = ldexp(1, u->roles[i + 1].level);
        if (bytes < to)
            return u->values[i].value + (u->values[i + 1].value - u->values[i].value) *
                                            fmax(0, bytes - from) / (to - from);
    }
    return u->values[i].value;
}

/* Stairs that stay where they are whatever the values, with the powers of two in their middles. */
static curve flight_stairs(const unknowns *u)
{
    curve stairs = {0};
    int64_t above = 0;

    for (int thirds = 3 * FIRST_OCTAVE; thirds <= 3 * LAST_OCTAVE;) {
        int stride = thirds < 3 * 6 ? 3 : 1; /* below 64 bytes, the size hardly matters */

        curve_append(&stairs, above, flight_at(u, exp2(thirds / 3.0)), 0);
        above = (int64_t)exp2((thirds + stride / 2.0) / 3);
        thirds += stride;
    }
    return stairs;
}

/* From the unknowns of its steps, in order. */
static curve spill_rates(const unknown *steps)
{
    curve rates = constant_curve(0);

    for (int octave = spill_steps[0].from; octave < spill_steps[2].to; octave++) {
        double per_byte = 0;
        for (size_t i = 0; i < G_N_ELEMENTS(spill_steps); i++) {
            double share =
                (octave + 1.0 - spill_steps[i].from) / (spill_steps[i].to - spill_steps[i].from);
            per_byte += steps[i].value * CLAMP(share, 0, 1);
        }
        curve_append(&rates, INT64_C(1) << octave, 1 / per_byte, 0);
    }
    return rates;
}

static void apply_parameter(machine_model *m, const machine_parameter *p, const unknown *first)
{
    if (p == PARAMETER(spill))
        m->spill = spill_rates(first);
    else if (p == PARAMETER(touch))
        m->touch = (curve){
            TOUCH_KINDS,
            {{0, fmax(SLOWEST_HEAP_RATE, 1 / first[TOUCH_MAPPED].value) / first[TOUCH_HEAP].value,
              0},
             {ALWAYS_MAPPED - 1, 1 / first[TOUCH_MAPPED].value, 0}}};
    else
        parameter_set(p, m, as_cost(p, first->value));
}

/* For the first unknown of a target. Those that it depends on come before it. */
static void apply_target(const unknowns *u, int index, model_params *fit)
{
    machine_model *m = &fit->model;
    fit_target which = u->roles[index].target;
    double value = u->values[index].value;

    switch (which) {
    case FIT_LATENCY:
        fit->flight = flight_stairs(u);
        break;
    case FIT_BANDWIDTH:
        fit->injection = value;
        break;
    case FIT_DUPLEX:
        m->duplex_rate = value > 1 ? 2 / (value * fit->injection) : 0;
        break;
    case FIT_FLOW:
        fit->wire = constant_curve(value * fit->injection);
        break;
    case FIT_FAR_LATENCY: /* until the overheads are known, only what it adds */
        fit->far_latency = value;
        break;
    case FIT_SEND:
        m->send = m->isend = constant_curve(value);
        break;
    case FIT_ISEND:
        curve_scale(&m->isend, value);
        break;
    case FIT_RECV:
        m->recv = (curve){1, {{0, value, u->values[index + 1].value}}};
        break;
    case FIT_NODE_LATENCY:
        fit->node_latency = value;
        break;
    case FIT_NODE_BANDWIDTH:
        fit->node_bandwidth = 1 / value;
        break;
    case FIT_NODE_SMALL:
        fit->node_small = value;
        break;
    default:
        apply_parameter(m, &machine_parameters[which - FIT_TABLE], &u->values[index]);
    }
}

void unknowns_apply(const unknowns *u, model_params *fit)
{
    bool far_was_known = fit->far_latency > 0;

    for (int i = 0; i < u->count; i++) {
        fit_target which = u->roles[i].target;

        if (i == 0 || which != u->roles[i - 1].target)
            apply_target(u, i, fit);
        if (!u->values[i].pinned)
            fit->basis[which == FIT_ISEND ? FIT_SEND : which] = BASIS_FITTED;
    }
    if (!far_was_known && fit->far_latency > 0)
        fit->far_latency += one_way_seconds(fit, 0);
}
