#include "calibrate/model_params.h"

#include "calibrate/segments.h"

#include <math.h>

enum {
    MAX_STAIRS = 50, /* leaves room for the ranges inside a node */
    MAX_BOUNDARY = G_MAXINT - ENVELOPE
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

struct curve_range overheads_at(const model_params *f, int64_t bytes)
{
    struct curve_range send = curve_range_at(&f->send, bytes);
    struct curve_range recv = curve_range_at(&f->recv, bytes);

    if (bytes >= f->eager_limit)
        return (struct curve_range){0};
    return (struct curve_range){0, send.constant + recv.constant, send.slope + recv.slope};
}

double one_way_seconds(const model_params *f, int64_t bytes)
{
    return range_at(overheads_at(f, bytes), bytes) + curve_at(&f->flight, bytes) +
           (double)(bytes + ENVELOPE) * curve_at(&f->wire, bytes);
}

static int ascending(const void *a, const void *b)
{
    int64_t x = *(const int64_t *)a, y = *(const int64_t *)b;
    return (x > y) - (x < y);
}

GArray *boundaries_of(const model_params *f, const curve *const *curves)
{
    GArray *sizes = g_array_new(FALSE, FALSE, sizeof(int64_t));

    g_array_append_vals(sizes, (int64_t[]){0, f->eager_limit - 1}, 2);
    for (; *curves; curves++)
        for (int i = 0; i < (*curves)->length; i++)
            g_array_append_val(sizes, (*curves)->ranges[i].above);
    g_array_sort(sizes, ascending);
    for (unsigned i = sizes->len - 1; i > 0; i--)
        if (size_at(sizes, i) == size_at(sizes, i - 1))
            g_array_remove_index(sizes, i);
    return sizes;
}

/* SMPI's latency is constant within a range, so a sloping flight becomes a flight of stairs, each
 * off by at most `tolerance` of the message's time. */
static curve stairs_within(const model_params *f, double tolerance)
{
    curve stairs = {0};

    for (int i = 0; i < f->flight.length; i++) {
        struct curve_range range = f->flight.ranges[i];
        int64_t end = i + 1 < f->flight.length ? f->flight.ranges[i + 1].above : range.above + 1;

        for (int64_t from = range.above, to; from < end && stairs.length < MAX_RANGES; from = to) {
            double width = 2 * tolerance * one_way_seconds(f, from + 1) / fabs(range.slope);
            to = from + (int64_t)fmin(ceil(width), (double)(end - from));
            curve_append(&stairs, from, fmax(SHORTEST_FLIGHT, range_at(range, (from + to + 1) / 2)),
                         0);
        }
    }
    return stairs;
}

static curve stairs_of(const model_params *f)
{
    double tolerance = FINEST_STAIR;
    curve stairs = stairs_within(f, tolerance);

    while (stairs.length > MAX(MAX_STAIRS, f->flight.length) && tolerance < 1)
        stairs = stairs_within(f, tolerance *= 1.25);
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

typedef enum {
    AS_FACTORS, /* SMPI looks them up by the size with its envelope */
    AS_RATES,
    AS_SECONDS
} spelling;

static void set_curve(cluster_spec *b, const char *name, const curve *c, spelling how)
{
    g_autoptr(GString) text = g_string_new(NULL);

    for (int i = 0; i < c->length && c->ranges[i].above <= MAX_BOUNDARY; i++) {
        int64_t above = c->ranges[i].above + (i && how == AS_FACTORS ? ENVELOPE : 0);

        g_string_append_printf(text, "%s%d", i ? ";" : "", (int)above);
        append_number(text, ":", c->ranges[i].constant);
        if (how == AS_SECONDS)
            append_number(text, ":", c->ranges[i].slope);
    }
    if (c->length)
        cluster_spec_set(b, name, text->str);
}

static void set_number(cluster_spec *b, const char *name, double value)
{
    g_autoptr(GString) text = g_string_new(NULL);

    append_number(text, "", value);
    cluster_spec_set(b, name, text->str);
}

/* SMPI's factors, which apply on every route. */
typedef struct {
    curve latency, bandwidth;
} factors;

static factors apply_network(const model_params *f, cluster_spec *b)
{
    factors by_size = {stairs_of(f), f->wire};
    double fastest = INFINITY;

    for (int i = 0; i < f->wire.length; i++)
        fastest = fmin(fastest, f->wire.ranges[i].constant);
    b->bandwidth = rounded(1 / fastest);
    b->latency = rounded(by_size.latency.ranges[0].constant);
    if (f->far_latency > 0)
        b->far_latency = rounded(b->latency + fmax(0, f->far_latency - one_way_seconds(f, 0)));

    double first = by_size.latency.ranges[0].constant;
    for (int i = 0; i < by_size.latency.length; i++)
        by_size.latency.ranges[i].constant /= first;
    for (int i = 0; i < f->wire.length; i++)
        by_size.bandwidth.ranges[i].constant = fastest / f->wire.ranges[i].constant;
    set_curve(b, "smpi/lat-factor", &by_size.latency, AS_FACTORS);
    set_curve(b, "smpi/bw-factor", &by_size.bandwidth, AS_FACTORS);
    return by_size;
}

/* What the overheads, which SMPI charges on every route, leave of a time inside a node. */
static double left_inside(const model_params *f, double seconds, int64_t bytes)
{
    return fmax(seconds / 10, seconds - range_at(overheads_at(f, bytes), bytes));
}

/* The slowest loopback link that, under the factors, is at no size slower than the measurements. */
static void fit_loopback(const model_params *f, const factors *by_size, const GArray *sizes,
                         cluster_spec *b)
{
    unsigned ends = 2 * sizes->len;
    g_autofree int64_t *at = g_new(int64_t, ends);
    double latency = INFINITY, per_byte = INFINITY;

    for (unsigned i = 0; i < ends; i++) {
        at[i] = i + 1 < ends ? size_at(sizes, (i + 1) / 2) + (i + 1) % 2 : G_MAXINT;
        double left = left_inside(f, curve_at(&f->inside, at[i]), at[i]);
        latency = fmin(latency, 0.8 * left / curve_at(&by_size->latency, at[i]));
    }
    for (unsigned i = 0; i < ends; i++) {
        double left = left_inside(f, curve_at(&f->inside, at[i]), at[i]) -
                      latency * curve_at(&by_size->latency, at[i]);
        per_byte = fmin(per_byte,
                        left * curve_at(&by_size->bandwidth, at[i]) / (double)(at[i] + ENVELOPE));
    }
    b->node_latency = rounded(latency);
    b->node_bandwidth = rounded(1 / per_byte);
}

/* The loopback link takes what it can, for stock programs too; the sender's core does the rest. */
static void apply_inside(const model_params *f, const factors *by_size, cluster_spec *b)
{
    g_autoptr(GArray) sizes =
        boundaries_of(f, (const curve *[]){&f->inside, &by_size->latency, &by_size->bandwidth,
                                           &f->send, &f->recv, NULL});
    curve rest = {0};

    fit_loopback(f, by_size, sizes, b);
    for (unsigned i = 0; i < sizes->len; i++) {
        int64_t bytes = size_at(sizes, i) + 1;
        struct curve_range whole = curve_range_at(&f->inside, bytes),
                           hosts = overheads_at(f, bytes);
        double per_byte = 1 / (b->node_bandwidth * curve_at(&by_size->bandwidth, bytes));
        double link = b->node_latency * curve_at(&by_size->latency, bytes) + ENVELOPE * per_byte;

        curve_append(&rest, bytes - 1, whole.constant - hosts.constant - link,
                     whole.slope - hosts.slope - per_byte);
    }
    set_curve(b, NODE_OVERHEAD_PROPERTY, &rest, AS_SECONDS);
}

void model_params_apply(const model_params *f, cluster_spec *b)
{
    g_autofree char *limit = g_strdup_printf("%d", (int)f->eager_limit);
    factors by_size = apply_network(f, b);

    set_curve(b, "smpi/os", &f->send, AS_SECONDS);
    set_curve(b, "smpi/ois", &f->isend, AS_SECONDS);
    set_curve(b, "smpi/or", &f->recv, AS_SECONDS);
    cluster_spec_set(b, "smpi/async-small-thresh", limit);
    cluster_spec_set(b, "smpi/send-is-detached-thresh", limit);

    set_curve(b, REDUCE_RATE_PROPERTY, &f->work.reduce, AS_RATES);
    set_curve(b, COPY_RATE_PROPERTY, &f->work.copy, AS_RATES);
    set_curve(b, SPILL_RATE_PROPERTY, &f->work.spill, AS_RATES);
    set_curve(b, TOUCH_RATE_PROPERTY, &f->work.touch, AS_RATES);
    if (f->work.call.length)
        set_number(b, CALL_OVERHEAD_PROPERTY, curve_at(&f->work.call, 0));

    if (f->inside.length) {
        apply_inside(f, &by_size, b);
    } else {
        b->node_latency = rounded(left_inside(f, f->node_latency, 0));
        b->node_bandwidth = rounded(f->node_bandwidth);
    }
}
