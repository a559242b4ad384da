/* The time that a rank spends on its own work in a collective: reducing, copying, page faults. */
#ifndef MODEL_LOCAL_COST_H
#define MODEL_LOCAL_COST_H

#include "model/node.h"
#include "model/pages.h"

double reduce_seconds(const machine_model *m, int64_t bytes);
double copy_seconds(const machine_model *m, int64_t bytes);

/* Outside a schedule, while the node's other ranks are taken to do likewise. */
core_work reduce_work(const node_model *node, int64_t bytes);
core_work copy_work(const node_model *node, int64_t bytes);

/* The bytes in a call's buffers on one node, if each rank there has as many as this one. */
int64_t buffers_on_node(const collsim_schedule *s);

/* Prices the steps of one rank's schedule. It starts zeroed. */
typedef struct {
    const node_model *node;
    double spill, touch; /* seconds per byte */
    int64_t buffers;     /* on the node */
    page_map pages;
} work_meter;

/* To be called before each stage. Returns the work before the stage's first step. */
core_work meter_prepare(work_meter *meter, const node_model *node, const collsim_schedule *s);

/* The work before a transfer starts, or of a copy or a combine. A receive's is page faults, as its
 * memory is pinned when it is posted; asked again, there are none. */
core_work meter_step(work_meter *meter, const collsim_schedule *s, const step *t);

/* The work of unpacking a receive that has ended. */
core_work meter_arrival(const work_meter *meter, const collsim_schedule *s, const step *recv);

#endif
