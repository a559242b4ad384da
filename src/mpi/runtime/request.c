#include "mpi/runtime/request.h"

#include <stdlib.h>
#include <string.h>

void *request_new(const request_kind *kind, size_t size, context *c, collsim_error *error)
{
    collsim_request r = calloc(1, size);

    if (!r) {
        error_no_memory(error);
        return NULL;
    }
    r->kind = kind;
    r->context = context_hold(c);
    r->error.routine = error->routine;
    return r;
}

void request_free(collsim_request r)
{
    if (!r)
        return;
    if (r->kind->clear)
        r->kind->clear(r);
    context_release(r->context);
    free(r);
}

bool request_clear(collsim_request *place, collsim_error *error)
{
    if (place)
        *place = NULL;
    return is_given(place, "request", error);
}

/* The link of the rank's list that points to `r`; its end for NULL. */
static collsim_request *link_to(process *self, collsim_request r)
{
    collsim_request *link = &self->open;

    while (*link != r)
        link = &(*link)->next_open;
    return link;
}

void request_begin(collsim_request r)
{
    const interposer_hooks *hooks = r->context->process->hooks;

    if (hooks)
        hooks->begun(r);
    r->status = EMPTY_STATUS;
    r->next_open = NULL;
    own_work_begin(r->context->process);
    r->stage = r->kind->begin(r) ? REQUEST_OPEN : REQUEST_COMPLETE;
    own_work_end(r->context->process);
    if (r->stage == REQUEST_OPEN)
        *link_to(r->context->process, NULL) = r;
}

void request_abandon(collsim_request r)
{
    if (r && r->stage == REQUEST_OPEN) {
        error_set(&r->error, MPI_ERR_PENDING, "the request was given up after an error");
        r->kind->resume(r, NULL, NULL);
        *link_to(r->context->process, r) = r->next_open;
    }
    request_free(r);
}

int request_run(collsim_request r, collsim_status *status)
{
    request_begin(r);

    int code = collsim_request_wait(&r, status);
    request_abandon(r); /* NULL, unless the engine failed */
    return code;
}

void transfer_abandon(MPI_Request *transfer, bool is_receive)
{
    if (*transfer == MPI_REQUEST_NULL)
        return;
    if (is_receive) {
        mpi_backend_catch_up();
        PMPI_Cancel(transfer);
        PMPI_Wait(transfer, MPI_STATUS_IGNORE);
    }
    if (*transfer != MPI_REQUEST_NULL)
        mpi_backend_request_free(transfer);
}

static void resume(collsim_request r, int index, const MPI_Status *status, int result)
{
    MPI_Request *finished = &r->awaited[index];

    /* Open MPI keeps a request that failed. */
    if (!mpi_ok(result, &r->error))
        transfer_abandon(finished, false);
    if (!r->kind->resume(r, finished, status)) {
        r->stage = REQUEST_COMPLETE;
        *link_to(r->context->process, r) = r->next_open;
    }
}

/* Collects all awaited MPI requests in `self->awaited`, foreign ones last. Returns how many, or
 * -1. */
static int collect_awaited(process *self, const foreign_requests *foreign)
{
    int total = foreign->count, n = 0;

    for (collsim_request r = self->open; r; r = r->next_open)
        total += r->awaited_count;
    if (total > self->awaited_capacity) {
        MPI_Request *grown = reallocarray(self->awaited, 2 * (size_t)total, sizeof(MPI_Request));
        if (!grown)
            return -1;
        self->awaited = grown;
        self->awaited_capacity = 2 * total;
    }
    for (collsim_request r = self->open; r; n += r->awaited_count, r = r->next_open)
        memcpy(self->awaited + n, r->awaited, r->awaited_count * sizeof(MPI_Request));
    for (int i = 0; i < foreign->count; i++)
        self->awaited[n + i] = foreign->requests[i];
    return total;
}

/* Passes the completion of `self->awaited[index]` to its owner. */
static void dispatch_completion(process *self, foreign_requests *foreign, int index,
                                const MPI_Status *status, int result)
{
    MPI_Request left = self->awaited[index];
    collsim_request r = self->open;

    for (; r && index >= r->awaited_count; r = r->next_open)
        index -= r->awaited_count;
    if (r) {
        r->awaited[index] = left;
        resume(r, index, status, result);
    } else if (foreign->requests) {
        foreign->requests[index] = left;
        foreign->index = index;
        foreign->result = result;
        foreign->status = *status;
    }
}

typedef int any_call(int n, MPI_Request *requests, int *index, MPI_Status *status);

/* Whether a transfer completed. */
static bool complete_one(process *self, any_call *any, foreign_requests *foreign,
                         collsim_error *error)
{
    MPI_Status status = {.MPI_ERROR = MPI_SUCCESS};
    int n = collect_awaited(self, foreign), index = MPI_UNDEFINED;

    foreign->index = MPI_UNDEFINED;
    if (n <= 0)
        return n < 0 && error_no_memory(error);

    int result = any(n, self->awaited, &index, &status);
    if (index < 0 || index >= n) {
        mpi_ok(result, error);
        return false;
    }
    self->idle = (poll_backoff){0};
    own_work_begin(self);
    dispatch_completion(self, foreign, index, &status, transfer_result(result, &status));
    own_work_end(self);
    return true;
}

bool progress_wait(process *self, foreign_requests *foreign, collsim_error *error)
{
    foreign_requests none = {0};

    mpi_backend_catch_up();
    if (self->yield) {
        if (!complete_one(self, mpi_backend_test_any, foreign ? foreign : &none, error))
            self->yield();
        return error->code == MPI_SUCCESS;
    }
    if (!complete_one(self, PMPI_Waitany, foreign ? foreign : &none, error) && self->open)
        return error_set(error, MPI_ERR_INTERN, "an open request has no transfer to wait for");
    return error->code == MPI_SUCCESS;
}

static bool complete_ready(process *self, collsim_error *error)
{
    foreign_requests none = {0};
    bool moved = false;

    while (complete_one(self, mpi_backend_test_any, &none, error))
        moved = true;
    return moved;
}

bool progress_sweep(process *self, collsim_error *error)
{
    complete_ready(self, error);
    return error->code == MPI_SUCCESS;
}

bool progress_poll(process *self, collsim_error *error)
{
    if (!complete_ready(self, error))
        mpi_backend_idle(&self->idle);
    return error->code == MPI_SUCCESS;
}
