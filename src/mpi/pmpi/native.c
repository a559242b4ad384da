/* From `arguments` back to MPI's own calls. */
#include "mpi/pmpi/collective.h"

/* Makes the blocking call, or the nonblocking one if there is a request. */
#define EITHER(Name, name, ...)                                                                    \
    (request ? PMPI_I##name(__VA_ARGS__, request) : PMPI_##Name(__VA_ARGS__))

int native_call(const arguments *given, MPI_Request *request)
{
    side i = given->in, o = given->out;
    const void *in = i.address;
    void *out = (void *)o.address;
    MPI_Op op = given->op;
    MPI_Comm comm = given->comm;
    int root = given->root;

    switch (given->collective) {
    case COLLSIM_BARRIER:
        return EITHER(Barrier, barrier, comm);
    case COLLSIM_BCAST:
        return EITHER(Bcast, bcast, out, o.count, o.type, root, comm);
    case COLLSIM_REDUCE:
        return EITHER(Reduce, reduce, in, out, i.count, i.type, op, root, comm);
    case COLLSIM_ALLREDUCE:
        return EITHER(Allreduce, allreduce, in, out, i.count, i.type, op, comm);
    case COLLSIM_GATHER:
        return EITHER(Gather, gather, in, i.count, i.type, out, o.count, o.type, root, comm);
    case COLLSIM_GATHERV:
        return EITHER(Gatherv, gatherv, in, i.count, i.type, out, o.counts, o.displacements, o.type,
                      root, comm);
    case COLLSIM_SCATTER:
        return EITHER(Scatter, scatter, in, i.count, i.type, out, o.count, o.type, root, comm);
    case COLLSIM_SCATTERV:
        return EITHER(Scatterv, scatterv, in, i.counts, i.displacements, i.type, out, o.count,
                      o.type, root, comm);
    case COLLSIM_ALLGATHER:
        return EITHER(Allgather, allgather, in, i.count, i.type, out, o.count, o.type, comm);
    case COLLSIM_ALLGATHERV:
        return EITHER(Allgatherv, allgatherv, in, i.count, i.type, out, o.counts, o.displacements,
                      o.type, comm);
    case COLLSIM_ALLTOALL:
        return EITHER(Alltoall, alltoall, in, i.count, i.type, out, o.count, o.type, comm);
    case COLLSIM_ALLTOALLV:
        return EITHER(Alltoallv, alltoallv, in, i.counts, i.displacements, i.type, out, o.counts,
                      o.displacements, o.type, comm);
    case COLLSIM_REDUCE_SCATTER:
        if (i.listed)
            return EITHER(Reduce_scatter, reduce_scatter, in, out, i.counts, i.type, op, comm);
        return EITHER(Reduce_scatter_block, reduce_scatter_block, in, out, i.count, i.type, op,
                      comm);
    case COLLSIM_SCAN:
        return EITHER(Scan, scan, in, out, i.count, i.type, op, comm);
    case COLLSIM_EXSCAN:
        return EITHER(Exscan, exscan, in, out, i.count, i.type, op, comm);
    default:
        return MPI_ERR_INTERN;
    }
}
