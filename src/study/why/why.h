/* Why a run takes as long as it does: it is simulated again under observation, and on machines that
 * each lack one of its costs. */
#ifndef STUDY_WHY_WHY_H
#define STUDY_WHY_WHY_H

#include "study/setup.h"

/* In the order of an entry's `sensitivity`. */
typedef enum {
    CHANGE_NO_LATENCY,
    CHANGE_DOUBLE_BANDWIDTH,
    CHANGE_NO_CONTENTION,
    CHANGE_FREE_LOCAL_WORK,
    CHANGES
} machine_change;

// clang-format off
/* A replay has a label; a collective has its name, an algorithm and a size. */
RECORD(why_run,
    OPTIONAL(string, label)
    OPTIONAL(string, collective)
    OPTIONAL(string, algorithm)
    FIELD(string, platform)
    FIELD(int, ranks)
    OPTIONAL(int64_t, bytes)
    FIELD(double, seconds)
    OPTIONAL(string, conditions)) /* in a sweep: "at 4 per node with latency=2" */

/* The run on a changed machine: its time and that over the time now, or else why it has none. */
RECORD(why_change,
    FIELD(string, change)
    OPTIONAL(double, seconds)
    OPTIONAL(double, ratio)
    OPTIONAL(time_source, simulated) /* if by a shortcut */
    OPTIONAL(string, reason))

/* The two sentences are those of study/why/cause.h. Results of 0.2.0 end with `sensitivity`. */
RECORD(why_entry,
    INLINE(why_run, run)
    INLINE(observation, seen)
    FIELD(why_change_list, sensitivity)
    OPTIONAL(int, case_) /* counts from 0, and is the same for the same call on the same machine */
    OPTIONAL(string, cause)
    OPTIONAL(string, against_fastest))
// clang-format on

typedef struct {
    const cell *cell; /* that has a time */
    why_run run;
    bool shortcuts; /* are allowed; for a collective only */
} subject;

PLAIN_LIST(subject_list, subject)

/* "allreduce by ring, 1 MiB, 64 ranks of fat-tree", or the like; and the same without "by ring". */
string run_title(const why_run *run);
string case_title(const why_run *run);

/* If the setup has `why`, sets `*entries`; if it has `timeline`, writes that file. */
bool why_explain(subject_list subjects, const setup *s, why_entry_list **entries, GError **error);

#endif
