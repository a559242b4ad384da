/* What a traced program costs on a machine, and what it would cost otherwise. */
#ifndef STUDY_REPLAY_REPLAY_H
#define STUDY_REPLAY_REPLAY_H

#include "study/candidates.h"
#include "study/export/export.h"
#include "study/replay/optimize.h"
#include "study/what_if.h"
#include "study/why/why.h"

typedef struct {
    const char *path;
    trace_options reading;
    selection use;
    rules rules;
    what_if_list what_ifs;
    candidate_list candidates; /* algorithms of one collective to try in turn */
    string algorithms;         /* the text that named them, or NULL */
    rules *optimized;          /* where to put the best rules, or NULL not to look for them */
    target target;             /* whose rules those are */
    const double *model_error; /* that their gains must exceed, or NULL for the platform's */
} replay_question;

// clang-format off
RECORD(replay_settings, OPTIONAL(string, rules) OPTIONAL(string, algorithms))

RECORD(time_range, FIELD(double, low) FIELD(double, high))

/* The mean rank's computation, and the rest of the run, which includes waiting for other ranks. */
RECORD(time_parts, FIELD(double, computation_seconds) FIELD(double, communication_seconds))

RECORD(replay_row,
    FIELD(string, label)
    FIELD(string, platform)
    FIELD(int, ranks)
    FIELD(int, ranks_per_node)
    FIELD(string, use)
    FIELD(string, simulated)
    INLINE(replay_profile, profile) /* only the first row's has `by_rank` */
    OPTIONAL(time_range, seconds_range) /* if the trace lacks an alltoallv's pairs */
    FIELD(row_status, status)
    OPTIONAL_INLINE(time_difference, difference) /* from the first row */
    OPTIONAL_INLINE(time_parts, parts)
    OPTIONAL(string, collective) OPTIONAL(string, algorithm) /* of a candidate */
    INLINE(sweep_fields, swept))

RECORD(untimed_candidate,
    FIELD(string, label) FIELD(string, algorithm) FIELD(string, platform) FIELD(string, reason))

RECORD(collective_gain,
    FIELD(string, collective) FIELD(double, openmpi_seconds) FIELD(double, seconds))

RECORD(optimized_rules,
    FIELD(double, seconds)
    FIELD(double, openmpi_seconds)
    FIELD(collective_gain_list, by_collective) /* the mean rank's times */
    FIELD(string, rules)
    OPTIONAL_INLINE(optimum, found))

/* The first row is the run as asked for, on the first platform. Then come its what-ifs, and the
 * same for the other platforms; "openmpi/default" and "optimized"; and the candidates, fastest first,
 * for one what-if after another. Results of 0.2.0 have no `answer` and no `axes`. */
RESULT(replay_result,
    OPTIONAL(string, answer)
    FIELD(replay_settings, settings)
    OPTIONAL(string_list, axes)
    FIELD(replay_row_list, results)
    FIELD(trace_facts, trace)
    FIELD(untimed_candidate_list, not_applicable) /* to every call of the program */
    FIELD(untimed_candidate_list, failed)
    OPTIONAL(optimized_rules, optimized)
    OPTIONAL(why_entry_list, why)
    OPTIONAL(exported_file, export))
// clang-format on

replay_result *study_replay(replay_question *q, const setup *s, GError **error);

#endif
