/* Which HPL.dat is best: the time of every combination of its settings. */
#ifndef STUDY_GRID_HPL_H
#define STUDY_GRID_HPL_H

#include "study/grid/hpl_dat.h"
#include "study/setup.h"

typedef struct {
    hpl_dat dat;
    const char *path; /* that it was read from, or NULL */
    gboolean execute, full;
} hpl_question;

/* A result of the kind "hpl", best first. */
json_t *study_hpl(const hpl_question *question, const setup *s, GError **error);

#endif
