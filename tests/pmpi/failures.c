/* Ends in the way that its first argument names. */
#include <collsim/collsim.h>
#include <collsim/grid.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int global;

static void misbehave(const char *how, int rank)
{
    MPI_Request request;
    int done = false, word = 0;

    if (strcmp(how, "deadlock") == 0 && rank > 0)
        MPI_Recv(&word, 1, MPI_INT, 0, 5, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (strcmp(how, "spin") == 0 && rank == 1)
        for (MPI_Irecv(&word, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &request); !done;)
            MPI_Test(&request, &done, MPI_STATUS_IGNORE);
    if (strcmp(how, "disagree") == 0)
        MPI_Bcast((int[2]){0}, rank ? 2 : 1, MPI_INT, 0, MPI_COMM_WORLD);
    if (strcmp(how, "root") == 0)
        MPI_Bcast(&word, 1, MPI_INT, 99, MPI_COMM_WORLD);
    if (strcmp(how, "peer") == 0)
        MPI_Send(&word, 1, MPI_INT, 99, 0, MPI_COMM_WORLD);
    if (strcmp(how, "abort") == 0 && rank == 1)
        MPI_Abort(MPI_COMM_WORLD, 7);
    if (strcmp(how, "crash") == 0 && rank == 1)
        raise(SIGSEGV);
    if (strcmp(how, "kill") == 0 && rank == 1)
        raise(SIGKILL);
    if (strcmp(how, "exit") == 0 && rank == 1)
        exit(5);
    if (strcmp(how, "leave") == 0 && rank == 1)
        exit(0);
}

static void burn(void)
{
    for (volatile int i = 0; i < 3000000; i++)
        continue;
}

static int meet(MPI_Comm comm, int key, void *value, void *state)
{
    (void)comm, (void)key, (void)value, (void)state;
    return MPI_Barrier(MPI_COMM_WORLD);
}

/* The call after the work makes another, through a callback. */
static void burn_and_nest(void)
{
    MPI_Comm copy;
    int key;

    MPI_Comm_dup(MPI_COMM_WORLD, &copy);
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, meet, &key, NULL);
    MPI_Comm_set_attr(copy, key, &key);
    burn();
    MPI_Comm_free(&copy);
}

static void behave(const char *how, int rank, char **arguments)
{
    char line[100];
    int word = rank;

    if (strcmp(how, "echo") == 0 && rank == 0)
        for (; *arguments; arguments++)
            printf("[%s]\n", *arguments);
    if (strcmp(how, "read") == 0 && rank == 0)
        fputs(fgets(line, sizeof line, stdin) ? line : "", stdout);
    if (strcmp(how, "returned") == 0) {
        MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
        printf("%d\n", MPI_Bcast(&word, 1, MPI_INT, 99, MPI_COMM_WORLD) == MPI_ERR_ROOT);
    }
    if (strcmp(how, "library") == 0) {
        if (*arguments && collsim_use_rules(MPI_COMM_WORLD, *arguments))
            puts(collsim_last_error()->description);
        collsim_allreduce(MPI_IN_PLACE, &word, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
        collsim_request request;
        collsim_ibarrier(MPI_COMM_WORLD, &request);
        collsim_request_wait(&request, NULL);
    }
    if (strcmp(how, "grid") == 0) {
        collsim_grid grid;

        if (*arguments)
            collsim_use_rules(MPI_COMM_WORLD, *arguments);
        collsim_grid_create(MPI_COMM_WORLD, COLLSIM_ROW_MAJOR, 2, 2, &grid);
        MPI_Bcast(&word, 1, MPI_INT, 0, grid.row_comm);
        collsim_grid_free(&grid);
    }
    if (strcmp(how, "burn") == 0)
        burn();
    if (strcmp(how, "nest") == 0)
        burn_and_nest();
}

int main(int argc, char **argv)
{
    int rank;

    if (argc < 2)
        return 4;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    global = rank;
    MPI_Barrier(MPI_COMM_WORLD);
    misbehave(argv[1], rank);
    behave(argv[1], rank, argv + 2);
    MPI_Finalize();
    if (strcmp(argv[1], "globals") == 0)
        printf("%d\n", global);
    return strcmp(argv[1], "status") == 0 && rank == 1 ? 42 : 0;
}
