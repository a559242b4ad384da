/* The arguments of any collective call, as one value. */
#ifndef MPI_RUNTIME_ARGUMENTS_H
#define MPI_RUNTIME_ARGUMENTS_H

#include "collsim/schedule.h"

#include <mpi.h>

/* What a call says of one of its buffers. */
typedef struct {
    const void *address;
    MPI_Datatype type;
    int count;
    bool listed; /* it has counts and displacements instead */
    const int *counts, *displacements;
} side;

typedef struct arguments {
    collsim_collective collective;
    side in, out; /* a bcast has only `out` */
    MPI_Op op;
    int root;
    MPI_Comm comm;
} arguments;

/* Whether this rank's part of the call works in one buffer. */
bool arguments_in_place(const arguments *given, int rank);

arguments barrier_arguments(MPI_Comm comm);
arguments bcast_arguments(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm);
arguments reduce_arguments(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op,
                           int root, MPI_Comm comm);
arguments allreduce_arguments(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op,
                              MPI_Comm comm);
arguments gather_arguments(const void *in, int in_count, MPI_Datatype in_type, void *out,
                           int out_count, MPI_Datatype out_type, int root, MPI_Comm comm);
arguments gatherv_arguments(const void *in, int in_count, MPI_Datatype in_type, void *out,
                            const int out_counts[], const int out_displacements[],
                            MPI_Datatype out_type, int root, MPI_Comm comm);
arguments scatter_arguments(const void *in, int in_count, MPI_Datatype in_type, void *out,
                            int out_count, MPI_Datatype out_type, int root, MPI_Comm comm);
arguments scatterv_arguments(const void *in, const int in_counts[], const int in_displacements[],
                             MPI_Datatype in_type, void *out, int out_count, MPI_Datatype out_type,
                             int root, MPI_Comm comm);
arguments allgather_arguments(const void *in, int in_count, MPI_Datatype in_type, void *out,
                              int out_count, MPI_Datatype out_type, MPI_Comm comm);
arguments allgatherv_arguments(const void *in, int in_count, MPI_Datatype in_type, void *out,
                               const int out_counts[], const int out_displacements[],
                               MPI_Datatype out_type, MPI_Comm comm);
arguments alltoall_arguments(const void *in, int in_count, MPI_Datatype in_type, void *out,
                             int out_count, MPI_Datatype out_type, MPI_Comm comm);
arguments alltoallv_arguments(const void *in, const int in_counts[], const int in_displacements[],
                              MPI_Datatype in_type, void *out, const int out_counts[],
                              const int out_displacements[], MPI_Datatype out_type, MPI_Comm comm);
arguments reduce_scatter_arguments(const void *in, void *out, const int counts[], MPI_Datatype type,
                                   MPI_Op op, MPI_Comm comm);
arguments reduce_scatter_block_arguments(const void *in, void *out, int count, MPI_Datatype type,
                                         MPI_Op op, MPI_Comm comm);
arguments scan_arguments(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op,
                         MPI_Comm comm);
arguments exscan_arguments(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op,
                           MPI_Comm comm);

#endif
