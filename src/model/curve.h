/* A quantity that depends on a size, by ranges, in the syntax of SMPI's factors:
 *
 *   "0:1e-6:2e-10;65536:5e-6:1e-10"     from above each size: a constant, and a slope per byte
 *
 * A range holds for sizes above its own, and the first also below. A lone number is a constant.
 */
#ifndef MODEL_CURVE_H
#define MODEL_CURVE_H

#include "base/problem.h"

#include <stdint.h>

enum {
    MAX_RANGES = 64
};

typedef struct {
    int length; /* with none, the curve is 0 */
    struct curve_range {
        int64_t above;
        double constant, slope;
    } ranges[MAX_RANGES];
} curve;

/* Numbers have a decimal point, whatever the locale. With `times`, they may end in ps, ns, us, ms
 * or s. Empty text is the curve 0. */
bool curve_parse(const char *text, bool times, curve *result, problem *why);

double curve_at(const curve *c, int64_t bytes);

void curve_scale(curve *c, double factor);

static inline curve constant_curve(double value)
{
    curve c = {1, {{0, value, 0}}};
    return c;
}

#endif
