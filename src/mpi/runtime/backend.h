/* All that differs between SMPI and a real MPI. smpi/ and real/ each have a runtime_backend.c. */
#ifndef MPI_RUNTIME_BACKEND_H
#define MPI_RUNTIME_BACKEND_H

#include "collsim/schedule.h"
#include "model/local_cost.h"
#include "model/message.h"
#include "mpi/runtime/error.h"

/* True under SMPI, where all ranks share the library's globals. */
extern const bool mpi_backend_is_simulated;

/* The node model that prices the library's own work. On a real MPI all its costs are zero. NULL on
 * an error. */
const node_model *mpi_backend_node(collsim_error *error);

/* Any of MPI's sends, at the model's cost. `part` is NULL outside collectives. It blocks if
 * `request` is NULL. */
int mpi_backend_send(const void *data, int count, MPI_Datatype type, int peer, int tag,
                     MPI_Comm comm, send_mode mode, const schedule_part *part,
                     MPI_Request *request);

/* Charges simulated time for work that has just been done. */
void mpi_backend_charge(core_work work);

/* Collective. Gives each rank of `comm` a label that is equal on one node. Every rank must make a
 * further collective call before it ends. */
bool mpi_backend_node_labels(MPI_Comm comm, int size, int *labels, collsim_error *error);

/* Gives each rank of `comm` the rail of its GPU. False if the rails are not modelled. */
bool mpi_backend_rails(MPI_Comm comm, int size, int *rails);

/* The extents of the machine's torus, as in "4,4,8"; NULL if it is not known to be one. */
const char *mpi_backend_torus(void);

/* Under SMPI, completes the receives that were posted just now for messages that had arrived. To be
 * called before a choice among requests, or a cancellation. */
void mpi_backend_catch_up(void);

/* MPI_Testany, at no cost in simulated time. The index is MPI_UNDEFINED if none is complete. */
int mpi_backend_test_any(int n, MPI_Request *requests, int *index, MPI_Status *status);

/* Whether a message of this size may overtake a longer one, and so needs a different tag. */
bool mpi_backend_may_overtake(int bytes);

/* MPI_Request_free, after which an active transfer goes on. */
int mpi_backend_request_free(MPI_Request *request);

/* The start and end of a rank's current series of failed tests. */
typedef struct {
    double since, until;
} poll_backoff;

/* Lets time pass after a test that found nothing. */
void mpi_backend_idle(poll_backoff *run);

/* Whether a type made by MPI_Type_contiguous repeats a predefined type. */
bool mpi_backend_repeats_predefined(MPI_Datatype contiguous);

/* Applies an operator to no items of a type; a mismatch is returned, and does not abort. */
int mpi_backend_try_operator(MPI_Op op, MPI_Datatype type);

/* MPI_Type_get_true_extent. */
int mpi_backend_true_extent(MPI_Datatype type, MPI_Aint *lower, MPI_Aint *extent);

/* The most items of a derived type that MPI_Pack and MPI_Unpack may be given at once. */
int mpi_backend_pack_limit(void);

/* Frees memory that the program may have allocated. */
void mpi_backend_free(void *memory);

#endif
