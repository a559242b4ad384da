/* A platform from measurements. */
#ifndef STUDY_CALIBRATE_CALIBRATE_H
#define STUDY_CALIBRATE_CALIBRATE_H

#include "calibrate/measurements.h"
#include "study/calibrate/accuracy.h"
#include "study/calibrate/advice.h"
#include "study/calibrate/description.h"

typedef struct {
    measurements *measured;
    cluster_spec *cluster_spec; /* the user's, which becomes the calibrated one */
    bool given[FIT_TARGETS];    /* which of its parameters the user chose */
    bool nics_given;
} calibration;

// clang-format off
RECORD(calibrate_result,
    INLINE(accuracy_result, accuracy) /* against the input */
    FIELD(fitted_parameter_list, figures)
    FIELD(pingpong_range_list, ranges)
    FIELD(int64_t, valid_up_to)       /* bytes */
    OPTIONAL(measurement_advice, measure_next))
// clang-format on

calibrate_result *study_calibrate(const calibration *question, const setup *s, GError **error);

#endif
