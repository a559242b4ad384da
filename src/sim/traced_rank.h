/* A rank that carries out its events of a trace in turn. */
#ifndef SIM_TRACED_RANK_H
#define SIM_TRACED_RANK_H

#include "sim/contexts.h"

/* Gives a rank its program, for world_run(). */
void traced_rank_start(sim_rank *rank, replay *r);

bool traced_rank_finished(const sim_rank *rank);

/* Appends a line on where a rank that has not finished is, and what it waits for. */
void traced_rank_describe(const sim_rank *rank, GString *text);

#endif
