/* grid/process.h on MPI and CBLAS. Any error ends the job. Only the library's public calls are
 * used, so that the program can also be linked with the interposer. */
#ifndef GRID_ON_MPI_H
#define GRID_ON_MPI_H

#include "collsim/grid.h"
#include "grid/process.h"

typedef struct {
    grid_process process;
    MPI_Comm comms[LINES];
    MPI_Request *slots;
    int room;
} mpi_process;

/* For a rank inside the grid. */
void mpi_process_open(mpi_process *self, const collsim_grid *grid);
void mpi_process_close(mpi_process *self);

#endif
