/* Our algorithms and the trace treat MPI_Alltoallw as an alltoallv of packed blocks. */
#include "mpi/pmpi/collective.h"

#include <limits.h>
#include <stdlib.h>

/* Fills `lists` with the counts and then the displacements of the packed blocks, in bytes. */
static bool list_packed(const int64_t *bytes, int size, int *lists, collsim_error *error)
{
    int64_t end = 0;

    for (int i = 0; i < size; end += bytes[i++]) {
        if (end + bytes[i] > INT_MAX)
            return error_set(error, MPI_ERR_COUNT,
                             "with collsim's algorithms, a rank must send and receive less than 2 "
                             "GiB in this call");
        lists[i] = (int)bytes[i];
        lists[size + i] = (int)end;
    }
    return true;
}

static void describe(const communicator *c, const block_layout *sent, const block_layout *received,
                     int64_t *room, trace_event *e)
{
    for (int i = 0; i < c->size; i++) {
        room[i] = block_layout_bytes(sent, i);
        room[c->size + i] = block_layout_bytes(received, i);
    }
    e->communicator = c->number;
    e->call = (trace_collective){COLLSIM_ALLTOALLV, .bytes = room[c->rank], .input_bytes = room,
                                 .output_bytes = room + c->size, .element_size = 1};
}

static bool prepare(session *s, const communicator *c, pending *call, operation_form form,
                    collsim_error *error)
{
    size_t n = c->size;
    int *lists = session_resize(s, NULL, 4 * n * sizeof *lists);

    if (list_packed(call->event.call.input_bytes, c->size, lists, error) &&
        list_packed(call->event.call.output_bytes, c->size, lists + 2 * n, error)) {
        arguments packed = alltoallv_arguments(call->staged->sent, lists, lists + n, MPI_BYTE,
                                               call->staged->received, lists + 2 * n, lists + 3 * n,
                                               MPI_BYTE, call->comm);
        call->operation =
            operation_new(&packed, (operation_options){form, .falls_back = true}, error);
    }
    free(lists);
    if (!call->operation)
        staging_finish(call->staged, error);
    return call->operation;
}

static int call_native(const block_layout *i, const block_layout *o, MPI_Comm comm,
                       MPI_Request *request)
{
    void *out = (void *)o->address;

    return request ? PMPI_Ialltoallw(i->address, i->counts, i->displacements, i->types, out,
                                     o->counts, o->displacements, o->types, comm, request)
                   : PMPI_Alltoallw(i->address, i->counts, i->displacements, i->types, out,
                                    o->counts, o->displacements, o->types, comm);
}

static bool has_lists(const block_layout *layout, collsim_error *error)
{
    return (layout->counts && layout->displacements && layout->types) ||
           error_set(error, MPI_ERR_ARG, "counts, displacements or types are NULL");
}

static int serve(const char *routine, block_layout in, block_layout out, MPI_Comm comm,
                 MPI_Request *request)
{
    session *s = session_enter(routine);
    const communicator *c = communicator_use(s, comm);
    const block_layout *sent = in.address == MPI_IN_PLACE ? &out : &in;
    pending call = collective_pending(EVENT_COLLECTIVE, comm);
    collsim_error error = {.routine = routine};
    int result = MPI_SUCCESS;

    if (!c || !c->context)
        result = session_check(
            s, comm, call_native(&in, &out, comm, request || s->intercepting ? &call.inner : NULL));
    else if (!has_lists(sent, &error) || !has_lists(&out, &error) ||
             !(call.staged = staging_new(s, c->context->inner, (block_list){sent, NULL, c->size},
                                         (block_list){&out, NULL, c->size}, &error)))
        result = session_raise(s, comm, &error);
    if (result != MPI_SUCCESS)
        return session_leave(s, result);
    if (!c)
        return session_leave(s, collective_proceed(s, &call, 0, request));

    int64_t *bytes = session_resize(s, NULL, 2 * (size_t)c->size * sizeof *bytes);
    describe(c, sent, &out, bytes, &call.event);
    if (call.staged && !prepare(s, c, &call, request ? FORM_NONBLOCKING : FORM_BLOCKING, &error)) {
        result = session_raise(s, comm, &error);
    } else {
        collective_count(s, COLLSIM_ALLTOALLV, c, call.operation);
        result = collective_proceed(s, &call, c->size, request);
    }
    free(bytes);
    return session_leave(s, result);
}

static block_layout typed(const void *address, const int *counts, const int *displacements,
                          const MPI_Datatype *types)
{
    return (block_layout){address, .counts = counts, .types = types,
                          .displacements = displacements};
}

int MPI_Alltoallw(const void *in, const int in_counts[], const int in_places[],
                  const MPI_Datatype in_types[], void *out, const int out_counts[],
                  const int out_places[], const MPI_Datatype out_types[], MPI_Comm comm)
{
    return serve(__func__, typed(in, in_counts, in_places, in_types),
                 typed(out, out_counts, out_places, out_types), comm, NULL);
}

int MPI_Ialltoallw(const void *in, const int in_counts[], const int in_places[],
                   const MPI_Datatype in_types[], void *out, const int out_counts[],
                   const int out_places[], const MPI_Datatype out_types[], MPI_Comm comm,
                   MPI_Request *request)
{
    return serve(__func__, typed(in, in_counts, in_places, in_types),
                 typed(out, out_counts, out_places, out_types), comm, request);
}
