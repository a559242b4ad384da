/* How well a platform predicts measurements. */
#ifndef STUDY_CALIBRATE_VALIDATE_H
#define STUDY_CALIBRATE_VALIDATE_H

#include "calibrate/measurements.h"
#include "study/setup.h"

#define VALIDATION_COLUMNS                                                                         \
    "collective,algorithm,ranks,ranks_per_node,bytes,measured_seconds,predicted_seconds,error,"    \
    "status,reason"

/* Adds a row for each timing and each ping-pong sample, simulated on the platform. Its `error` is
 * the predicted time over the measured, less 1. */
bool add_predictions(json_t *result, const measurements *m, const platform *p, const setup *s,
                     GError **error);

/* Adds a row for a sample whose prediction is known. */
void add_probe_row(json_t *result, probe kind, sample measured, double predicted);

/* A result of the kind "validate", for the setup's one platform; see also
 * study/calibrate/accuracy.h. */
json_t *study_validate(const measurements *m, const setup *s, GError **error);

#endif
