/* Nodes whose ranks are GPUs. Each GPU has a link of its own to the others, and a nearest NIC. The
 * NICs with one number, on all nodes, are a rail. */
#ifndef MODEL_GPU_H
#define MODEL_GPU_H

#include "model/message.h"

/* What algorithms may know of them. */
collsim_gpus model_gpus(const machine_model *m);

/* The rail of the node's `index`th rank; 0 without GPUs. */
int gpu_rail(const node_model *node, int index);

static inline int gpu_first_on_rail(const node_model *node, int rail)
{
    return node->gpus ? (rail * node->gpus + node->rails - 1) / node->rails : 0;
}

/* The rails that the node's ranks have among them; 1 without GPUs. */
int gpu_rails_in_use(const node_model *node);

/* Whether a message between nodes moves to the receiver's rail before it leaves the sender's node,
 * as NCCL's PXN does. That takes one of the job's GPUs on that rail. */
static inline bool gpu_relays(const node_model *from, int from_rail, int to_rail)
{
    return from_rail != to_rail && from->model->rail_optimized && to_rail < gpu_rails_in_use(from);
}

/* Whether a schedule is one of NCCL's on a GPU, which carries it out without the rank's help. */
bool gpu_runs_as_kernel(const node_model *node, const collsim_schedule *s);

/* The time to start a schedule's kernels: one for all the streams that run together. */
double gpu_launch_seconds(const node_model *node, const collsim_schedule *s);

/* The parts of message_price. The first two are for MPI's messages: inside a node, and what the
 * rails add between nodes. */
void gpu_price_link(message_cost *cost, const node_model *node);
void gpu_price_rails(message_cost *cost, const node_model *from, const node_model *to);
message_cost gpu_price_nccl(const node_model *from, const node_model *to,
                            const message_spec *message);

#endif
