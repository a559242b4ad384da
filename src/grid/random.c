#include "grid/random.h"

#include "base/arith.h"

double random_entry(int seed, int64_t row, int64_t column)
{
    return (double)(scramble(scramble(scramble(seed) + row) + column) >> 11) * 0x1p-53 - 0.5;
}

matrix random_matrix(grid_process *p, int seed, int block, int64_t rows, int64_t columns)
{
    int64_t own_rows = process_local_count(p, ALONG_COLUMN, block, rows);
    int64_t own_columns = process_local_count(p, ALONG_ROW, block, columns);
    matrix m = matrix_by_columns(process_doubles(p, own_rows * own_columns), own_rows, own_columns);

    for (int64_t j = 0; m.at && j < m.columns; j++) {
        int64_t column = process_global(p, ALONG_ROW, block, j);

        for (int64_t i = 0; i < m.rows; i++)
            *matrix_entry(m, i, j) =
                random_entry(seed, process_global(p, ALONG_COLUMN, block, i), column);
    }
    return m;
}

int64_t random_pivot(int64_t n, int64_t column)
{
    return column + (int64_t)(scramble(column) % (uint64_t)(n - column));
}
