/* Fits a machine's parameters to timings of collectives, with the simulator as the model. */
#ifndef STUDY_CALIBRATE_FITTING_H
#define STUDY_CALIBRATE_FITTING_H

#include "calibrate/measurements.h"
#include "calibrate/model_params.h"
#include "study/setup.h"

/* Fits the parameters that probes_fit has left assumed. Fails, saying what to measure, if the
 * network is among them and the timings cannot determine it. `spec` is scratch space. */
bool fit_collectives(measurements *m, cluster_spec *spec, const setup *s, model_params *params,
                     GError **error);

/* Applies the parameters to `spec`, and loads that as a platform. */
platform *platform_of(const model_params *params, cluster_spec *spec, GError **error);

#endif
