#include "mpi/runtime/arguments.h"

#include "schedule/collective.h"

/* The standard forbids giving a reduction one buffer twice, but Open MPI lets some such calls pass,
 * so programs make them. */
bool arguments_in_place(const arguments *given, int rank)
{
    const collective_info *info = collective_of(given->collective);
    const void *own = (info->root_input ? given->out : given->in).address;

    if (info->rooted && rank != given->root)
        return false;
    return own == MPI_IN_PLACE || (info->reduces && own && own == given->out.address);
}

static side plain_side(const void *address, int count, MPI_Datatype type)
{
    return (side){address, type, .count = count};
}

static side listed_side(const void *address, const int *counts, const int *displacements,
                        MPI_Datatype type)
{
    return (side){address, type, .listed = true, .counts = counts, .displacements = displacements};
}

arguments barrier_arguments(MPI_Comm comm)
{
    return (arguments){COLLSIM_BARRIER, .comm = comm};
}

arguments bcast_arguments(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm)
{
    return (arguments){COLLSIM_BCAST, .out = plain_side(buffer, count, type), .root = root,
                       .comm = comm};
}

arguments reduce_arguments(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op,
                           int root, MPI_Comm comm)
{
    return (arguments){COLLSIM_REDUCE,
                       .in = plain_side(in, count, type),
                       .out = plain_side(out, count, type),
                       .op = op,
                       .root = root,
                       .comm = comm};
}

arguments allreduce_arguments(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op,
                              MPI_Comm comm)
{
    return (arguments){COLLSIM_ALLREDUCE, .in = plain_side(in, count, type),
                       .out = plain_side(out, count, type), .op = op, .comm = comm};
}

arguments gather_arguments(const void *in, int in_count, MPI_Datatype in_type, void *out,
                           int out_count, MPI_Datatype out_type, int root, MPI_Comm comm)
{
    return (arguments){COLLSIM_GATHER, .in = plain_side(in, in_count, in_type),
                       .out = plain_side(out, out_count, out_type), .root = root, .comm = comm};
}

arguments gatherv_arguments(const void *in, int in_count, MPI_Datatype in_type, void *out,
                            const int out_counts[], const int out_displacements[],
                            MPI_Datatype out_type, int root, MPI_Comm comm)
{
    return (arguments){COLLSIM_GATHERV, .in = plain_side(in, in_count, in_type),
                       .out = listed_side(out, out_counts, out_displacements, out_type),
                       .root = root, .comm = comm};
}

arguments scatter_arguments(const void *in, int in_count, MPI_Datatype in_type, void *out,
                            int out_count, MPI_Datatype out_type, int root, MPI_Comm comm)
{
    return (arguments){COLLSIM_SCATTER, .in = plain_side(in, in_count, in_type),
                       .out = plain_side(out, out_count, out_type), .root = root, .comm = comm};
}

arguments scatterv_arguments(const void *in, const int in_counts[], const int in_displacements[],
                             MPI_Datatype in_type, void *out, int out_count, MPI_Datatype out_type,
                             int root, MPI_Comm comm)
{
    return (arguments){COLLSIM_SCATTERV,
                       .in = listed_side(in, in_counts, in_displacements, in_type),
                       .out = plain_side(out, out_count, out_type), .root = root, .comm = comm};
}

arguments allgather_arguments(const void *in, int in_count, MPI_Datatype in_type, void *out,
                              int out_count, MPI_Datatype out_type, MPI_Comm comm)
{
    return (arguments){COLLSIM_ALLGATHER, .in = plain_side(in, in_count, in_type),
                       .out = plain_side(out, out_count, out_type), .comm = comm};
}

arguments allgatherv_arguments(const void *in, int in_count, MPI_Datatype in_type, void *out,
                               const int out_counts[], const int out_displacements[],
                               MPI_Datatype out_type, MPI_Comm comm)
{
    return (arguments){COLLSIM_ALLGATHERV, .in = plain_side(in, in_count, in_type),
                       .out = listed_side(out, out_counts, out_displacements, out_type),
                       .comm = comm};
}

arguments alltoall_arguments(const void *in, int in_count, MPI_Datatype in_type, void *out,
                             int out_count, MPI_Datatype out_type, MPI_Comm comm)
{
    return (arguments){COLLSIM_ALLTOALL, .in = plain_side(in, in_count, in_type),
                       .out = plain_side(out, out_count, out_type), .comm = comm};
}

arguments alltoallv_arguments(const void *in, const int in_counts[], const int in_displacements[],
                              MPI_Datatype in_type, void *out, const int out_counts[],
                              const int out_displacements[], MPI_Datatype out_type, MPI_Comm comm)
{
    return (arguments){
        COLLSIM_ALLTOALLV, .in = listed_side(in, in_counts, in_displacements, in_type),
        .out = listed_side(out, out_counts, out_displacements, out_type), .comm = comm};
}

arguments reduce_scatter_arguments(const void *in, void *out, const int counts[], MPI_Datatype type,
                                   MPI_Op op, MPI_Comm comm)
{
    return (arguments){COLLSIM_REDUCE_SCATTER, .in = listed_side(in, counts, NULL, type),
                       .out = plain_side(out, 0, type), .op = op, .comm = comm};
}

arguments reduce_scatter_block_arguments(const void *in, void *out, int count, MPI_Datatype type,
                                         MPI_Op op, MPI_Comm comm)
{
    return (arguments){COLLSIM_REDUCE_SCATTER, .in = plain_side(in, count, type),
                       .out = plain_side(out, count, type), .op = op, .comm = comm};
}

arguments scan_arguments(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op,
                         MPI_Comm comm)
{
    return (arguments){COLLSIM_SCAN, .in = plain_side(in, count, type),
                       .out = plain_side(out, count, type), .op = op, .comm = comm};
}

arguments exscan_arguments(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op,
                           MPI_Comm comm)
{
    return (arguments){COLLSIM_EXSCAN, .in = plain_side(in, count, type),
                       .out = plain_side(out, count, type), .op = op, .comm = comm};
}
