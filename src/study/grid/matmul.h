/* Which matrix product is best: SUMMA or Cannon's, by order, block size, grid and broadcast. */
#ifndef STUDY_GRID_MATMUL_H
#define STUDY_GRID_MATMUL_H

#include "study/candidates.h"
#include "study/grid/grids.h"

typedef struct {
    hpl_dat sizes; /* of which N, NB, P, Q and PMAP count */
    candidate_list broadcasts;
    bool execute;
} matmul_question;

/* Cannon's algorithm runs on the square grids. */
grid_result *study_matmul(const matmul_question *question, const setup *s, GError **error);

#endif
