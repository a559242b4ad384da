/* The search for the rules that make one program fastest on one machine. */
#ifndef STUDY_REPLAY_OPTIMIZE_H
#define STUDY_REPLAY_OPTIMIZE_H

#include "study/export/export.h"
#include "study/replay/program.h"

typedef struct {
    const program *program;
    const machine *machine;
    const selection *use; /* the collectives that it names are left as they are */
    const rules *start;   /* rules to improve on */
    const target *target;
} optimization;

/* Fills an empty `best` with rules that need no selection beside them. The program is no slower by
 * them than as asked for, nor than by Open MPI's choices for the collectives that `use` leaves
 * open. For a library, they name only what its file can, and end with its own choices.
 *
 * Each kind of call (call_histogram.h) is first timed alone with every algorithm. That only orders
 * the candidates: one is taken if a replay of the whole program is faster with it. */
bool optimize(const optimization *question, const setup *s, rules *best, GError **error);

#endif
