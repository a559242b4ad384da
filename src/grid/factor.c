/* Factoring a panel, recursively and right-looking. For each column one allreduce both finds the
 * pivot and hands every process the pivot's row, so that all of them build the diagonal block.
 */
#include "base/arith.h"
#include "grid/panel.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The record that the allreduce combines: these fields, then the candidate pivot's row, then the
 * diagonal's row that it will replace. */
enum {
    PIVOT_MAGNITUDE, /* -1 from a process that has no rows left */
    PIVOT_ROW,
    PIVOT_HAS_DIAGONAL,
    PIVOT_FIELDS
};

typedef struct {
    grid_process *process;
    const lu_system *system;
    const panel *panel;
    matrix own; /* this process's rows of the panel */
    bool on_diagonal;
    line_call search;
    matrix record_rows;
} factoring;

static void keep_larger_pivot(const double *in, double *inout, int64_t count)
{
    int64_t width = (count - PIVOT_FIELDS) / 2;

    if (in[PIVOT_MAGNITUDE] > inout[PIVOT_MAGNITUDE] ||
        (in[PIVOT_MAGNITUDE] == inout[PIVOT_MAGNITUDE] && in[PIVOT_ROW] < inout[PIVOT_ROW])) {
        inout[PIVOT_MAGNITUDE] = in[PIVOT_MAGNITUDE];
        inout[PIVOT_ROW] = in[PIVOT_ROW];
        memcpy(inout + PIVOT_FIELDS, in + PIVOT_FIELDS, width * sizeof *in);
    }
    if (in[PIVOT_HAS_DIAGONAL]) {
        inout[PIVOT_HAS_DIAGONAL] = true;
        memcpy(inout + PIVOT_FIELDS + width, in + PIVOT_FIELDS + width, width * sizeof *in);
    }
}

/* This process's rows that remain once `done` columns have their pivots. */
static matrix remaining(const factoring *f, int done)
{
    return matrix_rows(f->own, f->on_diagonal ? done : 0, f->own.rows);
}

static void find_local_pivot(const factoring *f, int column)
{
    grid_process *p = f->process;
    matrix rows = remaining(f, column);
    int64_t best = kernel_largest(p, matrix_columns(rows, column, column + 1));
    double *record = f->search.data;

    if (record) {
        record[PIVOT_MAGNITUDE] = rows.rows ? fabs(*matrix_entry(rows, best, column)) : -1;
        record[PIVOT_ROW] = (double)process_global(p, ALONG_COLUMN, f->system->set.nb,
                                                   f->system->a.rows - rows.rows + best);
        record[PIVOT_HAS_DIAGONAL] = f->on_diagonal;
    }
    if (rows.rows)
        kernel_copy_rows(p, (row_set){rows, (int64_t[]){best, 0}}, (row_set){f->record_rows, NULL},
                         f->on_diagonal ? 2 : 1);
}

static void accept_pivot(const factoring *f, int column)
{
    grid_process *p = f->process;
    collsim_cyclic map = process_map(p, ALONG_COLUMN, f->system->set.nb);

    if (f->search.data)
        f->panel->pivots[column] = f->search.data[PIVOT_ROW];
    kernel_copy(p, matrix_rows(f->record_rows, 0, 1),
                matrix_rows(f->panel->diagonal, column, column + 1));

    int64_t pivot = panel_pivot(f->system, f->panel, column);
    int64_t row = collsim_cyclic_local(map, pivot) - f->panel->row;
    if (collsim_cyclic_owner(map, pivot) == p->place[ALONG_COLUMN])
        kernel_copy_rows(p, (row_set){matrix_rows(f->record_rows, 1, 2), NULL},
                         (row_set){f->own, &row}, 1);
}

/* Applies the factored columns from `first` up to `middle` to those from there up to `end`. */
static void eliminate(const factoring *f, int first, int middle, int end)
{
    matrix pivot_rows = matrix_rows(f->panel->diagonal, first, middle);
    matrix upper = matrix_columns(pivot_rows, middle, end), rows = remaining(f, middle);

    if (middle - first > 1)
        kernel_solve_lower(f->process, matrix_columns(pivot_rows, first, middle), upper);
    kernel_multiply(f->process, -1, matrix_columns(rows, first, middle), upper,
                    matrix_columns(rows, middle, end));
}

static void factor_column(factoring *f, int column)
{
    grid_process *p = f->process;
    matrix pivot_row = matrix_rows(f->panel->diagonal, column, column + 1);

    find_local_pivot(f, column);
    if (p->size[ALONG_COLUMN] > 1)
        p->backend->collective(p, &f->search);
    accept_pivot(f, column);
    kernel_divide(p, matrix_columns(remaining(f, column + 1), column, column + 1),
                  matrix_columns(pivot_row, column, column + 1));
}

static void factor_columns(factoring *f, int first, int end)
{
    const lu_settings *set = &f->system->set;
    int width = end - first;

    if (width == 1) {
        factor_column(f, first);
        return;
    }

    int part = width <= set->nbmin
                   ? 1
                   : (int)ceil_div(ceil_div(width, set->nbmin), set->ndiv) * set->nbmin;
    for (int start = first; start < end; start += part) {
        int middle = min_int(start + part, end);

        factor_columns(f, start, middle);
        eliminate(f, start, middle, end);
    }
}

void panel_factor(grid_process *p, const lu_system *s, const panel *of)
{
    choice doubling = process_algorithm(p, COLLSIM_ALLREDUCE, "recursive_doubling");
    int64_t count = PIVOT_FIELDS + 2 * of->width;
    double *record = process_doubles(p, count);
    factoring f = {
        .process = p,
        .system = s,
        .panel = of,
        .own = matrix_columns(matrix_rows(s->a, of->row, s->a.rows), of->column,
                              of->column + of->width),
        .on_diagonal = p->place[ALONG_COLUMN] == of->owner[ALONG_COLUMN],
        .search = {&doubling, ALONG_COLUMN, 0, record, count, keep_larger_pivot},
        .record_rows = matrix_by_rows(record ? record + PIVOT_FIELDS : NULL, 2, of->width),
    };

    p->busy_with = TASK_PANEL;
    factor_columns(&f, 0, of->width);
    if (f.on_diagonal)
        kernel_copy(p, of->diagonal, matrix_rows(f.own, 0, of->width));
    kernel_copy(p, remaining(&f, of->width), of->lower);
    free(record);
}
