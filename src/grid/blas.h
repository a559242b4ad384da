/* The part of CBLAS that the matrix algorithms use. */
#ifndef GRID_BLAS_H
#define GRID_BLAS_H

#include <stdbool.h>

/* The values that the CBLAS standard gives its enumerations. */
enum {
    ROW_MAJOR = 101,
    COLUMN_MAJOR = 102,
    NO_TRANSPOSE = 111,
    TRANSPOSED = 112,
    UPPER = 121,
    LOWER = 122,
    NON_UNIT_DIAGONAL = 131,
    UNIT_DIAGONAL = 132,
    LEFT_SIDE = 141
};

typedef void dgemm_routine(int layout, int transpose_a, int transpose_b, int m, int n, int k,
                           double alpha, const double *a, int lda, const double *b, int ldb,
                           double beta, double *c, int ldc);
typedef void dtrsm_routine(int layout, int side, int triangle, int transpose, int diagonal, int m,
                           int n, double alpha, const double *a, int lda, double *b, int ldb);

typedef struct blas {
    dgemm_routine *dgemm;
    dtrsm_routine *dtrsm;
    const char *library; /* its file, if blas_load found it */
} blas;

/* Loads the system's BLAS, with one thread; NULL if there is none. With `tuned`, it skips libraries
 * that may be the slow reference BLAS. The BLAS is not linked in, because loading it takes longer
 * than most cells take to run. */
const blas *blas_load(bool tuned);

#endif
