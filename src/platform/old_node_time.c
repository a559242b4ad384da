#include "platform/old_node_time.h"

#include "model/message.h"

#include <glib.h>
#include <math.h>

/* Ranges are merged if that changes no time by more than this fraction. */
#define TOLERANCE 1e-4
#define LARGEST_SIZE 0x1p50

typedef struct {
    double bytes, seconds;
} sample;

/* A blocking send and a receive that waits for it. A rendezvous has no overheads. */
static sample sample_at(const machine_model *m, const curve *overhead, loopback way, double size)
{
    int64_t bytes = (int64_t)size, wire = bytes + ENVELOPE_BYTES;
    double seconds = fmax(0, curve_at(overhead, bytes)) +
                     way.latency * curve_at(&m->latency_factor, wire) +
                     (double)wire / (way.bandwidth * curve_at(&m->bandwidth_factor, wire));

    if (bytes < m->detached_below)
        seconds += fmax(0, curve_at(&m->send, bytes)) + fmax(0, curve_at(&m->recv, bytes));
    return (sample){size, seconds};
}

static void add_end(GArray *ends, double bytes)
{
    if (bytes >= 1 && bytes <= LARGEST_SIZE)
        g_array_append_val(ends, bytes);
}

/* The sizes at which a curve's ranges end, or its lines cross zero. */
static void add_ends(GArray *ends, const curve *c, int envelope)
{
    for (const struct curve_range *r = c->ranges; r < c->ranges + c->length; r++) {
        add_end(ends, (double)(r->above - envelope));
        if (r->slope != 0)
            add_end(ends, floor(-r->constant / r->slope));
    }
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The first and the last sample of each range of sizes in which the time is a straight line. */
static GArray *straight_ranges(const machine_model *m, const curve *overhead, loopback way)
{
    g_autoptr(GArray) ends = g_array_new(FALSE, FALSE, sizeof(double));
    GArray *ranges = g_array_new(FALSE, FALSE, sizeof(sample[2]));
    double first = 0;

    add_ends(ends, overhead, 0);
    add_ends(ends, &m->send, 0);
    add_ends(ends, &m->recv, 0);
    add_ends(ends, &m->latency_factor, ENVELOPE_BYTES);
    add_ends(ends, &m->bandwidth_factor, ENVELOPE_BYTES);
    add_end(ends, (double)m->detached_below - 1);
    add_end(ends, LARGEST_SIZE);
    g_array_sort(ends, ascending);
    for (guint i = 0; i < ends->len; i++) {
        double last = g_array_index(ends, double, i);
        if (last < first)
            continue;

        sample range[] = {sample_at(m, overhead, way, first), sample_at(m, overhead, way, last)};
        g_array_append_vals(ranges, range, 1);
        first = last + 1;
    }
    return ranges;
}

static double slope_between(const sample *first, const sample *last)
{
    return (last->seconds - first->seconds) / fmax(1, last->bytes - first->bytes);
}

static bool is_straight(const sample *first, const sample *last, double tolerance)
{
    double slope = slope_between(first, last);

    for (const sample *s = first + 1; s < last; s++)
        if (fabs(first->seconds + slope * (s->bytes - first->bytes) - s->seconds) >
            tolerance * s->seconds)
            return false;
    return true;
}

/* Joins neighbouring ranges while one line stays within the tolerance. Returns how many are left.
 */
static int write_merged(GString *text, const GArray *ranges, double tolerance)
{
    const sample *first = &g_array_index(ranges, sample, 0), *end = first + 2 * (size_t)ranges->len;
    char constant[G_ASCII_DTOSTR_BUF_SIZE], per_byte[G_ASCII_DTOSTR_BUF_SIZE];
    int count = 0;

    for (g_string_truncate(text, 0); first < end; count++) {
        const sample *last = first + 1;
        while (last + 1 < end && is_straight(first, last + 2, tolerance))
            last += 2;

        double slope = slope_between(first, last);
        g_ascii_formatd(constant, sizeof constant, "%.7g", first->seconds - slope * first->bytes);
        g_string_append_printf(text, "%s%.0f:%s:%s", count ? ";" : "", fmax(0, first->bytes - 1),
                               constant, g_ascii_formatd(per_byte, sizeof per_byte, "%.7g", slope));
        first = last + 1;
    }
    return count;
}

char *old_node_time(const machine_model *m, const curve *overhead, loopback way)
{
    g_autoptr(GArray) ranges = straight_ranges(m, overhead, way);
    GString *text = g_string_new(NULL);
    double tolerance = TOLERANCE;

    while (write_merged(text, ranges, tolerance) > MAX_RANGES)
        tolerance *= 1.5;
    return g_string_free(text, FALSE);
}

static bool memory_keeps_up(const machine_model *m, int cores)
{
    node_model node = {.model = m, .cores = cores, .ranks = 2};

    node_add_detail(&node, (loopback){0, INFINITY, INFINITY, 0});
    for (int64_t bytes = 1; bytes <= G_MAXINT; bytes *= 2) {
        message_cost cost = message_price(&node, &node, lone_message(bytes, SEND_STANDARD, true));
        double stated = fmax(curve_at(&m->node_time, 0), curve_at(&m->node_time, bytes));

        if (message_alone(&cost, 0, INFINITY) > stated * (1 + TOLERANCE))
            return false;
    }
    return true;
}

double memory_for_node_time(machine_model *m, int cores)
{
    if (memory_keeps_up(m, cores))
        return 0;

    m->memory_bandwidth = typical_memory_bandwidth(cores);
    while (m->memory_bandwidth < PARAMETER(memory_bandwidth)->fit.max) {
        m->memory_bandwidth = 1e9 * ceil(1.02 * m->memory_bandwidth / 1e9);
        if (memory_keeps_up(m, cores))
            return m->memory_bandwidth;
    }
    return 0;
}
