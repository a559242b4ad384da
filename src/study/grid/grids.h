/* What the questions about process grids share: rows that each run on P x Q ranks, ranked by rate.
 */
#ifndef STUDY_GRID_GRIDS_H
#define STUDY_GRID_GRIDS_H

#include "study/setup.h"

typedef struct grid_study grid_study;

/* With `execute` the arithmetic is done, and a residual of `threshold` or more fails its row. */
grid_study *grid_study_new(const char *kind, const setup *s, bool execute, double threshold);

/* The result so far, for settings and notes. */
json_t *grid_study_result(const grid_study *study);

typedef struct {
    json_t *row; /* has "p" and "q" */
    job_spec job;
    const char *refusal; /* why the row cannot run, or NULL */
    const char *excess;  /* why it would take too long, or NULL */
    double flops, bytes, messages;
} grid_case;

/* Adds a row for each platform, and takes over the case's row. */
void grid_study_add(grid_study *study, grid_case c);

/* Runs the rows, and frees the study. Rows gain "gflops" and "place", and are sorted by it. */
json_t *grid_study_finish(grid_study *study, GError **error);

#endif
