/* Carries out a schedule on a backend, as far as it can go without waiting. */
#ifndef SCHEDULE_EXECUTOR_H
#define SCHEDULE_EXECUTOR_H

#include "schedule/schedule.h"

typedef enum {
    OUTCOME_DONE,
    OUTCOME_BUSY,    /* the step is under way and occupies the rank: resume after it */
    OUTCOME_BLOCKED, /* the step cannot end yet: try it again */
    OUTCOME_FAILED
} outcome;

static inline outcome outcome_of(bool done)
{
    return done ? OUTCOME_DONE : OUTCOME_FAILED;
}

typedef struct executor executor;

/* A backend embeds the executor in its own state. One that fails says why in `why`. */
typedef struct {
    /* Makes room for the schedule's slots and scratch memory, keeping what is there. Called before
     * the first step and before each later stage, when no transfer is open. */
    outcome (*prepare)(executor *e);
    outcome (*transfer)(executor *e, const step *send_or_recv);
    outcome (*wait)(executor *e, const step *wait);
    outcome (*work)(executor *e, const step *copy_or_combine);
} backend;

struct executor {
    const backend *backend;
    collsim_schedule *schedule;
    problem *why;
    int next; /* the step to try; set it to 0 to run a finished schedule again */
    bool prepared;

    /* While streams run: the first of them, and by stream_bit those that have steps left. A backend
     * may put one that waits to sleep, so that it is not tried in vain. */
    int leader;
    uint64_t unfinished, asleep;
};

/* Returns OUTCOME_DONE at the end of the schedule, or else the outcome that stopped it. Streams
 * are blocked once each of them waits; `next` is then one of those waits. */
outcome executor_advance(executor *e);

#endif
