/* collsim-grid runs the grid's algorithms as an MPI program, under SMPI or on a real machine. */
#include "collsim/collsim.h"
#include "grid/lu.h"
#include "grid/on_mpi.h"
#include "grid/product.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "usage: collsim-grid lu|planted-lu N NB P Q PMAP BCAST DEPTH SWAP\n"
    "       collsim-grid summa N NB P Q PMAP BROADCAST\n"
    "       collsim-grid cannon N NB P P PMAP\n"
    "The numbers are those of HPL.dat, and BROADCAST is a bcast of 'collsim list'.\n";

typedef struct request {
    void (*run)(grid_process *p, const struct request *r, MPI_Comm all, double *outcome);
    int n, nb, rows, columns, pmap;
    lu_system lu;
    choice broadcast; /* of SUMMA */
} request;

/* The results of a run. Each is reduced to its maximum over the ranks. */
enum {
    SECONDS,
    RESIDUAL,
    OUTCOMES
};

/* Returns the start time. Under SMPI it is the same on all ranks, as in a prediction. */
static double start_together(grid_process *p, MPI_Comm all)
{
    double arrived = MPI_Wtime(), last;

    collsim_allreduce(&arrived, &last, 1, MPI_DOUBLE, MPI_MAX, all);

    double left = MPI_Wtime(), latest;
    collsim_allreduce(&left, &latest, 1, MPI_DOUBLE, MPI_MAX, all);
    p->backend->spend(p, (core_work){.seconds = latest + 2 * (latest - last) - MPI_Wtime()});
    return MPI_Wtime();
}

static void run_lu(grid_process *p, const request *r, MPI_Comm all, double *outcome)
{
    lu_system s = r->lu;
    double *x = process_doubles(p, r->n);

    lu_generate(p, &s);

    double start = start_together(p, all);
    lu_solve(p, &s);
    outcome[SECONDS] = MPI_Wtime() - start;

    if (p->place[ALONG_COLUMN] == 0)
        lu_collect(p, &s, x);
    collsim_allreduce(MPI_IN_PLACE, x, r->n, MPI_DOUBLE, MPI_SUM, all);
    if (p->place[ALONG_COLUMN] == 0 && p->place[ALONG_ROW] == 0)
        outcome[RESIDUAL] = lu_residual(p, &s, x);
    lu_release(&s);
    free(x);
}

static void run_product(grid_process *p, const request *r, MPI_Comm all, double *outcome)
{
    product m = {.n = r->n, .nb = r->nb};

    product_generate(p, &m);

    double start = start_together(p, all);
    product_compute(p, &m, &r->broadcast);
    outcome[SECONDS] = MPI_Wtime() - start;
    outcome[RESIDUAL] = product_residual(p, &m);
    product_release(&m);
}

static bool read_number(const char *word, int min, int max, int *number)
{
    char *end;
    long value = strtol(word, &end, 10);

    *number = (int)value;
    return end > word && !*end && value >= min && value <= max;
}

static bool read_request(int count, char **words, request *r)
{
    if (count < 7 || !read_number(words[2], 1, MAX_ORDER, &r->n) ||
        !read_number(words[3], 1, MAX_ORDER, &r->nb) ||
        !read_number(words[4], 1, INT_MAX, &r->rows) ||
        !read_number(words[5], 1, INT_MAX, &r->columns) || !read_number(words[6], 0, 1, &r->pmap))
        return false;

    r->run = run_product;
    if (strcmp(words[1], "cannon") == 0)
        return count == 7 && r->rows == r->columns;
    if (strcmp(words[1], "summa") == 0)
        return count == 8 && choice_parse(COLLSIM_BCAST, words[7], &r->broadcast, NULL);

    lu_settings *set = &r->lu.set;
    *set = (lu_settings){r->n,
                         r->nb,
                         .swap_threshold = DEFAULT_SWAP_THRESHOLD,
                         .equilibration = 1,
                         .nbmin = DEFAULT_NBMIN,
                         .ndiv = DEFAULT_NDIV};
    r->run = run_lu;
    r->lu.planted = strcmp(words[1], "planted-lu") == 0;
    return (r->lu.planted || strcmp(words[1], "lu") == 0) && count == 10 &&
           read_number(words[7], 0, LU_BROADCASTS - 1, &set->bcast) &&
           read_number(words[8], 0, INT_MAX, &set->depth) &&
           read_number(words[9], 0, SWAP_MIX, &set->swap);
}

static int run_on_grid(const request *r, const collsim_grid *grid)
{
    double outcome[OUTCOMES] = {0};
    mpi_process self;

    mpi_process_open(&self, grid);
    r->run(&self.process, r, grid->all_comm, outcome);
    mpi_process_close(&self);
    collsim_allreduce(MPI_IN_PLACE, outcome, OUTCOMES, MPI_DOUBLE, MPI_MAX, grid->all_comm);

    bool passed = outcome[RESIDUAL] < DEFAULT_RESIDUAL_THRESHOLD;
    if (grid->row == 0 && grid->column == 0)
        printf("%.9g seconds, residual %.3g: %s\n", outcome[SECONDS], outcome[RESIDUAL],
               passed ? "PASSED" : "FAILED");
    return !passed;
}

int main(int argc, char **argv)
{
    request r = {0};
    collsim_grid grid;
    int rank, status = 2;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (!read_request(argc, argv, &r)) {
        if (rank == 0)
            fputs(usage, stderr);
    } else if (collsim_grid_create(MPI_COMM_WORLD, (collsim_order)r.pmap, r.rows, r.columns,
                                   &grid) != MPI_SUCCESS) {
        if (rank == 0)
            fprintf(stderr, "collsim-grid: %s\n", collsim_last_error()->description);
    } else {
        status = grid.row < 0 ? 0 : run_on_grid(&r, &grid);
        collsim_grid_free(&grid);
    }
    MPI_Finalize();
    return status;
}
