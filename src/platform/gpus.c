#include "platform/gpus.h"

#include "model/node.h"
#include "platform/names.h"

#define GB INT64_C(1000000000)

#define MEMORY_EFFICIENCY 0.8 /* of the data sheet's rate, that a simple kernel reaches */
#define KERNEL_LAUNCH 5e-6    /* to start a kernel from the host, and to see it end */
#define DGEMM_BLOCK 512

/* Speeds and memories are from the data sheets. The links are as NCCL counts them, about 80% of the
 * data sheets' rates. A channel's rate under Simple is an estimate, a little above the share of the
 * links that NCCL gives one; LL128 has 90% of that, and LL 40%. */
const gpu_preset gpu_presets[] = {{"v100",
                                   "V100",
                                   "V100|P100|T4|RTX|TITAN",
                                   7,
                                   6,
                                   120e9,
                                   12e9,
                                   7.8e12,
                                   900e9,
                                   32 * GB,
                                   {6e9, 13.5e9, 15e9}},
                                  {"a100",
                                   "A100",
                                   "A100|A800|A[134]0|L40?",
                                   8,
                                   12,
                                   240e9,
                                   24e9,
                                   19.5e12,
                                   2039e9,
                                   80 * GB,
                                   {8e9, 18e9, 20e9}},
                                  {"h100",
                                   "H100",
                                   "G?H[128]00|H20",
                                   9,
                                   18,
                                   370e9,
                                   48e9,
                                   67e12,
                                   3350e9,
                                   80 * GB,
                                   {10e9, 22.5e9, 25e9}},
                                  {"b200",
                                   "B200",
                                   "G?B[123]00",
                                   10,
                                   18,
                                   720e9,
                                   48e9,
                                   37e12,
                                   7700e9,
                                   180 * GB,
                                   {18e9, 40e9, 45e9}},
                                  {0}};

const gpu_preset *gpu_find(const char *name)
{
    for (const gpu_preset *gpu = gpu_presets; gpu->name; gpu++)
        if (among(name, gpu->name))
            return gpu;
    return NULL;
}

const gpu_preset *gpu_for_device(const char *device)
{
    for (const gpu_preset *gpu = gpu_presets; gpu->name; gpu++) {
        g_autofree char *word = g_strdup_printf("\\b(%s)[GS]?\\b", gpu->devices);

        if (g_regex_match_simple(word, device, G_REGEX_CASELESS, 0))
            return gpu;
    }
    return NULL;
}

void gpu_describe(const gpu_preset *gpu, int count, bool nvlink, machine_model *m)
{
    static const double pcie_step[] = {1e-6, 2.2e-6, 4.9e-6}; /* from NCCL's tuning model */
    double memory = MEMORY_EFFICIENCY * gpu->memory_rate;

    machine_model_standard(m);
    m->gpus = count;
    m->gpu_generation = gpu->generation;
    m->nvlinks = nvlink ? gpu->nvlinks : 0;
    m->reduce = constant_curve(memory / REDUCE_PASSES);
    m->copy = constant_curve(memory / COPY_PASSES);
    m->piece = m->blas_latency = KERNEL_LAUNCH;
    m->memory_bandwidth = count * memory;
    m->dgemm_overhead = 2 * sizeof(double) * gpu->speed / memory;
    m->dgemm_block = DGEMM_BLOCK;
    memcpy(m->channel_rate, gpu->channel_rate, sizeof m->channel_rate);
    if (!nvlink)
        memcpy(m->link_step, pcie_step, sizeof m->link_step);
}
