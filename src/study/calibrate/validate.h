/* How well a platform predicts measurements. */
#ifndef STUDY_CALIBRATE_VALIDATE_H
#define STUDY_CALIBRATE_VALIDATE_H

#include "calibrate/measurements.h"
#include "study/calibrate/accuracy.h"

/* Of the CSV. */
const char *validation_columns(const accuracy_result *result);

/* Adds a row for each timing and for the samples of ping-pongs and streams, simulated on the
 * platform. */
bool add_predictions(accuracy_result *result, const measurements *m, const platform *p,
                     const setup *s, GError **error);

/* For the setup's one platform. */
accuracy_result *study_validate(const measurements *m, const setup *s, GError **error);

/* The timings, and as further ones the ping-pongs and streams. */
timing_list all_timings(const measurements *m);

#endif
