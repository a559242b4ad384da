/* A grid of processes, with a communicator for each row and each column. */
#ifndef COLLSIM_GRID_H
#define COLLSIM_GRID_H

#include <collsim/cyclic.h>
#include <mpi.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

typedef enum collsim_order {
    COLLSIM_ROW_MAJOR,   /* consecutive ranks fill a row */
    COLLSIM_COLUMN_MAJOR /* or a column */
} collsim_order;

/* A rank that is left over has row and column -1, and MPI_COMM_NULL for each communicator. */
typedef struct collsim_grid {
    collsim_order order;
    int rows, columns;
    int row, column;      /* of this rank */
    MPI_Comm all_comm;    /* the whole grid, in the order of the original ranks */
    MPI_Comm row_comm;    /* this rank's row, in which its rank is `column` */
    MPI_Comm column_comm; /* its column, in which its rank is `row` */
} collsim_grid;

/* Collective. Makes a grid of the first rows * columns ranks. Its communicators are attached, and
 * start with the algorithms and rules that were chosen for `comm`. If the grid is impossible, or
 * the ranks ask for different grids, all get MPI_ERR_ARG and are left outside the grid. */
int collsim_grid_create(MPI_Comm comm, collsim_order order, int rows, int columns,
                        collsim_grid *grid);

/* Collective over the grid. Leaves the rank outside it, so freeing again does nothing. */
int collsim_grid_free(collsim_grid *grid);

/* The rank in `all_comm` at these coordinates; -1 if they are outside the grid. */
int collsim_grid_rank(const collsim_grid *grid, int row, int column);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
