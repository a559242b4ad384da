/* A cell: one simulation. Its machine and its job decide its result. */
#ifndef JOB_CELL_H
#define JOB_CELL_H

#include "job/jobs.h"
#include "job/machine.h"
#include "schedule/catalogue.h"

typedef struct {
    const machine *machine;
    job_spec job;
    double effort;     /* roughly, in messages: the greatest start first */
    job_result result; /* see pool_run */
} cell;

/* A list for cells_add. */
GPtrArray *cells_new(void);

cell *cells_add(GPtrArray *cells, const machine *m, job_spec job, double effort);

/* Each adds a cell for a call with equal blocks, by algorithms that build schedules. */
cell *cells_add_collective(GPtrArray *cells, const machine *m, const collsim_call *call,
                           const choice *ran, double effort);
cell *cells_add_bounds(GPtrArray *cells, const machine *m, const collsim_call *call,
                       const choice *ran, unsigned count, double effort);

/* Equal for cells that must have equal results. */
char *cell_key(const cell *c);

/* Fails with the cell's reason, unless its status is JOB_OK. */
bool cell_succeeded(const cell *c, GError **error);

#endif
