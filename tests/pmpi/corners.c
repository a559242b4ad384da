/* What the standard allows, and few programs do. */
#include "feature.h"

static int copies;

static int count_copy(MPI_Comm comm, int key, void *state, void *value, void *copy, int *made)
{
    (void)comm, (void)key, (void)state;
    copies++;
    *(void **)copy = value;
    *made = true;
    return MPI_SUCCESS;
}

static int free_inner(MPI_Comm comm, int key, void *inner, void *state)
{
    (void)comm, (void)key, (void)state;
    return MPI_Comm_free(inner);
}

/* As libraries do, which keep a communicator of their own on the program's. */
void callbacks(const place *p)
{
    MPI_Comm outer, inner, other;
    int key, counted, before = copies;

    (void)p;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, free_inner, &key, NULL);
    MPI_Comm_create_keyval(count_copy, MPI_COMM_NULL_DELETE_FN, &counted, NULL);
    MPI_Comm_dup(WORLD, &outer);
    MPI_Comm_dup(outer, &inner);
    MPI_Comm_set_attr(outer, key, &inner);
    MPI_Comm_set_attr(outer, counted, &copies);
    MPI_Comm_dup(outer, &other);
    EXPECT(copies == before + 1);
    MPI_Comm_free(&other);
    MPI_Barrier(WORLD);
    work(100);
    MPI_Comm_free(&outer);
    EXPECT(inner == MPI_COMM_NULL);
    MPI_Comm_free_keyval(&key);
    MPI_Comm_free_keyval(&counted);
}

static int class_of(int code)
{
    MPI_Error_class(code, &code);
    return code;
}

/* Receives one int of the two that the previous rank sends. */
static void receive_short(const place *p, MPI_Comm comm, MPI_Request requests[2])
{
    MPI_Irecv(p->out, 1, MPI_INT, p->previous, 0, comm, &requests[0]);
    MPI_Isend(p->in, 2, MPI_INT, p->next, 0, comm, &requests[1]);
}

void handlers(const place *p)
{
    MPI_Request requests[2];
    MPI_Status statuses[2];
    MPI_Comm part;
    int done = false, result = MPI_SUCCESS;

    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_split(WORLD, 0, 0, &part);
    EXPECT(class_of(MPI_Bcast(p->in, 1, MPI_INT, p->size, part)) == MPI_ERR_ROOT);

    receive_short(p, part, requests);
    while (!done && result == MPI_SUCCESS)
        result = MPI_Test(&requests[0], &done, statuses);
    EXPECT(class_of(result) == MPI_ERR_TRUNCATE);
    MPI_Wait(&requests[1], MPI_STATUS_IGNORE);

    receive_short(p, part, requests);
    MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
    MPI_Barrier(WORLD);
    EXPECT(class_of(MPI_Wait(&requests[0], MPI_STATUS_IGNORE)) == MPI_ERR_TRUNCATE);

#ifndef OPEN_MPI /* whose MPI_Waitall, with threads, hangs on a request that has failed already */
    receive_short(p, part, requests);
    EXPECT(class_of(MPI_Waitall(2, requests, statuses)) == MPI_ERR_IN_STATUS);
    EXPECT(class_of(statuses[0].MPI_ERROR) == MPI_ERR_TRUNCATE);
    EXPECT(statuses[1].MPI_ERROR == MPI_SUCCESS);
#endif
    MPI_Comm_free(&part);
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_ARE_FATAL);
}

/* Leaves the first receive complete but not reported, and its handle free for MPI to use again. */
static void complete_half(const place *p, MPI_Request requests[2])
{
    int done;

    MPI_Irecv(p->out, 1, MPI_INT, p->previous, 0, WORLD, &requests[0]);
    MPI_Irecv(p->out + 1, 1, MPI_INT, p->previous, 1, WORLD, &requests[1]);
    MPI_Ssend(p->in, 1, MPI_INT, p->next, 0, WORLD);
    MPI_Barrier(WORLD);
    MPI_Testall(2, requests, &done, MPI_STATUSES_IGNORE);
    EXPECT(!done);
}

static void complete_all(const place *p, MPI_Request requests[3])
{
    EXPECT(requests[2] != requests[0]);
    MPI_Wait(&requests[2], MPI_STATUS_IGNORE);
    MPI_Barrier(WORLD);
    MPI_Send(p->in + 1, 1, MPI_INT, p->next, 1, WORLD);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    EXPECT(p->out[0] == value(p->previous, 0) && p->out[1] == value(p->previous, 1));
}

void recycled(const place *p)
{
    int ones[MAX_RANKS], places[MAX_RANKS];
    MPI_Datatype types[MAX_RANKS];
    MPI_Request requests[3];

    complete_half(p, requests);
    MPI_Ibarrier(WORLD, &requests[2]);
    complete_all(p, requests);

    for (int i = 0; i < p->size; i++) {
        ones[i] = 1;
        places[i] = i * (int)sizeof(int);
        types[i] = MPI_INT;
    }
    complete_half(p, requests);
    MPI_Ialltoallw(p->in, ones, places, types, p->out + 2, ones, places, types, WORLD,
                   &requests[2]);
    complete_all(p, requests);
    EXPECT(p->out[2] == value(0, p->rank));
}

/* Transfers go on without their requests. */
void forgotten(const place *p)
{
    MPI_Request request;

    MPI_Irecv(p->out, LARGE, MPI_INT, p->previous, 0, WORLD, &request);
    MPI_Request_free(&request);
    MPI_Isend(p->in, LARGE, MPI_INT, p->next, 1, WORLD, &request);
    MPI_Request_free(&request);
    MPI_Ssend(p->in, 1, MPI_INT, p->next, 0, WORLD);
    MPI_Recv(p->out + LARGE, LARGE, MPI_INT, p->previous, 1, WORLD, MPI_STATUS_IGNORE);
    MPI_Barrier(WORLD);
    EXPECT(p->out[0] == value(p->previous, 0) && p->out[LARGE + 5] == value(p->previous, 5));
}

/* Persistent requests outlive their datatype and their communicator. */
void orphans(const place *p)
{
    MPI_Request requests[2];
    MPI_Datatype two;
    MPI_Comm copy;

    MPI_Comm_dup(WORLD, &copy);
    MPI_Type_contiguous(2, MPI_INT, &two);
    MPI_Type_commit(&two);
    MPI_Recv_init(p->out, 1, two, p->previous, 0, copy, &requests[0]);
    MPI_Send_init(p->in, 1, two, p->next, 0, copy, &requests[1]);
    MPI_Type_free(&two);
    for (int round = 0; round < 3; round++) {
        p->in[1] = round;
        MPI_Startall(2, requests);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
        EXPECT(p->out[1] == round);
        if (round == 0)
            MPI_Comm_free(&copy);
    }
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
}
