#include "collsim/offsets.h"

#include "mpi/runtime/context.h"

#include <limits.h>
#include <stdlib.h>

static bool are_sizes(int n, const int *sizes, collsim_error *error)
{
    if (n < 0)
        return error_set(error, MPI_ERR_COUNT, "there are %d blocks", n);
    if (n > 0 && !is_given(sizes, "sizes", error))
        return false;
    for (int i = 0; i < n; i++)
        if (sizes[i] < 0)
            return error_set(error, MPI_ERR_COUNT, "block %d has a size of %d", i, sizes[i]);
    return true;
}

static bool narrow(int64_t number, int block, int *result, collsim_error *error)
{
    if (number < INT_MIN || number > INT_MAX)
        return error_set(error, MPI_ERR_COUNT, "at block %d, %lld overflows an int", block,
                         (long long)number);
    *result = (int)number;
    return true;
}

static bool find_offsets(int n, const int *sizes, int *offsets, collsim_error *error)
{
    if (!are_sizes(n, sizes, error))
        return false;
    offsets[0] = 0;
    for (int i = 0; i < n; i++)
        if (!narrow((int64_t)offsets[i] + sizes[i], i, &offsets[i + 1], error))
            return false;
    return true;
}

static bool find_skipped(int n, const int *sizes, const int *offsets, int *skipped,
                         collsim_error *error)
{
    int64_t end = 0;

    if (!are_sizes(n, sizes, error))
        return false;
    for (int i = 0; i < n; i++) {
        int64_t start = offsets[i];
        if (!narrow(start - end, i, &skipped[i], error))
            return false;
        end = start + sizes[i];
    }
    return true;
}

int collsim_sizes_to_offsets(int n, const int sizes[], int offsets[])
{
    collsim_error error = {.routine = __func__};

    if (is_given(offsets, "offsets", &error))
        find_offsets(n, sizes, offsets, &error);
    return error_report(&error);
}

int collsim_offsets_to_skipped(int n, const int sizes[], const int offsets[], int skipped[])
{
    collsim_error error = {.routine = __func__};

    if (n <= 0 || (is_given(offsets, "offsets", &error) && is_given(skipped, "skipped", &error)))
        find_skipped(n, sizes, offsets, skipped, &error);
    return error_report(&error);
}

/* Sets `table` to room for an entry for each rank and one more, if it is `wanted` and this rank is
 * the root; or else to NULL. Returns the number of ranks, or 0 for no table. */
static int table_new(MPI_Comm comm, int root, bool wanted, int **table, collsim_error *error)
{
    int rank, size;

    if (!is_given(table, "result", error))
        return 0;
    *table = NULL;
    if (!comm_describe(comm, &rank, &size, error) ||
        (root != COLLSIM_EVERY_RANK && !is_rank(root, size, "root", MPI_ERR_ROOT, error)) ||
        !wanted || (root != COLLSIM_EVERY_RANK && root != rank))
        return 0;
    if (!(*table = calloc(size + (size_t)1, sizeof **table)))
        error_no_memory(error);
    return *table ? size : 0;
}

static void table_free(int **table)
{
    free(*table);
    *table = NULL;
}

int collsim_make_offsets(MPI_Comm comm, const int sizes[], const int displacements[], int root,
                         int **offsets)
{
    collsim_error error = {.routine = __func__};
    int n = table_new(comm, root, !displacements, offsets, &error);

    if (n > 0 && !find_offsets(n, sizes, *offsets, &error))
        table_free(offsets);
    return error_report(&error);
}

int collsim_make_skipped(MPI_Comm comm, const int sizes[], const int displacements[], int root,
                         int **skipped)
{
    collsim_error error = {.routine = __func__};
    int n = table_new(comm, root, displacements != NULL, skipped, &error);

    if (n > 0 && !find_skipped(n, sizes, displacements, *skipped, &error))
        table_free(skipped);
    return error_report(&error);
}
