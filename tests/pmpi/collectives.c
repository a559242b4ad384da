#include "feature.h"

#include <string.h>

static int total(int ranks, int index)
{
    return 1000 * ranks * (ranks - 1) / 2 + ranks * (index % 997);
}

/* Checks who the members are, does uneven work, and frees the communicator. */
static void use(const place *p, MPI_Comm comm, int size, int first)
{
    int actual, rank = p->rank;

    MPI_Comm_size(comm, &actual);
    MPI_Bcast(&rank, 1, MPI_INT, 0, comm);
    EXPECT(actual == size && rank == first);
    work(3 * p->rank);
    MPI_Allreduce(p->in, p->out, 2000, MPI_INT, MPI_MIN, comm);
    EXPECT(p->out[5] <= value(first, 5));
    MPI_Comm_free(&comm);
}

void communicators(const place *p)
{
    int extents[] = {p->size / 2, 2}, periodic[] = {1, 0}, pair[] = {1, 0}, from, to, size;
    MPI_Comm made, grid;
    MPI_Group world, two;

    work(20 * p->rank);
    MPI_Comm_split(WORLD, p->rank % 2, -p->rank, &made);
    use(p, made, p->size / 2, p->size - 2 + p->rank % 2);
    MPI_Comm_split(WORLD, p->rank ? 7 : MPI_UNDEFINED, 0, &made);
    EXPECT((made == MPI_COMM_NULL) == (p->rank == 0));
    if (p->rank)
        use(p, made, p->size - 1, 1);
    MPI_Comm_dup(WORLD, &made);
    use(p, made, p->size, 0);
    MPI_Comm_dup(MPI_COMM_SELF, &made);
    use(p, made, 1, p->rank);

    MPI_Comm_group(WORLD, &world);
    MPI_Group_incl(world, 2, pair, &two);
    MPI_Comm_create(WORLD, two, &made);
    if (p->rank < 2) {
        use(p, made, 2, 1);
        MPI_Comm_create_group(WORLD, two, 0, &made);
        use(p, made, 2, 1);
    }
    MPI_Group_free(&two);
    MPI_Group_free(&world);

    MPI_Cart_create(WORLD, 2, extents, periodic, false, &grid);
    MPI_Cart_sub(grid, (int[]){0, 1}, &made);
    use(p, made, 2, p->rank - p->rank % 2);
    MPI_Cart_sub(grid, (int[]){1, 0}, &made);
    MPI_Cart_shift(made, 0, 1, &from, &to);
    EXPECT(to == (p->rank / 2 + 1) % extents[0]);
    use(p, made, p->size / 2, p->rank % 2);
    MPI_Comm_free(&grid);

    MPI_Comm_split_type(WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &made);
    MPI_Comm_size(made, &size);
    use(p, made, size, p->rank - p->rank % size);
}

void datatypes(const place *p)
{
    MPI_Datatype column;
    MPI_Request request;

    MPI_Type_vector(3000, 1, 3, MPI_INT, &column);
    MPI_Type_commit(&column);
    MPI_Sendrecv(p->in, 1, column, p->next, 0, p->out, 3000, MPI_INT, p->previous, 0, WORLD,
                 MPI_STATUS_IGNORE);
    EXPECT(p->out[7] == value(p->previous, 21));
    MPI_Sendrecv_replace(p->in, 1, column, p->next, 0, p->previous, 0, WORLD, MPI_STATUS_IGNORE);
    EXPECT(p->in[3] == value(p->previous, 3) && p->in[4] == value(p->rank, 4));
    MPI_Ibcast(p->in, 1, column, 1, WORLD, &request);
    MPI_Type_free(&column);
    MPI_Sendrecv_replace(p->out, SMALL, MPI_INT, p->previous, 0, p->next, 0, WORLD,
                         MPI_STATUS_IGNORE);
    EXPECT(p->out[7] == value(p->rank, 21));
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    EXPECT(p->in[3] == value(0, 3) && p->in[4] == value(p->rank, 4));
}

static void keep_left(void *left, void *right, int *count, MPI_Datatype *type)
{
    (void)type;
    memcpy(right, left, *count * sizeof(int));
}

void operators(const place *p)
{
    MPI_Op first;
    MPI_Request request;

    MPI_Op_create(keep_left, false, &first);
    MPI_Allreduce(p->in, p->out, LARGE, MPI_INT, first, WORLD);
    EXPECT(p->out[LARGE - 1] == value(0, LARGE - 1));
    MPI_Allreduce(p->in, p->out, LARGE, MPI_INT, MPI_SUM, WORLD);
    MPI_Iscan(MPI_IN_PLACE, p->in, LARGE, MPI_INT, first, WORLD, &request);
    MPI_Op_free(&first);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    EXPECT(p->in[9] == value(0, 9));
}

static void lay_out(const place *p, int *counts, int *places)
{
    for (int i = 0; i < p->size; i++) {
        counts[i] = 500 * (i + 1);
        places[i] = LARGE * i;
    }
}

void rooted(const place *p)
{
    int counts[MAX_RANKS], places[MAX_RANKS], own = 500 * (p->rank + 1), last = p->size - 1;
    bool is_root = p->rank == 1;

    lay_out(p, counts, places);
    MPI_Reduce(p->in, p->out, LARGE, MPI_INT, MPI_SUM, 1, WORLD);
    EXPECT(!is_root || p->out[8] == total(p->size, 8));
    MPI_Gather(is_root ? MPI_IN_PLACE : p->in, SMALL, MPI_INT, p->out, SMALL, MPI_INT, 1, WORLD);
    EXPECT(!is_root || p->out[2] == value(0, 2));
    MPI_Gatherv(p->in, own, MPI_INT, p->out, is_root ? counts : NULL, is_root ? places : NULL,
                MPI_INT, 1, WORLD);
    EXPECT(!is_root || p->out[LARGE * last + 2] == value(last, 2));
    MPI_Scatter(p->in, SMALL, MPI_INT, p->out, SMALL, MPI_INT, 1, WORLD);
    EXPECT(p->out[0] == value(1, SMALL * p->rank));
    MPI_Scatterv(p->in, counts, places, MPI_INT, is_root ? MPI_IN_PLACE : p->out, own, MPI_INT, 1,
                 WORLD);
    EXPECT(is_root || p->out[0] == value(1, LARGE * p->rank));
    MPI_Bcast(p->in, LARGE, MPI_INT, last, WORLD);
    EXPECT(p->in[4] == value(last, 4));
}

void unrooted(const place *p)
{
    int counts[MAX_RANKS], places[MAX_RANKS], mine[MAX_RANKS], last = p->size - 1;

    lay_out(p, counts, places);
    for (int i = 0; i < p->size; i++)
        mine[i] = counts[p->rank];
    MPI_Barrier(WORLD);
    MPI_Allgather(p->in, SMALL, MPI_INT, p->out, SMALL, MPI_INT, WORLD);
    EXPECT(p->out[SMALL * last] == value(last, 0));
    MPI_Alltoall(p->in, SMALL, MPI_INT, p->out, SMALL, MPI_INT, WORLD);
    EXPECT(p->out[SMALL] == value(1, SMALL * p->rank));
    MPI_Alltoallv(p->in, counts, places, MPI_INT, p->out, mine, places, MPI_INT, WORLD);
    EXPECT(p->out[LARGE] == value(1, LARGE * p->rank));
    MPI_Reduce_scatter(p->in, p->out, counts, MPI_INT, MPI_SUM, WORLD);
    EXPECT(p->out[0] == total(p->size, 250 * p->rank * (p->rank + 1)));
    MPI_Reduce_scatter_block(p->in, p->out, SMALL, MPI_INT, MPI_SUM, WORLD);
    EXPECT(p->out[0] == total(p->size, SMALL * p->rank));
    MPI_Exscan(p->in, p->out, SMALL, MPI_INT, MPI_SUM, WORLD);
    EXPECT(p->rank == 0 || p->out[1] == total(p->rank, 1));
    MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, p->in, counts, places, MPI_INT, WORLD);
    EXPECT(p->in[LARGE * last] == value(last, LARGE * last));
    MPI_Alltoallv(MPI_IN_PLACE, NULL, NULL, MPI_DATATYPE_NULL, p->in, (int[MAX_RANKS]){0}, places,
                  MPI_INT, WORLD);
    MPI_Alltoall(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, p->in, SMALL, MPI_INT, WORLD);
    EXPECT(p->in[SMALL] == value(0, SMALL * p->rank) || p->rank > 4);
}

/* The MPI_Test calls advance the allreduce between chunks of work. */
void overlap(const place *p)
{
    MPI_Request request;
    int done = false;

    MPI_Iallreduce(p->in, p->out, 4 * LARGE, MPI_INT, MPI_SUM, WORLD, &request);
    for (int chunk = 0; chunk < 12; chunk++) {
        work(15);
        MPI_Test(&request, &done, MPI_STATUS_IGNORE);
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    EXPECT(p->out[3 * LARGE] == total(p->size, 3 * LARGE));
}

/* The last rank gets the broadcast only through ranks that are blocked until it has it. */
void progress(const place *p)
{
    int last = p->size - 1;
    MPI_Request request;

    MPI_Ibcast(p->in, LARGE, MPI_INT, 0, WORLD, &request);
    if (p->rank == last) {
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        for (int peer = 0; peer < last; peer++)
            if (peer % 2)
                MPI_Recv(p->out, LARGE, MPI_INT, peer, 0, WORLD, MPI_STATUS_IGNORE);
            else
                MPI_Send(p->in, 1, MPI_INT, peer, 0, WORLD);
    } else if (p->rank % 2) {
        MPI_Ssend(p->out, 1, MPI_INT, last, 0, WORLD);
    } else {
        MPI_Recv(p->out, 1, MPI_INT, last, 0, WORLD, MPI_STATUS_IGNORE);
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    EXPECT(p->in[6] == value(0, 6));
}
