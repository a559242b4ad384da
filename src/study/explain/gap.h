/* What lies between a cost formula's time and the simulated one. */
#ifndef STUDY_EXPLAIN_GAP_H
#define STUDY_EXPLAIN_GAP_H

#include "study/setup.h"

typedef struct {
    const machine *machine;
    const collsim_call *call;
    const choice *ran;
    const json_t *story;   /* see rounds.h */
    const json_t *formula; /* its values; NULL to start from the counted ones */
} gap_question;

/* Drops the formula's assumptions one at a time, and simulates the call without each. Returns
 *   alpha, beta, gamma   seconds, as measured between rank 0 and rank `peer`
 *   formula_seconds, seconds
 *   causes               cause, meaning, seconds (that it adds); they sum to the difference */
json_t *gap_measure(const gap_question *q, const setup *s, GError **error);

#endif
