/* Bad calls, and the arithmetic of offsets. */
#include "exercise.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

static void bad_arguments(int size)
{
    int in[2 * MAX_RANKS] = {0}, out[2 * MAX_RANKS];
    double real = 0, result;

    EXPECT(failed_as(collsim_bcast(in, 1, MPI_INT, size, WORLD), MPI_ERR_ROOT, "collsim_bcast",
                     "root"));
    EXPECT(
        failed_as(collsim_bcast(in, -1, MPI_INT, 0, WORLD), MPI_ERR_COUNT, "collsim_bcast", "-1"));
    EXPECT(collsim_bcast(NULL, 1, MPI_INT, 0, WORLD) == MPI_ERR_BUFFER);
    EXPECT(collsim_bcast(MPI_IN_PLACE, 1, MPI_INT, 0, WORLD) == MPI_ERR_BUFFER);
    EXPECT(collsim_bcast(in, 1, MPI_DATATYPE_NULL, 0, WORLD) == MPI_ERR_TYPE);
    EXPECT(collsim_barrier(MPI_COMM_NULL) == MPI_ERR_COMM);
    EXPECT(collsim_ibarrier(WORLD, NULL) == MPI_ERR_ARG);
    EXPECT(collsim_allreduce(in, out, 1, MPI_INT, MPI_OP_NULL, WORLD) == MPI_ERR_OP);
    EXPECT(collsim_allreduce(&real, &result, 1, MPI_DOUBLE, MPI_BXOR, WORLD) == MPI_ERR_OP);
    EXPECT(collsim_allgather(in, 2, MPI_INT, out, 1, MPI_INT, WORLD) == MPI_ERR_TRUNCATE);
    EXPECT(collsim_allgatherv(in, 1, MPI_INT, out, NULL, NULL, MPI_INT, WORLD) == MPI_ERR_ARG);
    EXPECT(collsim_reduce_scatter(in, out, NULL, MPI_INT, MPI_SUM, WORLD) == MPI_ERR_ARG);
    EXPECT(failed_as(collsim_send_data(in, 1, MPI_INT, size, 0, WORLD), MPI_ERR_RANK,
                     "collsim_send_data", "destination"));
    EXPECT(collsim_send_data(in, 1, MPI_INT, 0, MPI_ANY_TAG, WORLD) == MPI_ERR_TAG);
    EXPECT(collsim_send_data(in, INT_MAX, MPI_INT, 0, 0, WORLD) == MPI_ERR_COUNT);
    EXPECT(collsim_send_value(in, NULL, 0, 0, WORLD) == MPI_ERR_TYPE);
    EXPECT(collsim_send_content(NULL, 0, 0, WORLD) == MPI_ERR_BUFFER);
    EXPECT(collsim_scan_value(in, out, &collsim_string_type, NULL, NULL, WORLD) == MPI_ERR_OP);
}

static void keep_right(void *left, void *right, int *n, MPI_Datatype *type)
{
    (void)left;
    (void)right;
    (void)n;
    (void)type;
}

static void bad_choices(int rank, int size)
{
    MPI_Comm comm;
    MPI_Op ordered;
    collsim_request request;
    int last = -1;

    MPI_Comm_dup(WORLD, &comm);
    MPI_Op_create(keep_right, false, &ordered);
    EXPECT(failed_as(collsim_ibarrier(comm, &request), MPI_ERR_COMM, "collsim_ibarrier",
                     "collsim_attach"));
    EXPECT(!request);
    EXPECT(collsim_barrier_init(comm, MPI_INFO_NULL, &request) == MPI_ERR_COMM);
    EXPECT_OK(collsim_use(comm, " MPI_Allreduce = Ring, bcast=binomial,"));
    EXPECT(failed_as(collsim_use(comm, "allreduce=auto,bcast=binomal"), MPI_ERR_ARG, "collsim_use",
                     "did you mean binomial"));
    EXPECT(
        failed_as(collsim_use(comm, "ring"), MPI_ERR_ARG, "collsim_use", "COLLECTIVE=ALGORITHM"));
    EXPECT(failed_as(collsim_allreduce(&rank, &last, 1, MPI_INT, ordered, comm),
                     MPI_ERR_UNSUPPORTED_OPERATION, "collsim_allreduce",
                     "ring needs a commutative operator"));
    EXPECT_OK(collsim_allreduce(&rank, &last, 1, MPI_INT, ordered, WORLD));
    EXPECT(last == size - 1);

    EXPECT_OK(collsim_barrier_init(comm, MPI_INFO_NULL, &request));
    EXPECT_OK(collsim_request_start(request));
    EXPECT(collsim_request_start(request) == MPI_ERR_REQUEST);
    EXPECT(collsim_request_free(&request) == MPI_ERR_REQUEST);
    EXPECT_OK(collsim_request_wait(&request, NULL));
    EXPECT_OK(collsim_request_free(&request));
    MPI_Op_free(&ordered);
    MPI_Comm_free(&comm);
}

/* Ranks 0 and 1 disagree on what passes between them. */
static void bad_messages(int rank)
{
    MPI_Comm two;
    int data[4] = {0};
    char *text = NULL;

    MPI_Comm_split(WORLD, rank < 2 ? 0 : MPI_UNDEFINED, rank, &two);
    if (two == MPI_COMM_NULL)
        return;
    EXPECT_OK(collsim_use(two, "bcast=binomial"));
#ifdef MPICH /* whose MPI_Waitany gives every error to one of these handlers */
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
#endif
    if (rank == 0) {
        EXPECT_OK(collsim_bcast(data, 1, MPI_INT, 0, two));
        EXPECT_OK(collsim_send_data(data, 4, MPI_INT, 1, 0, two));
        EXPECT_OK(collsim_send_data(data, 4, MPI_INT, 1, 0, two));
    } else {
        EXPECT(failed_as(collsim_bcast(data, 2, MPI_INT, 0, two), MPI_ERR_COUNT, "collsim_bcast",
                         "4 bytes where 8"));
        EXPECT(collsim_recv_data(data, 1, MPI_INT, 0, 0, two, NULL) == MPI_ERR_TRUNCATE);
        EXPECT(failed_as(collsim_recv_value(&text, &collsim_string_type, 0, 0, two, NULL),
                         MPI_ERR_TYPE, "collsim_recv_value", "not a value"));
    }
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_ARE_FATAL);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_ARE_FATAL);
    EXPECT_OK(collsim_barrier(two));
    MPI_Comm_free(&two);
}

void test_errors(int rank, int size)
{
    bad_arguments(size);
    bad_choices(rank, size);
    if (size > 1)
        bad_messages(rank);
}

static void make_tables(int rank, int size, int root)
{
    bool here = root == COLLSIM_EVERY_RANK || root == rank;
    int sizes[MAX_RANKS], places[MAX_RANKS], *offsets, *skipped;

    for (int i = 0; i < size; i++) {
        sizes[i] = 2;
        places[i] = 5 * i + 3;
    }
    EXPECT_OK(collsim_make_offsets(WORLD, sizes, places, root, &offsets));
    EXPECT_OK(collsim_make_skipped(WORLD, sizes, NULL, root, &skipped));
    EXPECT(!offsets && !skipped);
    EXPECT_OK(collsim_make_offsets(WORLD, here ? sizes : NULL, NULL, root, &offsets));
    EXPECT_OK(collsim_make_skipped(WORLD, here ? sizes : NULL, places, root, &skipped));
    EXPECT(here ? offsets && offsets[0] == 0 && offsets[size] == 2 * size : !offsets);
    EXPECT(here ? skipped && skipped[0] == 3 && skipped[size - 1] == 3 : !skipped);
    free(offsets);
    free(skipped);
}

void test_offsets(int rank, int size)
{
    int table[4], *made, own_rank, own_size;

    EXPECT_OK(collsim_sizes_to_offsets(3, (int[]){2, 0, 5}, table));
    EXPECT(memcmp(table, (int[]){0, 2, 2, 7}, sizeof table) == 0);
    EXPECT_OK(collsim_offsets_to_skipped(4, (int[]){2, 0, 5, 1}, (int[]){1, 3, 10, 0}, table));
    EXPECT(memcmp(table, (int[]){1, 0, 7, -15}, sizeof table) == 0);
    EXPECT(collsim_sizes_to_offsets(0, NULL, table) == MPI_SUCCESS && table[0] == 0);
    EXPECT(failed_as(collsim_sizes_to_offsets(2, (int[]){INT_MAX, 1}, table), MPI_ERR_COUNT,
                     "collsim_sizes_to_offsets", "overflows"));
    EXPECT(collsim_sizes_to_offsets(1, (int[]){-1}, table) == MPI_ERR_COUNT);
    EXPECT(collsim_offsets_to_skipped(2, (int[]){5, 1}, (int[]){INT_MAX, 0}, table) ==
           MPI_ERR_COUNT);
    EXPECT(collsim_make_offsets(WORLD, table, NULL, size, &made) == MPI_ERR_ROOT && !made);
    make_tables(rank, size, size - 1);
    make_tables(rank, size, COLLSIM_EVERY_RANK);

    EXPECT(collsim_comm_rank(WORLD, &own_rank) == MPI_SUCCESS && own_rank == rank);
    EXPECT(collsim_comm_size(WORLD, &own_size) == MPI_SUCCESS && own_size == size);
}
