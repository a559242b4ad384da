/* The best algorithms for a machine, by ranks and size, as few rules. */
#ifndef STUDY_TUNE_TUNE_H
#define STUDY_TUNE_TUNE_H

#include "study/export/export.h"
#include "study/setup.h"

typedef struct {
    bool wanted[COLLSIM_COLLECTIVES];
    GArray *ranks; /* int64_t, ascending */
    GArray *sizes; /* likewise; or NULL for each collective's usual ones */
    target target;
    double tolerance;    /* the share by which a choice may be slower than the best */
    double max_messages; /* in a cell; a candidate with more is left out */
    bool exhaustive;     /* every candidate is simulated to its end */
} tuning;

void tuning_clear(tuning *question);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(tuning, tuning_clear)

/* A result of the kind "tune" (see docs/tuning.md) for the setup's first platform, whose rules are
 * also added to `found`. Candidates that fail are counted and noted, and are no error. */
json_t *study_tune(const tuning *question, const setup *s, rules *found, GError **error);

#endif
