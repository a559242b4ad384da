#include "sim/why/best_case.h"

#include "engine/engine.h"

#include <limits.h>
#include <math.h>

enum {
    MAX_SIZE_BITS = 40,
    WAITS_PER_MESSAGE = 4 /* each of which SimGrid may end a tick early */
};

best_case best_case_none(void)
{
    best_case none = {.latency = INFINITY, .memory = INFINITY};

    for (int end = 0; end < ENDS; end++)
        for (int which = 0; which < RESOURCES; which++)
            none.per_byte[end][which] = INFINITY;
    return none;
}

static void add_message(best_case *best, const message_cost *cost, double latency)
{
    double bytes = (double)cost->wire_bytes;
    double memory = cost->send_work.memory + cost->recv_work.memory;

    if (cost->way == WAY_LINKS)
        latency = message_on_route(cost, latency, INFINITY).latency;
    else
        latency = message_alone(cost, latency, INFINITY) - WAITS_PER_MESSAGE * ENGINE_TICK;
    best->latency = fmin(best->latency, fmax(0, latency));
    best->overlap |= cost->way != WAY_LINKS;
    best->bandwidth_factor = fmax(best->bandwidth_factor, cost->bandwidth_factor);
    for (int end = 0; end < ENDS; end++) {
        memory += cost->load[end][RESOURCE_MEMORY];
        for (int which = 0; which < RESOURCES; which++)
            best->per_byte[end][which] =
                fmin(best->per_byte[end][which], cost->load[end][which] / bytes);
    }
    best->memory = fmin(best->memory, memory / bytes);
}

/* The sizes on both sides of a boundary, which may or may not count the envelope. */
static void add_around(best_case *best, const node_model *from, const node_model *to,
                       double latency, int64_t boundary)
{
    static const int offsets[] = {-1, 0, 1, -ENVELOPE_BYTES, 1 - ENVELOPE_BYTES};

    for (size_t i = 0; i < sizeof offsets / sizeof *offsets; i++) {
        for (int blocking = 0; blocking < 2 && boundary + offsets[i] >= 0; blocking++) {
            message_cost cost = message_price(
                from, to, lone_message(boundary + offsets[i], SEND_STANDARD, blocking));
            add_message(best, &cost, latency);
        }
    }
    for (collsim_protocol p = COLLSIM_LL; from->gpus && p < COLLSIM_PROTOCOLS; p++) {
        message_spec fastest = {boundary, .part.stream = {0, p, INT_MAX}};
        message_cost cost = message_price(from, to, fastest);

        add_message(best, &cost, latency);
    }
}

/* Between the sizes at which a parameter changes, costs rise or fall steadily. */
void best_case_add(best_case *best, const node_model *from, const node_model *to, double latency)
{
    add_around(best, from, to, latency, 0);
    add_around(best, from, to, latency, INT64_C(1) << MAX_SIZE_BITS);
    for (const machine_parameter *p = machine_parameters; p->name; p++) {
        for (int end = 0; end < (from->model == to->model ? 1 : ENDS); end++) {
            if (p->form != FORM_BYTES && p->form < FORM_RATES)
                continue;

            curve c = parameter_curve(p, (end == END_SENDER ? from : to)->model);
            for (const struct curve_range *r = c.ranges; r < c.ranges + c.length; r++)
                add_around(best, from, to, latency,
                           p->form == FORM_BYTES ? (int64_t)r->constant : r->above);
        }
    }
}
