/* Tuned columns as rules, and as the parts of a result. */
#ifndef STUDY_TUNE_SUMMARY_H
#define STUDY_TUNE_SUMMARY_H

#include "study/tune/column.h"

/* Adds one collective's columns, by ascending ranks, to the result's rows, rules and gains, and to
 * `found`. Neighbours that agree share their rules. */
void summarise_columns(const column *columns, size_t count, tune_result *result, rules *found);

#endif
