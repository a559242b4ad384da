/* Piecewise linear fits of time against size. */
#ifndef CALIBRATE_SEGMENTS_H
#define CALIBRATE_SEGMENTS_H

#include "calibrate/measurements.h"
#include "model/curve.h"

/* Seconds by size, with no negative slope, and as few ranges as the samples' own noise
 * allows. Errors count in proportion to the time. The samples ascend, and there is at least one. */
curve segments_fit(sample_list samples);

/* A curve without negative slopes, held level wherever it is below what it has reached. */
curve curve_never_falling(const curve *c);

/* A few hundred samples at most, evenly taken from all. */
sample_list samples_thinned(sample_list samples);

/* The last size of the lower side, when something changes between two sampled sizes. */
int64_t size_between(int64_t lower, int64_t upper);

/* Adds a range to a curve whose ranges ascend, unless it continues the last or the curve is full.
 */
void curve_append(curve *c, int64_t above, double constant, double slope);

/* The range that holds for a size; all zero in a curve without ranges. */
struct curve_range curve_range_at(const curve *c, int64_t bytes);

static inline double range_at(struct curve_range range, int64_t bytes)
{
    return range.constant + range.slope * (double)bytes;
}

#endif
