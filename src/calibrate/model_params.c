#include "calibrate/model_params.h"

#include "calibrate/segments.h"
#include "platform/units.h"

#include <math.h>

enum {
    MAX_STAIRS = 50, /* leaves room for those that forbid_falls adds */
    MAX_BOUNDARY = G_MAXINT - ENVELOPE_BYTES
};

#define KERNEL_LATENCY 10e-6 /* above which messages are taken to go through the kernel */
#define SHORTEST_FLIGHT 1e-9
#define ROUNDING 1e-6 /* of a message's time, as its parts are written with DIGITS */
#define DIGITS 7
#define FINEST_STAIR 0.004 /* of a message's time */

double default_send_overhead(double latency)
{
    return fmin(latency > KERNEL_LATENCY ? KERNEL_SEND_OVERHEAD : TYPICAL_SEND_OVERHEAD,
                latency / 10);
}

/* Of a blocking message between two nodes. */
static message_cost price(const model_params *fit, int64_t bytes)
{
    node_model from = {.model = &fit->model}, to = from;

    return message_price(&from, &to, lone_message(bytes, SEND_STANDARD, true));
}

struct curve_range overheads_at(const model_params *fit, int64_t bytes)
{
    struct curve_range send = curve_range_at(&fit->model.send, bytes);
    struct curve_range recv = curve_range_at(&fit->model.recv, bytes);

    if (!price(fit, bytes).detached)
        return (struct curve_range){0};
    return (struct curve_range){0, send.constant + recv.constant, send.slope + recv.slope};
}

double one_way_seconds(const model_params *fit, int64_t bytes)
{
    message_cost cost = price(fit, bytes);

    return cost.send_overhead + cost.recv_overhead + curve_at(&fit->flight, bytes) +
           (double)cost.wire_bytes * curve_at(&fit->wire, bytes);
}

int64_t_list boundaries_of(const model_params *fit, const curve *const *curves)
{
    int64_t_list sizes = {0};

    APPEND(sizes, 0);
    APPEND(sizes, fit->model.detached_below - 1);
    for (; *curves; curves++)
        for (int i = 0; i < (*curves)->length; i++)
            APPEND(sizes, (*curves)->ranges[i].above);
    sort_unique(&sizes);
    return sizes;
}

/* SMPI's latency is constant within a range, so a sloping flight time becomes a staircase, each
 * step off by at most `tolerance` of the message's time. */
static curve stairs_within(const model_params *fit, double tolerance)
{
    curve stairs = {0};

    for (int i = 0; i < fit->flight.length; i++) {
        struct curve_range range = fit->flight.ranges[i];
        int64_t end =
            i + 1 < fit->flight.length ? fit->flight.ranges[i + 1].above : range.above + 1;

        for (int64_t from = range.above, to; from < end && stairs.length < MAX_RANGES; from = to) {
            double width = 2 * tolerance * one_way_seconds(fit, from + 1) / fabs(range.slope);
            to = from + (int64_t)fmin(ceil(width), (double)(end - from));
            curve_append(&stairs, from, fmax(SHORTEST_FLIGHT, range_at(range, (from + to + 1) / 2)),
                         0);
        }
    }
    return stairs;
}

static curve stairs_of(const model_params *fit)
{
    double tolerance = FINEST_STAIR;
    curve stairs = stairs_within(fit, tolerance);

    while (stairs.length > MAX(MAX_STAIRS, fit->flight.length) && tolerance < 1)
        stairs = stairs_within(fit, tolerance *= 1.25);
    return stairs;
}

static void write_parameter(const machine_parameter *p, const machine_model *m, cluster_spec *spec)
{
    g_autoptr(GString) text = g_string_new(NULL);
    curve c = p->form == FORM_PAIR || p->form == FORM_TRIPLE ? (curve){0} : parameter_curve(p, m);

    if (p->form == FORM_BYTES && (c.length || !parameter_is_property(p)))
        g_string_printf(text, "%.0f", curve_at(&c, 0));
    if (p->form != FORM_BYTES && p->form < FORM_PAIR && c.length)
        g_string_append(text, number_with_digits(curve_at(&c, 0), DIGITS).text);
    for (int i = 0; p->form >= FORM_RATES && i < c.length && c.ranges[i].above <= MAX_BOUNDARY;
         i++) {
        int64_t above = c.ranges[i].above + (i && p->form == FORM_FACTORS ? ENVELOPE_BYTES : 0);

        g_string_append_printf(text, "%s%d", i ? ";" : "", (int)above);
        g_string_append_printf(text, ":%s", number_with_digits(c.ranges[i].constant, DIGITS).text);
        if (p->form == FORM_TIMES)
            g_string_append_printf(text, ":%s", number_with_digits(c.ranges[i].slope, DIGITS).text);
    }
    if (text->len)
        cluster_spec_set(spec, p->name, text->str);
}

double fastest_wire(const model_params *fit)
{
    double fastest = INFINITY;

    for (int i = 0; i < fit->wire.length; i++)
        fastest = fmin(fastest, fit->wire.ranges[i].constant);
    return fastest;
}

/* SMPI's bandwidth factor stands for the flow rate under plain smpirun, which has no other way. */
static void apply_network(const model_params *fit, machine_model *m, cluster_spec *spec)
{
    double fastest = fastest_wire(fit);

    m->latency_factor = stairs_of(fit);
    m->bandwidth_factor = m->flow_rate = fit->wire;
    spec->bandwidth = number_rounded(1 / fmin(fit->injection, fastest) / spec->nics, DIGITS);
    spec->latency = number_rounded(m->latency_factor.ranges[0].constant, DIGITS);
    if (fit->far_latency > 0)
        spec->far_latency = number_rounded(
            spec->latency + fmax(0, fit->far_latency - one_way_seconds(fit, 0)), DIGITS);

    double first = m->latency_factor.ranges[0].constant;
    for (int i = 0; i < m->latency_factor.length; i++)
        m->latency_factor.ranges[i].constant /= first;
    for (int i = 0; i < fit->wire.length; i++) {
        m->bandwidth_factor.ranges[i].constant = fastest / fit->wire.ranges[i].constant;
        m->flow_rate.ranges[i].constant = 1 / fit->wire.ranges[i].constant;
    }
}

/* Plain smpirun charges the network's overheads inside a node too, so its loopback has the rest. */
static void apply_inside(const model_params *fit, machine_model *m, cluster_spec *spec)
{
    m->node_time = fit->inside;
    if (!fit->inside.length)
        m->node_time = node_time_of(fit->node_latency, fit->node_bandwidth, fit->node_small);
    spec->node_latency = number_rounded(
        fmax(fit->node_latency / 10, fit->node_latency - range_at(overheads_at(fit, 0), 0)),
        DIGITS);
    spec->node_bandwidth = number_rounded(fit->node_bandwidth, DIGITS);
}

/* Of a lone message between near nodes, as the simulator will have it. `m` is not yet written: its
 * factors and flow rates are by the size without the envelope. */
static double simulated_seconds(const machine_model *m, const cluster_spec *spec, int64_t bytes)
{
    g_autofree machine_model *written = g_memdup2(m, sizeof *m);
    node_model from = {.model = written, .cores = spec->cores, .ranks = 1};

    written->latency_factor = constant_curve(curve_at(&m->latency_factor, bytes));
    written->flow_rate = constant_curve(curve_at(&m->flow_rate, bytes));
    written->nic_rate = cluster_spec_injection(spec);
    node_add_detail(&from, (loopback){0});

    node_model to = from;
    message_cost cost = message_price(&from, &to, lone_message(bytes, SEND_STANDARD, true));
    return message_alone(&cost, spec->latency, cluster_spec_injection(spec));
}

/* Raises the latency wherever a message would get quicker by growing: at a stair that goes down, or
 * where the overheads of an eager message end. */
static void forbid_falls(const model_params *fit, machine_model *m, const cluster_spec *spec)
{
    const curve asked = m->latency_factor;
    int64_t_list sizes =
        boundaries_of(fit, (const curve *[]){&asked, &m->flow_rate, &m->send, &m->recv, NULL});
    curve *kept = &m->latency_factor;

    kept->length = 1;
    for (size_t i = 1; i < sizes.count && sizes.at[i] <= MAX_BOUNDARY; i++) {
        double before = simulated_seconds(m, spec, sizes.at[i]);

        curve_append(kept, sizes.at[i], curve_at(&asked, sizes.at[i] + 1), 0);
        for (double fall;
             (fall = before * (1 + ROUNDING) - simulated_seconds(m, spec, sizes.at[i] + 1)) > 0;) {
            double raised = kept->ranges[kept->length - 1].constant +
                            (fall + ROUNDING * before) / spec->latency;

            kept->length -=
                kept->ranges[kept->length - 1].above == sizes.at[i] || kept->length == MAX_RANGES;
            curve_append(kept, sizes.at[i], raised, 0);
        }
    }
}

/* A rendezvous costs its sender as much as a small message does, but while it is under way
 * (model/message.c). Flows that start one by one would cost SimGrid's solver far more. */
static void end_at_eager_limit(curve *isend, int64_t limit)
{
    while (isend->length > 1 && isend->ranges[isend->length - 1].above >= limit - 1)
        isend->length--;
    curve_append(isend, limit - 1, 0, 0);
}

bool model_params_apply(const model_params *fit, cluster_spec *spec, GError **error)
{
    g_autofree machine_model *m = g_memdup2(&fit->model, sizeof *m);

    m->eager_below = m->detached_below;
    end_at_eager_limit(&m->isend, m->detached_below);
    apply_network(fit, m, spec);
    forbid_falls(fit, m, spec);
    apply_inside(fit, m, spec);
    if (fit->speed > 0)
        spec->speed = number_rounded(fit->speed, DIGITS);
    if (spec->hop_latency == 0)
        spec->hop_latency = TYPICAL_HOP_SHARE * one_way_seconds(fit, 0);
    if (!cluster_spec_describe_nodes(spec, error))
        return false;
    for (const machine_parameter *p = machine_parameters; p->name; p++)
        write_parameter(p, m, spec);
    return true;
}
