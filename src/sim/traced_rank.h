/* A rank that carries out its events of a trace in turn. */
#ifndef SIM_TRACED_RANK_H
#define SIM_TRACED_RANK_H

#include "sim/contexts.h"

/* What all ranks of a replay share. */
typedef struct {
    trace *trace;
    contexts *contexts;
    time_profile *time_profile;
    double poll_seconds; /* smpi/test */
    bool polls_grow;     /* smpi/grow-injected-times */
    int failed_polls;    /* in a row, of all ranks together, as SMPI counts them */
} replay;

/* Gives a rank its program, for world_run(). */
void traced_rank_start(sim_rank *rank, replay *r);

bool traced_rank_finished(const sim_rank *rank);

/* Appends a line on where a rank that has not finished is, and what it waits for. */
void traced_rank_describe(const sim_rank *rank, GString *text);

#endif
