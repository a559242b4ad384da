#include "collsim/grid.h"

#include "base/arith.h"
#include "collsim/collectives.h"
#include "mpi/runtime/context.h"

/* Every rank must reach the same verdict, or some would wait for the others for ever. */
static bool check_shape(const context *c, MPI_Comm comm, const collsim_grid *grid,
                        collsim_error *error)
{
    int order = (int)grid->order, rows = grid->rows, columns = grid->columns;
    int own[] = {order, rows, columns, ~order, ~rows, ~columns}, most[LENGTH(own)];
    int result = collsim_allreduce(own, most, LENGTH(own), MPI_INT, MPI_MAX, comm);

    if (result == MPI_ERR_UNSUPPORTED_OPERATION) /* the algorithm was chosen for other calls */
        result = PMPI_Allreduce(own, most, LENGTH(own), MPI_INT, MPI_MAX, comm);
    if (!mpi_ok(result, error))
        return false;
    if (most[0] != ~most[3] || most[1] != ~most[4] || most[2] != ~most[5])
        return error_set(error, MPI_ERR_ARG, "the ranks ask for different grids");
    if (order != COLLSIM_ROW_MAJOR && order != COLLSIM_COLUMN_MAJOR)
        return error_set(error, MPI_ERR_ARG, "the order is neither row-major nor column-major");
    if (rows < 1 || columns < 1)
        return error_set(error, MPI_ERR_ARG, "a grid of %d x %d has no ranks", rows, columns);
    return (int64_t)rows * columns <= c->size ||
           error_set(error, MPI_ERR_ARG, "a grid of %d x %d needs more than the %d ranks there are",
                     rows, columns, c->size);
}

static bool split(const context *parent, MPI_Comm comm, int colour, MPI_Comm *part,
                  collsim_error *error)
{
    const interposer_hooks *hooks = parent->process->hooks;

    if (!mpi_ok((hooks ? hooks->split : PMPI_Comm_split)(comm, colour, parent->rank, part), error))
        return false;
    if (*part == MPI_COMM_NULL)
        return true;

    context *c = context_attach(*part, error);
    return c && context_choose_as(c, parent, error);
}

static void set_outside(collsim_grid *grid)
{
    grid->row = grid->column = -1;
    grid->all_comm = grid->row_comm = grid->column_comm = MPI_COMM_NULL;
}

static bool create_communicators(const context *c, MPI_Comm comm, collsim_grid *grid,
                                 collsim_error *error)
{
    bool by_rows = grid->order == COLLSIM_ROW_MAJOR;

    if (c->rank >= grid->rows * grid->columns)
        return split(c, comm, MPI_UNDEFINED, &grid->all_comm, error);
    grid->row = by_rows ? c->rank / grid->columns : c->rank % grid->rows;
    grid->column = by_rows ? c->rank % grid->columns : c->rank / grid->rows;
    return split(c, comm, 0, &grid->all_comm, error) &&
           split(c, grid->all_comm, grid->row, &grid->row_comm, error) &&
           split(c, grid->all_comm, grid->column, &grid->column_comm, error);
}

int collsim_grid_create(MPI_Comm comm, collsim_order order, int rows, int columns,
                        collsim_grid *grid)
{
    collsim_error error = {.routine = __func__};

    if (!is_given(grid, "grid", &error))
        return error_report(&error);
    *grid = (collsim_grid){.order = order, .rows = rows, .columns = columns};
    set_outside(grid);

    const context *c = context_attach(comm, &error);
    if (c && check_shape(c, comm, grid, &error))
        create_communicators(c, comm, grid, &error);
    return error_report(&error);
}

int collsim_grid_free(collsim_grid *grid)
{
    collsim_error error = {.routine = __func__};

    if (!is_given(grid, "grid", &error))
        return error_report(&error);

    const process *self = process_self(&error);
    const interposer_hooks *hooks = self ? self->hooks : NULL;
    MPI_Comm *comms[] = {&grid->column_comm, &grid->row_comm, &grid->all_comm};
    for (int i = 0; i < LENGTH(comms); i++)
        if (*comms[i] != MPI_COMM_NULL)
            mpi_ok((hooks ? hooks->release : PMPI_Comm_free)(comms[i]), &error);
    set_outside(grid);
    return error_report(&error);
}

int collsim_grid_rank(const collsim_grid *grid, int row, int column)
{
    if (row < 0 || row >= grid->rows || column < 0 || column >= grid->columns)
        return -1;
    return grid->order == COLLSIM_ROW_MAJOR ? row * grid->columns + column
                                            : column * grid->rows + row;
}
