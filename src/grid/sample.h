/* A large LU as a time-lapse: one unbroken run that leaves out most panels.
 *
 * Each panel that is kept belongs to the column after that of the last, so that look-ahead works as
 * in the whole run. With a ring broadcast, where columns run far apart, panels are left out Q at a
 * time, and every process has its true share of the matrix. A long broadcast keeps the columns in
 * step, so any number may be left out, and the shares are turned round the grid to suit.
 */
#ifndef GRID_SAMPLE_H
#define GRID_SAMPLE_H

#include "grid/lu.h"

enum {
    DEFAULT_PANELS = 48, /* kept, unless each has very many messages */
    SAMPLE_SEARCHES = 3 /* of a panel's pivots are simulated; the first two bring ranks into step */
};

typedef struct lu_sample {
    int64_t length; /* panels kept */
    int64_t gaps;   /* spread evenly among them, */
    int gap;        /* each of this many panels */
    /* [k]: the sum over all panels of (rows left)^k, divided by the sum over those kept. */
    double scale[3];
} lu_sample;

/* False if the whole run is cheap enough. */
bool sample_choose(const lu_settings *set, int rows, int columns, lu_sample *sample);

/* Roughly how many messages the whole run sends. */
double lu_messages(const lu_settings *set, int rows, int columns);

int64_t lu_panels(const lu_settings *set);

/* The panels that a system's run goes through, sampled or not. */
int64_t sample_length(const lu_system *s);
int64_t sample_panel(const lu_system *s, int64_t i);

#endif
