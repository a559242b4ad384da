#include "calibrate/model_params.h"

#include "calibrate/segments.h"

#include <math.h>

enum {
    MAX_STAIRS = 50, /* leaves room for the ranges inside a node */
    MAX_BOUNDARY = G_MAXINT - ENVELOPE_BYTES
};

#define SHORTEST_FLIGHT 1e-9
#define FINEST_STAIR 0.004 /* of a message's time */

double default_send_overhead(double latency)
{
    return fmin(200e-9, latency / 10);
}

curve default_recv_overhead(double seconds)
{
    return (curve){1, {{0, seconds, X(RSL, 1e-10)}}};
}

/* Of a blocking message between two nodes. */
static message_cost price(const model_params *fit, int64_t bytes)
{
    node_model from = {.model = &fit->model}, to = from;

    return message_price(&from, &to, bytes, SEND_STANDARD, true);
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

static void append_number(GString *text, const char *before, double value)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];

    g_string_append_printf(text, "%s%s", before,
                           g_ascii_formatd(digits, sizeof digits, "%.5g", value));
}

static double rounded(double value)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    return g_ascii_strtod(g_ascii_formatd(digits, sizeof digits, "%.5g", value), NULL);
}

static void write_parameter(const machine_parameter *p, const machine_model *m, cluster_spec *spec)
{
    g_autoptr(GString) text = g_string_new(NULL);
    curve c = p->form == FORM_PAIR ? (curve){0} : parameter_curve(p, m);

    if (p->form == FORM_BYTES && (c.length || !parameter_is_property(p)))
        g_string_printf(text, "%.0f", curve_at(&c, 0));
    if (p->form != FORM_BYTES && p->form < FORM_PAIR && c.length)
        append_number(text, "", curve_at(&c, 0));
    for (int i = 0; p->form >= FORM_RATES && i < c.length && c.ranges[i].above <= MAX_BOUNDARY;
         i++) {
        int64_t above = c.ranges[i].above + (i && p->form == FORM_FACTORS ? ENVELOPE_BYTES : 0);

        g_string_append_printf(text, "%s%d", i ? ";" : "", (int)above);
        append_number(text, ":", c.ranges[i].constant);
        if (p->form == FORM_TIMES)
            append_number(text, ":", c.ranges[i].slope);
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
    spec->bandwidth = rounded(1 / fmin(fit->injection, fastest) / spec->nics);
    spec->latency = rounded(m->latency_factor.ranges[0].constant);
    if (fit->far_latency > 0)
        spec->far_latency =
            rounded(spec->latency + fmax(0, fit->far_latency - one_way_seconds(fit, 0)));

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
        m->node_time = node_time_of(fit->node_latency, fit->node_bandwidth, fit->slow_start);
    spec->node_latency = rounded(
        fmax(fit->node_latency / 10, fit->node_latency - range_at(overheads_at(fit, 0), 0)));
    spec->node_bandwidth = rounded(fit->node_bandwidth);
}

bool model_params_apply(const model_params *fit, cluster_spec *spec, GError **error)
{
    g_autofree machine_model *m = g_memdup2(&fit->model, sizeof *m);
    double given_hop = spec->hop_latency;

    m->eager_below = m->detached_below;
    apply_network(fit, m, spec);
    apply_inside(fit, m, spec);
    if (given_hop == 0)
        spec->hop_latency = TYPICAL_HOP_SHARE * one_way_seconds(fit, 0);
    if (!cluster_spec_describe_nodes(spec, error))
        return false;
    for (const machine_parameter *p = machine_parameters; p->name; p++)
        write_parameter(p, m, spec);
    return true;
}
