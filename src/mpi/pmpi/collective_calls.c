/* MPI's collectives, blocking and nonblocking. */
#include "mpi/pmpi/collective.h"

#define LIST(...) __VA_ARGS__

/* Both forms of a collective, from its parameters and the `arguments` that they make. */
#define COLLECTIVE_CALLS(Name, name, parameters, ...)                                              \
    int MPI_##Name(LIST parameters)                                                                \
    {                                                                                              \
        return collective_run(__func__, name##_arguments(__VA_ARGS__));                            \
    }                                                                                              \
    int MPI_I##name(LIST parameters, MPI_Request *request)                                         \
    {                                                                                              \
        return collective_start(__func__, name##_arguments(__VA_ARGS__), request);                 \
    }

COLLECTIVE_CALLS(Barrier, barrier, (MPI_Comm comm), comm)

COLLECTIVE_CALLS(Bcast, bcast,
                 (void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm), buffer,
                 count, type, root, comm)

COLLECTIVE_CALLS(Reduce, reduce,
                 (const void *in, void *out, int count, MPI_Datatype type, MPI_Op op, int root,
                  MPI_Comm comm),
                 in, out, count, type, op, root, comm)

COLLECTIVE_CALLS(Allreduce, allreduce,
                 (const void *in, void *out, int count, MPI_Datatype type, MPI_Op op,
                  MPI_Comm comm),
                 in, out, count, type, op, comm)

COLLECTIVE_CALLS(Gather, gather,
                 (const void *in, int in_count, MPI_Datatype in_type, void *out, int out_count,
                  MPI_Datatype out_type, int root, MPI_Comm comm),
                 in, in_count, in_type, out, out_count, out_type, root, comm)

COLLECTIVE_CALLS(Gatherv, gatherv,
                 (const void *in, int in_count, MPI_Datatype in_type, void *out,
                  const int out_counts[], const int out_places[], MPI_Datatype out_type, int root,
                  MPI_Comm comm),
                 in, in_count, in_type, out, out_counts, out_places, out_type, root, comm)

COLLECTIVE_CALLS(Scatter, scatter,
                 (const void *in, int in_count, MPI_Datatype in_type, void *out, int out_count,
                  MPI_Datatype out_type, int root, MPI_Comm comm),
                 in, in_count, in_type, out, out_count, out_type, root, comm)

COLLECTIVE_CALLS(Scatterv, scatterv,
                 (const void *in, const int in_counts[], const int in_places[],
                  MPI_Datatype in_type, void *out, int out_count, MPI_Datatype out_type, int root,
                  MPI_Comm comm),
                 in, in_counts, in_places, in_type, out, out_count, out_type, root, comm)

COLLECTIVE_CALLS(Allgather, allgather,
                 (const void *in, int in_count, MPI_Datatype in_type, void *out, int out_count,
                  MPI_Datatype out_type, MPI_Comm comm),
                 in, in_count, in_type, out, out_count, out_type, comm)

COLLECTIVE_CALLS(Allgatherv, allgatherv,
                 (const void *in, int in_count, MPI_Datatype in_type, void *out,
                  const int out_counts[], const int out_places[], MPI_Datatype out_type,
                  MPI_Comm comm),
                 in, in_count, in_type, out, out_counts, out_places, out_type, comm)

COLLECTIVE_CALLS(Alltoall, alltoall,
                 (const void *in, int in_count, MPI_Datatype in_type, void *out, int out_count,
                  MPI_Datatype out_type, MPI_Comm comm),
                 in, in_count, in_type, out, out_count, out_type, comm)

COLLECTIVE_CALLS(Alltoallv, alltoallv,
                 (const void *in, const int in_counts[], const int in_places[],
                  MPI_Datatype in_type, void *out, const int out_counts[], const int out_places[],
                  MPI_Datatype out_type, MPI_Comm comm),
                 in, in_counts, in_places, in_type, out, out_counts, out_places, out_type, comm)

COLLECTIVE_CALLS(Reduce_scatter, reduce_scatter,
                 (const void *in, void *out, const int counts[], MPI_Datatype type, MPI_Op op,
                  MPI_Comm comm),
                 in, out, counts, type, op, comm)

COLLECTIVE_CALLS(Reduce_scatter_block, reduce_scatter_block,
                 (const void *in, void *out, int count, MPI_Datatype type, MPI_Op op,
                  MPI_Comm comm),
                 in, out, count, type, op, comm)

COLLECTIVE_CALLS(Scan, scan,
                 (const void *in, void *out, int count, MPI_Datatype type, MPI_Op op,
                  MPI_Comm comm),
                 in, out, count, type, op, comm)

COLLECTIVE_CALLS(Exscan, exscan,
                 (const void *in, void *out, int count, MPI_Datatype type, MPI_Op op,
                  MPI_Comm comm),
                 in, out, count, type, op, comm)
