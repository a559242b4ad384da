#include "mpi/runtime/transport.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* An open transfer. */
struct open_message {
    const step *step;
    char *packed; /* the ranges of a list, back to back */
};

static char *locate(const transport *t, collsim_range range)
{
    if (range.buffer == COLLSIM_NOWHERE)
        return NULL;

    char *base = range.buffer == COLLSIM_INPUT    ? t->binding->in.data
                 : range.buffer == COLLSIM_OUTPUT ? t->binding->out.data
                                                  : t->scratch;
    return base + range.offset * t->binding->call.element_size;
}

static bool add_slots(transport *t, int slots)
{
    free(t->transfers);
    free(t->messages);
    t->slots = 0;
    t->transfers = malloc(slots * sizeof(MPI_Request));
    t->messages = calloc(slots, sizeof *t->messages);
    if (!t->transfers || !t->messages)
        return false;
    while (t->slots < slots)
        t->transfers[t->slots++] = MPI_REQUEST_NULL;
    return true;
}

static outcome prepare(executor *e)
{
    transport *t = (transport *)e;
    const collsim_schedule *s = e->schedule;
    char *scratch = s->scratch ? realloc(t->scratch, s->scratch * s->call.element_size) : NULL;

    if (scratch)
        t->scratch = scratch;
    if ((s->scratch && !scratch) || (s->slots > t->slots && !add_slots(t, s->slots)))
        return outcome_of(error_no_memory(&t->owner->error));
    mpi_backend_charge(meter_prepare(&t->meter, t->owner->context->process->node, s));
    return OUTCOME_DONE;
}

/* Copies a list's ranges into its packed buffer for a send, or out of it for a receive. */
static void copy_packed(const transport *t, const struct open_message *opened)
{
    const step *message = opened->step;
    char *next = opened->packed;

    for (int i = 0; i < message->items; i++) {
        char *range = locate(t, message->list[i]);
        size_t bytes = message->list[i].count * t->binding->call.element_size;

        if (message->kind == STEP_SEND)
            memcpy(next, range, bytes);
        else
            memcpy(range, next, bytes);
        next += bytes;
    }
}

static void close_message(struct open_message *opened)
{
    free(opened->packed);
    *opened = (struct open_message){0};
}

static int post(transport *t, const step *message, void *data, int bytes)
{
    const context *c = t->owner->context;
    MPI_Request *slot = &t->transfers[message->slot];
    collsim_request open = c->process->open;
    schedule_part part = {t->meter.buffers, step_stream(t->executor.schedule, message), 0};
    int tag = t->tag + 2 * part.stream.tag + mpi_backend_may_overtake(bytes);

    if (message->kind == STEP_RECV)
        return PMPI_Irecv(data, bytes, MPI_BYTE, message->peer, tag, c->inner, slot);

    /* MPI_Send would hold up any other request. */
    bool alone = !open || (open == t->owner && !open->next_open);
    bool blocks = message->blocking && t->blocking && alone && !c->process->yield;
    int result = mpi_backend_send(data, bytes, MPI_BYTE, message->peer, tag, c->inner,
                                  SEND_STANDARD, &part, blocks ? NULL : slot);

    if (blocks)
        close_message(&t->messages[message->slot]);
    return result;
}

static outcome transfer(executor *e, const step *message)
{
    transport *t = (transport *)e;
    collsim_error *error = &t->owner->error;
    struct open_message *opened = &t->messages[message->slot];
    int64_t bytes = step_bytes(e->schedule, message);
    void *data;

    if (bytes > MAX_MESSAGE_BYTES)
        return outcome_of(error_set(error, MPI_ERR_TYPE, "one item is too long for a message"));
    opened->step = message;
    if (message->payload == PAYLOAD_SIZES) {
        data = message->sizes;
    } else if (message->payload == PAYLOAD_RANGE) {
        data = locate(t, message->kind == STEP_SEND ? step_source(message) : step_target(message));
    } else {
        if (!(data = opened->packed = malloc(bytes)))
            return outcome_of(error_no_memory(error));
        if (message->kind == STEP_SEND)
            copy_packed(t, opened);
    }
    mpi_backend_charge(meter_step(&t->meter, e->schedule, message));
    return outcome_of(mpi_ok(post(t, message, data, (int)bytes), error));
}

static outcome await(executor *e, const step *wait)
{
    transport *t = (transport *)e;
    MPI_Request *window = t->transfers + wait->slot;
    int open = 0;

    for (int i = 0; i < wait->slots && open <= wait->keep; i++)
        open += window[i] != MPI_REQUEST_NULL;
    t->owner->awaited = wait->stream ? t->transfers : window; /* any stream's may end first */
    t->owner->awaited_count = wait->stream ? t->slots : wait->slots;
    return open > wait->keep ? OUTCOME_BLOCKED : OUTCOME_DONE;
}

static outcome work(executor *e, const step *task)
{
    transport *t = (transport *)e;
    const char *source = locate(t, step_source(task));
    char *target = locate(t, step_target(task));
    int64_t bytes = step_bytes(e->schedule, task);

    mpi_backend_charge(meter_step(&t->meter, e->schedule, task));
    if (task->kind == STEP_COPY) {
        memmove(target, source, bytes);
        return OUTCOME_DONE;
    }
    return outcome_of(
        reducer_apply(&t->binding->reducer, source, target, task->count, &t->owner->error));
}

const backend transport_backend = {prepare, transfer, await, work};

bool transport_arrive(transport *t, const MPI_Request *finished, const MPI_Status *status)
{
    struct open_message *opened = &t->messages[finished - t->transfers];
    const step *message = opened->step;

    if (message->kind == STEP_RECV) {
        int64_t expected = step_bytes(t->executor.schedule, message);
        int bytes;

        PMPI_Get_count(status, MPI_BYTE, &bytes);
        if (bytes != expected)
            return error_set(&t->owner->error, MPI_ERR_COUNT,
                             "rank %d sent %d bytes where %" PRId64 " were expected; do all ranks "
                             "make the same call?",
                             message->peer, bytes, expected);
        if (opened->packed)
            copy_packed(t, opened);
        mpi_backend_charge(meter_arrival(&t->meter, t->executor.schedule, message));
    }
    close_message(opened);
    return true;
}

bool transport_abandon(transport *t)
{
    bool sending = false;

    for (int slot = 0; slot < t->slots; slot++) {
        if (t->transfers[slot] == MPI_REQUEST_NULL)
            continue;

        bool is_receive = t->messages[slot].step->kind == STEP_RECV;
        transfer_abandon(&t->transfers[slot], is_receive);
        sending |= !is_receive;
    }
    return sending;
}

void transport_close(transport *t)
{
    for (int slot = 0; slot < t->slots; slot++)
        close_message(&t->messages[slot]);
    free(t->messages);
    free(t->transfers);
    free(t->scratch);
}
