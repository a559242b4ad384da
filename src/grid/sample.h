/* Sampling a large LU: one continuous run that skips most panels.
 *
 * Each kept panel belongs to the process column after that of the last, so that look-ahead works as
 * in the whole run. With a ring broadcast the columns drift far apart, so panels are skipped Q at a
 * time, and every process keeps its true share of the matrix. A long broadcast keeps the columns in
 * step, so any number may be skipped, and the shares are rotated round the grid to match. */
#ifndef GRID_SAMPLE_H
#define GRID_SAMPLE_H

#include "grid/lu.h"

enum {
    SAMPLE_SEARCHES = 3 /* pivot searches simulated in a panel; the first synchronizes the ranks */
};

typedef struct lu_sample {
    int64_t length; /* panels kept */
    int64_t gaps;   /* runs of skipped panels, spread evenly */
    int gap;        /* panels in each such run */
    /* [k]: the sum over all panels of (rows left)^k, divided by the sum over those kept. */
    double scale[3];
} lu_sample;

/* Chooses the sample. Returns false if the whole run is cheap, or costs no more than a sample. */
bool sample_choose(const lu_settings *set, int rows, int columns, lu_sample *sample);

/* Roughly how many messages the whole run sends. */
double lu_messages(const lu_settings *set, int rows, int columns);

int64_t lu_panels(const lu_settings *set);

/* The panels that a system's run goes through, sampled or not. */
int64_t sample_length(const lu_system *s);
int64_t sample_panel(const lu_system *s, int64_t i);

#endif
