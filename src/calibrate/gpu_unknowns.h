/* What is fitted on a machine with GPUs: the rates of its links and NICs, what each of NCCL's
 * protocols costs, and the latencies of MPI. */
#ifndef CALIBRATE_GPU_UNKNOWNS_H
#define CALIBRATE_GPU_UNKNOWNS_H

#include "calibrate/unknowns.h"

/* How the site runs NCCL, as in collsim_gpus. */
typedef struct {
    int protocols, channels;
} nccl_settings;

/* Bytes per second that some timing has shown a GPU's link and a NIC to carry; or 0. */
typedef struct {
    double link, nic;
} shown_rates;

/* Those that some activity depends on, at the figures of the spec and of its GPUs. */
void gpu_unknowns_choose(unknowns *u, const cluster_spec *spec, shown_rates shown,
                         activity_list activities);

/* Makes the spec that of the machine with these values. */
bool gpu_unknowns_apply(const unknowns *u, nccl_settings nccl, cluster_spec *spec, GError **error);

/* Whether the timings have decided a target, or one protocol's part of it. */
bool gpu_is_fitted(const unknowns *u, fit_target target, int level);

#endif
