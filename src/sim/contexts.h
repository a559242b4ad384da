/* A trace's communicators in the simulator, and the collectives that start on them. */
#ifndef SIM_CONTEXTS_H
#define SIM_CONTEXTS_H

#include "schedule/selection.h"
#include "sim/run.h"
#include "sim/time_profile.h"
#include "trace/trace.h"

typedef struct contexts contexts;

contexts *contexts_new(const world *w, const trace *t, const selection *use, rules by,
                       time_profile *l);

/* The envelope of a program's own message, on the communicator of that index. */
envelope message_envelope(contexts *all, int index, trace_message message);

typedef struct {
    sim_run run;
    collsim_collective collective;
    int64_t bytes;   /* what the rank puts in, or else gets out */
    int64_t *blocks; /* the call's counts and offsets */
} open_collective;

/* Builds a rank's schedule for an event, by `auto` if the chosen algorithm refuses. */
open_collective *collective_open(contexts *all, sim_rank *rank, const trace_event *event);
void collective_close(open_collective *c);

#endif
