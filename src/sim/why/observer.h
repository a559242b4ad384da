/* Watches a simulation, to say why it takes as long as it does. It changes no time.
 * The hooks are for a world that has an observer. */
#ifndef SIM_WHY_OBSERVER_H
#define SIM_WHY_OBSERVER_H

#include "job/jobs.h"
#include "sim/world.h"

typedef struct observer observer;
typedef struct flight flight;

/* For a run that begins now, and is known to take `seconds`. */
observer *observer_new(world *w, const job_spec *job, double seconds);

/* A rank begins an event of its program. */
void observe_call(const sim_rank *rank);

/* So much of the work that a rank is about to begin is a message's own. */
void observe_handling(const sim_rank *rank, core_work work);

/* A rank becomes busy with its work or, if there is none, asleep; and is no longer. */
void observe_busy(const sim_rank *rank, core_work work, double sleep);
void observe_freed(const sim_rank *rank);

/* A message sets out, now that `by`, one of its two ends, has posted it or its receive. */
flight *observe_departure(const sim_rank *from, const sim_rank *to, const sim_rank *by,
                          int64_t bytes, const message_cost *cost);

/* It arrives, and frees the flight. Each end is NULL unless it is waiting for the message. */
void observe_arrival(flight *f, const sim_rank *sender, const sim_rank *receiver);

/* A one-sided call's request or reply sets out. */
void observe_one_sided_message(const sim_rank *from, const sim_rank *to, const message_cost *cost);

/* What a rank waits for has ended: accesses of its own, or else its asking for a lock. */
void observe_one_sided_end(const sim_rank *rank, bool locks);

/* A kernel that its rank waits for has ended (sim/kernels.h). */
void observe_kernel_end(const sim_rank *kernels);

observation observer_report(const observer *o, const job_spec *job);

/* The report on a whole run, from those of sim/scaling.h. It uses up `sample`. */
observation observer_report_scaled(observer *sample, const observer *ends, double share,
                                   const job_spec *job);

traffic_matrix observer_traffic(const observer *o);

#endif
