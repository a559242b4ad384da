/* random_calls SEED: messages, collectives and waits in a random order that all ranks share. Each
 * rank computes a little between them, so that no two events are simultaneous. Long messages of
 * different calls differ in size too, as equal ones that share a NIC would arrive together. */
#include <mpi.h>
#include <stdlib.h>

enum {
    CALLS = 30,
    MAX_RANKS = 8
};

typedef struct {
    MPI_Comm comm;
    int tag, count, root, to, from;
    double *in, *out;
    MPI_Request requests[2 * CALLS];
    int open;
    unsigned short dice[3];
} turn;

static int roll(turn *t, int sides)
{
    return (int)(nrand48(t->dice) % sides);
}

static MPI_Request *new_request(turn *t)
{
    return &t->requests[t->open++];
}

static void exchange(turn *t)
{
    int n = t->count;

    switch (roll(t, 3)) {
    case 0:
        MPI_Sendrecv(t->in, n, MPI_DOUBLE, t->to, t->tag, t->out, n, MPI_DOUBLE, t->from, t->tag,
                     t->comm, MPI_STATUS_IGNORE);
        break;
    case 1:
        MPI_Irecv(t->out, n, MPI_DOUBLE, t->from, t->tag, t->comm, new_request(t));
        MPI_Isend(t->in, n, MPI_DOUBLE, t->to, t->tag, t->comm, new_request(t));
        break;
    default:
        MPI_Issend(t->in, n, MPI_DOUBLE, t->to, t->tag, t->comm, new_request(t));
        MPI_Recv(t->out, n, MPI_DOUBLE, t->from, t->tag, t->comm, MPI_STATUS_IGNORE);
    }
}

/* Its messages fall on both sides of the eager limit. */
static void reduce_scatter(turn *t)
{
    int counts[MAX_RANKS];

    for (int i = 0; i < MAX_RANKS; i++)
        counts[i] = roll(t, 2) * t->count;
    MPI_Reduce_scatter(t->in, t->out, counts, MPI_DOUBLE, MPI_SUM, t->comm);
}

static void collective(turn *t)
{
    int n = t->count;

    switch (roll(t, 8)) {
    case 0:
        MPI_Bcast(t->in, n, MPI_DOUBLE, t->root, t->comm);
        break;
    case 1:
        MPI_Allreduce(t->in, t->out, n, MPI_DOUBLE, MPI_SUM, t->comm);
        break;
    case 2:
        MPI_Ibcast(t->in, n, MPI_DOUBLE, t->root, t->comm, new_request(t));
        break;
    case 3:
        MPI_Ireduce(t->in, t->out, n, MPI_DOUBLE, MPI_SUM, t->root, t->comm, new_request(t));
        break;
    case 4:
        reduce_scatter(t);
        break;
    case 5:
        MPI_Ialltoall(t->in, n, MPI_DOUBLE, t->out, n, MPI_DOUBLE, t->comm, new_request(t));
        break;
    default:
        MPI_Iallreduce(t->in, t->out, n, MPI_DOUBLE, MPI_SUM, t->comm, new_request(t));
    }
}

static void take_turn(turn *t)
{
    static const int counts[] = {1, 40, 300, 1500, 5000, 30000};
    int rank, size;

    MPI_Comm_rank(t->comm, &rank);
    MPI_Comm_size(t->comm, &size);

    int distance = 1 + roll(t, size - 1), kind = roll(t, 5);
    t->count = counts[roll(t, 6)];
    t->count += t->count > 1000 ? t->tag * size : 0;
    t->root = roll(t, size);
    t->to = (rank + distance) % size;
    t->from = (rank + size - distance) % size;
    t->in = calloc(2 * (size_t)t->count * size, sizeof *t->in);
    t->out = t->in + (size_t)t->count * size;
    if (kind == 0)
        exchange(t);
    else if (kind == 1 && t->open)
        MPI_Wait(&t->requests[roll(t, t->open)], MPI_STATUS_IGNORE);
    else
        collective(t);
}

int main(int argc, char **argv)
{
    turn t = {.dice = {0, (unsigned short)strtol(argv[1], NULL, 10)}};
    double *buffers[CALLS];
    MPI_Comm half;
    int rank;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_split(MPI_COMM_WORLD, rank % 2, -rank, &half);
    for (t.tag = 0; t.tag < CALLS; t.tag++) {
        int work = (rank * 7919 + roll(&t, 1009)) % 1009;

        smpi_execute_flops(100 + work * (roll(&t, 8) ? 1.37 : 300));
        t.comm = roll(&t, 4) ? MPI_COMM_WORLD : half;
        take_turn(&t);
        buffers[t.tag] = t.in;
    }
    MPI_Waitall(t.open, t.requests, MPI_STATUSES_IGNORE);
    for (int i = 0; i < CALLS; i++)
        free(buffers[i]);
    MPI_Comm_free(&half);
    return MPI_Finalize();
}
