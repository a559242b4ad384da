/* Which data each message of a call carries, and which each rank holds after each round.
 *
 * A rank is assumed to keep all that it has received. Of a block's partial results, it is shown
 * with the fullest that can be part of its own result. A barrier has one block, whose ranks are
 * those known to have entered.
 */
#ifndef STUDY_EXPLAIN_BLOCK_OWNERSHIP_H
#define STUDY_EXPLAIN_BLOCK_OWNERSHIP_H

#include "study/explain/rounds.h"

/* Adds the data to rounds that list their transfers, unless there would be too much to show. */
bool block_ownership_add(call_rounds *all, const choice *ran, const collsim_call *calls,
                         problem *why);

/* Whether all data is the root's, so that its origin need not be named. */
bool data_is_from_root(collsim_collective collective);

/* Appends "b0-b2 {0-3}" to a list separated by semicolons. */
void block_run_to_text(GString *text, collsim_collective collective, data_block_list blocks,
                       int first, int last, const char *ranks);

#endif
