/* Proves that an algorithm carries out one call, by running all ranks' schedules symbolically. */
#ifndef VERIFY_PROOF_H
#define VERIFY_PROOF_H

#include "schedule/catalogue.h"

/* `calls` has every rank's call, in rank order. In both functions, PROBLEM_REFUSED means that all
 * ranks refuse alike; PROBLEM_ALGORITHM is a fault, and names the rank, step and block. */

/* Proves that all ranks resolve `asked` to one choice. */
bool prove_agreement(const choice *asked, const collsim_call *calls, choice *resolved,
                     problem *why);

/* Proves the collective's result, and all that lockstep.h and dataflow.h watch for. */
bool prove_call(const choice *asked, const collsim_call *calls, problem *why);

#endif
