/* The time that a rank spends on its own work in a collective: reducing, copying, page faults. */
#ifndef MODEL_LOCAL_COST_H
#define MODEL_LOCAL_COST_H

#include "model/pages.h"
#include "model/parameters.h"

double reduce_seconds(const machine_model *m, int64_t bytes);
double copy_seconds(const machine_model *m, int64_t bytes);

/* The bytes in a call's buffers on one node, if each rank there has as many as this one. */
int64_t buffers_on_node(const collsim_schedule *s);

/* Prices the steps of one rank's schedule. It starts zeroed. */
typedef struct {
    const machine_model *model;
    double spill, touch; /* seconds per byte */
    page_map pages;
} work_meter;

/* To be called before each stage. Returns the seconds that pass before the stage's first step. */
double meter_prepare(work_meter *meter, const machine_model *m, const collsim_schedule *s);

/* The seconds that pass before a transfer starts, or that a copy or a combine takes. A receive's
 * are page faults, as its memory is pinned when it is posted; asked again, they are 0. */
double meter_step(work_meter *meter, const collsim_schedule *s, const step *t);

/* The seconds of unpacking a receive that has ended. */
double meter_arrival(const work_meter *meter, const collsim_schedule *s, const step *recv);

#endif
