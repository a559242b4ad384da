/* Packed copies of a call's blocks, for collectives whose blocks each have a datatype or a place of
 * their own. Their schedules then see only bytes, back to back. */
#ifndef MPI_PMPI_STAGING_H
#define MPI_PMPI_STAGING_H

#include "mpi/pmpi/session.h"

/* How a call divides a buffer into blocks. Lists that it does not have are NULL. */
typedef struct {
    const void *address;
    int count;
    MPI_Datatype type;
    bool one_for_all; /* as an allgather sends */
    const int *counts;
    const MPI_Datatype *types;
    const int *displacements;  /* in bytes if there are `types`, and otherwise in items */
    const MPI_Aint *addresses; /* such displacements, as MPI_Neighbor_alltoallw has them */
} block_layout;

int64_t block_layout_bytes(const block_layout *layout, int block);

/* `count` blocks of a buffer: those listed, or the first ones if `blocks` is NULL. */
typedef struct {
    const block_layout *layout;
    const int *blocks;
    int count;
} block_list;

typedef struct staging {
    session *session;
    char *sent, *received;
    int count;
    struct staged_block *blocks; /* to be received */
} staging;

/* Packs what is sent. NULL on an error. */
staging *staging_new(session *s, MPI_Comm comm, block_list sent, block_list received,
                     collsim_error *error);

/* Unpacks what was received, unless the error is set, and frees it all. */
void staging_finish(staging *staged, collsim_error *error);

#endif
