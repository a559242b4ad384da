/* What a panel's pivots do to the rows of the matrix.
 *
 * Row t of U is either one of the top rows, those level with the diagonal block, or comes from
 * further down; and then one of the top rows takes its place. So each row of U gets a slot. The
 * diagonal's process fills the slots with top rows, and the owner of a row further down exchanges
 * it with its slot. Slots are grouped by owner, so that any message is a run of them.
 */
#ifndef GRID_MOVES_H
#define GRID_MOVES_H

#include "grid/panel.h"

typedef struct moves {
    int64_t *top;   /* [slot]: the top row that fills it first, from 0 */
    int64_t *local; /* [slot]: the owner's row to exchange it with */
    int64_t *final; /* [slot]: its row of U */
    int *first;     /* [group], [groups]: where a group's slots begin */
    int settled;    /* slots at the start of group 0 that need no exchange */
} moves;

/* The group of slots of the process at `distance` after the one that has the diagonal block. The
 * first `cube` processes form a hypercube. The process at `cube + i` is outside it, and its group
 * follows that of process `i`. */
int moves_group(int distance, int cube, int size);

moves moves_plan(grid_process *p, const lu_system *s, const panel *f, int cube);
void moves_free(const lu_system *s, moves *m);

#endif
