/* The figures that follow directly from timings of one or two ranks. */
#ifndef CALIBRATE_PROBES_H
#define CALIBRATE_PROBES_H

#include "calibrate/measurements.h"
#include "calibrate/model_params.h"

/* Fits what the probes tell, and assumes the rest from the blueprint and from what is usual. If
 * they do not tell the network, its curves are left without ranges. The bases that are BASIS_GIVEN
 * on entry mark the blueprint's figures that the user chose. Fails if there are too few samples. */
bool probes_fit(measurements *m, const cluster_spec *b, model_params *f, GError **error);

/* The seconds per message that the figures imply for PROBE_STREAM. */
double stream_seconds(const model_params *f, int64_t bytes);

#endif
