#include "calibrate/segments.h"

#include <gsl/gsl_fit.h>
#include <math.h>

enum {
    MAX_SAMPLES = 256,
    MAX_SEGMENTS = 12
};

#define MIN_NOISE 0.005 /* benchmarks print about three digits */
#define OUTLIER 1.5     /* times both neighbours */

typedef struct {
    int count;
    double x[MAX_SAMPLES], y[MAX_SAMPLES], weight[MAX_SAMPLES];
} points;

typedef struct {
    double constant, slope, misfit;
} line;

void curve_append(curve *c, int64_t above, double constant, double slope)
{
    const struct curve_range *last = c->length ? &c->ranges[c->length - 1] : NULL;

    if (c->length == MAX_RANGES || (last && last->constant == constant && last->slope == slope))
        return;
    c->ranges[c->length++] = (struct curve_range){above, constant, slope};
}

struct curve_range curve_range_at(const curve *c, int64_t bytes)
{
    int i = c->length - 1;

    while (i > 0 && bytes <= c->ranges[i].above)
        i--;
    return i < 0 ? (struct curve_range){0} : c->ranges[i];
}

/* Libraries change protocol at round sizes. */
int64_t size_between(int64_t lower, int64_t upper)
{
    double middle = sqrt((double)MAX(lower, 1) * (double)upper);
    int64_t round = INT64_C(1) << lround(log2(middle));

    return round > lower && round < upper ? round - 1 : CLAMP((int64_t)middle, lower, upper - 1);
}

static int by_time_per_byte(const void *a, const void *b)
{
    const sample *x = a, *y = b;
    double p = x->seconds / (double)(x->bytes + 1), q = y->seconds / (double)(y->bytes + 1);

    return (p > q) - (p < q);
}

/* Each run of neighbours is represented by its median. */
sample_list samples_thinned(sample_list samples)
{
    sample_list kept = {0};
    size_t run = (samples.count + MAX_SAMPLES - 1) / MAX_SAMPLES;

    for (size_t first = 0; first < samples.count; first += run) {
        size_t count = MIN(run, samples.count - first);
        g_autofree sample *near = g_memdup2(&samples.at[first], count * sizeof *near);

        qsort(near, count, sizeof *near, by_time_per_byte);
        APPEND(kept, near[count / 2]);
    }
    return kept;
}

/* A lone spike is a disturbed run, and no property of the size. */
static void take_points(sample_list samples, points *p)
{
    sample_list few = samples_thinned(samples);

    p->count = 0;
    for (unsigned i = 0; i < few.count; i++) {
        const sample *s = &few.at[i];
        if (i > 0 && i + 1 < few.count && s->seconds > OUTLIER * fmax(s[-1].seconds, s[1].seconds))
            continue;
        p->x[p->count] = (double)s->bytes;
        p->y[p->count] = s->seconds;
        p->weight[p->count++] = 1 / (s->seconds * s->seconds);
    }
}

/* How far points typically lie from the line through their neighbours. */
static double noise_of(const points *p)
{
    double_list offsets = {0};

    for (int i = 1; i + 1 < p->count; i++) {
        double share = (p->x[i] - p->x[i - 1]) / (p->x[i + 1] - p->x[i - 1]);
        double offset = fabs((p->y[i - 1] + share * (p->y[i + 1] - p->y[i - 1])) / p->y[i] - 1);
        APPEND(offsets, offset);
    }
    /* With few points, the offsets show the curve's shape and not its noise. */
    return p->count < 12 ? MIN_NOISE : fmax(MIN_NOISE, quantile(offsets, 0.5));
}

static line fit_line(const points *p, int first, int end)
{
    const double *x = p->x + first, *y = p->y + first, *w = p->weight + first;
    size_t count = end - first;
    double unused;
    line l = {.slope = -1};

    if (count > 1)
        gsl_fit_wlinear(x, 1, w, 1, y, 1, count, &l.constant, &l.slope, &unused, &unused, &unused,
                        &l.misfit);
    if (l.slope < 0) {
        static double ones[MAX_SAMPLES];
        for (size_t i = 0; i < count; i++)
            ones[i] = 1;
        l.slope = 0;
        gsl_fit_wmul(ones, 1, w, 1, y, 1, count, &l.constant, &unused, &l.misfit);
    } else if (l.constant < 0) {
        l.constant = 0;
        gsl_fit_wmul(x, 1, w, 1, y, 1, count, &l.slope, &unused, &l.misfit);
    }
    return l;
}

/* Finds the cuts of least misfit when each line costs `penalty`. start[end] is where the line
 * begins that ends before the point `end`. Returns how many lines there are. */
static int find_cuts(const points *p, double penalty, int *start)
{
    double cost[MAX_SAMPLES + 1] = {0};
    int lines[MAX_SAMPLES + 1] = {0};
    int min_points =
        MIN(2 + p->count / 25, 6); /* points on a line: two close ones give any slope */

    for (int end = 1; end <= p->count; end++) {
        cost[end] = INFINITY;
        start[end] = 0;
        for (int first = 0; first + min_points <= end; first++) {
            double total = cost[first] + penalty + fit_line(p, first, end).misfit;
            if (total < cost[end]) {
                cost[end] = total;
                start[end] = first;
            }
        }
        lines[end] = lines[start[end]] + 1;
    }
    return lines[p->count];
}

/* The size at which two lines cross, if that lies between their samples. */
static int64_t breakpoint(line left, line right, double lower, double upper)
{
    double crossing = (right.constant - left.constant) / (left.slope - right.slope);

    return crossing >= lower && crossing < upper ? (int64_t)crossing
                                                 : size_between((int64_t)lower, (int64_t)upper);
}

static double line_at(line l, double x)
{
    return l.constant + l.slope * x;
}

/* Appends the line that follows `left`, which ends at the sample `lower`. If the time would fall
 * where one takes over from the other, a third line joins them. */
static void append_line(curve *c, line left, line right, double lower, double upper)
{
    int64_t above = breakpoint(left, right, lower, upper);
    double from = line_at(left, lower), to = line_at(right, upper);

    if (line_at(right, (double)above + 1) < line_at(left, (double)above) && from <= to) {
        double slope = (to - from) / (upper - lower);

        curve_append(c, (int64_t)lower, from - slope * lower, slope);
        above = (int64_t)upper;
    }
    curve_append(c, above, right.constant, right.slope);
}

curve curve_never_falling(const curve *c)
{
    curve kept = {0};
    double reached = 0;

    for (int i = 0; i < c->length; i++) {
        struct curve_range r = c->ranges[i];
        int64_t end = i + 1 < c->length ? c->ranges[i + 1].above : G_MAXINT;

        if (range_at(r, r.above + 1) < reached) {
            curve_append(&kept, r.above, reached, 0);
            r.above = (int64_t)fmin((double)end, ceil((reached - r.constant) / r.slope));
        }
        if (r.above < end)
            curve_append(&kept, r.above, r.constant, r.slope);
        reached = fmax(reached, range_at(r, end));
    }
    return kept;
}

curve segments_fit(sample_list samples)
{
    int start[MAX_SAMPLES + 1] = {0}, ends[MAX_SEGMENTS], count = 0;
    points p;

    take_points(samples, &p);

    /* The Bayesian information criterion, for a line's constant, slope and breakpoint. */
    double penalty = 3 * log(p.count + 1) * pow(noise_of(&p), 2);
    while (find_cuts(&p, penalty, start) > MAX_SEGMENTS)
        penalty *= 1.5;
    for (int end = p.count; end > 0; end = start[end])
        ends[count++] = end;

    curve result = {0};
    line previous = {0};
    while (count-- > 0) {
        int first = start[ends[count]];
        line l = fit_line(&p, first, ends[count]);

        if (first)
            append_line(&result, previous, l, p.x[first - 1], p.x[first]);
        else
            curve_append(&result, 0, l.constant, l.slope);
        previous = l;
    }
    return result;
}
