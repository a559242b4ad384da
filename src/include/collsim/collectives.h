/* The collectives, with the arguments and the meaning that MPI gives them, MPI_IN_PLACE included.
 * Displacements may also be NULL, for blocks that lie back to back.
 *
 * Each has three forms. collsim_NAME blocks. collsim_iNAME starts a request. collsim_NAME_init
 * makes an inactive persistent request, and ignores its `info`. All ranks use the same form, and
 * make these calls on a communicator in the same order.
 *
 * A request uses its buffers, datatypes and operator until it is freed: unlike in MPI, the last two
 * must not be freed sooner. Arrays of counts and displacements are copied.
 */
#ifndef COLLSIM_COLLECTIVES_H
#define COLLSIM_COLLECTIVES_H

#include <collsim/request.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

/* Returns on no rank until all have entered it. */
int collsim_barrier(MPI_Comm comm);
int collsim_ibarrier(MPI_Comm comm, collsim_request *request);
int collsim_barrier_init(MPI_Comm comm, MPI_Info info, collsim_request *request);

/* Copies the root's buffer to every rank. */
int collsim_bcast(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm);
int collsim_ibcast(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm,
                   collsim_request *request);
int collsim_bcast_init(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm,
                       MPI_Info info, collsim_request *request);

/* Combines all ranks' vectors, element by element, at the root. */
int collsim_reduce(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op, int root,
                   MPI_Comm comm);
int collsim_ireduce(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op, int root,
                    MPI_Comm comm, collsim_request *request);
int collsim_reduce_init(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op,
                        int root, MPI_Comm comm, MPI_Info info, collsim_request *request);

/* Combines all ranks' vectors, and gives every rank the result. */
int collsim_allreduce(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op,
                      MPI_Comm comm);
int collsim_iallreduce(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op,
                       MPI_Comm comm, collsim_request *request);
int collsim_allreduce_init(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op,
                           MPI_Comm comm, MPI_Info info, collsim_request *request);

/* Collects a block from each rank at the root, in rank order. */
int collsim_gather(const void *in, int in_count, MPI_Datatype in_type, void *out, int out_count,
                   MPI_Datatype out_type, int root, MPI_Comm comm);
int collsim_igather(const void *in, int in_count, MPI_Datatype in_type, void *out, int out_count,
                    MPI_Datatype out_type, int root, MPI_Comm comm, collsim_request *request);
int collsim_gather_init(const void *in, int in_count, MPI_Datatype in_type, void *out,
                        int out_count, MPI_Datatype out_type, int root, MPI_Comm comm,
                        MPI_Info info, collsim_request *request);

/* A gather whose blocks each have their own size and place. */
int collsim_gatherv(const void *in, int in_count, MPI_Datatype in_type, void *out,
                    const int out_counts[], const int out_displacements[], MPI_Datatype out_type,
                    int root, MPI_Comm comm);
int collsim_igatherv(const void *in, int in_count, MPI_Datatype in_type, void *out,
                     const int out_counts[], const int out_displacements[], MPI_Datatype out_type,
                     int root, MPI_Comm comm, collsim_request *request);
int collsim_gatherv_init(const void *in, int in_count, MPI_Datatype in_type, void *out,
                         const int out_counts[], const int out_displacements[],
                         MPI_Datatype out_type, int root, MPI_Comm comm, MPI_Info info,
                         collsim_request *request);

/* Gives each rank its block of the root's buffer. */
int collsim_scatter(const void *in, int in_count, MPI_Datatype in_type, void *out, int out_count,
                    MPI_Datatype out_type, int root, MPI_Comm comm);
int collsim_iscatter(const void *in, int in_count, MPI_Datatype in_type, void *out, int out_count,
                     MPI_Datatype out_type, int root, MPI_Comm comm, collsim_request *request);
int collsim_scatter_init(const void *in, int in_count, MPI_Datatype in_type, void *out,
                         int out_count, MPI_Datatype out_type, int root, MPI_Comm comm,
                         MPI_Info info, collsim_request *request);

/* A scatter whose blocks each have their own size and place. */
int collsim_scatterv(const void *in, const int in_counts[], const int in_displacements[],
                     MPI_Datatype in_type, void *out, int out_count, MPI_Datatype out_type,
                     int root, MPI_Comm comm);
int collsim_iscatterv(const void *in, const int in_counts[], const int in_displacements[],
                      MPI_Datatype in_type, void *out, int out_count, MPI_Datatype out_type,
                      int root, MPI_Comm comm, collsim_request *request);
int collsim_scatterv_init(const void *in, const int in_counts[], const int in_displacements[],
                          MPI_Datatype in_type, void *out, int out_count, MPI_Datatype out_type,
                          int root, MPI_Comm comm, MPI_Info info, collsim_request *request);

/* Collects a block from each rank at every rank. */
int collsim_allgather(const void *in, int in_count, MPI_Datatype in_type, void *out, int out_count,
                      MPI_Datatype out_type, MPI_Comm comm);
int collsim_iallgather(const void *in, int in_count, MPI_Datatype in_type, void *out, int out_count,
                       MPI_Datatype out_type, MPI_Comm comm, collsim_request *request);
int collsim_allgather_init(const void *in, int in_count, MPI_Datatype in_type, void *out,
                           int out_count, MPI_Datatype out_type, MPI_Comm comm, MPI_Info info,
                           collsim_request *request);

/* An allgather whose blocks each have their own size and place. */
int collsim_allgatherv(const void *in, int in_count, MPI_Datatype in_type, void *out,
                       const int out_counts[], const int out_displacements[], MPI_Datatype out_type,
                       MPI_Comm comm);
int collsim_iallgatherv(const void *in, int in_count, MPI_Datatype in_type, void *out,
                        const int out_counts[], const int out_displacements[],
                        MPI_Datatype out_type, MPI_Comm comm, collsim_request *request);
int collsim_allgatherv_init(const void *in, int in_count, MPI_Datatype in_type, void *out,
                            const int out_counts[], const int out_displacements[],
                            MPI_Datatype out_type, MPI_Comm comm, MPI_Info info,
                            collsim_request *request);

/* Block j of rank i's input becomes block i of rank j's output. */
int collsim_alltoall(const void *in, int in_count, MPI_Datatype in_type, void *out, int out_count,
                     MPI_Datatype out_type, MPI_Comm comm);
int collsim_ialltoall(const void *in, int in_count, MPI_Datatype in_type, void *out, int out_count,
                      MPI_Datatype out_type, MPI_Comm comm, collsim_request *request);
int collsim_alltoall_init(const void *in, int in_count, MPI_Datatype in_type, void *out,
                          int out_count, MPI_Datatype out_type, MPI_Comm comm, MPI_Info info,
                          collsim_request *request);

/* An alltoall whose blocks each have their own size and place. */
int collsim_alltoallv(const void *in, const int in_counts[], const int in_displacements[],
                      MPI_Datatype in_type, void *out, const int out_counts[],
                      const int out_displacements[], MPI_Datatype out_type, MPI_Comm comm);
int collsim_ialltoallv(const void *in, const int in_counts[], const int in_displacements[],
                       MPI_Datatype in_type, void *out, const int out_counts[],
                       const int out_displacements[], MPI_Datatype out_type, MPI_Comm comm,
                       collsim_request *request);
int collsim_alltoallv_init(const void *in, const int in_counts[], const int in_displacements[],
                           MPI_Datatype in_type, void *out, const int out_counts[],
                           const int out_displacements[], MPI_Datatype out_type, MPI_Comm comm,
                           MPI_Info info, collsim_request *request);

/* Combines all ranks' vectors, and gives rank i the next counts[i] elements of the result. */
int collsim_reduce_scatter(const void *in, void *out, const int counts[], MPI_Datatype type,
                           MPI_Op op, MPI_Comm comm);
int collsim_ireduce_scatter(const void *in, void *out, const int counts[], MPI_Datatype type,
                            MPI_Op op, MPI_Comm comm, collsim_request *request);
int collsim_reduce_scatter_init(const void *in, void *out, const int counts[], MPI_Datatype type,
                                MPI_Op op, MPI_Comm comm, MPI_Info info, collsim_request *request);

/* A reduce_scatter that gives every rank `count` elements, by reduce_scatter's algorithm. */
int collsim_reduce_scatter_block(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op,
                                 MPI_Comm comm);
int collsim_ireduce_scatter_block(const void *in, void *out, int count, MPI_Datatype type,
                                  MPI_Op op, MPI_Comm comm, collsim_request *request);
int collsim_reduce_scatter_block_init(const void *in, void *out, int count, MPI_Datatype type,
                                      MPI_Op op, MPI_Comm comm, MPI_Info info,
                                      collsim_request *request);

/* Gives rank i the combination of the vectors of ranks 0 to i. */
int collsim_scan(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm);
int collsim_iscan(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm,
                  collsim_request *request);
int collsim_scan_init(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op,
                      MPI_Comm comm, MPI_Info info, collsim_request *request);

/* Gives rank i the combination of the vectors of ranks 0 to i - 1. Rank 0 gets nothing. */
int collsim_exscan(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op,
                   MPI_Comm comm);
int collsim_iexscan(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op,
                    MPI_Comm comm, collsim_request *request);
int collsim_exscan_init(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op,
                        MPI_Comm comm, MPI_Info info, collsim_request *request);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
