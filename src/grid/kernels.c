#include "grid/kernels.h"

#include "base/arith.h"

#include <math.h>

enum {
    ELEMENT_BYTES = sizeof(double),
    CACHE_LINE = 64
};

matrix matrix_by_columns(double *at, int64_t rows, int64_t columns)
{
    return (matrix){at, rows, columns, max64(rows, 1), false};
}

matrix matrix_by_rows(double *at, int64_t rows, int64_t columns)
{
    return (matrix){at, rows, columns, max64(columns, 1), true};
}

static int64_t bytes_of(matrix m)
{
    return m.rows * m.columns * ELEMENT_BYTES;
}

matrix matrix_rows(matrix m, int64_t first, int64_t end)
{
    m.rows = end - first;
    if (m.at && bytes_of(m))
        m.at = matrix_entry(m, first, 0);
    return m;
}

matrix matrix_columns(matrix m, int64_t first, int64_t end)
{
    m.columns = end - first;
    if (m.at && bytes_of(m))
        m.at = matrix_entry(m, 0, first);
    return m;
}

grid_message matrix_message(matrix m, line along, int peer)
{
    return (grid_message){along, peer, m.at, bytes_of(m)};
}

/* An update shares the node's memory with the other ranks, since all spend most of their time in
 * updates. Other calls do not, since few ranks factor a panel at once. */
static void spend_call(grid_process *p, dgemm_shape shape)
{
    double seconds = p->busy_with == TASK_UPDATE ? dgemm_seconds_shared(&p->cost, shape, p->held)
                                                 : dgemm_seconds(&p->cost, shape);

    p->backend->spend(p, (core_work){.seconds = seconds});
}

static void spend_copy(grid_process *p, int64_t bytes)
{
    p->backend->spend(p, copy_work(p->cost.node, bytes));
}

static int layout_of(matrix m)
{
    return m.by_rows ? ROW_MAJOR : COLUMN_MAJOR;
}

static int transpose_flag(matrix operand, matrix result)
{
    return operand.by_rows == result.by_rows ? NO_TRANSPOSE : TRANSPOSED;
}

void kernel_multiply(grid_process *p, double alpha, matrix a, matrix b, matrix c)
{
    if (!bytes_of(c) || !a.columns)
        return;
    if (p->blas)
        p->blas->dgemm(layout_of(c), transpose_flag(a, c), transpose_flag(b, c), (int)c.rows,
                       (int)c.columns, (int)a.columns, alpha, a.at, (int)a.stride, b.at,
                       (int)b.stride, 1, c.at, (int)c.stride);
    spend_call(p, (dgemm_shape){(double)c.rows, (double)c.columns, (double)a.columns});
}

static void solve(grid_process *p, matrix t, matrix b, bool lower)
{
    if (!bytes_of(b))
        return;
    if (p->blas)
        p->blas->dtrsm(layout_of(b), LEFT_SIDE, lower == (t.by_rows == b.by_rows) ? LOWER : UPPER,
                       transpose_flag(t, b), lower ? UNIT_DIAGONAL : NON_UNIT_DIAGONAL, (int)b.rows,
                       (int)b.columns, 1, t.at, (int)t.stride, b.at, (int)b.stride);
    /* A triangle is half a square. */
    spend_call(p, (dgemm_shape){(double)b.rows, (double)b.columns, (double)b.rows / 2});
}

void kernel_solve_lower(grid_process *p, matrix t, matrix b)
{
    solve(p, t, b, true);
}

void kernel_solve_upper(grid_process *p, matrix t, matrix b)
{
    solve(p, t, b, false);
}

void kernel_copy(grid_process *p, matrix from, matrix to)
{
    for (int64_t j = 0; p->blas && j < to.columns; j++)
        for (int64_t i = 0; i < to.rows; i++)
            *matrix_entry(to, i, j) = *matrix_entry(from, i, j);
    spend_copy(p, bytes_of(to));
}

void kernel_add(grid_process *p, matrix from, matrix to)
{
    for (int64_t j = 0; p->blas && j < to.columns; j++)
        for (int64_t i = 0; i < to.rows; i++)
            *matrix_entry(to, i, j) += *matrix_entry(from, i, j);
    p->backend->spend(p, reduce_work(p->cost.node, bytes_of(to)));
}

void kernel_divide(grid_process *p, matrix column, matrix by)
{
    for (int64_t i = 0; p->blas && i < column.rows; i++)
        *matrix_entry(column, i, 0) /= *by.at;
    spend_copy(p, bytes_of(column));
}

int64_t kernel_largest(grid_process *p, matrix column)
{
    int64_t best = 0;

    for (int64_t i = 1; p->blas && i < column.rows; i++)
        if (fabs(*matrix_entry(column, i, 0)) > fabs(*matrix_entry(column, best, 0)))
            best = i;
    spend_copy(p, bytes_of(column) / 2);
    return best;
}

static double *entry_of(row_set set, int row, int64_t column)
{
    return matrix_entry(set.of, set.list ? set.list[row] : row, column);
}

/* Scattered rows of a matrix that is stored by columns take a cache line for each number. */
static int64_t bytes_touched(row_set set, int n)
{
    int64_t in_column =
        set.of.by_rows ? n * ELEMENT_BYTES : min64(n * CACHE_LINE, set.of.rows * ELEMENT_BYTES);

    return in_column * set.of.columns;
}

void kernel_copy_rows(grid_process *p, row_set from, row_set to, int n)
{
    for (int64_t j = 0; p->blas && j < to.of.columns; j++)
        for (int i = 0; i < n; i++)
            *entry_of(to, i, j) = *entry_of(from, i, j);
    spend_copy(p, (bytes_touched(from, n) + bytes_touched(to, n)) / 2);
}

void kernel_swap_rows(grid_process *p, row_set a, row_set b, int n)
{
    for (int64_t j = 0; p->blas && j < a.of.columns; j++) {
        for (int i = 0; i < n; i++) {
            double kept = *entry_of(a, i, j);
            *entry_of(a, i, j) = *entry_of(b, i, j);
            *entry_of(b, i, j) = kept;
        }
    }
    spend_copy(p, bytes_touched(a, n) + bytes_touched(b, n));
}
