/* A rank's calls of NCCL. The GPU carries them out by itself, while the rank computes or makes
 * other calls. Those on one communicator run one after another. */
#ifndef SIM_KERNELS_H
#define SIM_KERNELS_H

#include "sim/contexts.h"

typedef struct kernel_queue kernel_queue;

kernel_queue *kernel_queue_new(sim_rank *rank);

/* Whether this collective is such a call. */
bool is_kernel(const open_collective *c);

/* Takes over a collective that has not begun, and completes the request when it ends. */
void kernel_launch(kernel_queue *queue, open_collective *c, sim_request *request);

/* As wait_describe, for the oldest call that is under way. */
void kernel_describe(const kernel_queue *queue, GString *text);

#endif
