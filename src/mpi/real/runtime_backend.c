/* The library on a real MPI, where no time needs simulating. */
#include "mpi/runtime/backend.h"

#include "base/arith.h"
#include "mpi/runtime/send.h"

#include <limits.h>
#include <stdlib.h>

const bool mpi_backend_is_simulated = false;

const node_model *mpi_backend_node(collsim_error *error)
{
    static const machine_model free_work;
    static const node_model node = {.model = &free_work};

    (void)error;
    return &node;
}

int mpi_backend_send(const void *data, int count, MPI_Datatype type, int peer, int tag,
                     MPI_Comm comm, send_mode mode, const schedule_part *part, MPI_Request *request)
{
    (void)part;
    return send_in_mode(data, count, type, peer, tag, comm, mode, request);
}

void mpi_backend_catch_up(void)
{
}

void mpi_backend_charge(core_work work)
{
    (void)work;
}

bool mpi_backend_node_labels(MPI_Comm comm, int size, int *labels, collsim_error *error)
{
    MPI_Comm node;
    int leader;

    (void)size;
    if (!mpi_ok(PMPI_Comm_rank(comm, &leader), error) ||
        !mpi_ok(PMPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node), error))
        return false;

    bool ok = mpi_ok(PMPI_Bcast(&leader, 1, MPI_INT, 0, node), error) &&
              mpi_ok(PMPI_Allgather(&leader, 1, MPI_INT, labels, 1, MPI_INT, comm), error);
    PMPI_Comm_free(&node);
    return ok;
}

bool mpi_backend_rails(MPI_Comm comm, int size, int *rails)
{
    (void)comm;
    (void)size;
    (void)rails;
    return false;
}

const char *mpi_backend_torus(void)
{
    return NULL;
}

int mpi_backend_test_any(int n, MPI_Request *requests, int *index, MPI_Status *status)
{
    int done;
    return PMPI_Testany(n, requests, index, &done, status);
}

bool mpi_backend_may_overtake(int bytes)
{
    (void)bytes;
    return false;
}

int mpi_backend_request_free(MPI_Request *request)
{
    return PMPI_Request_free(request);
}

void mpi_backend_idle(poll_backoff *run)
{
    (void)run;
}

bool mpi_backend_repeats_predefined(MPI_Datatype contiguous)
{
    MPI_Datatype inner;
    MPI_Aint no_address;
    int count, integers, addresses, types, combiner;

    PMPI_Type_get_contents(contiguous, 1, 0, 1, &count, &no_address, &inner);
    PMPI_Type_get_envelope(inner, &integers, &addresses, &types, &combiner);
    if (types > 0)
        PMPI_Type_free(&inner);
    return types == 0;
}

/* The error goes to the handler of MPI_COMM_WORLD, or since MPI 4 to that of MPI_COMM_SELF. */
int mpi_backend_try_operator(MPI_Op op, MPI_Datatype type)
{
    const MPI_Comm comms[] = {MPI_COMM_WORLD, MPI_COMM_SELF};
    MPI_Errhandler handlers[LENGTH(comms)];
    char left = 0, right = 0;

    for (int i = 0; i < LENGTH(comms); i++) {
        PMPI_Comm_get_errhandler(comms[i], &handlers[i]);
        PMPI_Comm_set_errhandler(comms[i], MPI_ERRORS_RETURN);
    }

    int result = PMPI_Reduce_local(&left, &right, 0, type, op);
    for (int i = 0; i < LENGTH(comms); i++) {
        PMPI_Comm_set_errhandler(comms[i], handlers[i]);
        PMPI_Errhandler_free(&handlers[i]);
    }
    return result;
}

int mpi_backend_true_extent(MPI_Datatype type, MPI_Aint *lower, MPI_Aint *extent)
{
    return PMPI_Type_get_true_extent(type, lower, extent);
}

int mpi_backend_pack_limit(void)
{
    return INT_MAX;
}

void mpi_backend_free(void *memory)
{
    free(memory);
}
