/* Winners, margins and crossovers. */
#ifndef STUDY_COMPARE_RANKING_H
#define STUDY_COMPARE_RANKING_H

#include "study/compare/compare.h"

/* Whether two times differ by no more than the simulator's rounding. */
bool times_tie(double a, double b);

/* Whether a time is no slower than `best`, as far as a model with this relative error can tell. */
bool time_rivals(double seconds, double best, double model_error);

/* The algorithms that stand for a library's own choices, ending with NULLs. */
typedef struct {
    string algorithm, library;
} library_default;

extern const library_default library_defaults[];

/* Whether it is of the row's collective and machine. */
bool crossover_is_on(const compare_crossover *c, const compare_row *row);

double model_error_of(const compare_result *result, const compare_row *row);

/* Adds the winners and the crossovers, and each row's slowdown. */
void rank_comparison(compare_result *result, candidate_list candidates);

#endif
