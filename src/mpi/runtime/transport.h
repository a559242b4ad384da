/* The executor's backend for MPI: carries out a schedule's steps on real data. */
#ifndef MPI_RUNTIME_TRANSPORT_H
#define MPI_RUNTIME_TRANSPORT_H

#include "mpi/runtime/binding.h"
#include "mpi/runtime/request.h"
#include "schedule/executor.h"

typedef struct {
    executor executor;
    collsim_request owner; /* gets the errors, and the transfers that a blocked wait awaits */
    const binding *binding;
    int tag;
    bool blocking; /* whether the call is blocking */
    work_meter meter;
    char *scratch;
    int slots;
    MPI_Request *transfers;        /* [slot] */
    struct open_message *messages; /* [slot] */
} transport;

extern const backend transport_backend;

/* Finishes the transfer that a wait has found complete. */
bool transport_arrive(transport *t, const MPI_Request *finished, const MPI_Status *status);

/* Gives up the open transfers. Returns whether a peer may still read this rank's memory. */
bool transport_abandon(transport *t);

void transport_close(transport *t);

#endif
