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

double default_recv_overhead(double latency)
{
    return default_send_overhead(latency) / 2;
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

    if (p->form == FORM_BYTES)
        g_string_printf(text, "%.0f", curve_at(&c, 0));
    if (p->form == FORM_SECONDS && c.length)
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

/* The factors, which apply on every route, by a message's size without its envelope. */
typedef struct {
    curve latency, bandwidth;
} factors;

static factors apply_network(const model_params *fit, cluster_spec *spec)
{
    factors by_size = {stairs_of(fit), fit->wire};
    double fastest = INFINITY;

    for (int i = 0; i < fit->wire.length; i++)
        fastest = fmin(fastest, fit->wire.ranges[i].constant);
    spec->bandwidth = rounded(1 / fastest);
    spec->latency = rounded(by_size.latency.ranges[0].constant);
    if (fit->far_latency > 0)
        spec->far_latency =
            rounded(spec->latency + fmax(0, fit->far_latency - one_way_seconds(fit, 0)));

    double first = by_size.latency.ranges[0].constant;
    for (int i = 0; i < by_size.latency.length; i++)
        by_size.latency.ranges[i].constant /= first;
    for (int i = 0; i < fit->wire.length; i++)
        by_size.bandwidth.ranges[i].constant = fastest / fit->wire.ranges[i].constant;
    return by_size;
}

/* What the overheads, which SMPI charges on every route, leave of a time inside a node. */
static double left_inside(const model_params *fit, double seconds, int64_t bytes)
{
    return fmax(seconds / 10, seconds - range_at(overheads_at(fit, bytes), bytes));
}

/* The slowest loopback link that, under the factors, is at no size slower than the measurements. */
static void fit_loopback(const model_params *fit, const factors *by_size, int64_t_list sizes,
                         cluster_spec *spec)
{
    unsigned ends = 2 * sizes.count;
    g_autofree int64_t *at = g_new(int64_t, ends);
    double latency = INFINITY, per_byte = INFINITY;

    for (unsigned i = 0; i < ends; i++) {
        at[i] = i + 1 < ends ? sizes.at[(i + 1) / 2] + (i + 1) % 2 : G_MAXINT;
        double left = left_inside(fit, curve_at(&fit->inside, at[i]), at[i]);
        latency = fmin(latency, 0.8 * left / curve_at(&by_size->latency, at[i]));
    }
    for (unsigned i = 0; i < ends; i++) {
        double left = left_inside(fit, curve_at(&fit->inside, at[i]), at[i]) -
                      latency * curve_at(&by_size->latency, at[i]);
        per_byte = fmin(per_byte, left * curve_at(&by_size->bandwidth, at[i]) /
                                      (double)(at[i] + ENVELOPE_BYTES));
    }
    spec->node_latency = rounded(latency);
    spec->node_bandwidth = rounded(1 / per_byte);
}

/* Puts what it can of a time inside a node on the loopback link, which plain smpirun also models.
 * Returns the rest, which is charged to the sender. */
static curve apply_inside(const model_params *fit, const factors *by_size, cluster_spec *spec)
{
    int64_t_list sizes =
        boundaries_of(fit, (const curve *[]){&fit->inside, &by_size->latency, &by_size->bandwidth,
                                             &fit->model.send, &fit->model.recv, NULL});
    curve rest = {0};

    fit_loopback(fit, by_size, sizes, spec);
    for (unsigned i = 0; i < sizes.count; i++) {
        int64_t bytes = sizes.at[i] + 1;
        struct curve_range whole = curve_range_at(&fit->inside, bytes),
                           overheads = overheads_at(fit, bytes);
        double per_byte = 1 / (spec->node_bandwidth * curve_at(&by_size->bandwidth, bytes));
        double link =
            spec->node_latency * curve_at(&by_size->latency, bytes) + ENVELOPE_BYTES * per_byte;

        curve_append(&rest, bytes - 1, whole.constant - overheads.constant - link,
                     whole.slope - overheads.slope - per_byte);
    }
    return rest;
}

void model_params_apply(const model_params *fit, cluster_spec *spec)
{
    g_autofree machine_model *m = g_memdup2(&fit->model, sizeof *m);
    factors by_size = apply_network(fit, spec);

    m->latency_factor = by_size.latency;
    m->bandwidth_factor = by_size.bandwidth;
    m->eager_below = m->detached_below;
    if (fit->inside.length) {
        m->node_send = apply_inside(fit, &by_size, spec);
    } else {
        spec->node_latency = rounded(left_inside(fit, fit->node_latency, 0));
        spec->node_bandwidth = rounded(fit->node_bandwidth);
    }
    for (const machine_parameter *p = machine_parameters; p->name; p++)
        write_parameter(p, m, spec);
}
