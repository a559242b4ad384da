/* A cell: one simulation. Its machine and its job decide its result. */
#ifndef JOB_CELL_H
#define JOB_CELL_H

#include "job/jobs.h"
#include "job/machine.h"
#include "schedule/catalogue.h"

/* A collective with more messages than this takes long to simulate in full. */
#define LONG_RUN_MESSAGES 5e6

typedef struct {
    const machine *machine;
    job_spec job;
    double effort;     /* roughly, in messages, if it takes no shortcut */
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

/* Lets a collective's cell take shortcuts, if it is large. */
void cell_allow_shortcuts(cell *c);

/* The effort of a collective of so many messages, if it is sampled. */
double sampled_effort(const machine *m, double messages);

/* A cell's effort with the shortcuts that it may take. */
double cell_effort(const cell *c);

/* Equal for cells that must have equal results. */
char *cell_key(const cell *c);

/* Fails with the cell's reason, unless its status is JOB_OK. */
bool cell_succeeded(const cell *c, GError **error);

#endif
