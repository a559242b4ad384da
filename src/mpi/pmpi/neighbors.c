/* The neighbourhood collectives. A real MPI serves them itself. SMPI has none, so there they are a
 * schedule on packed blocks. */
#include "mpi/pmpi/collective.h"
#include "mpi/pmpi/topology.h"
#include "mpi/runtime/unparenthesize.h"

#include <stdlib.h>

/* ---- Serving a call -------------------------------------------------------------------------- */

static collsim_request exchange_new(const pending *call, operation_form form, collsim_error *error)
{
    context *c = context_find(call->comm, error);
    problem why;

    if (!c)
        return NULL;

    collsim_schedule *s =
        neighbors_schedule(call->event.neighbors, c->rank, c->size, c->topology, &why);
    if (s)
        return operation_of_schedule(c, s, call->staged->sent, call->staged->received, form, error);
    error_from_problem(error, &why);
    return NULL;
}

static void list_messages(const neighbor_list *list, const block_layout *layout, neighbor *room)
{
    for (int i = 0; i < list->count; i++)
        room[i] = (neighbor){block_layout_bytes(layout, list->blocks[i]), list->ranks[i]};
}

static int refuse_topology(session *s, MPI_Comm comm)
{
    return session_refuse(s, comm, MPI_ERR_TOPOLOGY,
                          "the communicator has no Cartesian or graph topology");
}

/* A real MPI has accepted the call already. */
static int proceed(session *s, pending *call, const block_layout *in, const block_layout *out,
                   const neighbor_lists *lists, MPI_Request *request)
{
    const communicator *c = communicator_find(s, call->comm);
    const neighbor_list *to = &lists->to, *from = &lists->from;
    collsim_error error = {.routine = s->routine};

    if (mpi_backend_is_simulated &&
        !(call->staged = staging_new(s, c->context->inner, (block_list){in, to->blocks, to->count},
                                     (block_list){out, from->blocks, from->count}, &error)))
        return session_raise(s, call->comm, &error);

    neighbor *messages = session_resize(s, NULL, (to->count + from->count) * sizeof *messages);
    int result;

    list_messages(to, in, messages);
    list_messages(from, out, messages + to->count);
    call->event.communicator = c->number;
    call->event.neighbors = (neighborhood){messages, messages + to->count, to->count, from->count};
    if (call->staged && !(call->operation = exchange_new(
                              call, request ? FORM_NONBLOCKING : FORM_BLOCKING, &error))) {
        staging_finish(call->staged, &error);
        result = session_raise(s, call->comm, &error);
    } else {
        result = collective_proceed(s, call, c->size, request);
    }
    free(messages);
    return result;
}

/* `result` is that of a real MPI's call, whose request, if it has one, is in `call`. */
static int serve(session *s, int result, pending *call, block_layout in, block_layout out,
                 MPI_Request *request)
{
    neighbor_lists lists;

    if (result != MPI_SUCCESS)
        return result;
    if (!communicator_use(s, call->comm) || !topology_neighbors(s, call->comm, &lists))
        return mpi_backend_is_simulated ? refuse_topology(s, call->comm)
                                        : collective_proceed(s, call, 0, request);
    result = proceed(s, call, &in, &out, &lists, request);
    neighbor_lists_free(&lists);
    return result;
}

/* ---- MPI's calls ----------------------------------------------------------------------------- */

/* While intercepting, all ranks use the nonblocking form, as in collective.c. */
#define NEIGHBOR_CALLS(name, parameters, names, sent, received)                                    \
    static int name(const char *routine, UNPARENTHESIZE parameters, MPI_Comm comm,                 \
                    MPI_Request *request)                                                          \
    {                                                                                              \
        session *s = session_enter(routine);                                                       \
        pending call = collective_pending(EVENT_NEIGHBOR, comm);                                   \
        int result = mpi_backend_is_simulated ? MPI_SUCCESS                                        \
                     : request || s->intercepting                                                  \
                         ? PMPI_Ineighbor_##name(UNPARENTHESIZE names, comm, &call.inner)          \
                         : PMPI_Neighbor_##name(UNPARENTHESIZE names, comm);                       \
                                                                                                   \
        return session_leave(s, serve(s, result, &call, (block_layout){in, UNPARENTHESIZE sent},   \
                                      (block_layout){out, UNPARENTHESIZE received}, request));     \
    }                                                                                              \
    int MPI_Neighbor_##name(UNPARENTHESIZE parameters, MPI_Comm comm)                              \
    {                                                                                              \
        return name(__func__, UNPARENTHESIZE names, comm, NULL);                                   \
    }                                                                                              \
    int MPI_Ineighbor_##name(UNPARENTHESIZE parameters, MPI_Comm comm, MPI_Request *request)       \
    {                                                                                              \
        return name(__func__, UNPARENTHESIZE names, comm, request);                                \
    }

// clang-format off
NEIGHBOR_CALLS(allgather,
    (const void *in, int in_count, MPI_Datatype in_type,
     void *out, int out_count, MPI_Datatype out_type),
    (in, in_count, in_type, out, out_count, out_type),
    (.count = in_count, .type = in_type, .one_for_all = true),
    (.count = out_count, .type = out_type))

NEIGHBOR_CALLS(allgatherv,
    (const void *in, int in_count, MPI_Datatype in_type,
     void *out, const int out_counts[], const int out_places[], MPI_Datatype out_type),
    (in, in_count, in_type, out, out_counts, out_places, out_type),
    (.count = in_count, .type = in_type, .one_for_all = true),
    (.counts = out_counts, .displacements = out_places, .type = out_type))

NEIGHBOR_CALLS(alltoall,
    (const void *in, int in_count, MPI_Datatype in_type,
     void *out, int out_count, MPI_Datatype out_type),
    (in, in_count, in_type, out, out_count, out_type),
    (.count = in_count, .type = in_type),
    (.count = out_count, .type = out_type))

NEIGHBOR_CALLS(alltoallv,
    (const void *in, const int in_counts[], const int in_places[], MPI_Datatype in_type,
     void *out, const int out_counts[], const int out_places[], MPI_Datatype out_type),
    (in, in_counts, in_places, in_type, out, out_counts, out_places, out_type),
    (.counts = in_counts, .displacements = in_places, .type = in_type),
    (.counts = out_counts, .displacements = out_places, .type = out_type))

NEIGHBOR_CALLS(alltoallw,
    (const void *in, const int in_counts[], const MPI_Aint in_places[],
     const MPI_Datatype in_types[],
     void *out, const int out_counts[], const MPI_Aint out_places[],
     const MPI_Datatype out_types[]),
    (in, in_counts, in_places, in_types, out, out_counts, out_places, out_types),
    (.counts = in_counts, .addresses = in_places, .types = in_types),
    (.counts = out_counts, .addresses = out_places, .types = out_types))
// clang-format on
