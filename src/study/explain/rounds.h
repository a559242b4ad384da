/* One call round by round, as verify/lockstep.h runs it. */
#ifndef STUDY_EXPLAIN_ROUNDS_H
#define STUDY_EXPLAIN_ROUNDS_H

#include "base/record.h"
#include "verify/lockstep.h"

// clang-format off
DESCRIBE(cost,
    FIELD(double, rounds) FIELD(double, messages) FIELD(double, bytes)
    FIELD(double, reduced) FIELD(double, busiest))
DESCRIBE(tally, INLINE(cost, cost) FIELD(int64_t, scratch))

/* The ranks' inputs are cut into blocks wherever a message or a reduction cuts them. */
RECORD(data_block, FIELD(string, label) FIELD(int64_t, offset) FIELD(int64_t, bytes))

/* Blocks "2-3" of the inputs of ranks "0-1,5"; in a reduction, combined. */
RECORD(block_run,
    OPTIONAL(int, rank) /* that holds them, unless they are in a message */
    FIELD(string, blocks)
    FIELD(string, of))

RECORD(round_transfer,
    FIELD(int, from) FIELD(int, to) FIELD(int64_t, bytes)
    OPTIONAL(block_run_list, data)
    OPTIONAL(string, carries)) /* the data in words */

RECORD(round_row,
    FIELD(int, round) /* from 1 */
    FIELD(int64_t, messages)
    FIELD(int64_t, least_bytes) FIELD(int64_t, most_bytes) /* of one message */
    FIELD(int64_t, bytes)                    /* the most that a rank sends or receives */
    OPTIONAL(int, shift) OPTIONAL(int, xor_) /* if it leads from every sender to its receiver */
    OPTIONAL(round_transfer_list, transfers) /* unless the call has too many */
    OPTIONAL(block_run_list, gains))         /* replace what those ranks held of those blocks */

RECORD(initial_blocks, FIELD(data_block_list, blocks) FIELD(block_run_list, start))

RECORD(call_rounds,
    FIELD(round_row_list, rounds)
    FIELD(tally, counted)
    OPTIONAL(initial_blocks, data)) /* with `gains` and the transfers' data, unless too large */
// clang-format on

/* `calls` has every rank's call, with equal blocks. */
bool rounds_collect(const choice *ran, const collsim_call *calls, call_rounds *all, problem *why);

#endif
