#include "calibrate/probes.h"

#include "base/format.h"
#include "calibrate/segments.h"

#include <math.h>

enum {
    MIN_SIZES = 3,
    SMALL_MESSAGE = 4 << 10,
    FEW_PACKETS = 8 << 10,
    LARGE_MESSAGE = 256 << 10,
    MIN_EAGER_LIMIT = 1 << 10,
    MAX_EAGER_LIMIT = 1 << 20
};

#define DEFAULT_LATENCY 1.5e-6
#define MIN_NETWORK_LATENCY 500e-9
#define DEFAULT_BANDWIDTH 12.5e9
#define COLD 1.5        /* times the next sizes */
#define HOSTS_SHARE 0.9 /* the most of a message's latency that its overheads may be */

/* Whether the network is left to the probes, and not to the timings of collectives. */
static bool network_is_told(const measurements *m)
{
    bool only_inside = true;

    for (unsigned i = 0; i < m->timings->len; i++) {
        const timing *t = &g_array_index(m->timings, timing, i);
        only_inside = only_inside && t->ranks == t->ranks_per_node;
    }
    return m->probes[PROBE_NEAR]->len > 0 ||
           (only_inside && m->probes[PROBE_STREAM]->len + m->probes[PROBE_INSIDE]->len > 0);
}

/* A latency and a bandwidth need a small message, and one that takes clearly longer. */
static bool check_span(const GArray *samples, const char *what, GError **error)
{
    if (samples->len == 0)
        return true;

    const sample *first = sample_at(samples, 0), *last = last_sample(samples);
    return (samples->len >= MIN_SIZES && first->bytes <= SMALL_MESSAGE &&
            last->bytes > SMALL_MESSAGE && last->seconds >= 2 * first->seconds) ||
           fault_set(error, FAULT_INPUT,
                     "too little data: %s has %u size%s, from %s to %s, which cannot tell latency "
                     "from bandwidth; measure sizes from 1 byte to 4 MiB, with 'mpirun -np 2 "
                     "osu_latency' or 'mpirun -np 2 collsim measure -o FILE'",
                     what, samples->len, samples->len == 1 ? "" : "s",
                     format_bytes(first->bytes).text, format_bytes(last->bytes).text);
}

/* A ping-pong's first size also pays for connecting, unless the benchmark has warmed up. */
static curve fit_warm(const GArray *samples)
{
    const sample *s = sample_at(samples, 0);
    bool cold = samples->len > MIN_SIZES && s->seconds > COLD * fmax(s[1].seconds, s[2].seconds);
    g_autoptr(GArray) warm = g_array_new(FALSE, FALSE, sizeof(sample));

    return segments_fit(g_array_append_vals(warm, s + cold, samples->len - cold));
}

/* The last line stands for all larger sizes, so it must not be nearly flat by chance. */
static curve fit_one_way(const GArray *samples)
{
    curve times = fit_warm(samples);
    struct curve_range *last = &times.ranges[times.length - 1];
    const sample *largest = last_sample(samples);
    double least = 0.2 * largest->seconds / (double)largest->bytes;

    if (last->slope < least)
        *last = (struct curve_range){last->above, 0.8 * largest->seconds, least};
    return times;
}

static double least_time_per_byte(const GArray *samples)
{
    double least = INFINITY;

    for (unsigned i = 0; i < samples->len; i++)
        least = fmin(least, sample_at(samples, i)->seconds /
                                (double)(sample_at(samples, i)->bytes + ENVELOPE_BYTES));
    return least;
}

/* Seconds per byte at the best rate that any size reaches or tends to. */
static double link_time(const curve *one_way, const GArray *stream)
{
    double least = fmin(one_way->ranges[one_way->length - 1].slope, least_time_per_byte(stream));

    for (int i = 1; i < one_way->length; i++)
        for (int64_t above = one_way->ranges[i].above, n = above; n <= above + 1; n++)
            least = fmin(least, curve_at(one_way, n) / (double)(n + ENVELOPE_BYTES));
    return least;
}

/* The size above the last two in a row at which a call took under `share` of the one-way time, so
 * that it cannot have waited for the transfer; 0 if the samples show no such change. */
static int64_t limit_by_calls(const GArray *calls, const curve *one_way, double share)
{
    int quick = 0;
    unsigned slow = 0;

    for (unsigned i = 0; i < calls->len && sample_at(calls, i)->bytes <= MAX_EAGER_LIMIT; i++) {
        const sample *s = sample_at(calls, i);
        quick = s->seconds < share * curve_at(one_way, s->bytes) ? quick + 1 : 0;
        if (quick >= 2)
            slow = i + 1;
    }
    if (slow == 0 || slow == calls->len)
        return 0;
    return 1 + MIN(MAX_EAGER_LIMIT,
                   size_between(sample_at(calls, slow - 1)->bytes, sample_at(calls, slow)->bytes));
}

/* A handshake shows as a step of at least one latency; 0 if there is none. */
static int64_t limit_by_step(const curve *one_way)
{
    double highest = 0;
    int64_t limit = 0;

    for (int i = 1; i < one_way->length; i++) {
        int64_t above = one_way->ranges[i].above;
        double before = curve_at(one_way, above), rise = curve_at(one_way, above + 1) - before;

        if (above >= MIN_EAGER_LIMIT && above < MAX_EAGER_LIMIT && rise > curve_at(one_way, 0) &&
            rise / before > highest) {
            highest = rise / before;
            limit = above + 1;
        }
    }
    return limit;
}

static void fit_eager_limit(const measurements *m, const curve *one_way, model_params *f)
{
    const int64_t by_trust[] = {
        limit_by_calls(m->probes[PROBE_LATE_SEND], one_way, 4),
        limit_by_calls(m->probes[PROBE_RECV], one_way, 0.7),
        limit_by_calls(m->probes[PROBE_SEND], one_way, 0.7),
        limit_by_step(one_way),
    };

    for (size_t i = 0; i < G_N_ELEMENTS(by_trust); i++) {
        if (by_trust[i] > 1) {
            f->model.detached_below = by_trust[i];
            f->basis[FIT_EAGER_LIMIT] = BASIS_FITTED;
            return;
        }
    }
}

/* Of the samples below the eager limit, and level after the last of them; or without ranges. */
static curve fit_overhead(const GArray *samples, int64_t eager_limit)
{
    g_autoptr(GArray) eager = g_array_new(FALSE, FALSE, sizeof(sample));

    for (unsigned i = 0; i < samples->len && sample_at(samples, i)->bytes < eager_limit; i++)
        g_array_append_vals(eager, sample_at(samples, i), 1);
    if (eager->len == 0)
        return (curve){0};

    curve seconds = segments_fit(eager);
    int64_t end = last_sample(eager)->bytes;
    if (end > 0)
        curve_append(&seconds, end, curve_at(&seconds, end), 0);
    return seconds;
}

/* While the link could carry more, it is the sender that paces a stream. Each window of messages
 * also waits for its last one and for an answer. */
static curve overhead_by_stream(const GArray *stream, const curve *one_way, const model_params *f)
{
    g_autoptr(GArray) paced = g_array_new(FALSE, FALSE, sizeof(sample));
    double link = link_time(one_way, stream);

    for (unsigned i = 0; i < stream->len; i++) {
        sample s = *sample_at(stream, i);
        s.seconds -= (curve_at(one_way, s.bytes) + curve_at(one_way, 0)) / STREAM_WINDOW;
        s.seconds *= STREAM_WINDOW / (STREAM_WINDOW - 1.0);
        if (s.seconds > 1.05 * link * (double)(s.bytes + ENVELOPE_BYTES))
            g_array_append_val(paced, s);
    }
    return fit_overhead(paced, f->model.detached_below);
}

/* A large message is only announced, which costs about as much as sending a small one. */
static void level_rendezvous(curve *isend, int64_t eager_limit)
{
    while (isend->length > 1 && isend->ranges[isend->length - 1].above >= eager_limit - 1)
        isend->length--;
    curve_append(isend, eager_limit - 1, curve_at(isend, 0), 0);
}

static void fit_overheads(const measurements *m, const curve *one_way, model_params *f)
{
    const GArray *stream = m->probes[PROBE_STREAM];
    double latency = curve_at(one_way, 0);

    f->model.send = fit_overhead(m->probes[PROBE_SEND], f->model.detached_below);
    f->model.recv = fit_overhead(m->probes[PROBE_RECV], f->model.detached_below);
    f->model.isend = overhead_by_stream(stream, one_way, f);
    if (!f->model.isend.length)
        f->model.isend = fit_overhead(m->probes[PROBE_ISEND], f->model.detached_below);
    if (f->model.send.length || f->model.isend.length)
        f->basis[FIT_SEND] = BASIS_FITTED;
    if (f->model.recv.length)
        f->basis[FIT_RECV] = BASIS_FITTED;

    if (!f->model.isend.length)
        f->model.isend =
            f->model.send.length ? f->model.send : constant_curve(default_send_overhead(latency));
    if (!f->model.send.length)
        f->model.send = f->model.isend;
    if (!f->model.recv.length) /* a stream's pace already has it */
        f->model.recv = constant_curve(stream->len ? 0 : default_recv_overhead(latency));
    level_rendezvous(&f->model.isend, f->model.detached_below);
}

/* Appends to `kept` as much of an overhead as fits in `room` at both ends of a range, and takes
 * that out of the room. */
static void keep_within(curve *kept, const curve *overhead, struct curve_range *room, int64_t end)
{
    struct curve_range asked = curve_range_at(overhead, room->above + 1);
    double share = 1;

    for (int i = 0; i < 2; i++) {
        int64_t bytes = i ? end : room->above;
        if (range_at(asked, bytes) > 0)
            share = fmax(0, fmin(share, range_at(*room, bytes) / range_at(asked, bytes)));
    }
    if (share < 0.01)
        share = 0;
    curve_append(kept, room->above, share * asked.constant, share * asked.slope);
    room->constant -= share * asked.constant;
    room->slope -= share * asked.slope;
}

/* Timed on their own, the two calls may add up to more than the message that they are part of. */
static void confine_overheads(const curve *one_way, double link, model_params *f)
{
    g_autoptr(GArray) sizes =
        boundaries_of(f, (const curve *[]){one_way, &f->model.send, &f->model.recv, NULL});
    curve send = {0}, recv = {0};

    for (unsigned i = 0; size_at(sizes, i) < f->model.detached_below - 1; i++) {
        struct curve_range whole = curve_range_at(one_way, size_at(sizes, i) + 1);
        struct curve_range room = {size_at(sizes, i),
                                   HOSTS_SHARE * (whole.constant - ENVELOPE_BYTES * link),
                                   HOSTS_SHARE * (whole.slope - link)};

        keep_within(&send, &f->model.send, &room, size_at(sizes, i + 1));
        keep_within(&recv, &f->model.recv, &room, size_at(sizes, i + 1));
    }
    f->model.send = send;
    f->model.recv = recv;
}

/* Divides what the overheads leave between flight and wire. A range's slope is the wire's, unless
 * messages overlap so that only the link's own rate holds them up. A stream can show that, and it
 * is always so for those of a packet or two, whose slope comes from being stored and forwarded. */
static void divide_time(const curve *one_way, double link, bool streamed, model_params *f)
{
    g_autoptr(GArray) sizes =
        boundaries_of(f, (const curve *[]){one_way, &f->model.send, &f->model.recv, NULL});

    for (unsigned i = 0; i < sizes->len; i++) {
        int64_t above = size_at(sizes, i);
        struct curve_range whole = curve_range_at(one_way, above + 1);
        struct curve_range hosts = overheads_at(f, above + 1);
        double slope = whole.slope - hosts.slope;
        bool overlap = i + 1 < sizes->len && (streamed || size_at(sizes, i + 1) <= FEW_PACKETS);
        double wire = overlap ? link : fmax(link, slope);

        curve_append(&f->wire, above, wire, 0);
        curve_append(&f->flight, above, whole.constant - hosts.constant - ENVELOPE_BYTES * wire,
                     slope - wire);
    }
}

/* What a fit that follows its input cannot show: that the input is not what it should be. */
static void doubt_pingpong(measurements *m, const curve *one_way)
{
    const GArray *near = m->probes[PROBE_NEAR];
    double fitted = 1 / one_way->ranges[one_way->length - 1].slope;
    double reached = 1 / least_time_per_byte(near);

    if (curve_at(one_way, 0) < MIN_NETWORK_LATENCY)
        g_ptr_array_add(m->notes,
                        g_strdup_printf("a latency of %s looks like shared memory; measure between "
                                        "two nodes, as with 'mpirun -np 2 --map-by node', and give "
                                        "this ping-pong to --inside-node",
                                        format_seconds(curve_at(one_way, 0)).text));
    if (last_sample(near)->bytes < LARGE_MESSAGE)
        g_ptr_array_add(m->notes,
                        g_strdup_printf("the ping-pong ends at %s, and larger messages often go "
                                        "faster; measure up to 4 MiB for the bandwidth",
                                        format_bytes(last_sample(near)->bytes).text));
    else if (fitted > 1.5 * reached)
        g_ptr_array_add(m->notes,
                        g_strdup_printf("the largest sizes tend to %s, but none reaches more than "
                                        "%s; measure them again, or larger ones",
                                        format_rate(fitted, "B/s").text,
                                        format_rate(reached, "B/s").text));
}

static void fit_network(measurements *m, const cluster_spec *b, model_params *f)
{
    const GArray *near = m->probes[PROBE_NEAR], *stream = m->probes[PROBE_STREAM];
    curve one_way = constant_curve(b->latency > 0 ? b->latency : DEFAULT_LATENCY);

    if (near->len) {
        one_way = f->pingpong = fit_one_way(near);
        f->basis[FIT_LATENCY] = BASIS_FITTED;
        doubt_pingpong(m, &one_way);
    } else if (stream->len == 0) {
        one_way.ranges[0].slope = 1 / (b->bandwidth > 0 ? b->bandwidth : DEFAULT_BANDWIDTH);
        if (b->bandwidth == 0 && b->nodes != 1)
            g_ptr_array_add(m->notes, g_strdup("nothing was timed between nodes, so the network is "
                                               "a guess; measure on two nodes, or give --network"));
    } else {
        one_way.ranges[0].slope = least_time_per_byte(stream);
        if (f->basis[FIT_LATENCY] == BASIS_ASSUMED)
            g_ptr_array_add(m->notes, g_strdup("a bandwidth test cannot tell the latency; add the "
                                               "output of osu_latency, or give --latency"));
    }
    if (near->len || stream->len)
        f->basis[FIT_BANDWIDTH] = BASIS_FITTED;

    double link = link_time(&one_way, stream);
    fit_eager_limit(m, &one_way, f);
    fit_overheads(m, &one_way, f);
    confine_overheads(&one_way, link, f);
    divide_time(&one_way, link, stream->len > 0, f);
}

static void fit_far(measurements *m, const cluster_spec *b, model_params *f)
{
    const GArray *far = m->probes[PROBE_FAR];

    f->far_latency = b->far_latency;
    if (far->len == 0 || b->far_latency > 0)
        return;
    if (!f->flight.length) {
        g_ptr_array_add(
            m->notes, g_strdup("the far ping-pong is left out; add a near one to hold it against"));
        return;
    }

    curve one_way = fit_warm(far);
    int64_t bytes = sample_at(far, 0)->bytes;
    double near = one_way_seconds(f, bytes), extra = curve_at(&one_way, bytes) - near;
    if (b->topology == SHAPE_FAT_TREE) {
        f->far_latency = one_way_seconds(f, 0) + extra;
        f->basis[FIT_FAR_LATENCY] = BASIS_FITTED;
    } else if (extra > 0.1 * near) {
        g_ptr_array_add(m->notes, g_strdup_printf("far nodes take %s longer; to model that, add "
                                                  "--topology fat-tree --nodes-per-switch N",
                                                  format_seconds(extra).text));
    }
}

/* One rate for each power of two, unless there are no samples. */
static void fit_rates(const GArray *samples, curve *rates, basis *known)
{
    if (samples->len == 0 || last_sample(samples)->bytes == 0)
        return;

    curve seconds = segments_fit(samples);
    *rates = (curve){0};
    *known = BASIS_FITTED;
    for (int64_t n = MAX(sample_at(samples, 0)->bytes, 1); n <= last_sample(samples)->bytes; n *= 2)
        curve_append(rates, rates->length ? (int64_t)((double)n / M_SQRT2) : 0,
                     (double)n / curve_at(&seconds, n), 0);
}

static void fit_node(const measurements *m, const cluster_spec *b, model_params *f)
{
    f->node_latency = b->node_latency;
    f->node_bandwidth = b->node_bandwidth;
    if (m->probes[PROBE_INSIDE]->len) {
        f->inside = fit_one_way(m->probes[PROBE_INSIDE]);
        f->node_latency = curve_at(&f->inside, 0);
        f->node_bandwidth = 1 / f->inside.ranges[f->inside.length - 1].slope;
        f->basis[FIT_NODE_LATENCY] = f->basis[FIT_NODE_BANDWIDTH] = BASIS_FITTED;
    }
    parameter_parse(PARAMETER(reduce), PARAMETER(reduce)->standard, &f->model, NULL);
    parameter_parse(PARAMETER(copy), PARAMETER(copy)->standard, &f->model, NULL);
    parameter_set(PARAMETER(touch), &f->model, PARAMETER(touch)->fit.typical);
    fit_rates(m->probes[PROBE_REDUCE], &f->model.reduce, &f->basis[fitted_as(PARAMETER(reduce))]);
    fit_rates(m->probes[PROBE_COPY], &f->model.copy, &f->basis[fitted_as(PARAMETER(copy))]);
}

bool probes_fit(measurements *m, const cluster_spec *b, model_params *f, GError **error)
{
    if (!check_span(m->probes[PROBE_NEAR], "the ping-pong", error) ||
        !check_span(m->probes[PROBE_INSIDE], "the ping-pong inside a node", error) ||
        (!m->probes[PROBE_NEAR]->len &&
         !check_span(m->probes[PROBE_STREAM], "the bandwidth test", error)))
        return false;

    f->model.detached_below = DEFAULT_EAGER_LIMIT;
    fit_node(m, b, f);
    if (network_is_told(m))
        fit_network(m, b, f);
    fit_far(m, b, f);
    return true;
}

double stream_seconds(const model_params *f, int64_t bytes)
{
    double wire = (double)(bytes + ENVELOPE_BYTES) * curve_at(&f->wire, bytes);
    double pace = fmax(wire, curve_at(&f->model.isend, bytes));

    return pace + (one_way_seconds(f, bytes) - pace + one_way_seconds(f, 0)) / STREAM_WINDOW;
}
