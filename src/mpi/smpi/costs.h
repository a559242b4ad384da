/* The machine model under SMPI, for programs that run there. */
#ifndef MPI_SMPI_COSTS_H
#define MPI_SMPI_COSTS_H

#include "engine/platform.h"

#include <mpi.h>

#ifdef __cplusplus
extern "C" {
#endif

/* As engine_read_model, and also leaves out what this simulation is not to charge. */
bool costs_read_model(unsigned omit, problem *why);

/* The calling rank's node. Unless collsim-run has done so, the first call reads the platform, and
 * has SMPI ask message_price for the overheads of all messages from then on. */
node_model *costs_own_node(problem *why);

/* Declares work that the calling rank has just done. */
void costs_charge(core_work work);

/* As send_in_mode, at the model's cost. */
int costs_send(const void *data, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm,
               send_mode mode, const schedule_part *part, MPI_Request *request);

/* Whether SMPI itself sends a message of this size ahead of its receive. */
bool costs_smpi_sends_ahead(int bytes);

/* As mpi_backend_catch_up. */
void costs_catch_up(void);

/* Whether a request is known, without a test, to be still under way, or to have arrived. */
bool costs_is_under_way(MPI_Request request);
bool costs_has_arrived(MPI_Request request);

/* The ids of the actors that are `n` ranks of a communicator, in place. */
void costs_actor_ids(MPI_Comm comm, int n, int *ranks);

/* As mpi_backend_rails. */
bool costs_rails(MPI_Comm comm, int size, int *rails);

/* The cores of the calling rank's host, divided by the ranks there. */
double costs_share_of_cores(void);

/* Whether SMPI measures the program's CPU time. */
bool costs_are_measured(void);

/* A failed MPI_Iprobe takes no time from now on; the caller must let time pass between probes. */
void costs_free_probes(void);

#ifdef __cplusplus
}
#endif

#endif
