/* Proves an algorithm over a repeatable spread of calls: roots, counts, operators, blocks,
 * placements and parameters. Each number of ranks draws other combinations of them. */
#ifndef VERIFY_SWEEP_H
#define VERIFY_SWEEP_H

#include "schedule/catalogue.h"
#include "verify/test_case.h"

/* Beyond these a proof needs gigabytes. */
enum {
    SWEEP_MAX_RANKS = 4096,
    SWEEP_MAX_MESSAGES = 5000000
};

/* Iterates over the default rank counts: 1 to 64, then a few awkward ones. Start with 0; returns 0
 * after the last. */
int sweep_next_ranks(int ranks);

/* Start with a zeroed one. It remembers its proofs, since many names lead to one algorithm. */
typedef struct {
    int64_t proved, refused; /* calls */
    int64_t skipped;         /* for having too many messages */
    problem refusal;         /* the last */
    choice_text algorithm;   /* of the last failure, */
    test_case_text call;     /* and its call */
    void *known;
} verify_sweep;

/* If `vary` is set, other values of the parameters are tried as well. */
bool sweep_run(verify_sweep *v, const choice *asked, bool vary, int ranks, problem *why);
void sweep_clear(verify_sweep *v);

/* A call's messages, by the formula. An added algorithm's are counted instead, until they are known
 * to be more than `most`. */
double sweep_messages(const choice *resolved, const collsim_call *call, double most);

/* Draws a value for each parameter: often an end of its range, or close to the number of ranks. */
choice choice_vary(const collsim_algorithm *algorithm, int ranks, uint64_t *state);

#endif
