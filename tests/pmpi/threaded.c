/* Uses threads in the way that its argument names, between two collectives. */
#include "burn.h"

#include <mpi.h>
#include <omp.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD

enum {
    PIECES = 16,
    PIECE = 2, /* milliseconds */
    SERIAL = 8,
    THREADS = 4
};

static int rank, size;

static void meet_on(MPI_Comm comm)
{
    int one = 1, all = 0;

    MPI_Allreduce(&one, &all, 1, MPI_INT, MPI_SUM, comm);
    if (all != size)
        MPI_Abort(WORLD, 3);
}

/* ---- OpenMP. The first ones do SERIAL, and then the PIECES in parallel. ---------------------- */

static void even(void)
{
    burn(SERIAL);
#pragma omp parallel for schedule(static)
    for (int i = 0; i < PIECES; i++)
        burn(PIECE);
}

static void dynamic(void)
{
    burn(SERIAL);
#pragma omp parallel for schedule(dynamic)
    for (int i = 0; i < 20 * PIECES; i++)
        burn(PIECE / 20.0);
}

static void single(void)
{
#pragma omp parallel
    {
#pragma omp single
        burn(SERIAL);
#pragma omp for schedule(static)
        for (int i = 0; i < PIECES; i++)
            burn(PIECE);
    }
}

static void tasks(void)
{
#pragma omp parallel
#pragma omp single
    {
        burn(SERIAL);
        for (int i = 0; i < PIECES; i++) {
#pragma omp task
            burn(PIECE);
        }
    }
}

static void funneled(void)
{
#pragma omp parallel
    {
#pragma omp master
        {
            burn(SERIAL);
            meet_on(WORLD);
        }
#pragma omp barrier
#pragma omp for schedule(static)
        for (int i = 0; i < PIECES; i++) {
            MPI_Wtime();
            burn(PIECE);
        }
    }
}

static void nested(void)
{
    burn(SERIAL);
    omp_set_max_active_levels(2);
#pragma omp parallel num_threads(2)
#pragma omp parallel num_threads(PIECES / 2)
    burn(PIECE);
}

/* These gain nothing from more threads. */

static void uneven(void)
{
    for (int turn = 0; turn < 2; turn++) {
#pragma omp parallel for schedule(static)
        for (int i = 0; i < PIECES; i++)
            burn(i == turn * (PIECES - 1) ? SERIAL : 0);
    }
}

static void critical(void)
{
#pragma omp parallel for schedule(static)
    for (int i = 0; i < PIECES; i++) {
#pragma omp critical
        burn(2.0 * SERIAL / PIECES);
    }
}

/* ---- POSIX threads --------------------------------------------------------------------------- */

static void run_threads(int count, void *(*body)(void *), MPI_Comm *comms)
{
    pthread_t threads[THREADS];

    for (int i = 0; i < count; i++)
        pthread_create(&threads[i], NULL, body, comms ? &comms[i] : NULL);
    for (int i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
}

static void *do_share(void *unused)
{
    burn((double)PIECE * PIECES / THREADS);
    return unused;
}

static void joined(void)
{
    burn(SERIAL / 2.0);
    run_threads(THREADS, do_share, NULL);
    burn(SERIAL / 2.0);
}

static sem_t finished;

static void *call_from_here(void *unused)
{
    int is_main = 1;

    MPI_Is_thread_main(&is_main);
    if (is_main)
        MPI_Abort(WORLD, 4);
    burn(SERIAL);
    meet_on(WORLD);
    sem_post(&finished);
    return unused;
}

/* The other thread is not joined, as Python's are not. */
static void serialized(void)
{
    pthread_t other;

    sem_init(&finished, 0, 0);
    pthread_create(&other, NULL, call_from_here, NULL);
    pthread_detach(other);
    sem_wait(&finished);
    burn(SERIAL);
}

static void *wait_for_ever(void *unused)
{
    MPI_Recv(NULL, 0, MPI_INT, rank, 0, WORLD, MPI_STATUS_IGNORE);
    return unused;
}

static void stuck(void)
{
    run_threads(1, wait_for_ever, NULL);
}

static void *talk(void *own)
{
    MPI_Comm comm = *(MPI_Comm *)own, copy;
    MPI_Request requests[3];

    for (int i = 0, in = -1; i < 20; i++) {
        MPI_Irecv(&in, 1, MPI_INT, (rank + 1) % size, 0, comm, &requests[0]);
        MPI_Isend(&i, 1, MPI_INT, (rank + size - 1) % size, 0, comm, &requests[1]);
        MPI_Ibarrier(comm, &requests[2]);
        MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);
        if (in != i)
            MPI_Abort(WORLD, 5);
        meet_on(comm);
    }
    MPI_Comm_dup(comm, &copy);
    meet_on(copy);
    MPI_Comm_free(&copy);
    return NULL;
}

static void *send_to_main(void *unused)
{
    MPI_Ssend(NULL, 0, MPI_INT, rank, 0, WORLD);
    return unused;
}

static void *exchange_typed_blocks(void *unused)
{
    int counts[] = {1, 1}, places[] = {0, sizeof(int)}, out[] = {rank, rank}, in[2];
    MPI_Datatype types[] = {MPI_INT, MPI_INT};

    MPI_Alltoallw(out, counts, places, types, in, counts, places, types, WORLD);
    return unused;
}

/* Of two ranks, the second joins the collective only after the first has sent from another thread.
 */
static void send_during_alltoallw(void)
{
    pthread_t other;

    if (rank == 1)
        MPI_Recv(NULL, 0, MPI_INT, 0, 1, WORLD, MPI_STATUS_IGNORE);
    pthread_create(&other, NULL, exchange_typed_blocks, NULL);
    if (rank == 0) {
        usleep(50000);
        MPI_Send(NULL, 0, MPI_INT, 1, 1, WORLD);
    }
    pthread_join(other, NULL);
}

/* Neither the synchronous send nor the receive can end before the other has begun. */
static void overlapping(void)
{
    MPI_Comm comms[THREADS];
    pthread_t other;

    for (int i = 0; i < THREADS; i++)
        MPI_Comm_dup(WORLD, &comms[i]);
    run_threads(THREADS, talk, comms);
    pthread_create(&other, NULL, send_to_main, NULL);
    MPI_Probe(rank, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Recv(NULL, 0, MPI_INT, rank, 0, WORLD, MPI_STATUS_IGNORE);
    pthread_join(other, NULL);
    send_during_alltoallw();
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } ways[] = {{"even", even},         {"dynamic", dynamic},   {"single", single},
                {"tasks", tasks},       {"funneled", funneled}, {"uneven", uneven},
                {"critical", critical}, {"joined", joined},     {"serialized", serialized},
                {"stuck", stuck},       {"nested", nested},     {"overlapping", overlapping}};
    int provided, queried;

    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    MPI_Query_thread(&queried);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &size);
    for (int k = 1; k < argc; k++) {
        for (size_t i = 0; i < sizeof ways / sizeof *ways; i++)
            if (strcmp(ways[i].name, argv[k]) == 0)
                ways[i].run();
        MPI_Barrier(WORLD);
    }
    MPI_Finalize();
    if (rank == 0 && queried == provided)
        puts(provided == MPI_THREAD_MULTIPLE     ? "multiple"
             : provided == MPI_THREAD_SERIALIZED ? "serialized"
                                                 : "less");
    return 0;
}
