/* The trace that a job names. The worker reads it before it forks, so that all the cells of a study
 * share one reading. */
#ifndef SIM_HELD_TRACE_H
#define SIM_HELD_TRACE_H

#include "job/jobs.h"
#include "trace/trace.h"

/* Reads the trace unless it is the one held. */
trace *held_trace(const replay_job *job, GError **error);

#endif
