/* HPL's algorithm: right-looking blocked LU with partial pivoting and look-ahead, applied to the
 * n x (n + 1) matrix [A b], and then back substitution. See Dongarra, Luszczek and Petitet,
 * Concurr. Comput. Pract. Exp. 15(9), 2003.
 */
#ifndef GRID_LU_H
#define GRID_LU_H

#include "grid/kernels.h"

enum {
    FIRST_LONG_BROADCAST = 4, /* those before it are rings */
    LU_BROADCASTS = 6,
    DEFAULT_NBMIN = 4,
    DEFAULT_NDIV = 2,
    DEFAULT_SWAP_THRESHOLD = 64,
    DEFAULT_RESIDUAL_THRESHOLD = 16
};

enum {
    SWAP_BINARY_EXCHANGE,
    SWAP_SPREAD_ROLL,
    SWAP_MIX /* binary exchange for up to `swap_threshold` columns */
};

/* The names and numbers are those of HPL.dat. */
typedef struct {
    int n, nb;
    int bcast, depth;
    int swap, swap_threshold;
    int equilibration; /* 1: even out the pieces before rolling them */
    int nbmin, ndiv;   /* a panel is cut into `ndiv` parts until they are at most `nbmin` wide */
} lu_settings;

static inline bool is_ring(const lu_settings *set)
{
    return set->bcast < FIRST_LONG_BROADCAST;
}

typedef struct {
    lu_settings set;
    /* Whether A is built to have the pivots of random_pivot, so that a run with arithmetic sends
     * the same messages as one without. Otherwise A is random, as HPL's is. */
    bool planted;
    const struct lu_sample *sample; /* NULL: the whole run */
    /* A cache of swap plans for processes that share memory, or NULL: two zeroed entries for each
     * panel, which are never freed. */
    struct moves *plans;
    matrix a; /* this process's blocks of [A b] */
    matrix x; /* a column: the solution, for each of its columns */
} lu_system;

/* Makes `a` and `x` for a system whose other fields are set. */
void lu_generate(grid_process *p, lu_system *s);
void lu_release(lu_system *s);

/* What HPL times. */
void lu_solve(grid_process *p, lu_system *s);

/* Writes this process's part of the solution into the whole. */
void lu_collect(const grid_process *p, const lu_system *s, double *x);

/* HPL's scaled residual, |Ax - b| / (eps (|A| |x| + |b|) n) in the maximum norm, computed serially.
 * Its test passes below 16. */
double lu_residual(grid_process *p, const lu_system *s, const double *x);

#endif
