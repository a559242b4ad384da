/* MPI's sends as one call. */
#ifndef MPI_RUNTIME_SEND_H
#define MPI_RUNTIME_SEND_H

#include "model/message.h"

#include <mpi.h>

/* It blocks if `request` is NULL. */
static inline int send_in_mode(const void *data, int count, MPI_Datatype type, int peer, int tag,
                               MPI_Comm comm, send_mode mode, MPI_Request *request)
{
    if (request)
        return (mode == SEND_SYNCHRONOUS ? PMPI_Issend
                : mode == SEND_BUFFERED  ? PMPI_Ibsend
                                         : PMPI_Isend)(data, count, type, peer, tag, comm, request);
    return (mode == SEND_SYNCHRONOUS ? PMPI_Ssend
            : mode == SEND_BUFFERED  ? PMPI_Bsend
                                     : PMPI_Send)(data, count, type, peer, tag, comm);
}

#endif
