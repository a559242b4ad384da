#include "feature.h"

void persistent(const place *p)
{
    MPI_Request requests[3];

    MPI_Recv_init(p->out, LARGE, MPI_INT, p->previous, 0, WORLD, &requests[0]);
    MPI_Send_init(p->in, LARGE, MPI_INT, p->next, 0, WORLD, &requests[1]);
    MPI_Ssend_init(p->in, LARGE, MPI_INT, MPI_PROC_NULL, 0, WORLD, &requests[2]);
    for (int round = 0; round < 4; round++) {
        p->in[0] = round;
        MPI_Start(&requests[0]);
        MPI_Startall(2, requests + 1);
        work(2 * p->rank);
        MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);
        EXPECT(p->out[0] == round && requests[0] != MPI_REQUEST_NULL);
    }
    MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
    for (int i = 0; i < 3; i++)
        MPI_Request_free(&requests[i]);
}

void cancelled(const place *p)
{
    MPI_Request requests[2];
    MPI_Status status;
    int was_cancelled;

    MPI_Irecv(p->out, 1, MPI_INT, MPI_ANY_SOURCE, 77, WORLD, &requests[0]);
    MPI_Irecv(p->out + 1, 1, MPI_INT, p->next, 78, WORLD, &requests[1]);
    MPI_Barrier(WORLD);
    MPI_Cancel(&requests[0]);
    MPI_Wait(&requests[0], &status);
    MPI_Test_cancelled(&status, &was_cancelled);
    EXPECT(was_cancelled);
    MPI_Cancel(&requests[1]);
    MPI_Request_free(&requests[1]);
    MPI_Barrier(WORLD);
}

/* Rank 0 posts a receive from every other rank, and they send late, the last first. */
static bool fan_in(const place *p, MPI_Request *requests)
{
    if (p->rank) {
        work(40 * (p->size - p->rank));
        MPI_Ssend(p->in, SMALL, MPI_INT, 0, 0, WORLD);
        return false;
    }
    requests[0] = MPI_REQUEST_NULL;
    for (int peer = 1; peer < p->size; peer++)
        MPI_Irecv(p->out + peer * SMALL, SMALL, MPI_INT, peer, 0, WORLD, &requests[peer]);
    return true;
}

static void take(const place *p, int count, const int *peers, const MPI_Status *statuses)
{
    for (int i = 0; i < count; i++) {
        EXPECT(statuses[i].MPI_SOURCE == peers[i] &&
               p->out[peers[i] * SMALL] == value(peers[i], 0));
        work(25);
    }
}

void waits(const place *p)
{
    MPI_Request requests[MAX_RANKS];
    MPI_Status statuses[MAX_RANKS];
    int peers[MAX_RANKS], count = 0;

    for (bool going = fan_in(p, requests); going;) {
        MPI_Waitany(p->size, requests, peers, statuses);
        going = peers[0] != MPI_UNDEFINED;
        take(p, going, peers, statuses);
    }
    for (bool going = fan_in(p, requests); going; going = count != MPI_UNDEFINED) {
        MPI_Waitsome(p->size, requests, &count, peers, statuses);
        take(p, count, peers, statuses);
    }
}

void polls(const place *p)
{
    MPI_Request requests[MAX_RANKS];
    MPI_Status statuses[MAX_RANKS];
    int peers[MAX_RANKS], count = 0, done = false;

    for (bool going = fan_in(p, requests); going; going = !done || peers[0] != MPI_UNDEFINED) {
        MPI_Testany(p->size, requests, peers, &done, statuses);
        take(p, peers[0] != MPI_UNDEFINED, peers, statuses);
    }
    for (bool going = fan_in(p, requests); going; going = count != MPI_UNDEFINED) {
        MPI_Testsome(p->size, requests, &count, peers, statuses);
        take(p, count, peers, statuses);
    }
    for (bool going = fan_in(p, requests); going; going = !done) {
        MPI_Testall(p->size, requests, &done, statuses);
        EXPECT(done == (requests[p->size - 1] == MPI_REQUEST_NULL));
    }
    if (fan_in(p, requests)) {
        for (done = false; !done; work(2))
            MPI_Test(&requests[p->size - 1], &done, MPI_STATUS_IGNORE);
        for (done = false; !done;)
            MPI_Request_get_status(requests[1], &done, statuses);
        EXPECT(statuses[0].MPI_SOURCE == 1 && requests[1] != MPI_REQUEST_NULL);
        MPI_Waitall(p->size, requests, MPI_STATUSES_IGNORE);
    }
}

/* Collectives and messages in one array. */
void mixed(const place *p)
{
    int *sum = p->out + LARGE, *all = p->out + 2 * LARGE, index, seen = 0;
    MPI_Request requests[5];

    for (int round = 0; round < 2; round++) {
        MPI_Irecv(p->out, LARGE, MPI_INT, p->previous, 0, WORLD, &requests[0]);
        MPI_Iallreduce(p->in, sum, LARGE, MPI_INT, MPI_MAX, WORLD, &requests[1]);
        work(3 * p->rank);
        MPI_Isend(p->in, LARGE, MPI_INT, p->next, 0, WORLD, &requests[2]);
        MPI_Iallgather(p->in, SMALL, MPI_INT, all, SMALL, MPI_INT, WORLD, &requests[3]);
        MPI_Ibarrier(WORLD, &requests[4]);
        for (int i = 0; round == 1 && i < 5; i++) {
            MPI_Waitany(5, requests, &index, MPI_STATUS_IGNORE);
            seen |= 1 << index;
        }
        MPI_Waitall(5, requests, MPI_STATUSES_IGNORE);
        EXPECT(p->out[1] == value(p->previous, 1) && sum[1] == value(p->size - 1, 1) &&
               all[SMALL] == value(1, 0));
    }
    EXPECT(seen == 31);
}
