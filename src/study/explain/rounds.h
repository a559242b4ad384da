/* The story of one call, round by round, as lockstep.h runs it. */
#ifndef STUDY_EXPLAIN_ROUNDS_H
#define STUDY_EXPLAIN_ROUNDS_H

#include "schedule/cost.h"
#include "study/result/fields.h"

enum {
    MAX_TRANSFERS = 50000, /* that a story lists */
    MAX_ROUNDS = 100000
};

/* `calls` has every rank's call, with equal blocks. Returns NULL on failure, or else:
 *   counted   as cost_value, and the most scratch bytes of a rank
 *   results   for each round: its number from 1, messages, least_bytes and most_bytes of a message,
 *             bytes (the most that a rank sends or receives), `shift` or `xor` if that leads from
 *             every sender to its receiver, and transfers (from, to, bytes) unless there are too
 *             many; what holdings.h adds */
json_t *rounds_tell(const choice *ran, const collsim_call *calls, problem *why);

/* rounds, messages, bytes, reduced, busiest */
json_t *cost_value(const cost *c);

#endif
