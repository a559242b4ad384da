#include "measure/workload.h"

#include "schedule/collective.h"

#include <collsim/collsim.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

static int blocks_in(buffer_shape shape, int ranks)
{
    return has_blocks(shape) ? ranks : 1;
}

double workload_bytes(collsim_collective collective, int64_t size, int ranks)
{
    const collective_info *info = collective_of(collective);
    return (double)size * (blocks_in(info->input, ranks) + blocks_in(info->output, ranks));
}

/* The buffer is filled, so that its pages are really allocated, and are not the shared zero
 * page. */
static void *buffer_new(buffer_shape shape, int64_t size, int ranks)
{
    size_t bytes = (size_t)size * blocks_in(shape, ranks) + 1;
    void *buffer = malloc(bytes);

    return buffer ? memset(buffer, 1, bytes) : NULL;
}

bool workload_open(workload *w, collsim_collective collective, int64_t size, int root)
{
    const collective_info *info = collective_of(collective);
    int64_t element = info->reduces ? sizeof(int) : 1;
    int ranks;

    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    *w = (workload){collective, (int)(size / element), .root = root};
    if (size % element || size / element > INT_MAX || root >= ranks)
        return false;
    w->in = buffer_new(info->input, size, ranks);
    w->out = buffer_new(info->output, size, ranks);
    w->counts = calloc(ranks, sizeof *w->counts);
    for (int rank = 0; w->counts && rank < ranks; rank++)
        w->counts[rank] = w->count;
    return w->in && w->out && w->counts;
}

void workload_close(workload *w)
{
    free(w->in);
    free(w->out);
    free(w->counts);
}

int workload_run(const workload *w)
{
    MPI_Comm world = MPI_COMM_WORLD;
    MPI_Datatype byte = MPI_BYTE;
    int n = w->count;

    switch (w->collective) {
    case COLLSIM_BCAST:
        return collsim_bcast(w->out, n, byte, w->root, world);
    case COLLSIM_REDUCE:
        return collsim_reduce(w->in, w->out, n, MPI_INT, MPI_SUM, w->root, world);
    case COLLSIM_ALLREDUCE:
        return collsim_allreduce(w->in, w->out, n, MPI_INT, MPI_SUM, world);
    case COLLSIM_GATHER:
        return collsim_gather(w->in, n, byte, w->out, n, byte, w->root, world);
    case COLLSIM_GATHERV:
        return collsim_gatherv(w->in, n, byte, w->out, w->counts, NULL, byte, w->root, world);
    case COLLSIM_SCATTER:
        return collsim_scatter(w->in, n, byte, w->out, n, byte, w->root, world);
    case COLLSIM_SCATTERV:
        return collsim_scatterv(w->in, w->counts, NULL, byte, w->out, n, byte, w->root, world);
    case COLLSIM_ALLGATHER:
        return collsim_allgather(w->in, n, byte, w->out, n, byte, world);
    case COLLSIM_ALLGATHERV:
        return collsim_allgatherv(w->in, n, byte, w->out, w->counts, NULL, byte, world);
    case COLLSIM_ALLTOALL:
        return collsim_alltoall(w->in, n, byte, w->out, n, byte, world);
    case COLLSIM_ALLTOALLV:
        return collsim_alltoallv(w->in, w->counts, NULL, byte, w->out, w->counts, NULL, byte,
                                 world);
    case COLLSIM_REDUCE_SCATTER:
        return collsim_reduce_scatter(w->in, w->out, w->counts, MPI_INT, MPI_SUM, world);
    case COLLSIM_SCAN:
        return collsim_scan(w->in, w->out, n, MPI_INT, MPI_SUM, world);
    case COLLSIM_EXSCAN:
        return collsim_exscan(w->in, w->out, n, MPI_INT, MPI_SUM, world);
    default:
        return collsim_barrier(world);
    }
}
