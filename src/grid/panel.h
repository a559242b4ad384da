/* A panel: one block column of the matrix, from the diagonal down. */
#ifndef GRID_PANEL_H
#define GRID_PANEL_H

#include "grid/lu.h"

typedef struct {
    int64_t first; /* its first global row and column */
    int width;
    int owner[LINES]; /* the places of its diagonal block */

    /* In this process's blocks: */
    int64_t row, below; /* the first row of the panel, and the first under its diagonal block */
    int64_t column;     /* the panel's first column, if it has the panel */
    int64_t updated;    /* the first column to which the panel has not been applied */

    /* One message, which a row of processes shares. */
    line_call broadcast;
    matrix lower;    /* this process row's part of L, below the diagonal block */
    matrix diagonal; /* the diagonal block's L and U */
    double *pivots;  /* for each column, the global row that changed places with the diagonal's */

    bool pending; /* this process has yet to take part in the broadcast */
    bool polled;  /* as in HPL, only ring broadcasts are polled, and only with look-ahead */
    int source;   /* the process to probe before taking part, or -1 */
} panel;

/* Locates the panel that the run factors in its iteration `turn`. */
panel panel_locate(grid_process *p, const lu_system *s, int64_t turn);

/* Makes room for its message. Free `broadcast.data`. */
void panel_allocate(grid_process *p, const lu_system *s, panel *f);

/* Collective along the column that has the panel. */
void panel_factor(grid_process *p, const lu_system *s, const panel *f);

int64_t panel_pivot(const lu_system *s, const panel *f, int column);

/* Readies the broadcast, which takes place in one of the two calls below. */
void panel_start_bcast(grid_process *p, const lu_system *s, panel *f, const choice *algorithm);

/* Takes part in the broadcast if it has come this far, and returns whether it is over. The panel
 * may be NULL. */
bool panel_poll_bcast(grid_process *p, panel *f);

/* Waits for the broadcast, unless it is over. */
void panel_wait_bcast(grid_process *p, panel *f);

#endif
