#include "mpi/runtime/value_backend.h"

#include "mpi/runtime/value_type.h"
#include "mpi/runtime/variable_message.h"
#include "schedule/call.h"
#include "schedule/executor.h"

#include <stdlib.h>
#include <string.h>

/* In a message each value is preceded by its length, or by this if the value is missing. */
#define MISSING SIZE_MAX

typedef struct {
    collsim_request request;
    const step *step;
} open_transfer;

typedef struct {
    executor executor;
    context *context;
    value_operator op;
    collsim_bytes *buffers[COLLSIM_SCRATCH + 1];
    int tag;
    open_transfer *transfers; /* [slot] */
    collsim_error *error;
    collsim_error deferred_error; /* does not stop the schedule, and is reported at its end */
} value_backend;

/* Walks over the cells of a message. */
typedef struct {
    const value_backend *backend;
    const step *message;
    int range;
    int64_t index;
} cursor;

static collsim_bytes *cell_at(const value_backend *self, collsim_range range, int64_t index)
{
    return &self->buffers[range.buffer][range.offset + index];
}

static collsim_bytes *next_cell(cursor *at)
{
    const step *m = at->message;

    if (m->payload == PAYLOAD_RANGE)
        return cell_at(at->backend, m->kind == STEP_SEND ? step_source(m) : step_target(m),
                       at->index++);
    if (at->index == m->list[at->range].count) {
        at->range++;
        at->index = 0;
    }
    return cell_at(at->backend, m->list[at->range], at->index++);
}

static void replace(collsim_bytes *cell, collsim_bytes content)
{
    free(cell->data);
    *cell = content;
}

static void fill(value_backend *self, collsim_bytes *cell, const void *data, size_t length)
{
    void *copy = data ? bytes_copy(data, length) : NULL;

    if (data && !copy)
        error_no_memory(&self->deferred_error);
    replace(cell, (collsim_bytes){copy, copy ? length : 0});
}

/* Writes a message's values, unless `bytes` is NULL; returns their length. */
static size_t encode(const value_backend *self, const step *message, char *bytes)
{
    cursor at = {self, message, 0, 0};
    size_t used = 0;

    for (int64_t i = 0; i < message->count; i++) {
        const collsim_bytes *cell = next_cell(&at);
        size_t length = cell->data ? cell->length : MISSING;

        if (bytes)
            memcpy(bytes + used, &length, sizeof length);
        if (bytes && cell->data)
            memcpy(bytes + used + sizeof length, cell->data, length);
        used += sizeof length + cell->length;
    }
    return used;
}

static bool decode(value_backend *self, const step *message, collsim_bytes body)
{
    cursor at = {self, message, 0, 0};
    const char *next = body.data, *end = next + body.length;
    int64_t found = 0;

    for (size_t length; found < message->count && end - next >= (ptrdiff_t)sizeof length; found++) {
        memcpy(&length, next, sizeof length);
        next += sizeof length;
        if (length != MISSING && length > (size_t)(end - next))
            break;
        fill(self, next_cell(&at), length == MISSING ? NULL : next, length);
        next += length == MISSING ? 0 : length;
    }
    return (found == message->count && next == end) ||
           error_set(
               self->error, MPI_ERR_COUNT,
               "rank %d sent other values than were expected; do all ranks make the same call?",
               message->peer);
}

static outcome prepare(executor *e)
{
    value_backend *self = (value_backend *)e;

    self->transfers = calloc(e->schedule->slots + 1, sizeof *self->transfers);
    return outcome_of(self->transfers || error_no_memory(self->error));
}

static outcome transfer(executor *e, const step *message)
{
    value_backend *self = (value_backend *)e;
    envelope to = {message->kind == STEP_SEND ? SENDING : RECEIVING, message->peer, self->tag,
                   self->context->inner};
    collsim_bytes body = {0};

    if (to.direction == SENDING) {
        if (!(body.data = malloc(encode(self, message, NULL) + 1)))
            return outcome_of(error_no_memory(self->error));
        body.length = encode(self, message, body.data);
    }

    collsim_request request = variable_message_new(self->context, to, body, self->error);
    if (request)
        request_begin(request);
    self->transfers[message->slot] = (open_transfer){request, message};
    return outcome_of(request);
}

static bool finish(value_backend *self, open_transfer *transfer_slot)
{
    collsim_request request = transfer_slot->request;
    bool ok = request->error.code == MPI_SUCCESS;

    if (!ok)
        *self->error = request->error;
    else if (transfer_slot->step->kind == STEP_RECV)
        ok = decode(self, transfer_slot->step, variable_message_body(request));
    request_free(request);
    transfer_slot->request = NULL;
    return ok;
}

static outcome await(executor *e, const step *wait)
{
    value_backend *self = (value_backend *)e;
    open_transfer *window = self->transfers + wait->slot;
    int open = 0;

    for (int i = 0; i < wait->slots; i++) {
        if (window[i].request && window[i].request->stage == REQUEST_COMPLETE &&
            !finish(self, &window[i]))
            return OUTCOME_FAILED;
        open += window[i].request != NULL;
    }
    return open > wait->keep ? OUTCOME_BLOCKED : OUTCOME_DONE;
}

/* The packed result of the program's function; without data if there is none. */
static collsim_bytes combine(value_backend *self, collsim_bytes left, collsim_bytes right)
{
    const collsim_type *type = self->op.type;
    collsim_bytes packed = {0};
    char *values = calloc(3, type->size);

    if (!values) {
        error_no_memory(&self->deferred_error);
        return packed;
    }

    void *a = values, *b = values + type->size, *result = values + 2 * type->size;
    bool has_a = left.data && value_unpack(type, left, a, &self->deferred_error);
    bool has_b = right.data && value_unpack(type, right, b, &self->deferred_error);
    if (has_a && has_b && self->op.function(a, b, result, self->op.state)) {
        value_pack(type, result, &packed, &self->deferred_error);
        value_release(type, result);
    } else if (has_a && has_b) {
        error_set(&self->deferred_error, MPI_ERR_OP, "the reduction's function returned false");
    }
    if (has_a)
        value_release(type, a);
    if (has_b)
        value_release(type, b);
    free(values);
    return packed;
}

static outcome work(executor *e, const step *task)
{
    value_backend *self = (value_backend *)e;
    bool backwards = task->offset > task->source_offset; /* the ranges of a copy may overlap */
    int64_t bytes = 0;

    for (int64_t n = 0; n < task->count; n++) {
        int64_t i = backwards ? task->count - 1 - n : n;
        const collsim_bytes *source = cell_at(self, step_source(task), i);
        collsim_bytes *target = cell_at(self, step_target(task), i);

        if (task->kind == STEP_COPY)
            fill(self, target, source->data, source->length);
        else
            replace(target, combine(self, *source, *target));
        bytes += (int64_t)target->length;
    }
    /* What the function of a reduction computes is the program's to declare. */
    mpi_backend_charge(copy_work(self->context->process->node, bytes));
    return OUTCOME_DONE;
}

static const backend on_values = {prepare, transfer, await, work};

bool value_backend_run(context *c, collsim_schedule *s, collsim_bytes *cells, value_operator op,
                       collsim_error *error)
{
    collsim_bytes *output = cells + call_extent(&s->call, COLLSIM_INPUT);
    value_backend self = {
        .executor = {&on_values, .schedule = s},
        .context = c,
        .op = op,
        .buffers = {NULL, cells, output, output + call_extent(&s->call, COLLSIM_OUTPUT)},
        .tag = context_take_tags(c, TRAFFIC_BLOCKING, 1),
        .error = error,
    };

    while (executor_advance(&self.executor) == OUTCOME_BLOCKED &&
           progress_wait(c->process, NULL, error))
        continue;
    for (int slot = 0; self.transfers && slot < s->slots; slot++)
        request_abandon(self.transfers[slot].request);
    free(self.transfers);
    if (self.deferred_error.code != MPI_SUCCESS)
        error_set(error, self.deferred_error.code, "%s", self.deferred_error.description);
    return error->code == MPI_SUCCESS;
}
