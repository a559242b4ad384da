#include "mpi/runtime/value_backend.h"

#include "mpi/runtime/value_type.h"
#include "mpi/runtime/variable_message.h"
#include "schedule/call.h"
#include "schedule/executor.h"

#include <stdlib.h>
#include <string.h>

/* In a message each value follows its length, which is this if the value is missing. */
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
    collsim_error setback; /* after which the schedule goes on */
} value_backend;

/* Walks over the cells of a message. */
typedef struct {
    const value_backend *value_backend;
    const step *message;
    int range;
    int64_t index;
} cursor;

static collsim_bytes *cell_at(const value_backend *k, collsim_range range, int64_t index)
{
    return &k->buffers[range.buffer][range.offset + index];
}

static collsim_bytes *next_cell(cursor *at)
{
    const step *m = at->message;

    if (m->payload == PAYLOAD_RANGE)
        return cell_at(at->value_backend, m->kind == STEP_SEND ? step_source(m) : step_target(m),
                       at->index++);
    if (at->index == m->list[at->range].count) {
        at->range++;
        at->index = 0;
    }
    return cell_at(at->value_backend, m->list[at->range], at->index++);
}

static void replace(collsim_bytes *cell, collsim_bytes content)
{
    free(cell->data);
    *cell = content;
}

static void fill(value_backend *k, collsim_bytes *cell, const void *data, size_t length)
{
    void *copy = data ? bytes_copy(data, length) : NULL;

    if (data && !copy)
        error_no_memory(&k->setback);
    replace(cell, (collsim_bytes){copy, copy ? length : 0});
}

/* Writes a message's values, unless `bytes` is NULL; returns their length. */
static size_t encode(const value_backend *k, const step *message, char *bytes)
{
    cursor at = {k, message, 0, 0};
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

static bool decode(value_backend *k, const step *message, collsim_bytes body)
{
    cursor at = {k, message, 0, 0};
    const char *next = body.data, *end = next + body.length;
    int64_t found = 0;

    for (size_t length; found < message->count && end - next >= (ptrdiff_t)sizeof length; found++) {
        memcpy(&length, next, sizeof length);
        next += sizeof length;
        if (length != MISSING && length > (size_t)(end - next))
            break;
        fill(k, next_cell(&at), length == MISSING ? NULL : next, length);
        next += length == MISSING ? 0 : length;
    }
    return (found == message->count && next == end) ||
           error_set(k->error, MPI_ERR_COUNT, "rank %d is in another call", message->peer);
}

static outcome prepare(executor *e)
{
    value_backend *k = (value_backend *)e;

    k->transfers = calloc(e->schedule->slots + 1, sizeof *k->transfers);
    return outcome_of(k->transfers || error_no_memory(k->error));
}

static outcome transfer(executor *e, const step *message)
{
    value_backend *k = (value_backend *)e;
    envelope to = {message->kind == STEP_SEND ? SENDING : RECEIVING, message->peer, k->tag,
                   k->context->inner};
    collsim_bytes body = {0};

    if (to.direction == SENDING) {
        if (!(body.data = malloc(encode(k, message, NULL) + 1)))
            return outcome_of(error_no_memory(k->error));
        body.length = encode(k, message, body.data);
    }

    collsim_request variable_message = variable_message_new(k->context, to, body, k->error);
    if (variable_message)
        request_begin(variable_message);
    k->transfers[message->slot] = (open_transfer){variable_message, message};
    return outcome_of(variable_message);
}

static bool finish(value_backend *k, open_transfer *errand)
{
    collsim_request variable_message = errand->request;
    bool ok = variable_message->error.code == MPI_SUCCESS;

    if (!ok)
        *k->error = variable_message->error;
    else if (errand->step->kind == STEP_RECV)
        ok = decode(k, errand->step, variable_message_body(variable_message));
    request_free(variable_message);
    errand->request = NULL;
    return ok;
}

static outcome await(executor *e, const step *wait)
{
    value_backend *k = (value_backend *)e;
    open_transfer *window = k->transfers + wait->slot;
    int open = 0;

    for (int i = 0; i < wait->slots; i++) {
        if (window[i].request && window[i].request->stage == REQUEST_COMPLETE &&
            !finish(k, &window[i]))
            return OUTCOME_FAILED;
        open += window[i].request != NULL;
    }
    return open > wait->keep ? OUTCOME_BLOCKED : OUTCOME_DONE;
}

/* The packed result of the program's function; without data if there is none. */
static collsim_bytes combine(value_backend *k, collsim_bytes left, collsim_bytes right)
{
    const collsim_type *type = k->op.type;
    collsim_bytes packed = {0};
    char *values = calloc(3, type->size);

    if (!values) {
        error_no_memory(&k->setback);
        return packed;
    }

    void *a = values, *b = values + type->size, *result = values + 2 * type->size;
    bool has_a = left.data && value_unpack(type, left, a, &k->setback);
    bool has_b = right.data && value_unpack(type, right, b, &k->setback);
    if (has_a && has_b && k->op.function(a, b, result, k->op.state)) {
        value_pack(type, result, &packed, &k->setback);
        value_release(type, result);
    } else if (has_a && has_b) {
        error_set(&k->setback, MPI_ERR_OP, "the function failed");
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
    value_backend *k = (value_backend *)e;
    bool backwards = task->offset > task->source_offset; /* the ranges of a copy may overlap */
    int64_t bytes = 0;

    for (int64_t n = 0; n < task->count; n++) {
        int64_t i = backwards ? task->count - 1 - n : n;
        const collsim_bytes *source = cell_at(k, step_source(task), i);
        collsim_bytes *target = cell_at(k, step_target(task), i);

        if (task->kind == STEP_COPY)
            fill(k, target, source->data, source->length);
        else
            replace(target, combine(k, *source, *target));
        bytes += (int64_t)target->length;
    }
    /* What the function of a reduction computes is the program's to declare. */
    mpi_backend_charge(copy_seconds(k->context->process->model, bytes));
    return OUTCOME_DONE;
}

static const backend on_values = {prepare, transfer, await, work};

bool value_backend_run(context *c, collsim_schedule *s, collsim_bytes *cells, value_operator op,
                       collsim_error *error)
{
    collsim_bytes *output = cells + call_extent(&s->call, COLLSIM_INPUT);
    value_backend k = {
        .executor = {&on_values, .schedule = s},
        .context = c,
        .op = op,
        .buffers = {NULL, cells, output, output + call_extent(&s->call, COLLSIM_OUTPUT)},
        .tag = context_take_tag(c, TRAFFIC_BLOCKING),
        .error = error,
    };

    while (executor_advance(&k.executor) == OUTCOME_BLOCKED &&
           progress_wait(c->process, NULL, error))
        continue;
    for (int slot = 0; k.transfers && slot < s->slots; slot++)
        request_abandon(k.transfers[slot].request);
    free(k.transfers);
    if (k.setback.code != MPI_SUCCESS)
        error_set(error, k.setback.code, "%s", k.setback.description);
    return error->code == MPI_SUCCESS;
}
