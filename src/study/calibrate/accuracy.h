/* Predictions beside measurements, and their errors summed up. */
#ifndef STUDY_CALIBRATE_ACCURACY_H
#define STUDY_CALIBRATE_ACCURACY_H

#include "study/result/result.h"

// clang-format off
/* The error is the predicted time over the measured, less 1. */
RECORD(predicted_time, FIELD(double, predicted_seconds) FIELD(double, error))

/* In bytes per second, as nccl-tests define them. */
RECORD(bus_bandwidths, FIELD(double, measured_bus_bandwidth) FIELD(double, predicted_bus_bandwidth))

RECORD(accuracy_row,
    FIELD(string, collective) /* or "probe" */
    FIELD(string, algorithm)
    FIELD(int, ranks) FIELD(int, ranks_per_node) FIELD(int64_t, bytes)
    FIELD(double, measured_seconds)
    FIELD(row_status, status)
    OPTIONAL_INLINE(predicted_time, time) /* if the status is ROW_OK, */
    OPTIONAL(string, reason)              /* or else this */
    OPTIONAL(string, over_ranks)          /* "mean", if the times are not the slowest rank's */
    OPTIONAL_INLINE(bus_bandwidths, bus)  /* of a collective on GPUs */
    OPTIONAL(int, window))                /* of a stream */

/* A case that was timed with several algorithms. */
RECORD(accuracy_choice,
    FIELD(string, collective)
    FIELD(int, ranks) FIELD(int, ranks_per_node) FIELD(int64_t, bytes)
    FIELD(string, picked)  /* the fastest by prediction, */
    FIELD(string, best)    /* and by measurement */
    FIELD(double, regret)) /* picked's measured time over best's, less 1 */

/* Of the errors without their sign. */
RECORD(error_summary,
    OPTIONAL(string, collective)
    FIELD(int, cells)
    FIELD(double, median_error) FIELD(double, mean_error)
    FIELD(double, p90_error) FIELD(double, max_error)
    FIELD(int, choices)
    OPTIONAL(double, mean_regret) OPTIONAL(double, max_regret)) /* if there are choices */

RECORD(size_band, INLINE(error_summary, errors) FIELD(int64_t, from) OPTIONAL(int64_t, below))
RECORD(collective_errors, INLINE(error_summary, errors) FIELD(size_band_list, by_size))

RESULT(accuracy_result,
    FIELD(accuracy_row_list, results)
    FIELD(accuracy_choice_list, choices)
    FIELD(error_summary, summary)
    FIELD(size_band_list, by_size)
    FIELD(collective_errors_list, by_collective))
// clang-format on

static inline bool has_bus_bandwidths(accuracy_row_list rows)
{
    FOR_EACH (row, rows)
        if (row->bus)
            return true;
    return false;
}

/* Fills in all that follows the rows. False if no row has a prediction. */
bool assess_accuracy(accuracy_result *result);

#endif
