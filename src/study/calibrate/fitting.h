/* Fits a machine's parameters to timings, with the simulator as the model. */
#ifndef STUDY_CALIBRATE_FITTING_H
#define STUDY_CALIBRATE_FITTING_H

#include "calibrate/gpu_unknowns.h"
#include "calibrate/measurements.h"
#include "study/setup.h"

typedef struct {
    const cluster_spec *cluster_spec; /* as the user gave it */
    model_params known;               /* from probes_fit */
    nccl_settings nccl;               /* or, with GPUs, these two */
    shown_rates shown;
    unknowns unknowns; /* all the rest */
} fitted_machine;

/* Chooses the unknowns and fits them; those that no timing decides are pinned. Fails, saying what
 * to measure, if the network is among them and the timings cannot determine it. */
bool fit_timings(measurements *m, const setup *s, fitted_machine *fitted, GError **error);

/* The same for a machine with GPUs. The misfit can be compared with that under other settings of
 * NCCL. */
bool fit_gpu_timings(measurements *m, const setup *s, fitted_machine *fitted, double *misfit,
                     GError **error);

/* The machine as a platform, with these values of its unknowns. */
platform *platform_at(const fitted_machine *fitted, const unknowns *values, GError **error);

#endif
