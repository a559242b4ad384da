/* Collectives along a row or a column, carried out by a process's own sends and receives. */
#ifndef GRID_COLLECTIVE_H
#define GRID_COLLECTIVE_H

#include "grid/process.h"

/* False for a schedule in stages or with streams. */
bool grid_can_run(const collsim_schedule *s, problem *why);

/* Serves as a backend's `collective`. */
void collective_run(grid_process *p, const line_call *call);

/* The place from which this process first receives in a call; -1 if it starts otherwise. */
int collective_source(grid_process *p, const line_call *call);

#endif
