/* Which matrix product is best: SUMMA or Cannon's, by order, block size, grid and broadcast. */
#ifndef STUDY_GRID_MATMUL_H
#define STUDY_GRID_MATMUL_H

#include "study/candidates.h"
#include "study/setup.h"

typedef struct {
    GArray *orders, *blocks; /* int64_t */
    GArray *rows, *columns;  /* int64_t, in pairs */
    GArray *pmaps;           /* int64_t */
    GArray *broadcasts;      /* candidate */
    gboolean execute;
} matmul_question;

/* A result of the kind "matmul", best first. Cannon's algorithm runs on the square grids. */
json_t *study_matmul(const matmul_question *question, const setup *s, GError **error);

#endif
