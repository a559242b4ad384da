/* The catalogue's descriptors, as a result. */
#ifndef STUDY_LISTING_H
#define STUDY_LISTING_H

#include "study/result/result.h"

// clang-format off
RECORD(listed_parameter,
    FIELD(string, name)
    NULLABLE(string, summary)
    FIELD(int64_t, default_) FIELD(int64_t, min) FIELD(int64_t, max)
    FIELD(bool, bytes)
    OPTIONAL(string_list, words)) /* for the values from 0 on, if it takes words */

DESCRIBE(collsim_cost,
    FIELD(string, rounds) FIELD(string, messages) FIELD(string, bytes)
    FIELD(string, reduced) FIELD(string, busiest))

RECORD(listed_algorithm,
    FIELD(collsim_collective, collective)
    FIELD(string, algorithm)
    FIELD(string, summary)
    OPTIONAL(string, source)
    OPTIONAL(string, same_as)
    FIELD(listed_parameter_list, parameters)
    FIELD(string_list, restrictions)
    OPTIONAL(string, plugin)
    OPTIONAL(string, formula) /* in α, β and γ; both or neither of these are there */
    OPTIONAL(collsim_cost, cost))

RESULT(list_result, FIELD(listed_algorithm_list, results))
// clang-format on

/* For one collective or, with NULL, all. */
list_result study_listing(const collsim_collective *only);

listed_algorithm listing_row(const collsim_algorithm *a);

#endif
