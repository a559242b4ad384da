/* Finds the costs that best explain measured times, when a time is linear in them.
 *
 * A collective's time is the sum of the costs along its longest path, so it is linear as long as
 * that path stays the same. Errors count as ratios, under a robust loss. Where the data say
 * nothing, a cost stays at its prior.
 */
#ifndef CALIBRATE_REGRESSION_H
#define CALIBRATE_REGRESSION_H

#include <stdbool.h>

typedef struct {
    double value;    /* above 0 */
    double prior;    /* the expected value, or ratio to the previous unknown if it `follows` */
    double spread;   /* the standard deviation of its logarithm around that */
    bool follows;    /* it is the next point of a curve that does not fall */
    bool pinned;     /* the data do not decide it, so it stays at its prior */
    double min, max; /* that it can be; a `max` of 0 is no limit */
} unknown;

typedef struct {
    int count, rows;
    unknown *unknowns;
    const double *measured; /* [row] */
    double *predicted;      /* [row], at the unknowns' values */
    double *slopes;         /* [row * count + unknown]: of the prediction by the value */
    double noise;           /* the relative error of a time that the model explains well */
    double damping;         /* the cost of moving a value by a factor of e, in deviations */
} regression;

/* What regression_solve makes small, at the present values and predictions. */
double regression_misfit(const regression *r);

/* Moves the values to the best under the slopes. The predictions are then out of date. */
void regression_solve(regression *r);

/* Pins each unknown that the timings leave in doubt, the most doubtful first: of two that explain
 * the same times, one is pinned and the other then decided. The predictions are then out of date.
 */
void regression_pin_undecided(regression *r);

#endif
