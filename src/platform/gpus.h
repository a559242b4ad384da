/* GPUs that can be chosen by name, and the nodes that they make. */
#ifndef PLATFORM_GPUS_H
#define PLATFORM_GPUS_H

#include "model/parameters.h"

#include <glib.h>

/* Rates are bytes per second; those of links are each way. */
typedef struct {
    const char *name, *title;
    const char *devices; /* a pattern for the names of this and similar GPUs in a log */
    int generation, nvlinks;
    double nvlink_rate, pcie_rate; /* that NCCL reaches */
    double speed;                  /* flop/s of a dgemm */
    double memory_rate;
    int64_t memory_size;
    double channel_rate[NCCL_PROTOCOLS];
} gpu_preset;

/* Up to one with a NULL name. */
extern const gpu_preset gpu_presets[];

/* By its name; and by a device's name, as "NVIDIA H200". NULL if there is none. */
const gpu_preset *gpu_find(const char *name);
const gpu_preset *gpu_for_device(const char *device);

/* The model of a node with so many of them: the table's defaults, and what follows from their kind.
 */
void gpu_describe(const gpu_preset *gpu, int count, bool nvlink, machine_model *m);

#endif
