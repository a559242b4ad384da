/* The parameters that follow directly from timings of one or two ranks. */
#ifndef CALIBRATE_PROBES_H
#define CALIBRATE_PROBES_H

#include "calibrate/measurements.h"
#include "calibrate/model_params.h"

/* Fits what the probes measure, and takes the rest from `spec` and from defaults. If they do not
 * cover the network, its curves are left without ranges. On entry, BASIS_GIVEN marks what the user
 * chose. Fails if there are too few samples. */
bool probes_fit(measurements *m, const cluster_spec *spec, model_params *fit, GError **error);

#endif
