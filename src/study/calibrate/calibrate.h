/* A platform from measurements. */
#ifndef STUDY_CALIBRATE_CALIBRATE_H
#define STUDY_CALIBRATE_CALIBRATE_H

#include "calibrate/measurements.h"
#include "calibrate/model_params.h"
#include "study/setup.h"

typedef struct {
    measurements *measured;
    cluster_spec *cluster_spec; /* the user's, which becomes the calibrated one */
    bool given[FIT_TARGETS];    /* which of its figures the user chose */
} calibration;

/* A result of the kind "calibrate". It has the rows and sums of a validation against the input, and
 *
 *   figures      name, value (in words) and basis (fitted, given or assumed)
 *   ranges       of the ping-pong, if there is one: from (bytes), latency, bandwidth
 *   valid_up_to  bytes */
json_t *study_calibrate(const calibration *question, const setup *s, GError **error);

#endif
