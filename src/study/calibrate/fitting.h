/* Fits a machine's figures to timings of collectives, with the simulator as the model. */
#ifndef STUDY_CALIBRATE_FITTING_H
#define STUDY_CALIBRATE_FITTING_H

#include "calibrate/measurements.h"
#include "calibrate/model_params.h"
#include "study/setup.h"

/* Completes the figures that probes_fit has left assumed. Fails, saying what to measure, if the
 * network is among them and the timings cannot tell it. The blueprint is scratch space. */
bool fit_collectives(measurements *m, cluster_spec *b, const setup *s, model_params *f,
                     GError **error);

/* The blueprint with the figures applied, as a checked platform. */
platform *platform_of(const model_params *f, cluster_spec *b, GError **error);

#endif
