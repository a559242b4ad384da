/* What hpl and matmul share: runs on P x Q ranks, ranked by their rate. */
#ifndef STUDY_GRID_GRIDS_H
#define STUDY_GRID_GRIDS_H

#include "study/grid/hpl_dat.h"
#include "study/result/result.h"

// clang-format off
RECORD(matmul_run, FIELD(string, algorithm) INLINE(grid_shape, shape) OPTIONAL(string, bcast))

RECORD(grid_row,
    OPTIONAL_INLINE(hpl_run, hpl) /* one of these two */
    OPTIONAL_INLINE(matmul_run, matmul)
    FIELD(string, platform)
    FIELD(int64_t, ranks)
    FIELD(double, flops)
    OPTIONAL(int, ranks_per_node)
    OPTIONAL(double, node_bytes)       /* matrices and work space, on the fullest node */
    OPTIONAL(int, largest_n)           /* that fits there, if this one does not */
    OPTIONAL_INLINE(grid_times, times) /* also in a row that failed only by its residual */
    FIELD(row_status, status)
    OPTIONAL(string, reason)
    OPTIONAL(double, gflops)
    OPTIONAL(int, place))              /* from 1, if the status is ROW_OK */

RECORD(grid_settings, FIELD(bool, execute) OPTIONAL(string, file))

RESULT(grid_result,
    FIELD(grid_settings, settings)
    FIELD(grid_row_list, results)   /* best first */
    OPTIONAL(string_list, ignored)) /* the settings of HPL.dat that the model ignores */
// clang-format on

grid_shape grid_row_shape(const grid_row *row);

/* A run to try on each platform. */
typedef struct grid_case {
    grid_row row; /* its settings and flops; a reason, with its status, keeps it from running */
    job_spec job;
    double bytes, messages;
    /* If not 0, N is to be the largest that takes at most this share of a node's memory. */
    double fill;
    struct grid_case (*with_order)(const struct grid_case *c, int n);
    /* If set: why it is not applicable with its ranks on that machine, or NULL. */
    string (*refusal)(const struct grid_case *c, const machine *m);
} grid_case;

PLAIN_LIST(grid_case_list, grid_case)

/* With `execute` the arithmetic is done, and a residual of `threshold` or more fails its row. */
grid_result *study_grids(string kind, grid_case_list cases, bool execute, double threshold,
                         const setup *s, GError **error);

#endif
