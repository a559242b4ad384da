#include "mpi/pmpi/pending.h"

#include "mpi/pmpi/backend.h"
#include "mpi/pmpi/handles.h"
#include "mpi/pmpi/staging.h"
#include "mpi/pmpi/window.h"
#include "mpi/runtime/operation.h"

#include <math.h>
#include <stdlib.h>

/* A type or an operator that the program has freed, but that a request may still use. */
typedef struct deferred_free {
    MPI_Datatype type;
    MPI_Op op;
    struct deferred_free *next;
} deferred_free;

MPI_Status status_empty(int source)
{
    return (MPI_Status){.MPI_SOURCE = source, .MPI_TAG = MPI_ANY_TAG, .MPI_ERROR = MPI_SUCCESS};
}

trace_message status_message(const MPI_Status *status)
{
#ifdef SMPI_H
    MPI_Count bytes = status->count;
#else
    MPI_Count bytes;
    PMPI_Get_elements_x(status, MPI_BYTE, &bytes);
#endif
    return (trace_message){status->MPI_SOURCE, status->MPI_TAG, bytes};
}

static bool enter(session *s, pending *p)
{
    p->key = (uintptr_t)p->handle;
    return handles_add(&s->requests, p);
}

/* MPI may return a handle that the program still holds. Such a request is freed only after MPI has
 * returned another, so that the same handle does not come back. */
static MPI_Request placeholder_new(session *s)
{
    MPI_Request handle;

    if (PMPI_Recv_init(NULL, 0, MPI_BYTE, 0, 0, MPI_COMM_SELF, &handle) != MPI_SUCCESS)
        session_fail(s, "MPI cannot create another request");
    if (!pending_is_known(s, handle))
        return handle;

    MPI_Request other = placeholder_new(s);
    PMPI_Request_free(&handle);
    return other;
}

pending *pending_new(session *s, const pending *model, MPI_Request *handle)
{
    pending *p = session_resize(s, NULL, sizeof *p);

    *p = *model;
    p->number = UNRECORDED;
    p->handle = p->inner;
    p->placeholder = p->inner == MPI_REQUEST_NULL || !enter(s, p);
    if (p->placeholder) {
        p->handle = placeholder_new(s);
        if (!enter(s, p))
            session_fail(s, "out of memory");
    }
    if (p->repost) {
        s->type_holders++;
        communicator_hold(s, p->message.comm);
    }
    *handle = p->handle;
    return p;
}

void pending_begin(session *s, pending *p, int size)
{
    bool is_proc_null = p->inner == MPI_REQUEST_NULL && !p->operation && !p->access;

    p->stage = is_proc_null ? PENDING_DONE : PENDING_ACTIVE;
    p->status = status_empty(is_proc_null ? MPI_PROC_NULL : MPI_ANY_SOURCE);
    p->result = MPI_SUCCESS;
    p->number = is_proc_null ? UNRECORDED : recorder_post(s->recorder, &p->event, size);
    if (!is_proc_null && p->number == UNRECORDED)
        p->unmodelled = recorder_last_unmodelled(s->recorder);
    if (event_is_collective(&p->event)) {
        p->next_collective = s->collectives;
        s->collectives = p;
    }
}

static pending *track_foreign(session *s, MPI_Request *handle, bool persistent)
{
    pending model = {.inner = *handle,
                     .persistent = persistent,
                     .isolated = true,
                     .event.communicator = UNRECORDED};
    pending *p = pending_new(s, &model, handle);

    if (!persistent)
        pending_begin(s, p, 0);
    return p;
}

int pending_adopt(int result, MPI_Request *handle, bool persistent)
{
    session *s = pmpi_backend_session();

    turn_take(s);
    if (result == MPI_SUCCESS && *handle != MPI_REQUEST_NULL)
        track_foreign(s, handle, persistent);
    turn_end(s);
    return result;
}

pending *pending_find(session *s, MPI_Request handle)
{
    if (handle == MPI_REQUEST_NULL)
        return NULL;

    pending *p = handles_find(&s->requests, (uintptr_t)handle);
    return p ? p : track_foreign(s, &handle, false);
}

bool pending_is_known(const session *s, MPI_Request handle)
{
    return handles_find(&s->requests, (uintptr_t)handle);
}

pending_stage pending_stage_of(pending *p)
{
    if (p && p->operation && p->operation->stage == REQUEST_COMPLETE) {
        if (p->staged)
            staging_finish(p->staged, &p->operation->error);
        p->staged = NULL;
        p->stage = PENDING_DONE;
    }
    return p ? p->stage : PENDING_INACTIVE;
}

time_part pending_time_part(const pending *p)
{
    if (p->event.kind == EVENT_NEIGHBOR)
        return PART_NEIGHBOR;
    return PART_COLLECTIVE + operation_algorithm(p->operation).ran.algorithm->collective;
}

int pending_test(pending *p, int *done, MPI_Status *status)
{
    if (!p->access)
        return pmpi_backend_test(&p->inner, done, status);
    *done = window_simulation()->wait(p->access, 0);
    return MPI_SUCCESS;
}

int pending_wait(pending *p)
{
    if (!p->access)
        return PMPI_Wait(&p->inner, &p->status);
    window_simulation()->wait(p->access, INFINITY);
    return MPI_SUCCESS;
}

static bool must_defer_frees(const session *s)
{
    return session_is_busy(s) || s->type_holders > 0;
}

static void run_deferred_frees(session *s)
{
    while (s->deferred_frees && !must_defer_frees(s)) {
        deferred_free *first = s->deferred_frees;

        if (first->type != MPI_DATATYPE_NULL)
            PMPI_Type_free(&first->type);
        if (first->op != MPI_OP_NULL)
            PMPI_Op_free(&first->op);
        s->deferred_frees = first->next;
        free(first);
    }
}

static void end_collective(session *s, pending *p)
{
    pending **link = &s->collectives;

    while (*link != p)
        link = &(*link)->next_collective;
    *link = p->next_collective;
    if (p->operation && p->operation->error.code != MPI_SUCCESS)
        p->result = session_raise(s, communicator_find(s, p->comm) ? p->comm : MPI_COMM_WORLD,
                                  &p->operation->error);
    request_free(p->operation);
    p->operation = NULL;
}

static void discard(session *s, pending *p)
{
    handles_remove(&s->requests, p);
    if (p->placeholder)
        PMPI_Request_free(&p->handle);
    if (p->access)
        window_simulation()->release(p->access);
    if (p->repost) {
        s->type_holders--;
        communicator_release(s, p->message.comm);
    }
    run_deferred_frees(s);
    free(p);
}

int pending_record(session *s, pending *p)
{
    const trace_message *asked = &p->event.recv;
    int number = p->number, cancelled = false;

    if (number == UNRECORDED)
        return UNRECORDED;
    p->number = UNRECORDED;
    if (p->cancelling)
        PMPI_Test_cancelled(&p->status, &cancelled);
    if (cancelled) {
        recorder_cancelled(s->recorder, number);
        return UNRECORDED;
    }
    if (p->event.kind == EVENT_RECV && (asked->peer == TRACE_ANY || asked->tag == TRACE_ANY))
        recorder_matched(s->recorder, number, status_message(&p->status));
    return number;
}

void pending_retire(session *s, pending *p, MPI_Request *handle)
{
    if (event_is_collective(&p->event))
        end_collective(s, p);
    p->stage = PENDING_INACTIVE;
    p->cancelling = p->isolated = false;
    if (!p->persistent)
        *handle = p->inner;
}

void pending_release(session *s, pending *p)
{
    if (!p->persistent)
        discard(s, p);
}

int pending_await(session *s, MPI_Request *inner, MPI_Status *status)
{
    foreign_requests one = {inner, 1, .index = MPI_UNDEFINED};

    while (session_is_busy(s) && one.index == MPI_UNDEFINED)
        session_wait(s, &one);
    if (one.index == MPI_UNDEFINED)
        return PMPI_Wait(inner, status);
    if (status != MPI_STATUS_IGNORE)
        *status = one.status;
    return one.result;
}

void pending_drain(session *s)
{
    while (session_is_busy(s))
        session_wait(s, NULL);
    run_deferred_frees(s);
}

void pending_poll_failed(session *s)
{
    recorder_poll_failed(s->recorder, pmpi_backend_idle(s),
                         s->collectives ? s->collectives->number : UNRECORDED);
}

static int defer_free(session *s, MPI_Datatype type, MPI_Op op)
{
    deferred_free *kept = session_resize(s, NULL, sizeof *kept);

    turn_take(s);
    *kept = (deferred_free){type, op, s->deferred_frees};
    s->deferred_frees = kept;
    turn_end(s);
    return MPI_SUCCESS;
}

int MPI_Type_free(MPI_Datatype *type)
{
    session *s = pmpi_backend_session();

    if (!must_defer_frees(s))
        return session_check(s, MPI_COMM_WORLD, PMPI_Type_free(type));

    MPI_Datatype freed = *type;
    *type = MPI_DATATYPE_NULL;
    return defer_free(s, freed, MPI_OP_NULL);
}

int MPI_Op_free(MPI_Op *op)
{
    session *s = pmpi_backend_session();

    if (!must_defer_frees(s))
        return session_check(s, MPI_COMM_WORLD, PMPI_Op_free(op));

    MPI_Op freed = *op;
    *op = MPI_OP_NULL;
    return defer_free(s, MPI_DATATYPE_NULL, freed);
}

static int restart(pending *p)
{
    const p2p_message *m = &p->message;

    if (p->repost)
        return mpi_backend_send(m->buffer, m->count, m->type, m->peer, m->tag, m->comm,
                                p->event.mode, NULL, &p->inner);
    return p->inner == MPI_REQUEST_NULL ? MPI_SUCCESS : PMPI_Start(&p->inner);
}

static int start(session *s, MPI_Request *handle)
{
    pending *p = handles_find(&s->requests, (uintptr_t)*handle);

    if (!p || p->event.communicator == UNRECORDED)
        recorder_unmodelled(s->recorder, s->routine);
    if (!p)
        return PMPI_Start(handle);
    if (!p->persistent || p->stage != PENDING_INACTIVE)
        return session_refuse(s, MPI_COMM_WORLD, MPI_ERR_REQUEST,
                              "the request is active, or not persistent");

    int result = restart(p);
    if (result == MPI_SUCCESS)
        pending_begin(s, p, 0);
    return session_check(s, MPI_COMM_WORLD, result);
}

int MPI_Start(MPI_Request *request)
{
    session *s = session_enter(__func__);
    return session_leave(s, start(s, request));
}

int MPI_Startall(int n, MPI_Request requests[])
{
    session *s = session_enter(__func__);
    int result = MPI_SUCCESS;

    for (int i = 0; i < n && result == MPI_SUCCESS; i++)
        result = start(s, &requests[i]);
    return session_leave(s, result);
}

static int refuse_collective(session *s)
{
    return session_refuse(s, MPI_COMM_WORLD, MPI_ERR_REQUEST,
                          "a nonblocking collective cannot be cancelled or freed; wait for it");
}

int MPI_Cancel(MPI_Request *request)
{
    session *s = session_enter(__func__);
    pending *p = pending_find(s, *request);
    int result = MPI_SUCCESS;

    if (p && event_is_collective(&p->event))
        return session_leave(s, refuse_collective(s));
    mpi_backend_catch_up();
    if (!p) {
        result = PMPI_Cancel(request);
    } else if (p->stage == PENDING_ACTIVE) {
        p->cancelling = p->isolated = true;
        result = PMPI_Cancel(&p->inner);
    }
    return session_leave(s, session_check(s, MPI_COMM_WORLD, result));
}

/* Only its status tells whether a request was cancelled, and a cancelled receive ends at once. */
static void finish_cancellation(session *s, pending *p)
{
    if (p->stage == PENDING_ACTIVE && p->event.kind == EVENT_RECV) {
        PMPI_Wait(&p->inner, &p->status);
        p->stage = PENDING_DONE;
    }
    if (p->stage == PENDING_DONE)
        pending_record(s, p);
}

int MPI_Request_free(MPI_Request *request)
{
    session *s = session_enter(__func__);
    pending *p = pending_find(s, *request);
    int result = MPI_SUCCESS;

    if (!p)
        return session_leave(s, PMPI_Request_free(request));
    if (event_is_collective(&p->event))
        return session_leave(s, refuse_collective(s));
    if (p->cancelling)
        finish_cancellation(s, p);
    if (p->inner != MPI_REQUEST_NULL)
        result = p->stage == PENDING_ACTIVE ? mpi_backend_request_free(&p->inner)
                                            : PMPI_Request_free(&p->inner);
    discard(s, p);
    *request = MPI_REQUEST_NULL;
    return session_leave(s, session_check(s, MPI_COMM_WORLD, result));
}

void pending_record_empty_wait(session *s)
{
    if (s->collectives && s->collectives->number != UNRECORDED)
        recorder_event(
            s->recorder,
            &(trace_event){.kind = EVENT_POLL, .request = s->collectives->number, .frozen = true},
            0);
}
