/* The algorithms that a question is about. */
#ifndef STUDY_CANDIDATES_H
#define STUDY_CANDIDATES_H

#include "platform/platform.h"
#include "schedule/catalogue.h"
#include "study/sweep.h"

typedef struct {
    string label; /* as the user gave it, with one value for each parameter */
    choice choice;
    bool named; /* by the user, and not as one of the whole catalogue */
} candidate;

PLAIN_LIST(candidate_list, candidate)

/* Whether it belongs in a question about this platform. */
static inline bool candidate_suits(const candidate *c, const platform *p)
{
    return c->named || !c->choice.algorithm->for_gpus || p->gpus.count;
}

/* Reads "ring,knomial:radix=2,4,pipeline:segment=4KiB..64KiB"; NULL stands for the whole
 * catalogue. */
bool candidates_parse(collsim_collective collective, const char *text, candidate_list *candidates,
                      GError **error);

/* The same for several collectives, whose candidates follow each other. A name is for those of the
 * collectives that have such an algorithm. */
bool candidates_parse_several(const collsim_collective *collectives, size_t count, const char *text,
                              candidate_list *candidates, GError **error);

/* The part of such a list that is for one collective. */
candidate_list candidates_of(candidate_list all, collsim_collective collective);

/* Adds the parameters in which two candidates of one algorithm differ. */
void candidates_add_axes(candidate_list all, string_list *axes);

/* Sets the parameters among a row's fields. */
void candidate_describe(const candidate *c, sweep_fields *fields);

#endif
