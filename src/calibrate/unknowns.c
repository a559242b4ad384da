#include "calibrate/unknowns.h"

#include "calibrate/segments.h"
#include "model/local_cost.h"

#include <math.h>

#define DEFAULT_GROWTH 1.15 /* of the flight time, when the size doubles */
#define MAX_UNCERTAINTY 0.6 /* for an unknown to count as fitted */

/* Work slows as a node's buffers outgrow a core's cache, the shared cache, and the reach of the
 * TLB. With all three, the rates are near the defaults of model/table.c. */
static const struct {
    int from, to; /* octaves */
    double prior; /* seconds more per byte */
} spill_steps[] = {{20, 24, 2e-11}, {24, 27, 3e-11}, {27, 30, 1e-11}};

static uint32_t octaves_around(int64_t bytes)
{
    double octave = CLAMP(log2((double)MAX(bytes, 1)), FIRST_OCTAVE, LAST_OCTAVE);
    return 1U << (int)floor(octave) | 1U << (int)ceil(octave);
}

void activity_add(activity *a, const collsim_schedule *s)
{
    const collsim_call *call = &s->call;
    const int *node_of = call->topology->node_of;

    if (scratch_kept(s) < s->scratch * call->element_size)
        a->work |= WORK_FAULTS;
    if (call->topology->fullest > 1)
        a->work |= WORK_SHARES_NODE;
    a->buffers = MAX(a->buffers, buffers_on_node(s));
    for (const step *t = s->steps; t < s->steps + s->length; t++) {
        if (t->kind == STEP_COMBINE)
            a->work |= WORK_REDUCES;
        if (t->kind == STEP_COPY || (t->kind != STEP_WAIT && t->payload == PAYLOAD_LIST))
            a->work |= WORK_COPIES;
        if (t->kind != STEP_SEND)
            continue;
        a->octaves |= octaves_around(step_bytes(s, t));
        a->largest = MAX(a->largest, step_bytes(s, t));
        if (node_of[t->peer] != node_of[call->rank])
            a->injected += (double)step_bytes(s, t) / call->topology->nodes;
        a->work |= node_of[t->peer] == node_of[call->rank] ? WORK_INSIDE_NODE : WORK_BETWEEN_NODES;
    }
}

static bool role_matters(struct role role, const activity *a)
{
    switch (role.target) {
    case FIT_LATENCY:
        return (a->octaves & 1U << role.level) != 0;
    case FIT_BANDWIDTH:
    case FIT_DUPLEX:
    case FIT_FLOW:
    case FIT_FAR_LATENCY:
        return a->work & WORK_BETWEEN_NODES;
    case FIT_NODE_LATENCY:
    case FIT_NODE_BANDWIDTH:
    case FIT_NODE_SMALL:
        return a->work & WORK_INSIDE_NODE;
    case FIT_SEND:
    case FIT_RECV:
        return true;
    default:
        break;
    }

    const machine_parameter *p = &machine_parameters[role.target - FIT_TABLE];
    if (p == PARAMETER(spill) && a->buffers <= INT64_C(1) << spill_steps[role.level].from)
        return false;
    return !p->fit.needs || a->work & p->fit.needs;
}

/* All unknowns are times, so that a rate's is its inverse; and back. */
static double as_time(const machine_parameter *p, double value)
{
    return p->form == FORM_RATES || p->form == FORM_RATE || p == PARAMETER(cache_speedup) ? 1 / value : value;
}

bool unknown_matters(const unknowns *u, int index, const activity *a)
{
    /* The first flight time is the links' latency, to which all other latencies are tied. */
    bool is_base = index == 0 && u->roles[0].target == FIT_LATENCY;
    return is_base || role_matters(u->roles[index], a);
}

static unknown *add(unknowns *u, struct role role, double prior, double spread)
{
    u->roles[u->count] = role;
    u->values[u->count] = (unknown){prior, prior, spread, .uncertainty = 1};
    return &u->values[u->count++];
}

static void add_flight_times(unknowns *u, uint32_t octaves, double latency)
{
    for (int octave = FIRST_OCTAVE, last = 0; octave <= LAST_OCTAVE; octave++) {
        if (!(octaves & 1U << octave))
            continue;
        add(u, (struct role){FIT_LATENCY, octave}, latency, 2);
        if (last) {
            unknown *next = &u->values[u->count - 1];
            double growth = pow(DEFAULT_GROWTH, octave - last);
            *next = (unknown){next[-1].value * growth, growth, 0.2 * sqrt(octave - last), true, .uncertainty = 1};
        }
        last = octave;
    }
}

/* No round is quicker than the latency, and no byte quicker than the link. */
static void add_network(unknowns *u, const model_params *known, const cluster_spec *spec,
                        activity_list activities)
{
    double latency = INFINITY, per_byte = INFINITY;
    uint32_t octaves = 0;

    FOR_EACH (a, activities) {
        octaves |= a->octaves;
        if (a->work & WORK_BETWEEN_NODES) {
            latency = fmin(latency, a->seconds / a->rounds);
            per_byte = fmin(per_byte, a->seconds / fmax(a->bytes, a->injected));
        }
    }
    add_flight_times(u, octaves, latency);

    double injection = spec->bandwidth > 0 ? 1 / cluster_spec_injection(spec) : per_byte * 0.8;
    add(u, (struct role){FIT_BANDWIDTH, 0}, injection, spec->bandwidth > 0 ? 0.1 : 1);
    add(u, (struct role){FIT_FLOW, 0}, fmax(X(FL, 0.05), spec->nics / 2.0 - 1), 1);
    if (spec->topology == SHAPE_FAT_TREE && known->far_latency == 0)
        add(u, (struct role){FIT_FAR_LATENCY, 0}, latency / 2, 1);
}

/* One of the node's starts from what its cores and NICs suggest. */
static void add_parameter(unknowns *u, const machine_parameter *p, const model_params *known,
                          double latency)
{
    curve own = parameter_curve(p, &known->model);
    double typical = p->flags & PARAMETER_NODE || p == PARAMETER(touch) ? curve_at(&own, 0) : p->fit.typical;
    unknown *added = add(u, (struct role){fitted_as(p), 0},
                         typical > 0 ? as_time(p, typical) : latency / 2, p == PARAMETER(touch) ? X(TS, 0.7) : p == PARAMETER(reduce) ? X(RS, 0.6) : p->fit.spread);

    if (p->fit.max > 0) {
        added->min = fmin(as_time(p, p->fit.min), as_time(p, p->fit.max));
        added->max = fmax(as_time(p, p->fit.min), as_time(p, p->fit.max));
    }
}

static void add_hosts(unknowns *u, const model_params *known, double latency)
{
    const struct {
        fit_target target;
        double prior, spread;
    } costs[] = {
        {FIT_SEND, default_send_overhead(latency), 1},
        {FIT_RECV, X(RR, 0.5), X(RRS, 0.5)},
        {FIT_NODE_LATENCY, known->node_latency, X(NLS, 0.5)},
        {FIT_NODE_BANDWIDTH, 1 / known->node_bandwidth, X(NBS, 0.4)},
        {FIT_NODE_SMALL, known->slow_start, 0.7},
    };
    bool network_is_set = known->flight.length > 0; /* and its overheads are part of it */

    for (size_t i = 0; i < G_N_ELEMENTS(costs); i++) {
        fit_target which = costs[i].target;
        bool overhead = which == FIT_SEND || which == FIT_RECV;

        if (known->basis[which] == BASIS_ASSUMED && !(overhead && network_is_set))
            add(u, (struct role){which, 0}, costs[i].prior, costs[i].spread);
    }
    for (const machine_parameter *p = machine_parameters; p->name; p++)
        if (p->fit.spread > 0 && known->basis[fitted_as(p)] == BASIS_ASSUMED)
            add_parameter(u, p, known, latency);

    /* Rates that were measured by size already have much of the slowing. */
    double left = known->basis[fitted_as(PARAMETER(reduce))] == BASIS_FITTED ? 0.2 : 1;
    for (int i = 0; i < (int)G_N_ELEMENTS(spill_steps); i++)
        add(u, (struct role){fitted_as(PARAMETER(spill)), i}, left * spill_steps[i].prior, 1);
}

void unknowns_choose(unknowns *u, const model_params *known, const cluster_spec *spec,
                     activity_list activities)
{
    u->count = 0;
    if (!known->flight.length)
        add_network(u, known, spec, activities);

    double latency = u->count ? u->values[0].value : one_way_seconds(known, 0);
    if (known->flight.length) /* one rank may not have filled the NICs, but cannot outdo them */
        add(u, (struct role){FIT_BANDWIDTH, 0}, known->injection, 0.5)->max = fastest_wire(known);
    unknown *duplex = add(u, (struct role){FIT_DUPLEX, 0}, 0.5, X(DS, 0.3));
    duplex->min = 0.5;
    duplex->max = 1;
    add_hosts(u, known, latency);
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

static curve spill_rates(const double *steps)
{
    curve rates = constant_curve(0);

    for (int octave = spill_steps[0].from; octave < spill_steps[2].to; octave++) {
        double per_byte = 0;
        for (size_t i = 0; i < G_N_ELEMENTS(spill_steps); i++) {
            double share =
                (octave + 1.0 - spill_steps[i].from) / (spill_steps[i].to - spill_steps[i].from);
            per_byte += steps[i] * CLAMP(share, 0, 1);
        }
        curve_append(&rates, INT64_C(1) << octave, 1 / per_byte, 0);
    }
    return rates;
}

static void apply_one(model_params *fit, fit_target which, double value)
{
    switch (which) {
    case FIT_BANDWIDTH:
        fit->injection = value;
        break;
    case FIT_DUPLEX:
        fit->model.duplex_rate = value > 0.505 ? 1 / (value * fit->injection) : 0;
        break;
    case FIT_FLOW: /* follows the NICs' */
        fit->wire = constant_curve(fit->injection * (1 + value));
        break;
    case FIT_SEND:
        fit->model.send = fit->model.isend = constant_curve(value);
        break;
    case FIT_RECV:
        fit->model.recv = default_recv_overhead(value * curve_at(&fit->model.send, 0));
        break;
    case FIT_NODE_LATENCY:
        fit->node_latency = value;
        break;
    case FIT_NODE_SMALL:
        fit->slow_start = value;
        break;
    case FIT_NODE_BANDWIDTH:
        fit->node_bandwidth = 1 / value;
        break;
    case FIT_LATENCY: /* these depend on other unknowns too */
    case FIT_FAR_LATENCY:
        break;
    default: {
        const machine_parameter *p = &machine_parameters[which - FIT_TABLE];
        parameter_set(p, &fit->model, as_time(p, value));
    }
    }
}

void unknowns_apply(const unknowns *u, model_params *fit)
{
    double steps[G_N_ELEMENTS(spill_steps)] = {0}, further = 0;

    for (int i = 0; i < u->count; i++) {
        fit_target which = u->roles[i].target;

        apply_one(fit, which, u->values[i].value);
        if (which == fitted_as(PARAMETER(spill)))
            steps[u->roles[i].level] = u->values[i].value;
        if (which == FIT_FAR_LATENCY)
            further = u->values[i].value;
        if (u->values[i].uncertainty < MAX_UNCERTAINTY)
            fit->basis[which] = BASIS_FITTED;
    }
    if (u->roles[0].target == FIT_LATENCY)
        fit->flight = flight_stairs(u);
    if (further > 0)
        fit->far_latency = one_way_seconds(fit, 0) + further;
    if (steps[0] > 0)
        fit->model.spill = spill_rates(steps);
}
