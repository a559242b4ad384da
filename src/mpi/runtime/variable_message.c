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

static bool is_receive(const variable_message *p)
{
    return p->envelope.direction == RECEIVING;
}

static bool post(variable_message *p, void *data, int bytes, envelope e)
{
    collsim_request r = &p->request;
    MPI_Request *grown = realloc(r->awaited, (r->awaited_count + 1) * sizeof(MPI_Request));

    if (!grown)
        return error_no_memory(&r->error);
    r->awaited = grown;

    MPI_Request *added = &grown[r->awaited_count];
    if (!mpi_ok(is_receive(p) ? PMPI_Irecv(data, bytes, MPI_BYTE, e.peer, e.tag, e.comm, added)
                              : PMPI_Isend(data, bytes, MPI_BYTE, e.peer, e.tag, e.comm, added),
                &r->error))
        return false;
    r->awaited_count++;
    p->open++;
    return true;
}

static bool post_body(variable_message *p, int peer)
{
    envelope e = {p->envelope.direction, peer, p->header.body_tag, p->request.context->inner};

    for (int64_t done = 0; done < p->header.length; done += MAX_MESSAGE_BYTES)
        if (!post(p, (char *)p->body.data + done,
                  (int)min64(MAX_MESSAGE_BYTES, p->header.length - done), e))
            return false;
    return true;
}

static bool give_up(variable_message *p)
{
    for (int i = 0; i < p->request.awaited_count; i++)
        transfer_abandon(&p->request.awaited[i], is_receive(p));
    if (!is_receive(p))
        p->body.data = NULL; /* the peer may still read it */
    return false;
}

static bool begin(collsim_request r)
{
    variable_message *p = (variable_message *)r;

    if (p->envelope.peer == MPI_PROC_NULL) {
        r->status.source = MPI_PROC_NULL;
        return false;
    }
    if (!is_receive(p))
        p->header = (header){(int64_t)p->body.length, context_take_tag(r->context, TRAFFIC_BODY),
                             HEADER_MARK};
    return (post(p, &p->header, sizeof p->header, p->envelope) &&
            (is_receive(p) || post_body(p, p->envelope.peer))) ||
           give_up(p);
}

static bool accept_header(variable_message *p, const MPI_Status *status)
{
    collsim_request r = &p->request;

    note_arrival(r, status);
    if (r->status.bytes != sizeof p->header || p->header.mark != HEADER_MARK ||
        p->header.length < 0)
        return error_set(&r->error, MPI_ERR_TYPE, "what rank %d sent with tag %d is not a value",
                         r->status.source, r->status.tag);
    r->status.bytes = p->body.length = p->header.length;
    if (!(p->body.data = malloc(p->body.length + 1)))
        return error_no_memory(&r->error);
    return post_body(p, r->status.source);
}

static bool resume(collsim_request r, MPI_Request *finished, const MPI_Status *status)
{
    variable_message *p = (variable_message *)r;

    if (r->error.code != MPI_SUCCESS ||
        (is_receive(p) && finished == r->awaited && !accept_header(p, status)))
        return give_up(p);
    if (--p->open == 0 && p->type)
        value_unpack(p->type, p->body, r->value, &r->error);
    return p->open > 0;
}

static void clear(collsim_request r)
{
    free(r->awaited);
    free(variable_message_body(r).data);
}

static const request_kind variable_message_kind = {begin, resume, clear};

collsim_request variable_message_new(context *c, envelope e, collsim_bytes body,
                                     collsim_error *error)
{
    variable_message *p = request_new(&variable_message_kind, sizeof *p, c, error);

    if (!p) {
        free(body.data);
        return NULL;
    }
    p->envelope = e;
    p->body = body;
    return &p->request;
}

collsim_bytes variable_message_body(collsim_request r)
{
    return ((const variable_message *)r)->body;
}

static collsim_request variable_message_of_value(const void *value, const collsim_type *type,
                                                 envelope e, collsim_error *error)
{
    context *c = envelope_check(e, error);
    collsim_bytes body = {0};

    if (!c || !type_check(type, error) || !is_given(value, "value", error) ||
        (e.direction == SENDING && !value_pack(type, value, &body, error)))
        return NULL;
    e.comm = c->mail;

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
    collsim_request r = variable_message_of_value(value, type, e, &error);

    return r ? request_run(r, status) : error_report(&error);
}

static int variable_message_start(const char *routine, const void *value, const collsim_type *type,
                                  envelope e, collsim_request *result)
{
    collsim_error error = {.routine = routine};

    if (request_clear(result, &error) &&
        (*result = variable_message_of_value(value, type, e, &error)))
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
    return variable_message_start(__func__, value, type,
                                  (envelope){SENDING, destination, tag, comm}, request);
}

int collsim_irecv_value(void *value, const collsim_type *type, int source, int tag, MPI_Comm comm,
                        collsim_request *request)
{
    return variable_message_start(__func__, value, type, (envelope){RECEIVING, source, tag, comm},
                                  request);
}
