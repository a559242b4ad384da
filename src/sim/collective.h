/* One run of a collective's schedules. */
#ifndef SIM_COLLECTIVE_H
#define SIM_COLLECTIVE_H

#include "job/jobs.h"
#include "schedule/schedule.h"
#include "sim/world.h"

/* One rank's schedule for timing a call. `sample` is NULL for all rounds of its loops. */
collsim_schedule *uniform_schedule(const world *w, const uniform_call *asked, string algorithm,
                                   int rank, loop_sample *sample);

/* The same with the job's shortcuts; and those of all ranks, for run_schedules. */
collsim_schedule *job_schedule(const world *w, const collective_job *job, int rank,
                               loop_sample *sample);
collsim_schedule **job_schedules(const world *w, const collective_job *job, loop_sample *sample);

/* Runs them from now on, and frees them. If the job's `until` passes, it replies and never returns.
 */
collective_times run_schedules(world *w, const collective_job *job, collsim_schedule **schedules);

/* Builds and runs those rounds, or all for NULL, with all links or as shortcuts.c says. */
collective_times run_rounds(world *w, const collective_job *job, loop_sample *rounds,
                            bool all_links);

#endif
