#include "mpi/pmpi/collective.h"

#include "mpi/pmpi/backend.h"
#include "mpi/pmpi/usage.h"
#include "mpi/runtime/datatype.h"
#include "schedule/collective.h"

#include <stdlib.h>

static int64_t item_bytes(const side *buffer)
{
    return datatype_bytes(buffer->type, 1);
}

static int64_t block_bytes(const side *buffer, int rank)
{
    return item_bytes(buffer) * (buffer->listed ? buffer->counts[rank] : buffer->count);
}

static const int64_t *list_bytes(const side *buffer, int size, int64_t *room)
{
    int64_t each = item_bytes(buffer);

    for (int i = 0; i < size; i++)
        room[i] = each * buffer->counts[i];
    return room;
}

/* Whether listed blocks do not lie back to back. Blocks of a type with holes never count, as they
 * are packed. */
static bool has_gaps(const side *buffer, int size)
{
    MPI_Aint lower, extent;
    int64_t end = INT64_MIN;

    if (!buffer->displacements || PMPI_Type_get_extent(buffer->type, &lower, &extent) ||
        extent != item_bytes(buffer))
        return false;
    for (int i = 0; i < size; i++) {
        if (buffer->counts[i] == 0)
            continue;
        if (end != INT64_MIN && buffer->displacements[i] != end)
            return true;
        end = (int64_t)buffer->displacements[i] + buffer->counts[i];
    }
    return false;
}

static void describe_operator(trace_collective *call, const arguments *given)
{
    int commutative = true;

    call->builtin_op = operator_is_builtin(given->op);
    if (!call->builtin_op)
        PMPI_Op_commutative(given->op, &commutative);
    call->commutative = commutative;
    call->element_size = item_bytes(&given->in) ? item_bytes(&given->in) : 1;
}

/* Looks only at the arguments that MPI makes significant on this rank. A call with counts needs
 * `room` for twice the communicator's size. */
static trace_collective describe(const arguments *given, const communicator *c, int64_t *room)
{
    const collective_info *info = collective_of(given->collective);
    bool has_all = !info->rooted || c->rank == given->root;
    const side *own = info->root_input ? &given->out : &given->in;
    const side *other = info->root_input ? &given->in : &given->out;
    trace_collective call = {given->collective, given->root, .element_size = 1,
                             .in_place = arguments_in_place(given, c->rank)};

    if (given->collective == COLLSIM_BARRIER)
        return call;
    if (given->collective == COLLSIM_BCAST || (call.in_place && !info->reduces))
        own = other;
    call.bytes = block_bytes(own, c->rank);
    if (has_all && given->in.listed)
        call.input_bytes = list_bytes(info->root_input ? other : own, c->size, room);
    if (has_all && given->out.listed)
        call.output_bytes = list_bytes(&given->out, c->size, room + c->size);
    call.gaps = (call.output_bytes && has_gaps(&given->out, c->size)) ||
                (call.input_bytes && has_gaps(info->root_input ? other : own, c->size));
    if (info->reduces)
        describe_operator(&call, given);
    return call;
}

/* Records a call that MPI or the library has accepted; `p` is its request, if it has one. */
static void record(session *s, const arguments *given, const communicator *c, pending *p)
{
    trace_event e = {.kind = EVENT_COLLECTIVE, .communicator = UNRECORDED};
    int64_t *room = NULL;

    if (s->recorder && c) {
        if (given->in.listed || given->out.listed)
            room = session_resize(s, NULL, 2 * (size_t)c->size * sizeof *room);
        e.communicator = c->number;
        e.request = TRACE_BLOCKING;
        e.call = describe(given, c, room);
    }
    if (p) {
        p->event = e;
        pending_begin(s, p, c ? c->size : 0);
    } else if (s->recorder && c) {
        recorder_event(s->recorder, &e, c->size);
    }
    free(room);
}

/* Each call is counted once, by the first rank of its communicator. */
void collective_count(const session *s, collsim_collective collective, const communicator *c,
                      collsim_request r)
{
    if (c && c->rank == 0) {
        algorithm_used served = r ? operation_algorithm(r) : (algorithm_used){0};
        usage_count(s->routine, collective, r ? &served : NULL);
    }
}

static collsim_request prepare(session *s, const arguments *given, operation_form form, int *result)
{
    collsim_error error = {.routine = s->routine};

    time_split_switch(&s->split, PART_COLLECTIVE + given->collective);

    collsim_request r = operation_new(given, (operation_options){form, .falls_back = true}, &error);

    *result = r ? MPI_SUCCESS : session_raise(s, given->comm, &error);
    return r;
}

static int run_ours(session *s, const arguments *given, const communicator *c)
{
    int result;
    collsim_request r = prepare(s, given, FORM_BLOCKING, &result);

    if (!r)
        return result;
    collective_count(s, given->collective, c, r);
    return request_run(r, NULL) ? session_raise(s, given->comm, &s->process->last_error)
                                : MPI_SUCCESS;
}

/* While intercepting, some rank may have a collective of ours to advance, so all ranks use the
 * nonblocking form. */
static int run_native(session *s, const arguments *given, const communicator *c)
{
    MPI_Request inner;

    time_split_switch(&s->split, PART_COLLECTIVE + given->collective);

    int result = native_call(given, s->intercepting ? &inner : NULL);

    if (result == MPI_SUCCESS && s->intercepting)
        result = pending_await(s, &inner, MPI_STATUS_IGNORE);
    collective_count(s, given->collective, c, NULL);
    return session_check(s, given->comm, result);
}

int collective_run(const char *routine, arguments given)
{
    session *s = session_enter(routine);
    const communicator *c = communicator_use(s, given.comm);
    int result = c && c->context ? run_ours(s, &given, c) : run_native(s, &given, c);

    if (result == MPI_SUCCESS)
        record(s, &given, c, NULL);
    return session_leave(s, result);
}

int collective_start(const char *routine, arguments given, MPI_Request *request)
{
    session *s = session_enter(routine);
    const communicator *c = communicator_use(s, given.comm);
    pending model = {.inner = MPI_REQUEST_NULL, .comm = given.comm};
    int result;

    if (c && c->context)
        model.operation = prepare(s, &given, FORM_NONBLOCKING, &result);
    else
        result = session_check(s, given.comm, native_call(&given, &model.inner));
    if (result != MPI_SUCCESS)
        return session_leave(s, result);
    collective_count(s, given.collective, c, model.operation);
    record(s, &given, c, pending_new(s, &model, request));
    if (model.operation)
        request_begin(model.operation);
    return session_leave(s, result);
}

void collective_implicit(session *s, arguments given)
{
    const communicator *c = communicator_use(s, given.comm);

    if (c && (!c->context || run_ours(s, &given, c) == MPI_SUCCESS))
        record(s, &given, c, NULL);
}

pending collective_pending(event_kind kind, MPI_Comm comm)
{
    return (pending){
        .inner = MPI_REQUEST_NULL,
        .comm = comm,
        .event = {.kind = kind, .communicator = UNRECORDED, .request = TRACE_BLOCKING},
    };
}

static int run_staged(session *s, const pending *call)
{
    collsim_error error = {0};

    if (request_run(call->operation, NULL) != MPI_SUCCESS)
        error = s->process->last_error;
    staging_finish(call->staged, &error);
    return error.code == MPI_SUCCESS ? MPI_SUCCESS : session_raise(s, call->comm, &error);
}

int collective_proceed(session *s, pending *call, int size, MPI_Request *request)
{
    int result = MPI_SUCCESS;

    if (call->operation)
        time_split_switch(&s->split, pending_time_part(call));
    if (request) {
        pending_begin(s, pending_new(s, call, request), size);
        if (call->operation)
            request_begin(call->operation);
        return result;
    }
    if (call->operation)
        result = run_staged(s, call);
    else if (call->inner != MPI_REQUEST_NULL)
        result = session_check(s, call->comm, pending_await(s, &call->inner, MPI_STATUS_IGNORE));
    if (result == MPI_SUCCESS && call->event.communicator != UNRECORDED)
        recorder_event(s->recorder, &call->event, size);
    return result;
}

static int run_for_library(collsim_request r, const arguments *given)
{
    session *s = session_enter(r->error.routine);
    const communicator *c = communicator_use(s, given->comm);

    time_split_switch(&s->split, PART_COLLECTIVE + given->collective);
    collective_count(s, given->collective, c, r);

    int result = request_run(r, NULL);
    if (result == MPI_SUCCESS)
        record(s, given, c, NULL);
    return session_leave(s, result);
}

static void count_for_library(collsim_request r)
{
    if (!pmpi_backend_session()->routine)
        session_unmodelled(r->error.routine, pmpi_backend_clock());
}

const interposer_hooks collective_hooks = {run_for_library, count_for_library, MPI_Comm_split,
                                           MPI_Comm_free};
