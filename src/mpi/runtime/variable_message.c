#include "mpi/runtime/variable_message.h"

#include "base/arith.h"
#include "mpi/runtime/value_type.h"
#include "schedule/schedule.h"

#include <stdlib.h>

enum {
    HEADER_MARK = 0x76616c31
};

typedef struct {
    int64_t length;
    int32_t body_tag, mark;
} header;

typedef struct {
    struct collsim_request_state request; /* awaits the header, and then the body's pieces */
    envelope envelope;
    header header;
    collsim_bytes body;
    const collsim_type *type; /* into which a receive unpacks, if at all */
    int open;                 /* transfers */
} variable_message;

static bool is_receive(const variable_message *m)
{
    return m->envelope.direction == RECEIVING;
}

static bool post(variable_message *m, void *data, int bytes, envelope e)
{
    collsim_request r = &m->request;
    MPI_Request *grown = realloc(r->awaited, (r->awaited_count + 1) * sizeof(MPI_Request));

    if (!grown)
        return error_no_memory(&r->error);
    r->awaited = grown;

    MPI_Request *added = &grown[r->awaited_count];
    if (!mpi_ok(is_receive(m) ? PMPI_Irecv(data, bytes, MPI_BYTE, e.peer, e.tag, e.comm, added)
                              : mpi_backend_send(data, bytes, MPI_BYTE, e.peer, e.tag, e.comm,
                                                 SEND_STANDARD, NULL, added),
                &r->error))
        return false;
    r->awaited_count++;
    m->open++;
    return true;
}

static bool post_body(variable_message *m, int peer)
{
    envelope e = {m->envelope.direction, peer, m->header.body_tag, m->request.context->inner};

    for (int64_t done = 0; done < m->header.length; done += MAX_MESSAGE_BYTES)
        if (!post(m, (char *)m->body.data + done,
                  (int)min64(MAX_MESSAGE_BYTES, m->header.length - done), e))
            return false;
    return true;
}

static bool give_up(variable_message *m)
{
    for (int i = 0; i < m->request.awaited_count; i++)
        transfer_abandon(&m->request.awaited[i], is_receive(m));
    if (!is_receive(m))
        m->body.data = NULL; /* the peer may still read it */
    return false;
}

static bool begin(collsim_request r)
{
    variable_message *m = (variable_message *)r;

    if (m->envelope.peer == MPI_PROC_NULL) {
        r->status.source = MPI_PROC_NULL;
        return false;
    }
    if (!is_receive(m))
        m->header = (header){(int64_t)m->body.length,
                             context_take_tags(r->context, TRAFFIC_BODY, 1), HEADER_MARK};
    return (post(m, &m->header, sizeof m->header, m->envelope) &&
            (is_receive(m) || post_body(m, m->envelope.peer))) ||
           give_up(m);
}

static bool accept_header(variable_message *m, const MPI_Status *status)
{
    collsim_request r = &m->request;

    status_set_received(r, status);
    if (r->status.bytes != sizeof m->header || m->header.mark != HEADER_MARK ||
        m->header.length < 0)
        return error_set(&r->error, MPI_ERR_TYPE, "what rank %d sent with tag %d is not a value",
                         r->status.source, r->status.tag);
    r->status.bytes = m->body.length = m->header.length;
    if (!(m->body.data = malloc(m->body.length + 1)))
        return error_no_memory(&r->error);
    return post_body(m, r->status.source);
}

static bool resume(collsim_request r, MPI_Request *finished, const MPI_Status *status)
{
    variable_message *m = (variable_message *)r;

    if (r->error.code != MPI_SUCCESS ||
        (is_receive(m) && finished == r->awaited && !accept_header(m, status)))
        return give_up(m);
    if (--m->open == 0 && m->type)
        value_unpack(m->type, m->body, r->value, &r->error);
    return m->open > 0;
}

static void clear(collsim_request r)
{
    free(r->awaited);
    free(variable_message_body(r).data);
}

static const request_kind kind = {begin, resume, clear};

collsim_request variable_message_new(context *c, envelope e, collsim_bytes body,
                                     collsim_error *error)
{
    variable_message *m = request_new(&kind, sizeof *m, c, error);

    if (!m) {
        free(body.data);
        return NULL;
    }
    m->envelope = e;
    m->body = body;
    return &m->request;
}

collsim_bytes variable_message_body(collsim_request r)
{
    return ((const variable_message *)r)->body;
}

static collsim_request value_request_new(const void *value, const collsim_type *type, envelope e,
                                         collsim_error *error)
{
    context *c = envelope_check(e, error);
    collsim_bytes body = {0};

    if (!c || !type_check(type, error) || !is_given(value, "value", error) ||
        (e.direction == SENDING && !value_pack(type, value, &body, error)))
        return NULL;
    e.comm = c->user_comm;

    collsim_request r = variable_message_new(c, e, body, error);
    if (r && e.direction == RECEIVING) {
        ((variable_message *)r)->type = type;
        r->value = (void *)value;
    }
    return r;
}

int variable_message_run(const char *routine, const void *value, const collsim_type *type,
                         envelope e, collsim_status *status)
{
    collsim_error error = {.routine = routine};
    collsim_request r = value_request_new(value, type, e, &error);

    return r ? request_run(r, status) : error_report(&error);
}

static int start_value(const char *routine, const void *value, const collsim_type *type, envelope e,
                       collsim_request *result)
{
    collsim_error error = {.routine = routine};

    if (request_clear(result, &error) && (*result = value_request_new(value, type, e, &error)))
        request_begin(*result);
    return error_report(&error);
}

int collsim_send_value(const void *value, const collsim_type *type, int destination, int tag,
                       MPI_Comm comm)
{
    return variable_message_run(__func__, value, type, (envelope){SENDING, destination, tag, comm},
                                NULL);
}

int collsim_recv_value(void *value, const collsim_type *type, int source, int tag, MPI_Comm comm,
                       collsim_status *status)
{
    return variable_message_run(__func__, value, type, (envelope){RECEIVING, source, tag, comm},
                                status);
}

int collsim_isend_value(const void *value, const collsim_type *type, int destination, int tag,
                        MPI_Comm comm, collsim_request *request)
{
    return start_value(__func__, value, type, (envelope){SENDING, destination, tag, comm}, request);
}

int collsim_irecv_value(void *value, const collsim_type *type, int source, int tag, MPI_Comm comm,
                        collsim_request *request)
{
    return start_value(__func__, value, type, (envelope){RECEIVING, source, tag, comm}, request);
}
