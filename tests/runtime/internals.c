/* What an interposer builds on, and what a communicator knows of the machine. */
#include "harness.h"

#include "mpi/runtime/operation.h"

#include <stdlib.h>
#include <string.h>

static void keep_left(void *left, void *right, int *n, MPI_Datatype *type)
{
    (void)type;
    memcpy(right, left, *n * sizeof(int));
}

/* Rank 0 awaits a message of its own, which rank 1 sends only after the reduction. */
void test_interposing(int rank, int size)
{
    collsim_error error = {.routine = "MPI_Iallreduce"};
    MPI_Request own = MPI_REQUEST_NULL;
    foreign_requests foreign = {&own, 1, .index = MPI_UNDEFINED};
    int in = rank + size, out = 0, note = 0;
    MPI_Op op;

    MPI_Op_create(keep_left, false, &op);
    EXPECT_OK(collsim_use(WORLD, "allreduce=ring"));

    arguments given = allreduce_arguments(&in, &out, 1, MPI_INT, op, WORLD);
    collsim_request r = operation_new(&given, (operation_options){FORM_NONBLOCKING, true}, &error);
    algorithm_used served = operation_algorithm(r);
    EXPECT(served.refusal && strstr(served.refusal, "ring needs"));
    EXPECT(strcmp(served.ran.algorithm->name, "ring") != 0);
    request_begin(r);
    if (rank == 0 && size > 1) {
        MPI_Irecv(&note, 1, MPI_INT, 1, 5, WORLD, &own);
        while (foreign.index == MPI_UNDEFINED &&
               EXPECT(progress_wait(r->context->process, &foreign, &error)))
            continue;
        EXPECT(own == MPI_REQUEST_NULL && foreign.status.MPI_TAG == 5 && note == size);
    }
    EXPECT(collsim_request_wait(&r, NULL) == MPI_SUCCESS && out == size);
    if (rank == 1)
        MPI_Send(&out, 1, MPI_INT, 0, 5, WORLD);
    EXPECT_OK(collsim_use(WORLD, "allreduce=auto"));
    MPI_Op_free(&op);
}

static int node_of(const context *c, int rank)
{
    return c->topology ? c->topology->node_of[rank] : rank;
}

/* Ranks share a node when MPI gives them one processor name. EXPECTED_TORUS is, say, 23 for 2,3. */
void test_nodes(int rank, int size)
{
    char(*names)[MPI_MAX_PROCESSOR_NAME] = calloc(size, sizeof *names);
    const char *torus = getenv("EXPECTED_TORUS");
    collsim_error error = {0};
    MPI_Comm reversed;
    int length;

    MPI_Comm_split(WORLD, 0, -rank, &reversed);

    const context *c = context_attach(reversed, &error);
    MPI_Get_processor_name(names[c->rank], &length);
    EXPECT_OK(
        collsim_allgather(MPI_IN_PLACE, 0, MPI_CHAR, names, sizeof *names, MPI_CHAR, reversed));
    for (int i = 0; i < size; i++)
        EXPECT((node_of(c, i) == node_of(c, c->rank)) == (strcmp(names[i], names[c->rank]) == 0));

    int dimensions = c->topology ? c->topology->dimensions : 0;
    EXPECT(dimensions == (torus ? (int)strlen(torus) : 0));
    for (int i = 0; torus && i < dimensions; i++)
        EXPECT(c->topology->extent[i] == torus[i] - '0');
    MPI_Comm_free(&reversed);
    free(names);
}
