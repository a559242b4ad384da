/* The machine model under SMPI, for programs that run there. */
#ifndef MPI_SMPI_COSTS_H
#define MPI_SMPI_COSTS_H

#include "engine/platform.h"

#include <mpi.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The calling rank's node. The first call reads the platform, and has SMPI ask message_price for
 * the overheads of all messages from then on. */
const node_model *costs_own_node(problem *why);

/* Declares work that the calling rank has just done. */
void costs_charge(core_work work);

/* PMPI_Send, with the work of a rendezvous, about which SMPI asks no callback. */
int costs_send(const void *data, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm);

/* The ids of the actors that are `n` ranks of a communicator, in place. */
void costs_actor_ids(MPI_Comm comm, int n, int *ranks);

/* Whether SMPI measures the program's CPU time. */
bool costs_are_measured(void);

/* A failed MPI_Iprobe takes no time from now on; the caller must let time pass between probes. */
void costs_free_probes(void);

#ifdef __cplusplus
}
#endif

#endif
