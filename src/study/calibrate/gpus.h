/* Calibrating a machine with GPUs. */
#ifndef STUDY_CALIBRATE_GPUS_H
#define STUDY_CALIBRATE_GPUS_H

#include "study/calibrate/calibrate.h"
#include "study/calibrate/fitting.h"

/* Completes `spec`, which `fitted` refers to, and fits its figures. The measurements keep only the
 * timings that were used. */
bool gpus_fit(const calibration *q, const setup *s, cluster_spec *spec, fitted_machine *fitted,
              GError **error);

/* For the platform that `fitted` gives. */
fitted_parameter_list gpus_describe(const calibration *q, const fitted_machine *fitted,
                                    const platform *p);

#endif
