/* What calibration has found, in words. */
#ifndef STUDY_CALIBRATE_DESCRIPTION_H
#define STUDY_CALIBRATE_DESCRIPTION_H

#include "calibrate/model_params.h"

// clang-format off
RECORD(fitted_parameter, FIELD(string, name) FIELD(string, value) FIELD(basis, basis))
RECORD(pingpong_range, FIELD(int64_t, from) FIELD(double, latency) OPTIONAL(double, bandwidth))
// clang-format on

/* For a spec that the fit has been applied to, and sizes up to `largest`. */
fitted_parameter_list describe_parameters(const model_params *fit, const cluster_spec *spec,
                                          int64_t largest);

pingpong_range_list describe_pingpong(const model_params *fit);

#endif
