/* The interposer on a real MPI, where a process is one rank and no time needs simulating. */
#include "mpi/pmpi/backend.h"
#include "mpi/pmpi/lap.h"
#include "mpi/pmpi/usage.h"
#include "mpi/pmpi/window.h"
#include "mpi/real/linkage.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static session only;

static void make_session(void)
{
    stopwatch_init(&only.watch);
}

/* Another library's constructor may start a thread before any of ours would run. */
session *pmpi_backend_session(void)
{
    static pthread_once_t made = PTHREAD_ONCE_INIT;

    pthread_once(&made, make_session);
    return &only;
}

stopwatch *pmpi_backend_stopwatch(void)
{
    return &pmpi_backend_session()->watch;
}

void *pmpi_backend_acting_rank(void)
{
    return NULL;
}

void pmpi_backend_act_for(void *rank)
{
    (void)rank;
}

void pmpi_backend_prepare(void)
{
    linkage_check();
}

/* MPI may grant more than was asked for. */
int pmpi_backend_init(int *argc, char ***argv, int required, int *provided, bool *threaded)
{
    int level = MPI_THREAD_SINGLE;
    int result =
        provided ? PMPI_Init_thread(argc, argv, required, provided) : PMPI_Init(argc, argv);

    if (result == MPI_SUCCESS)
        PMPI_Query_thread(&level);
    *threaded = level == MPI_THREAD_MULTIPLE;
    return result;
}

void pmpi_backend_open(session *s)
{
    if (s->recorder) {
        s->watch.timing = CPU_COUNTED;
        lap_count_sleep();
        lap_spare_system_calls();
    }
}

static void collect_usage(const session *s)
{
    int own = 0, *counts = session_resize(s, NULL, s->size * sizeof *counts);
    MPI_Comm comm;
    usage_row row;

    while (usage_at(own))
        own++;
    PMPI_Comm_split(MPI_COMM_WORLD, 0, s->rank, &comm); /* a duplicate would copy attributes */
    PMPI_Gather(&own, 1, MPI_INT, counts, 1, MPI_INT, 0, comm);
    for (int i = 0; s->rank > 0 && i < own; i++)
        PMPI_Send(usage_at(i), sizeof row, MPI_BYTE, 0, 0, comm);
    for (int rank = 1; s->rank == 0 && rank < s->size; rank++) {
        for (int i = 0; i < counts[rank]; i++) {
            PMPI_Recv(&row, sizeof row, MPI_BYTE, rank, 0, comm, MPI_STATUS_IGNORE);
            usage_merge(&row);
        }
    }
    PMPI_Comm_free(&comm);
    free(counts);
}

void pmpi_backend_close(session *s)
{
    char note[120];

    snprintf(note, sizeof note,
             "ranks ran %d OpenMP threads, and each thread was timed as if it had its own core",
             s->watch.largest_team);
    if (s->watch.largest_team > 1)
        recorder_note(s->recorder, note);
    collect_usage(s);
    if (s->rank == 0)
        usage_report();
}

bool pmpi_backend_is_spawned(void)
{
    MPI_Comm parent;

    PMPI_Comm_get_parent(&parent);
    return parent != MPI_COMM_NULL;
}

double pmpi_backend_clock(void)
{
    return clock_seconds(CLOCK_MONOTONIC);
}

double pmpi_backend_compute(double seconds)
{
    return seconds;
}

double pmpi_backend_flops(double seconds)
{
    (void)seconds;
    return 0;
}

bool pmpi_backend_any(const session *s, bool holds)
{
    int any = holds;

    (void)s;
    PMPI_Allreduce(MPI_IN_PLACE, &any, 1, MPI_INT, MPI_LOR, MPI_COMM_WORLD);
    return any;
}

int pmpi_backend_test(MPI_Request *request, int *done, MPI_Status *status)
{
    return PMPI_Test(request, done, status);
}

double pmpi_backend_idle(session *s)
{
    (void)s;
    return 0;
}

void pmpi_backend_fail(const char *message)
{
    fprintf(stderr, "collsim: error: %s\n", message);
    PMPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    _exit(EXIT_FAILURE);
}

context *pmpi_backend_attach(MPI_Comm comm, collsim_error *error)
{
    return UNLOCKED(context_attach(comm, error));
}

const window_simulator *window_simulation(void)
{
    return NULL;
}

void pmpi_backend_creating(bool begins)
{
    (void)begins;
}

int pmpi_backend_split(MPI_Comm comm, split_key own, const split_key *split_keys, MPI_Comm *made)
{
    (void)split_keys;
    return PMPI_Comm_split(comm, own.colour, own.key, made);
}

int pmpi_backend_split_type(MPI_Comm comm, split_key own, split_key *split_keys, MPI_Info info,
                            MPI_Comm *made)
{
    (void)split_keys;
    return PMPI_Comm_split_type(comm, own.colour, own.key, info, made);
}

int pmpi_backend_cart_sub(MPI_Comm comm, const int remain[], MPI_Comm *made)
{
    return PMPI_Cart_sub(comm, remain, made);
}
