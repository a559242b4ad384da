/* Evaluates the cost formulas of descriptors. */
#ifndef SCHEDULE_COST_H
#define SCHEDULE_COST_H

#include "schedule/catalogue.h"

/* The values of a collsim_cost. */
typedef struct {
    double rounds, messages, bytes, reduced, busiest;
} cost;

/* Whether the algorithm has cost formulas, which a plugin may leave out. */
bool cost_is_stated(const collsim_algorithm *algorithm);

/* What a resolved choice costs, by its formulas, or 0 without any; no schedule is built. */
bool cost_evaluate(const choice *resolved, const collsim_call *call, cost *result, problem *why);

#endif
