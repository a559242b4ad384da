/* The public calls on requests. One request is a list of one. */
#include "mpi/runtime/request.h"

typedef struct {
    int n;
    collsim_request *list;
    process *self;
    collsim_error error;
} request_list;

static bool open_list(request_list *l, const char *routine, int n, collsim_request *list)
{
    *l = (request_list){n, list, .error.routine = routine};
    if (n < 0)
        return error_set(&l->error, MPI_ERR_COUNT, "the list has %d requests", n);
    l->self = process_self(&l->error);
    return l->self && (n == 0 || is_given(list, "request", &l->error));
}

static bool is_at(collsim_request r, request_stage stage)
{
    return r && r->stage == stage;
}

static int first_at(const request_list *l, request_stage stage)
{
    for (int i = 0; i < l->n; i++)
        if (is_at(l->list[i], stage))
            return i;
    return MPI_UNDEFINED;
}

typedef bool condition(const request_list *l);

static bool all_are_ready(const request_list *l)
{
    return first_at(l, REQUEST_OPEN) == MPI_UNDEFINED;
}

static bool one_is_ready(const request_list *l)
{
    return first_at(l, REQUEST_COMPLETE) != MPI_UNDEFINED || all_are_ready(l);
}

static bool wait_until(request_list *l, condition *holds)
{
    while (!holds(l))
        if (!progress_wait(l->self, NULL, &l->error))
            return false;
    return true;
}

static bool test_whether(request_list *l, condition *holds, bool *done)
{
    if (!is_given(done, "done", &l->error))
        return false;
    *done = (holds(l) ? progress_sweep : progress_poll)(l->self, &l->error) && holds(l);
    return *done;
}

/* Ends a complete request: fills in `status`, and returns its value. */
static void *retire(request_list *l, int index, collsim_status *status)
{
    collsim_request r = l->list[index];
    void *value = r->value;

    *status = r->status;
    status->error = r->error.code;
    if (l->error.code == MPI_SUCCESS && r->error.code != MPI_SUCCESS)
        l->error = r->error;
    r->stage = REQUEST_INACTIVE;
    if (!r->persistent) {
        request_free(r);
        l->list[index] = NULL;
    }
    return value;
}

static int report_first(request_list *l, void **value, collsim_status *status)
{
    int index = first_at(l, REQUEST_COMPLETE);
    collsim_status found = EMPTY_STATUS;
    void *delivered = index == MPI_UNDEFINED ? NULL : retire(l, index, &found);

    if (value)
        *value = delivered;
    if (status)
        *status = found;
    return index;
}

static void report_each(request_list *l, collsim_callback *callback, void *state)
{
    for (int i = 0; i < l->n; i++) {
        if (!is_at(l->list[i], REQUEST_COMPLETE))
            continue;

        collsim_status status;
        void *value = retire(l, i, &status);
        if (callback)
            callback(value, &status, state);
    }
}

/* Moves the active requests to the front, and counts them. A callback that calls the library may
 * have let some complete; they stay pending until they are reported. */
static int partition(request_list *l)
{
    int pending = 0;

    for (int i = 0; i < l->n; i++) {
        collsim_request r = l->list[i];
        if (r && r->stage != REQUEST_INACTIVE) {
            l->list[i] = l->list[pending];
            l->list[pending++] = r;
        }
    }
    return pending;
}

int collsim_request_wait(collsim_request *request, collsim_status *status)
{
    request_list l;

    if (open_list(&l, __func__, 1, request) && wait_until(&l, all_are_ready))
        report_first(&l, NULL, status);
    return error_report(&l.error);
}

int collsim_request_test(collsim_request *request, bool *done, collsim_status *status)
{
    request_list l;

    if (open_list(&l, __func__, 1, request) && test_whether(&l, all_are_ready, done))
        report_first(&l, NULL, status);
    return error_report(&l.error);
}

static bool is_inactive(collsim_request r, collsim_error *error)
{
    return is_at(r, REQUEST_INACTIVE) || error_set(error, MPI_ERR_REQUEST, "the request is %s",
                                                   r ? "still active; wait for it first" : "NULL");
}

int collsim_request_start(collsim_request request)
{
    collsim_error error = {.routine = __func__};

    if (is_inactive(request, &error)) {
        if (request->error.code != MPI_SUCCESS)
            return error_report(&request->error);
        request_begin(request);
    }
    return error_report(&error);
}

int collsim_request_free(collsim_request *request)
{
    collsim_error error = {.routine = __func__};

    if (is_given(request, "request", &error) && (!*request || is_inactive(*request, &error))) {
        request_free(*request);
        *request = NULL;
    }
    return error_report(&error);
}

int collsim_requests_wait_any(int n, collsim_request list[], int *index, void **value,
                              collsim_status *status)
{
    request_list l;

    if (open_list(&l, __func__, n, list) && is_given(index, "index", &l.error) &&
        wait_until(&l, one_is_ready))
        *index = report_first(&l, value, status);
    return error_report(&l.error);
}

int collsim_requests_test_any(int n, collsim_request list[], bool *done, int *index, void **value,
                              collsim_status *status)
{
    request_list l;

    if (open_list(&l, __func__, n, list) && is_given(index, "index", &l.error))
        *index =
            test_whether(&l, one_is_ready, done) ? report_first(&l, value, status) : MPI_UNDEFINED;
    return error_report(&l.error);
}

int collsim_requests_wait_all(int n, collsim_request list[], collsim_callback *callback,
                              void *state)
{
    request_list l;

    if (open_list(&l, __func__, n, list) && wait_until(&l, all_are_ready))
        report_each(&l, callback, state);
    return error_report(&l.error);
}

int collsim_requests_test_all(int n, collsim_request list[], bool *done, collsim_callback *callback,
                              void *state)
{
    request_list l;

    if (open_list(&l, __func__, n, list) && test_whether(&l, all_are_ready, done))
        report_each(&l, callback, state);
    return error_report(&l.error);
}

int collsim_requests_wait_some(int n, collsim_request list[], int *first_completed,
                               collsim_callback *callback, void *state)
{
    request_list l;

    if (open_list(&l, __func__, n, list) &&
        is_given(first_completed, "first_completed", &l.error) && wait_until(&l, one_is_ready) &&
        progress_sweep(l.self, &l.error)) {
        report_each(&l, callback, state);
        *first_completed = partition(&l);
    }
    return error_report(&l.error);
}

int collsim_requests_test_some(int n, collsim_request list[], int *first_completed,
                               collsim_callback *callback, void *state)
{
    request_list l;
    bool any;

    if (open_list(&l, __func__, n, list) &&
        is_given(first_completed, "first_completed", &l.error)) {
        if (test_whether(&l, one_is_ready, &any))
            report_each(&l, callback, state);
        *first_completed = partition(&l);
    }
    return error_report(&l.error);
}
