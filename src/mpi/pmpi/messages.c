/* Point-to-point calls. Those that block are made nonblocking while a collective is under way. */
#include "mpi/pmpi/pending.h"
#include "mpi/runtime/datatype.h"

#include <limits.h>
#include <stdlib.h>

typedef int init_call(const void *, int, MPI_Datatype, int, int, MPI_Comm, MPI_Request *);

static p2p_message outgoing(const void *buffer, int count, MPI_Datatype type, int peer, int tag,
                            MPI_Comm comm)
{
    return (p2p_message){(void *)buffer, count, type, peer, tag, comm};
}

static trace_message envelope_of(const p2p_message *m)
{
    return (trace_message){m->peer == MPI_ANY_SOURCE ? TRACE_ANY : m->peer,
                           m->tag == MPI_ANY_TAG ? TRACE_ANY : m->tag, 0};
}

static bool has_wildcard(const p2p_message *m)
{
    return m->peer == MPI_ANY_SOURCE || m->tag == MPI_ANY_TAG;
}

/* Only for a message that MPI has accepted. */
static trace_message describe(const p2p_message *m)
{
    trace_message described = envelope_of(m);

    described.bytes = datatype_bytes(m->type, m->count);
    return described;
}

static trace_event event_on(session *s, event_kind kind, MPI_Comm comm)
{
    const communicator *c = s->recorder ? communicator_use(s, comm) : NULL;

    return (trace_event){
        .kind = kind, .communicator = c ? c->number : UNRECORDED, .request = TRACE_BLOCKING};
}

/* Records a blocking call that is over; `out` or `in` may be NULL. Returns its result. */
static int finish_blocking(session *s, const p2p_message *out, send_mode mode,
                           const p2p_message *in, const MPI_Status *status, int result)
{
    MPI_Comm comm = out ? out->comm : in->comm;
    bool sent = out && out->peer != MPI_PROC_NULL, received = in && in->peer != MPI_PROC_NULL;

    if (s->recorder && result == MPI_SUCCESS && (sent || received)) {
        trace_event e = event_on(s,
                                 !received ? EVENT_SEND
                                 : sent    ? EVENT_SENDRECV
                                           : EVENT_RECV,
                                 comm);

        e.mode = mode;
        if (sent)
            e.send = describe(out);
        if (received) {
            e.recv = status_message(status);
            e.frozen = has_wildcard(in) || s->probed;
            s->probed = false;
        }
        if (e.communicator != UNRECORDED)
            recorder_event(s->recorder, &e, 0);
    }
    return session_leave(s, session_check(s, comm, result));
}

/* It blocks if `request` is NULL. */
static int start_send(const p2p_message *m, send_mode mode, MPI_Request *request)
{
    if (!request)
        return UNLOCKED(mpi_backend_send(m->buffer, m->count, m->type, m->peer, m->tag, m->comm,
                                         mode, NULL, NULL));
    return mpi_backend_send(m->buffer, m->count, m->type, m->peer, m->tag, m->comm, mode, NULL,
                            request);
}

static int send(const char *routine, p2p_message m, send_mode mode)
{
    session *s = session_enter(routine);
    MPI_Request inner;
    int result;

    s->awaited = envelope_of(&m);
    if (!session_is_busy(s) || m.peer == MPI_PROC_NULL)
        result = start_send(&m, mode, NULL);
    else if (!(result = start_send(&m, mode, &inner)))
        result = pending_await(s, &inner, MPI_STATUS_IGNORE);
    return finish_blocking(s, &m, mode, NULL, NULL, result);
}

static int receive(session *s, const p2p_message *m, MPI_Status *status)
{
    MPI_Request inner;

    s->awaited = envelope_of(m);
    if (!session_is_busy(s) || m->peer == MPI_PROC_NULL)
        return PMPI_Recv(m->buffer, m->count, m->type, m->peer, m->tag, m->comm, status);

    int result = PMPI_Irecv(m->buffer, m->count, m->type, m->peer, m->tag, m->comm, &inner);
    return result ? result : pending_await(s, &inner, status);
}

/* SMPI turns an exchange with oneself into a copy, with the wrong source and tag in its status. */
static bool is_with_itself(const session *s, const p2p_message *out, const p2p_message *in)
{
    const communicator *c = mpi_backend_is_simulated ? communicator_find(s, in->comm) : NULL;

    return c && out->peer == c->rank && in->peer == c->rank;
}

/* Under SMPI the send is made on its own, so that it gets the model's cost. With nothing to receive
 * it is a blocking one, as in the trace. */
static int exchange(session *s, const p2p_message *out, const p2p_message *in, MPI_Status *status)
{
    MPI_Request sending = MPI_REQUEST_NULL;
    bool with_itself = is_with_itself(s, out, in);
    int result = MPI_SUCCESS;

    s->awaited = envelope_of(in->peer == MPI_PROC_NULL ? out : in);
    if (with_itself || (!mpi_backend_is_simulated && !session_is_busy(s))) {
        result = PMPI_Sendrecv(out->buffer, out->count, out->type, out->peer, out->tag, in->buffer,
                               in->count, in->type, in->peer, in->tag, in->comm, status);
        if (with_itself) {
            status->MPI_SOURCE = in->peer;
            status->MPI_TAG = out->tag;
        }
        return result;
    }
    if (out->peer != MPI_PROC_NULL)
        result = start_send(out, SEND_STANDARD,
                            in->peer == MPI_PROC_NULL && !session_is_busy(s) ? NULL : &sending);
    if (result || (result = receive(s, in, status)) || sending == MPI_REQUEST_NULL)
        return result;
    return pending_await(s, &sending, MPI_STATUS_IGNORE);
}

/* Tracks a request that MPI has made; `result` is that call's. */
static int track_request(session *s, pending *model, const p2p_message *m, int result,
                         MPI_Request *request)
{
    if (result == MPI_SUCCESS) {
        trace_event e = event_on(s, model->event.kind, m->comm);

        e.mode = model->event.mode;
        if (s->recorder)
            e.send = e.recv = describe(m);
        if (e.kind == EVENT_RECV) {
            e.frozen = s->probed && !has_wildcard(m);
            s->probed = false;
        }
        model->event = e;

        pending *p = pending_new(s, model, request);
        if (!p->persistent)
            pending_begin(s, p, 0);
    }
    return session_leave(s, session_check(s, m->comm, result));
}

/* MPI never sees a request for MPI_PROC_NULL, which SMPI mishandles. */
static int post_send(const char *routine, p2p_message m, send_mode mode, init_call *init,
                     MPI_Request *request)
{
    session *s = session_enter(routine);
    pending model = {
        .inner = MPI_REQUEST_NULL, .persistent = init, .event = {.kind = EVENT_SEND, .mode = mode}};

    if (m.peer == MPI_PROC_NULL)
        return track_request(s, &model, &m, MPI_SUCCESS, request);

    int result = init ? init(m.buffer, m.count, m.type, m.peer, m.tag, m.comm, &model.inner)
                      : start_send(&m, mode, &model.inner);
    if (init && mpi_backend_is_simulated && result == MPI_SUCCESS) {
        PMPI_Request_free(&model.inner);
        model.repost = true;
        model.message = m;
    }
    return track_request(s, &model, &m, result, request);
}

static int post_receive(const char *routine, p2p_message m, bool persistent, MPI_Request *request)
{
    session *s = session_enter(routine);
    pending model = {.inner = MPI_REQUEST_NULL, .persistent = persistent, .event.kind = EVENT_RECV};
    int result = m.peer == MPI_PROC_NULL
                     ? MPI_SUCCESS
                     : (persistent ? PMPI_Recv_init : PMPI_Irecv)(m.buffer, m.count, m.type, m.peer,
                                                                  m.tag, m.comm, &model.inner);

    return track_request(s, &model, &m, result, request);
}

/* The three calls of a send mode. */
#define SEND_CALLS(mode, Send, Isend)                                                              \
    int MPI_##Send(const void *buffer, int count, MPI_Datatype type, int peer, int tag,            \
                   MPI_Comm comm)                                                                  \
    {                                                                                              \
        return send(__func__, outgoing(buffer, count, type, peer, tag, comm), mode);               \
    }                                                                                              \
    int MPI_##Isend(const void *buffer, int count, MPI_Datatype type, int peer, int tag,           \
                    MPI_Comm comm, MPI_Request *request)                                           \
    {                                                                                              \
        return post_send(__func__, outgoing(buffer, count, type, peer, tag, comm), mode, NULL,     \
                         request);                                                                 \
    }                                                                                              \
    int MPI_##Send##_init(const void *buffer, int count, MPI_Datatype type, int peer, int tag,     \
                          MPI_Comm comm, MPI_Request *request)                                     \
    {                                                                                              \
        return post_send(__func__, outgoing(buffer, count, type, peer, tag, comm), mode,           \
                         PMPI_##Send##_init, request);                                             \
    }

SEND_CALLS(SEND_STANDARD, Send, Isend)
SEND_CALLS(SEND_STANDARD, Rsend, Irsend)
SEND_CALLS(SEND_SYNCHRONOUS, Ssend, Issend)
SEND_CALLS(SEND_BUFFERED, Bsend, Ibsend)

int MPI_Recv(void *buffer, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm,
             MPI_Status *status)
{
    session *s = session_enter(__func__);
    p2p_message in = {buffer, count, type, peer, tag, comm};
    MPI_Status own, *found = status == MPI_STATUS_IGNORE ? &own : status;

    return finish_blocking(s, NULL, SEND_STANDARD, &in, found, receive(s, &in, found));
}

int MPI_Irecv(void *buffer, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm,
              MPI_Request *request)
{
    return post_receive(__func__, (p2p_message){buffer, count, type, peer, tag, comm}, false,
                        request);
}

int MPI_Recv_init(void *buffer, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm,
                  MPI_Request *request)
{
    return post_receive(__func__, (p2p_message){buffer, count, type, peer, tag, comm}, true,
                        request);
}

int MPI_Sendrecv(const void *out_buffer, int out_count, MPI_Datatype out_type, int to, int out_tag,
                 void *in_buffer, int in_count, MPI_Datatype in_type, int from, int in_tag,
                 MPI_Comm comm, MPI_Status *status)
{
    session *s = session_enter(__func__);
    p2p_message out = outgoing(out_buffer, out_count, out_type, to, out_tag, comm);
    p2p_message in = {in_buffer, in_count, in_type, from, in_tag, comm};
    MPI_Status own, *found = status == MPI_STATUS_IGNORE ? &own : status;

    return finish_blocking(s, &out, SEND_STANDARD, &in, found, exchange(s, &out, &in, found));
}

/* Replaces the buffer of a message by a packed copy, which the caller must free. */
static bool pack_copy(const session *s, p2p_message *m, collsim_error *error)
{
    items all = {buffer_address(m->buffer), m->count};
    datatype type;

    m->buffer = NULL;
    if (!datatype_describe(&type, m->type, m->comm, error))
        return false;
    if (m->count < 0 || (type.size > 0 && m->count > INT_MAX / type.size))
        return error_set(error, MPI_ERR_COUNT,
                         "the count is %d, but must not be negative, nor make 2 GiB or more",
                         m->count);
    m->count *= (int)type.size;
    m->type = MPI_PACKED;
    m->buffer = session_resize(s, NULL, m->count);
    return datatype_pack(&type, all, m->buffer, error);
}

int MPI_Sendrecv_replace(void *buffer, int count, MPI_Datatype type, int to, int out_tag, int from,
                         int in_tag, MPI_Comm comm, MPI_Status *status)
{
    session *s = session_enter(__func__);
    p2p_message out = {buffer, count, type, to, out_tag, comm};
    p2p_message in = {buffer, count, type, from, in_tag, comm};
    MPI_Status own, *found = status == MPI_STATUS_IGNORE ? &own : status;
    collsim_error error = {0};

    if (!mpi_backend_is_simulated && !session_is_busy(s))
        return finish_blocking(
            s, &out, SEND_STANDARD, &in, found,
            PMPI_Sendrecv_replace(buffer, count, type, to, out_tag, from, in_tag, comm, found));

    int result = pack_copy(s, &out, &error) ? finish_blocking(s, &out, SEND_STANDARD, &in, found,
                                                              exchange(s, &out, &in, found))
                                            : session_leave(s, session_raise(s, comm, &error));
    free(out.buffer);
    return result;
}
