/* Runs all ranks' schedules side by side, round by round, with no data and no clock.
 *
 * In a round every rank goes as far as it can; local work is free. No send is buffered: a message
 * travels in the round in which its second end is posted, and both ends are complete in the next.
 * A rank that may go on stays able to, so schedules that finish here finish under any timing. */
#ifndef VERIFY_LOCKSTEP_H
#define VERIFY_LOCKSTEP_H

#include "schedule/cost.h"
#include "schedule/schedule.h"

/* A step of some rank. */
typedef struct {
    const collsim_schedule *schedule;
    int index;
} step_ref;

static inline const step *ref_step(step_ref at)
{
    return &at.schedule->steps[at.index];
}

static inline int ref_rank(step_ref at)
{
    return at.schedule->call.rank;
}

/* Follows a run; any function may be NULL. One that returns false, with a problem, ends the run. */
typedef struct watcher watcher;
struct watcher {
    bool (*started)(watcher *w, step_ref transfer);
    bool (*delivered)(watcher *w, step_ref send, step_ref recv, int round);
    /* The rank has waited for this transfer. collsim_wait_any completes no particular one. */
    bool (*completed)(watcher *w, step_ref transfer);
    bool (*worked)(watcher *w, step_ref copy_or_combine);
};

typedef struct {
    cost cost;       /* as collsim_cost defines it */
    int64_t scratch; /* the most bytes that one rank asks for */
} tally;

/* Builds and runs the schedules for `calls`, which has every rank's call in rank order. Fails on a
 * deadlock, a message left over, or one whose ends disagree. `w` and `counted` may be NULL. */
bool lockstep_run(const choice *asked, const collsim_call *calls, watcher *w, tally *counted,
                  problem *why);

#endif
