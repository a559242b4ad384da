/* Which algorithm wins: collectives' times by machine, size and algorithm. */
#ifndef STUDY_COMPARE_COMPARE_H
#define STUDY_COMPARE_COMPARE_H

#include "study/candidates.h"
#include "study/result/result.h"
#include "study/what_if.h"
#include "study/why/why.h"

/* In each draw, every rank enters the collective at a moment uniform in [0, seconds), the same for
 * all algorithms and sizes. The time of a draw runs from the last rank's arrival to the last rank's
 * finish: it is what the collective adds to the program, and without skew it is the ordinary time.
 */
typedef struct {
    double seconds;
    int draws; /* 0 if all ranks start together */
} skew;

typedef struct {
    collsim_collective_list collectives;
    bool block_form;             /* a reduce_scatter is called as MPI_Reduce_scatter_block */
    candidate_list candidates;   /* of each collective in turn */
    string algorithms;           /* the text that named them, or NULL */
    int64_t_list ranks;          /* ascending, as are the next two */
    int64_t_list ranks_per_node; /* empty to leave it to the placement */
    int64_t_list sizes;          /* empty for a range that suits the collective and the ranks */
    what_if_list what_ifs;
    int root;
    int64_t element_size; /* of a reduction; a size that it does not divide gets a divisor of it */
    bool full;            /* no cell takes a shortcut */
    skew skew;
    const double *model_error; /* for all platforms, or NULL for each one's own */
} comparison;

// clang-format off
RECORD(skew_settings, FIELD(double, skew) FIELD(int, draws) FIELD(int64_t, seed))

RECORD(compare_settings,
    FIELD(string, collective) /* or several, separated by commas */
    OPTIONAL(string, algorithms)
    OPTIONAL(int, root)
    OPTIONAL(int64_t, element_size)
    OPTIONAL_INLINE(skew_settings, late))

/* The mean of the draws, and each of them. */
RECORD(skewed_times, FIELD(double, skewed_seconds) FIELD(double_list, skewed_draws))

RECORD(compare_row,
    FIELD(collsim_collective, collective)
    FIELD(string, algorithm)
    FIELD(int, ranks)
    FIELD(int, ranks_per_node)
    FIELD(int64_t, bytes)
    FIELD(string, platform)
    OPTIONAL(string, ran) /* what the algorithm resolves to, if the row has cells */
    OPTIONAL_INLINE(collective_times, times) /* if the status is ROW_OK, */
    FIELD(row_status, status)
    OPTIONAL(string, reason)                 /* or else this */
    OPTIONAL_INLINE(skewed_times, late)
    OPTIONAL(double, slowdown)               /* its time over the winner's */
    OPTIONAL(double, bus_bandwidth)          /* on GPUs, in bytes per second */
    INLINE(sweep_fields, swept))

/* What tells a winner's or a crossover's machine from others of its platform and ranks. */
RECORD(case_fields,
    OPTIONAL(string, collective) OPTIONAL(int, ranks_per_node) OPTIONAL(string, what_if))

RECORD(skew_verdict,
    FIELD(bool, holds)      /* the winner rivals the fastest under skew, */
    FIELD(int, draws_held)  /* and does in so many draws */
    FIELD(double, winner_seconds)
    FIELD(string, algorithm) /* the fastest under skew */
    FIELD(double, seconds))

RECORD(compare_winner,
    FIELD(string, platform)
    FIELD(int, ranks)
    FIELD(int64_t, bytes)
    FIELD(string, algorithm)  /* of equals, the last size's winner, or else one of our own */
    FIELD(double, seconds)
    FIELD(string_list, ties)  /* others that are as fast, apart from other names for the same */
    FIELD(string_list, close) /* those that are slower, but within the model's error */
    FIELD(string, ran)
    OPTIONAL(string, runner_up)
    OPTIONAL(double, margin)  /* the runner-up's time over the winner's */
    OPTIONAL(skew_verdict, skewed)
    INLINE(case_fields, of))

RECORD(compare_crossover,
    FIELD(string, platform)
    FIELD(int, ranks)
    FIELD(string, from) FIELD(string, to)       /* the winners */
    FIELD(int64_t, below) FIELD(int64_t, above) /* at these sizes */
    OPTIONAL(int64_t, bytes) /* where they meet, if their times are linear between the two */
    INLINE(case_fields, of))

/* Results of 0.2.0 have no `answer` and no `axes`. */
RESULT(compare_result,
    OPTIONAL(string, answer)
    FIELD(compare_settings, settings)
    OPTIONAL(string_list, axes)
    FIELD(compare_row_list, results)    /* by case (cases.h), and then by candidate */
    FIELD(compare_winner_list, winners) /* for each case that has a time */
    FIELD(compare_crossover_list, crossovers)
    OPTIONAL(why_entry_list, why))
// clang-format on

/* Cells that fail are rows of the result, not errors. */
compare_result *study_compare(const comparison *question, const setup *s, GError **error);

#endif
