/* The three public forms of each collective. */
#include "collsim/collectives.h"

#include "mpi/runtime/operation.h"

static int start(const char *routine, arguments given, collsim_request *result)
{
    collsim_error error = {.routine = routine};

    if (request_clear(result, &error) &&
        (*result = operation_new(&given, (manner){.form = FORM_NONBLOCKING}, &error)))
        request_begin(*result);
    return error_report(&error);
}

static int prepare(const char *routine, arguments given, MPI_Info info, collsim_request *result)
{
    collsim_error error = {.routine = routine};

    (void)info;
    if (request_clear(result, &error))
        *result = operation_new(&given, (manner){.form = FORM_PERSISTENT}, &error);
    return error_report(&error);
}

int collsim_barrier(MPI_Comm comm)
{
    return operation_run(__func__, barrier_arguments(comm));
}

int collsim_ibarrier(MPI_Comm comm, collsim_request *request)
{
    return start(__func__, barrier_arguments(comm), request);
}

int collsim_barrier_init(MPI_Comm comm, MPI_Info info, collsim_request *request)
{
    return prepare(__func__, barrier_arguments(comm), info, request);
}

int collsim_bcast(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm)
{
    return operation_run(__func__, bcast_arguments(buffer, count, type, root, comm));
}

int collsim_ibcast(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm,
                   collsim_request *request)
{
    return start(__func__, bcast_arguments(buffer, count, type, root, comm), request);
}

int collsim_bcast_init(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm,
                       MPI_Info info, collsim_request *request)
{
    return prepare(__func__, bcast_arguments(buffer, count, type, root, comm), info, request);
}

int collsim_reduce(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op, int root,
                   MPI_Comm comm)
{
    return operation_run(__func__, reduce_arguments(in, out, count, type, op, root, comm));
}

int collsim_ireduce(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op, int root,
                    MPI_Comm comm, collsim_request *request)
{
    return start(__func__, reduce_arguments(in, out, count, type, op, root, comm), request);
}

int collsim_reduce_init(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op,
                        int root, MPI_Comm comm, MPI_Info info, collsim_request *request)
{
    return prepare(__func__, reduce_arguments(in, out, count, type, op, root, comm), info, request);
}

int collsim_allreduce(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op,
                      MPI_Comm comm)
{
    return operation_run(__func__, allreduce_arguments(in, out, count, type, op, comm));
}

int collsim_iallreduce(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op,
                       MPI_Comm comm, collsim_request *request)
{
    return start(__func__, allreduce_arguments(in, out, count, type, op, comm), request);
}

int collsim_allreduce_init(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op,
                           MPI_Comm comm, MPI_Info info, collsim_request *request)
{
    return prepare(__func__, allreduce_arguments(in, out, count, type, op, comm), info, request);
}

int collsim_gather(const void *in, int in_count, MPI_Datatype in_type, void *out, int out_count,
                   MPI_Datatype out_type, int root, MPI_Comm comm)
{
    return operation_run(
        __func__, gather_arguments(in, in_count, in_type, out, out_count, out_type, root, comm));
}

int collsim_igather(const void *in, int in_count, MPI_Datatype in_type, void *out, int out_count,
                    MPI_Datatype out_type, int root, MPI_Comm comm, collsim_request *request)
{
    return start(__func__,
                 gather_arguments(in, in_count, in_type, out, out_count, out_type, root, comm),
                 request);
}

int collsim_gather_init(const void *in, int in_count, MPI_Datatype in_type, void *out,
                        int out_count, MPI_Datatype out_type, int root, MPI_Comm comm,
                        MPI_Info info, collsim_request *request)
{
    return prepare(__func__,
                   gather_arguments(in, in_count, in_type, out, out_count, out_type, root, comm),
                   info, request);
}

int collsim_gatherv(const void *in, int in_count, MPI_Datatype in_type, void *out,
                    const int out_counts[], const int out_displacements[], MPI_Datatype out_type,
                    int root, MPI_Comm comm)
{
    return operation_run(__func__, gatherv_arguments(in, in_count, in_type, out, out_counts,
                                                     out_displacements, out_type, root, comm));
}

int collsim_igatherv(const void *in, int in_count, MPI_Datatype in_type, void *out,
                     const int out_counts[], const int out_displacements[], MPI_Datatype out_type,
                     int root, MPI_Comm comm, collsim_request *request)
{
    return start(__func__,
                 gatherv_arguments(in, in_count, in_type, out, out_counts, out_displacements,
                                   out_type, root, comm),
                 request);
}

int collsim_gatherv_init(const void *in, int in_count, MPI_Datatype in_type, void *out,
                         const int out_counts[], const int out_displacements[],
                         MPI_Datatype out_type, int root, MPI_Comm comm, MPI_Info info,
                         collsim_request *request)
{
    return prepare(__func__,
                   gatherv_arguments(in, in_count, in_type, out, out_counts, out_displacements,
                                     out_type, root, comm),
                   info, request);
}

int collsim_scatter(const void *in, int in_count, MPI_Datatype in_type, void *out, int out_count,
                    MPI_Datatype out_type, int root, MPI_Comm comm)
{
    return operation_run(
        __func__, scatter_arguments(in, in_count, in_type, out, out_count, out_type, root, comm));
}

int collsim_iscatter(const void *in, int in_count, MPI_Datatype in_type, void *out, int out_count,
                     MPI_Datatype out_type, int root, MPI_Comm comm, collsim_request *request)
{
    return start(__func__,
                 scatter_arguments(in, in_count, in_type, out, out_count, out_type, root, comm),
                 request);
}

int collsim_scatter_init(const void *in, int in_count, MPI_Datatype in_type, void *out,
                         int out_count, MPI_Datatype out_type, int root, MPI_Comm comm,
                         MPI_Info info, collsim_request *request)
{
    return prepare(__func__,
                   scatter_arguments(in, in_count, in_type, out, out_count, out_type, root, comm),
                   info, request);
}

int collsim_scatterv(const void *in, const int in_counts[], const int in_displacements[],
                     MPI_Datatype in_type, void *out, int out_count, MPI_Datatype out_type,
                     int root, MPI_Comm comm)
{
    return operation_run(__func__, scatterv_arguments(in, in_counts, in_displacements, in_type, out,
                                                      out_count, out_type, root, comm));
}

int collsim_iscatterv(const void *in, const int in_counts[], const int in_displacements[],
                      MPI_Datatype in_type, void *out, int out_count, MPI_Datatype out_type,
                      int root, MPI_Comm comm, collsim_request *request)
{
    return start(__func__,
                 scatterv_arguments(in, in_counts, in_displacements, in_type, out, out_count,
                                    out_type, root, comm),
                 request);
}

int collsim_scatterv_init(const void *in, const int in_counts[], const int in_displacements[],
                          MPI_Datatype in_type, void *out, int out_count, MPI_Datatype out_type,
                          int root, MPI_Comm comm, MPI_Info info, collsim_request *request)
{
    return prepare(__func__,
                   scatterv_arguments(in, in_counts, in_displacements, in_type, out, out_count,
                                      out_type, root, comm),
                   info, request);
}

int collsim_allgather(const void *in, int in_count, MPI_Datatype in_type, void *out, int out_count,
                      MPI_Datatype out_type, MPI_Comm comm)
{
    return operation_run(
        __func__, allgather_arguments(in, in_count, in_type, out, out_count, out_type, comm));
}

int collsim_iallgather(const void *in, int in_count, MPI_Datatype in_type, void *out, int out_count,
                       MPI_Datatype out_type, MPI_Comm comm, collsim_request *request)
{
    return start(__func__,
                 allgather_arguments(in, in_count, in_type, out, out_count, out_type, comm),
                 request);
}

int collsim_allgather_init(const void *in, int in_count, MPI_Datatype in_type, void *out,
                           int out_count, MPI_Datatype out_type, MPI_Comm comm, MPI_Info info,
                           collsim_request *request)
{
    return prepare(__func__,
                   allgather_arguments(in, in_count, in_type, out, out_count, out_type, comm), info,
                   request);
}

int collsim_allgatherv(const void *in, int in_count, MPI_Datatype in_type, void *out,
                       const int out_counts[], const int out_displacements[], MPI_Datatype out_type,
                       MPI_Comm comm)
{
    return operation_run(__func__, allgatherv_arguments(in, in_count, in_type, out, out_counts,
                                                        out_displacements, out_type, comm));
}

int collsim_iallgatherv(const void *in, int in_count, MPI_Datatype in_type, void *out,
                        const int out_counts[], const int out_displacements[],
                        MPI_Datatype out_type, MPI_Comm comm, collsim_request *request)
{
    return start(__func__,
                 allgatherv_arguments(in, in_count, in_type, out, out_counts, out_displacements,
                                      out_type, comm),
                 request);
}

int collsim_allgatherv_init(const void *in, int in_count, MPI_Datatype in_type, void *out,
                            const int out_counts[], const int out_displacements[],
                            MPI_Datatype out_type, MPI_Comm comm, MPI_Info info,
                            collsim_request *request)
{
    return prepare(__func__,
                   allgatherv_arguments(in, in_count, in_type, out, out_counts, out_displacements,
                                        out_type, comm),
                   info, request);
}

int collsim_alltoall(const void *in, int in_count, MPI_Datatype in_type, void *out, int out_count,
                     MPI_Datatype out_type, MPI_Comm comm)
{
    return operation_run(__func__,
                         alltoall_arguments(in, in_count, in_type, out, out_count, out_type, comm));
}

int collsim_ialltoall(const void *in, int in_count, MPI_Datatype in_type, void *out, int out_count,
                      MPI_Datatype out_type, MPI_Comm comm, collsim_request *request)
{
    return start(__func__,
                 alltoall_arguments(in, in_count, in_type, out, out_count, out_type, comm),
                 request);
}

int collsim_alltoall_init(const void *in, int in_count, MPI_Datatype in_type, void *out,
                          int out_count, MPI_Datatype out_type, MPI_Comm comm, MPI_Info info,
                          collsim_request *request)
{
    return prepare(__func__,
                   alltoall_arguments(in, in_count, in_type, out, out_count, out_type, comm), info,
                   request);
}

int collsim_alltoallv(const void *in, const int in_counts[], const int in_displacements[],
                      MPI_Datatype in_type, void *out, const int out_counts[],
                      const int out_displacements[], MPI_Datatype out_type, MPI_Comm comm)
{
    return operation_run(__func__,
                         alltoallv_arguments(in, in_counts, in_displacements, in_type, out,
                                             out_counts, out_displacements, out_type, comm));
}

int collsim_ialltoallv(const void *in, const int in_counts[], const int in_displacements[],
                       MPI_Datatype in_type, void *out, const int out_counts[],
                       const int out_displacements[], MPI_Datatype out_type, MPI_Comm comm,
                       collsim_request *request)
{
    return start(__func__,
                 alltoallv_arguments(in, in_counts, in_displacements, in_type, out, out_counts,
                                     out_displacements, out_type, comm),
                 request);
}

int collsim_alltoallv_init(const void *in, const int in_counts[], const int in_displacements[],
                           MPI_Datatype in_type, void *out, const int out_counts[],
                           const int out_displacements[], MPI_Datatype out_type, MPI_Comm comm,
                           MPI_Info info, collsim_request *request)
{
    return prepare(__func__,
                   alltoallv_arguments(in, in_counts, in_displacements, in_type, out, out_counts,
                                       out_displacements, out_type, comm),
                   info, request);
}

int collsim_reduce_scatter(const void *in, void *out, const int counts[], MPI_Datatype type,
                           MPI_Op op, MPI_Comm comm)
{
    return operation_run(__func__, reduce_scatter_arguments(in, out, counts, type, op, comm));
}

int collsim_ireduce_scatter(const void *in, void *out, const int counts[], MPI_Datatype type,
                            MPI_Op op, MPI_Comm comm, collsim_request *request)
{
    return start(__func__, reduce_scatter_arguments(in, out, counts, type, op, comm), request);
}

int collsim_reduce_scatter_init(const void *in, void *out, const int counts[], MPI_Datatype type,
                                MPI_Op op, MPI_Comm comm, MPI_Info info, collsim_request *request)
{
    return prepare(__func__, reduce_scatter_arguments(in, out, counts, type, op, comm), info,
                   request);
}

int collsim_reduce_scatter_block(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op,
                                 MPI_Comm comm)
{
    return operation_run(__func__, reduce_scatter_block_arguments(in, out, count, type, op, comm));
}

int collsim_ireduce_scatter_block(const void *in, void *out, int count, MPI_Datatype type,
                                  MPI_Op op, MPI_Comm comm, collsim_request *request)
{
    return start(__func__, reduce_scatter_block_arguments(in, out, count, type, op, comm), request);
}

int collsim_reduce_scatter_block_init(const void *in, void *out, int count, MPI_Datatype type,
                                      MPI_Op op, MPI_Comm comm, MPI_Info info,
                                      collsim_request *request)
{
    return prepare(__func__, reduce_scatter_block_arguments(in, out, count, type, op, comm), info,
                   request);
}

int collsim_scan(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm)
{
    return operation_run(__func__, scan_arguments(in, out, count, type, op, comm));
}

int collsim_iscan(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm,
                  collsim_request *request)
{
    return start(__func__, scan_arguments(in, out, count, type, op, comm), request);
}

int collsim_scan_init(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op,
                      MPI_Comm comm, MPI_Info info, collsim_request *request)
{
    return prepare(__func__, scan_arguments(in, out, count, type, op, comm), info, request);
}

int collsim_exscan(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op,
                   MPI_Comm comm)
{
    return operation_run(__func__, exscan_arguments(in, out, count, type, op, comm));
}

int collsim_iexscan(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op,
                    MPI_Comm comm, collsim_request *request)
{
    return start(__func__, exscan_arguments(in, out, count, type, op, comm), request);
}

int collsim_exscan_init(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op,
                        MPI_Comm comm, MPI_Info info, collsim_request *request)
{
    return prepare(__func__, exscan_arguments(in, out, count, type, op, comm), info, request);
}
