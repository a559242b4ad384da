/* The algorithms that a question is about. */
#ifndef STUDY_CANDIDATES_H
#define STUDY_CANDIDATES_H

#include "base/error.h"
#include "schedule/catalogue.h"

typedef struct {
    char *label; /* as the user gave it */
    choice choice;
} candidate;

/* An array of candidate from "ring,knomial:radix=4"; the whole catalogue for NULL. */
GArray *candidates_parse(collsim_collective collective, const char *list, GError **error);

#endif
