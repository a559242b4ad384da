#include "mpi/runtime/message.h"

#include "collsim/message.h"
#include "mpi/runtime/datatype.h"
#include "schedule/schedule.h"

typedef struct {
    struct collsim_request_state request;
    envelope envelope;
    payload data;
    size_t bytes;
    bool blocking;
    MPI_Request transfer;
} message;

context *envelope_check(envelope e, collsim_error *error)
{
    context *c = context_find(e.comm, error);
    bool receiving = e.direction == RECEIVING;

    if (!c)
        return NULL;
    if (e.peer != MPI_PROC_NULL && !(receiving && e.peer == MPI_ANY_SOURCE) &&
        !is_rank(e.peer, c->size, receiving ? "source" : "destination", MPI_ERR_RANK, error))
        return NULL;
    if ((e.tag < 0 || e.tag > c->largest_tag) && !(receiving && e.tag == MPI_ANY_TAG)) {
        error_set(error, MPI_ERR_TAG, "the tag is %d, but tags are 0 to %d", e.tag, c->largest_tag);
        return NULL;
    }
    return c;
}

void status_set_received(collsim_request r, const MPI_Status *status)
{
    int bytes = 0;

    PMPI_Get_count(status, MPI_BYTE, &bytes);
    r->status = (collsim_status){status->MPI_SOURCE, status->MPI_TAG, .bytes = bytes};
}

static bool begin(collsim_request r)
{
    message *m = (message *)r;
    payload d = m->data;
    envelope e = m->envelope;
    MPI_Comm user_comm = r->context->user_comm;

    if (e.peer == MPI_PROC_NULL) {
        r->status.source = MPI_PROC_NULL;
        return false;
    }
    r->awaited = &m->transfer;
    r->awaited_count = 1;
    if (e.direction == RECEIVING)
        return mpi_ok(PMPI_Irecv(r->value, d.count, d.type, e.peer, e.tag, user_comm, &m->transfer),
                      &r->error);

    bool blocks = m->blocking && !r->context->process->open;
    int result = mpi_backend_send(d.address, d.count, d.type, e.peer, e.tag, user_comm,
                                  SEND_STANDARD, NULL, blocks ? NULL : &m->transfer);
    return mpi_ok(result, &r->error) && !blocks;
}

static bool resume(collsim_request r, MPI_Request *finished, const MPI_Status *status)
{
    const message *m = (const message *)r;

    if (!finished)
        transfer_abandon(r->awaited, m->envelope.direction == RECEIVING);
    if (!finished || m->envelope.direction == SENDING)
        return false;
    status_set_received(r, status);
    if (m->data.exact && r->status.bytes != m->bytes)
        error_set(&r->error, MPI_ERR_COUNT, "rank %d sent %zu bytes, but the content has %zu",
                  r->status.source, r->status.bytes, m->bytes);
    return false;
}

static const request_kind message_kind = {begin, resume, NULL};

static bool measure(payload data, const context *c, size_t *bytes, collsim_error *error)
{
    datatype type;

    if (!datatype_describe(&type, data.type, c->inner, error))
        return false;
    if (data.count < 0 || (type.size > 0 && data.count > MAX_MESSAGE_BYTES / type.size))
        return error_set(error, MPI_ERR_COUNT, "the count is %d, but a message holds 0 to 2047 MiB",
                         data.count);
    *bytes = data.count * type.size;
    return *bytes == 0 || !datatype_lies_at_null(&type, data.address) ||
           error_set(error, MPI_ERR_BUFFER, "the buffer is NULL");
}

static collsim_request message_new(payload data, envelope e, bool blocking, collsim_error *error)
{
    context *c = envelope_check(e, error);
    size_t bytes = 0;

    if (!c || !measure(data, c, &bytes, error))
        return NULL;

    message *m = request_new(&message_kind, sizeof *m, c, error);
    if (!m)
        return NULL;
    *m = (message){m->request, e, data, bytes, blocking, MPI_REQUEST_NULL};
    m->request.value = e.direction == RECEIVING ? (void *)data.address : NULL;
    return &m->request;
}

int message_run(const char *routine, payload data, envelope e, collsim_status *status)
{
    collsim_error error = {.routine = routine};
    collsim_request r = message_new(data, e, true, &error);

    return r ? request_run(r, status) : error_report(&error);
}

int message_start(const char *routine, payload data, envelope e, collsim_request *result)
{
    collsim_error error = {.routine = routine};

    if (request_clear(result, &error) && (*result = message_new(data, e, false, &error)))
        request_begin(*result);
    return error_report(&error);
}

int collsim_send_data(const void *data, int count, MPI_Datatype type, int destination, int tag,
                      MPI_Comm comm)
{
    return message_run(__func__, (payload){data, count, type, false},
                       (envelope){SENDING, destination, tag, comm}, NULL);
}

int collsim_recv_data(void *data, int count, MPI_Datatype type, int source, int tag, MPI_Comm comm,
                      collsim_status *status)
{
    return message_run(__func__, (payload){data, count, type, false},
                       (envelope){RECEIVING, source, tag, comm}, status);
}

int collsim_isend_data(const void *data, int count, MPI_Datatype type, int destination, int tag,
                       MPI_Comm comm, collsim_request *request)
{
    return message_start(__func__, (payload){data, count, type, false},
                         (envelope){SENDING, destination, tag, comm}, request);
}

int collsim_irecv_data(void *data, int count, MPI_Datatype type, int source, int tag, MPI_Comm comm,
                       collsim_request *request)
{
    return message_start(__func__, (payload){data, count, type, false},
                         (envelope){RECEIVING, source, tag, comm}, request);
}
