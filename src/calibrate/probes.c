#include "calibrate/probes.h"

#include "base/format.h"
#include "calibrate/segments.h"

#include <math.h>

enum {
    MIN_SIZES = 3,
    FEW_PACKETS = 8 << 10,
    LARGE_MESSAGE = 256 << 10,
    MAX_NODE_EAGER_LIMIT = 64 << 10,
    MIN_EAGER_LIMIT = 1 << 10,
    MAX_EAGER_LIMIT = 1 << 20
};

#define DEFAULT_LATENCY 1.5e-6
#define DEFAULT_BANDWIDTH 12.5e9
#define COLD_START 1.5         /* a first time this many times the next ones is dropped */
#define MAX_OVERHEAD_SHARE 0.9 /* of a message's latency */

/* Whether the network is fitted to the probes, rather than to timings of collectives. */
static bool probes_cover_network(const measurements *m)
{
    bool only_inside = true;

    FOR_EACH (t, m->timings)
        only_inside = only_inside && t->ranks == t->ranks_per_node;
    return m->probes[PROBE_NEAR].count > 0 ||
           (only_inside && m->probes[PROBE_STREAM].count + m->probes[PROBE_INSIDE].count > 0);
}

/* A latency and a bandwidth need a small message, and one that takes clearly longer. */
static bool check_span(sample_list samples, const char *what, GError **error)
{
    if (samples.count == 0)
        return true;

    const sample *first = samples.at, *last = last_sample(samples);
    return (samples.count >= MIN_SIZES && first->bytes <= SMALL_MESSAGE &&
            last->bytes > SMALL_MESSAGE && last->seconds >= 2 * first->seconds) ||
           fault_set(error, FAULT_INPUT,
                     "too little data: %s has %s, from %s to %s, which cannot tell latency "
                     "from bandwidth; measure sizes from 1 byte to 4 MiB, with 'mpirun -np 2 "
                     "osu_latency' or 'mpirun -np 2 collsim measure -o FILE'",
                     what, format_plural((int64_t)samples.count, "size").text,
                     format_bytes(first->bytes).text, format_bytes(last->bytes).text);
}

/* Rates level off at large sizes, which times cannot. */
static bool check_growth(sample_list samples, GError **error)
{
    const sample *smaller = NULL;

    FOR_EACH (s, samples)
        if (s->bytes >= LARGE_MESSAGE / 4 && s->bytes <= last_sample(samples)->bytes / 16)
            smaller = s;
    return !smaller || last_sample(samples)->seconds > 1.5 * smaller->seconds ||
           fault_set(error, FAULT_INPUT,
                     "%s take hardly longer than %s, as in no ping-pong; check that the column "
                     "holds times, and not bandwidths",
                     format_bytes(last_sample(samples)->bytes).text,
                     format_bytes(smaller->bytes).text);
}

/* A ping-pong's first size also pays for connecting, unless the benchmark has warmed up. */
static curve fit_warm(sample_list samples)
{
    const sample *s = samples.at;
    bool cold =
        samples.count > MIN_SIZES && s->seconds > COLD_START * fmax(s[1].seconds, s[2].seconds);

    return segments_fit((sample_list){.at = samples.at + cold, .count = samples.count - cold});
}

/* The last line stands for all larger sizes, so it must not be nearly flat by chance. */
static curve fit_one_way(sample_list samples)
{
    curve times = fit_warm(samples);
    struct curve_range *last = &times.ranges[times.length - 1];
    const sample *largest = last_sample(samples);
    double least = 0.2 * largest->seconds / (double)largest->bytes;

    if (last->slope < least)
        *last = (struct curve_range){last->above, 0.8 * largest->seconds, least};
    return curve_never_falling(&times);
}

static double least_time_per_byte(sample_list samples)
{
    double least = INFINITY;

    FOR_EACH (s, samples)
        least = fmin(least, s->seconds / (double)(s->bytes + ENVELOPE_BYTES));
    return least;
}

/* Seconds per byte at the best rate that any size reaches or tends to. */
static double link_time(const curve *one_way, sample_list stream)
{
    double least = fmin(one_way->ranges[one_way->length - 1].slope, least_time_per_byte(stream));

    for (int i = 1; i < one_way->length; i++)
        for (int64_t above = one_way->ranges[i].above, n = above; n <= above + 1; n++)
            least = fmin(least, curve_at(one_way, n) / (double)(n + ENVELOPE_BYTES));
    return least;
}

/* The size above the last two in a row at which a call took under `share` of the one-way time, so
 * that it cannot have waited for the transfer; 0 if the samples show no such change. */
static int64_t limit_by_calls(sample_list calls, const curve *one_way, double share)
{
    int quick = 0;
    unsigned slow = 0;

    for (unsigned i = 0; i < calls.count && calls.at[i].bytes <= MAX_EAGER_LIMIT; i++) {
        const sample *s = &calls.at[i];
        quick = s->seconds < share * curve_at(one_way, s->bytes) ? quick + 1 : 0;
        if (quick >= 2)
            slow = i + 1;
    }
    if (slow == 0 || slow == calls.count)
        return 0;
    return 1 + MIN(MAX_EAGER_LIMIT, size_between(calls.at[slow - 1].bytes, calls.at[slow].bytes));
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

static void fit_eager_limit(const measurements *m, const curve *one_way, model_params *fit)
{
    /* The most reliable first. */
    const int64_t estimates[] = {
        limit_by_calls(m->probes[PROBE_LATE_SEND], one_way, 4),
        limit_by_calls(m->probes[PROBE_RECV], one_way, 0.7),
        limit_by_calls(m->probes[PROBE_SEND], one_way, 0.7),
        limit_by_step(one_way),
    };

    for (size_t i = 0; i < G_N_ELEMENTS(estimates); i++) {
        if (estimates[i] > 1) {
            fit->model.detached_below = estimates[i];
            fit->basis[FIT_EAGER_LIMIT] = BASIS_FITTED;
            return;
        }
    }
}

/* Fits the samples below the eager limit; constant after the last. No ranges if there are none. */
static curve fit_overhead(sample_list samples, int64_t eager_limit)
{
    sample_list eager = {.at = samples.at};

    FOR_EACH (s, samples)
        eager.count += s->bytes < eager_limit;
    if (eager.count == 0)
        return (curve){0};

    curve seconds = segments_fit(eager);
    int64_t end = last_sample(eager)->bytes;
    if (end > 0)
        curve_append(&seconds, end, curve_at(&seconds, end), 0);
    return seconds;
}

/* While the link could carry more, it is the sender that paces a stream. Each window of messages
 * also waits for its last one and for an answer. */
static curve overhead_by_stream(sample_list stream, const curve *one_way, const model_params *fit)
{
    sample_list paced = {0};
    double link = link_time(one_way, stream);

    for (unsigned i = 0; i < stream.count; i++) {
        sample s = stream.at[i];
        s.seconds -= (curve_at(one_way, s.bytes) + curve_at(one_way, 0)) / STREAM_WINDOW;
        s.seconds *= STREAM_WINDOW / (STREAM_WINDOW - 1.0);
        if (s.seconds > 1.05 * link * (double)(s.bytes + ENVELOPE_BYTES))
            APPEND(paced, s);
    }
    return fit_overhead(paced, fit->model.detached_below);
}

static void fit_overheads(const measurements *m, const curve *one_way, model_params *fit)
{
    sample_list stream = m->probes[PROBE_STREAM];
    double latency = curve_at(one_way, 0);

    fit->model.send = fit_overhead(m->probes[PROBE_SEND], fit->model.detached_below);
    fit->model.recv = fit_overhead(m->probes[PROBE_RECV], fit->model.detached_below);
    fit->model.isend = overhead_by_stream(stream, one_way, fit);
    if (!fit->model.isend.length)
        fit->model.isend = fit_overhead(m->probes[PROBE_ISEND], fit->model.detached_below);
    if (fit->model.send.length || fit->model.isend.length)
        fit->basis[FIT_SEND] = BASIS_FITTED;
    if (fit->model.recv.length)
        fit->basis[FIT_RECV] = BASIS_FITTED;

    if (!fit->model.isend.length)
        fit->model.isend = fit->model.send.length ? fit->model.send
                                                  : constant_curve(default_send_overhead(latency));
    if (!fit->model.send.length)
        fit->model.send = fit->model.isend;
    if (!fit->model.recv.length) /* the receiver has kept up with a stream */
        curve_append(
            &fit->model.recv, 0, RECV_OVERHEAD_SHARE * curve_at(&fit->model.send, 0),
            fmin(EAGER_COPY_SECONDS, stream.count ? link_time(one_way, stream) : INFINITY));
}

/* Appends to `kept` as much of an overhead as fits in `room` at both ends of a range, and takes
 * that out of the room. It grows no faster than the room does, or else the flight time would fall.
 */
static void keep_within(curve *kept, const curve *overhead, struct curve_range *room, int64_t end)
{
    struct curve_range asked = curve_range_at(overhead, room->above + 1);
    double share = 1, slope = fmin(asked.slope, fmax(room->slope, 0));

    asked.constant += (asked.slope - slope) * (double)room->above;
    asked.slope = slope;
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
static void cap_overheads(const curve *one_way, double link, model_params *fit)
{
    int64_t_list sizes =
        boundaries_of(fit, (const curve *[]){one_way, &fit->model.send, &fit->model.recv, NULL});
    curve send = {0}, recv = {0};

    for (unsigned i = 0; sizes.at[i] < fit->model.detached_below - 1; i++) {
        struct curve_range whole = curve_range_at(one_way, sizes.at[i] + 1);
        struct curve_range room = {sizes.at[i],
                                   MAX_OVERHEAD_SHARE * (whole.constant - ENVELOPE_BYTES * link),
                                   MAX_OVERHEAD_SHARE * (whole.slope - link)};

        keep_within(&send, &fit->model.send, &room, sizes.at[i + 1]);
        keep_within(&recv, &fit->model.recv, &room, sizes.at[i + 1]);
    }
    fit->model.send = send;
    fit->model.recv = recv;
}

/* Divides what the overheads leave between flight and wire. A range's slope is the wire's, unless
 * messages overlap so that only the link's own rate holds them up. A stream can show that, and it
 * is always so for those of a packet or two, whose slope comes from being stored and forwarded. */
static void divide_time(const curve *one_way, double link, bool streamed, model_params *fit)
{
    int64_t_list sizes =
        boundaries_of(fit, (const curve *[]){one_way, &fit->model.send, &fit->model.recv, NULL});

    for (unsigned i = 0; i < sizes.count; i++) {
        int64_t above = sizes.at[i];
        struct curve_range whole = curve_range_at(one_way, above + 1);
        struct curve_range overheads = overheads_at(fit, above + 1);
        double slope = whole.slope - overheads.slope;
        bool overlap = i + 1 < sizes.count && (streamed || sizes.at[i + 1] <= FEW_PACKETS);
        double left = range_at(whole, above + 1) - range_at(overheads, above + 1);
        double most = left / (double)(above + 1 + ENVELOPE_BYTES); /* that leaves any flight */
        double wire = overlap ? link : fmax(link, fmin(slope, most));

        curve_append(&fit->wire, above, wire, 0);
        curve_append(&fit->flight, above,
                     whole.constant - overheads.constant - ENVELOPE_BYTES * wire, slope - wire);
    }
}

/* Notes signs of a wrong measurement, which a good fit would hide. */
static void check_pingpong(measurements *m, const curve *one_way)
{
    sample_list near = m->probes[PROBE_NEAR];
    double fitted = 1 / one_way->ranges[one_way->length - 1].slope;
    double reached = 1 / least_time_per_byte(near);

    if (last_sample(near)->bytes < LARGE_MESSAGE)
        note_add(&m->notes,
                 "the ping-pong ends at %s, and larger messages often go "
                 "faster; measure up to 4 MiB for the bandwidth",
                 format_bytes(last_sample(near)->bytes).text);
    else if (fitted > 1.5 * reached)
        note_add(&m->notes,
                 "the largest sizes tend to %s, but none reaches more than "
                 "%s; measure them again, or larger ones",
                 format_rate(fitted, "B/s").text, format_rate(reached, "B/s").text);
}

/* The NICs handle a message in no more than its bytes leave of a stream's pace. */
static void bound_message_rate(sample_list stream, model_params *fit)
{
    double *rate = &fit->model.message_rate;

    FOR_EACH (s, stream)
        if (s->bytes <= FEW_PACKETS)
            *rate = fmax(*rate, 1 / fmax(s->seconds - (double)s->bytes * fit->injection,
                                         1 / PARAMETER(message_rate)->fit.max));
}

static void fit_network(measurements *m, const cluster_spec *spec, model_params *fit)
{
    sample_list near = m->probes[PROBE_NEAR], stream = m->probes[PROBE_STREAM];
    curve one_way = constant_curve(spec->latency > 0 ? spec->latency : DEFAULT_LATENCY);

    if (near.count) {
        one_way = fit->pingpong = fit_one_way(near);
        fit->basis[FIT_LATENCY] = BASIS_FITTED;
        check_pingpong(m, &one_way);
    } else if (stream.count == 0) {
        one_way.ranges[0].slope = 1 / (spec->bandwidth > 0 ? spec->bandwidth : DEFAULT_BANDWIDTH);
        if (spec->bandwidth == 0 && spec->nodes != 1)
            note_add(&m->notes, "nothing was timed between nodes, so the network is "
                                "a guess; measure on two nodes, or give --network");
    } else {
        one_way.ranges[0].slope = least_time_per_byte(stream);
        if (fit->basis[FIT_LATENCY] == BASIS_ASSUMED)
            note_add(&m->notes, "a bandwidth test cannot tell the latency; add the "
                                "output of osu_latency, or give --latency");
    }
    if (near.count || stream.count)
        fit->basis[FIT_FLOW] = BASIS_FITTED;
    if ((near.count || stream.count) && spec->nics == 1)
        fit->basis[FIT_BANDWIDTH] = BASIS_FITTED;

    double link = link_time(&one_way, stream);
    fit->injection = link / spec->nics;
    bound_message_rate(stream, fit);
    fit_eager_limit(m, &one_way, fit);
    fit_overheads(m, &one_way, fit);
    cap_overheads(&one_way, link, fit);
    divide_time(&one_way, link, stream.count > 0, fit);
}

static void fit_far(measurements *m, const cluster_spec *spec, model_params *fit)
{
    sample_list far = m->probes[PROBE_FAR];

    fit->far_latency = spec->far_latency;
    if (far.count == 0 || spec->far_latency > 0)
        return;
    if (!fit->flight.length) {
        note_add(&m->notes, "the far ping-pong is left out; add a near one to compare it with");
        return;
    }

    curve one_way = fit_warm(far);
    int64_t bytes = far.at[0].bytes;
    double near = one_way_seconds(fit, bytes), extra = curve_at(&one_way, bytes) - near;
    if (spec->topology == SHAPE_FAT_TREE) {
        fit->far_latency = one_way_seconds(fit, 0) + extra;
        fit->basis[FIT_FAR_LATENCY] = BASIS_FITTED;
    } else if (extra > 0.1 * near) {
        note_add(&m->notes,
                 "far nodes take %s longer; to model that, add "
                 "--topology fat-tree --nodes-per-switch N",
                 format_seconds(extra).text);
    }
}

/* One rate for each power of two, unless there are no samples. */
static void fit_rates(sample_list samples, curve *rates, basis *known)
{
    if (samples.count == 0 || last_sample(samples)->bytes == 0)
        return;

    curve seconds = segments_fit(samples);
    *rates = (curve){0};
    *known = BASIS_FITTED;
    for (int64_t n = MAX(samples.at[0].bytes, 1); n <= last_sample(samples)->bytes; n *= 2)
        curve_append(rates, rates->length ? (int64_t)((double)n / M_SQRT2) : 0,
                     (double)n / curve_at(&seconds, n), 0);
}

/* The best rate of a message, at the ends of the curve's ranges. */
static double best_rate(const curve *times)
{
    double best = 1 / times->ranges[times->length - 1].slope;

    for (int i = 1; i < times->length; i++)
        best = fmax(best, (double)times->ranges[i].above / curve_at(times, times->ranges[i].above));
    return best;
}

static void fit_inside(const measurements *m, const cluster_spec *spec, model_params *fit)
{
    fit->node_latency = spec->node_latency;
    fit->node_bandwidth = spec->node_bandwidth;
    fit->node_small = TYPICAL_NODE_SMALL;
    fit->model.node_eager_below = TYPICAL_NODE_EAGER_LIMIT;
    if (fit->basis[FIT_NODE_BANDWIDTH] == BASIS_GIVEN) {
        fit->node_small = 0;
        fit->basis[FIT_NODE_SMALL] = BASIS_GIVEN;
    }
    if (m->probes[PROBE_INSIDE].count == 0)
        return;

    fit->inside = fit_one_way(m->probes[PROBE_INSIDE]);
    fit->node_latency = curve_at(&fit->inside, 0);
    fit->node_bandwidth = 1 / fit->inside.ranges[fit->inside.length - 1].slope;
    fit->least_memory = MESSAGE_PASSES * best_rate(&fit->inside);
    fit->basis[FIT_NODE_LATENCY] = fit->basis[FIT_NODE_BANDWIDTH] = fit->basis[FIT_NODE_SMALL] =
        BASIS_FITTED;

    int64_t limit = limit_by_step(&fit->inside);
    if (limit > 0 && limit <= MAX_NODE_EAGER_LIMIT) /* a later step is the end of a cache */
        fit->model.node_eager_below = limit;
}

/* The best of STREAM's runs that kept the node's memory busy, or 0. Any other shows only that the
 * memory is no slower, unless it ran in the caches. */
static double stream_bandwidth(measurements *m, const cluster_spec *spec, model_params *fit)
{
    double best = 0;

    FOR_EACH (t, m->triads) {
        if (t->bytes > 0 && (double)t->bytes < 4 * typical_cache_size(MAX(t->threads, 1))) {
            note_add(&m->notes,
                     "%s is left out: its arrays of %s may fit the caches; make them larger",
                     t->file, format_bytes(t->bytes).text);
        } else if (2 * MAX(t->threads, 1) <= spec->cores) {
            note_add(&m->notes,
                     "%s ran on %s of %d, too few to show the memory's bandwidth; run it on all",
                     t->file, format_plural(MAX(t->threads, 1), "core").text, spec->cores);
            fit->least_memory = fmax(fit->least_memory, t->rate);
        } else {
            best = fmax(best, t->rate);
        }
    }
    return best;
}

static void fit_memory(measurements *m, const cluster_spec *spec, model_params *fit)
{
    basis *known = &fit->basis[fitted_as(PARAMETER(memory_bandwidth))];
    double measured = stream_bandwidth(m, spec, fit);

    if (fit->flight.length) /* a NIC both reads and writes */
        fit->least_memory = fmax(fit->least_memory, 2 / fastest_wire(fit));
    if (*known == BASIS_GIVEN) {
        fit->model.memory_bandwidth = spec->memory_bandwidth;
    } else if (measured > 0) {
        fit->model.memory_bandwidth = measured;
        *known = BASIS_FITTED;
    } else {
        fit->model.memory_bandwidth = fmax(cluster_spec_memory(spec), fit->least_memory);
    }
}

static void fit_local_work(const measurements *m, model_params *fit)
{
    fit_rates(m->probes[PROBE_REDUCE], &fit->model.reduce,
              &fit->basis[fitted_as(PARAMETER(reduce))]);
    fit_rates(m->probes[PROBE_COPY], &fit->model.copy, &fit->basis[fitted_as(PARAMETER(copy))]);
}

bool probes_fit(measurements *m, const cluster_spec *spec, model_params *fit, GError **error)
{
    if (!check_span(m->probes[PROBE_NEAR], "the ping-pong", error) ||
        !check_span(m->probes[PROBE_INSIDE], "the ping-pong inside a node", error) ||
        !check_growth(m->probes[PROBE_NEAR], error) ||
        !check_growth(m->probes[PROBE_INSIDE], error) ||
        (!m->probes[PROBE_NEAR].count &&
         !check_span(m->probes[PROBE_STREAM], "the bandwidth test", error)))
        return false;

    fit->model.detached_below = TYPICAL_EAGER_LIMIT;
    fit->model.message_rate = spec->nics * PARAMETER(message_rate)->fit.typical;
    fit_inside(m, spec, fit);
    fit_local_work(m, fit);
    if (probes_cover_network(m))
        fit_network(m, spec, fit);
    fit_far(m, spec, fit);
    fit_memory(m, spec, fit);
    return true;
}
