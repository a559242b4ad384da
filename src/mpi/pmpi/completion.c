/* Every form of MPI_Wait and MPI_Test, on any mixture of MPI's requests and our collectives. */
#include "mpi/pmpi/backend.h"
#include "mpi/pmpi/pending.h"

/* The requests of one call. The arrays are kept for the next. */
typedef struct batch {
    session *session;
    MPI_Request *handles;
    int count, capacity;
    pending **entries;
    /* MPI's requests that are still active, as an array for MPI_Waitany and the like: */
    MPI_Request *waiting;
    pending **owners;
    MPI_Status *statuses;
    int *numbers; /* of those reported, in the trace */
    int reported, active;
    bool failed;
    struct batch *next_spare;
} batch;

typedef enum {
    GOAL_ONE,
    GOAL_ALL
} goal;

static void make_room(session *s, batch *b, size_t n)
{
    b->capacity = (int)n;
    b->entries = session_resize(s, b->entries, n * sizeof *b->entries);
    b->waiting = session_resize(s, b->waiting, n * sizeof *b->waiting);
    b->owners = session_resize(s, b->owners, n * sizeof *b->owners);
    b->statuses = session_resize(s, b->statuses, n * sizeof *b->statuses);
    b->numbers = session_resize(s, b->numbers, n * sizeof *b->numbers);
}

static batch *open_batch(const char *routine, int n, MPI_Request *handles)
{
    session *s = session_enter(routine);

    if (n < 0 || (n > 0 && !handles))
        session_fail(s, "the requests are NULL, or their count is negative");
    if (!s->spare_batches)
        *(s->spare_batches = session_resize(s, NULL, sizeof(batch))) = (batch){.session = s};

    batch *b = s->spare_batches;
    s->spare_batches = b->next_spare;
    if (n >= b->capacity)
        make_room(s, b, (size_t)n + 1);
    b->handles = handles;
    b->count = n;
    b->reported = b->active = 0;
    b->failed = false;
    for (int i = 0; i < n; i++) {
        b->entries[i] = pending_find(s, handles[i]);
        b->active += pending_stage_of(b->entries[i]) != PENDING_INACTIVE;
        if (b->entries[i] && b->entries[i]->unmodelled && b->entries[i]->stage == PENDING_ACTIVE)
            recorder_awaits_unmodelled(s->recorder, b->entries[i]->unmodelled);
    }
    return b;
}

static int first_at(const batch *b, pending_stage stage)
{
    for (int i = 0; i < b->count; i++)
        if (pending_stage_of(b->entries[i]) == stage)
            return i;
    return MPI_UNDEFINED;
}

static bool has_reached(const batch *b, goal g)
{
    return first_at(b, PENDING_ACTIVE) == MPI_UNDEFINED ||
           (g == GOAL_ONE && first_at(b, PENDING_DONE) != MPI_UNDEFINED);
}

static bool is_in_mpi(const pending *p)
{
    return p && p->stage == PENDING_ACTIVE && !p->operation;
}

/* Fills `waiting`, and returns its length. Isolated requests are left out, and counted. */
static int collect_active(batch *b, int *isolated)
{
    int n = 0;

    *isolated = 0;
    for (int i = 0; i < b->count; i++) {
        pending *p = b->entries[i];
        if (is_in_mpi(p) && p->isolated) {
            ++*isolated;
        } else if (is_in_mpi(p)) {
            b->owners[n] = p;
            b->waiting[n++] = p->inner;
        }
    }
    return n;
}

static void finish(pending *p, MPI_Request left, const MPI_Status *status, int result)
{
    p->inner = left;
    p->status = *status;
    p->result = transfer_result(result, status);
    p->stage = PENDING_DONE;
}

static void test_isolated(pending *p)
{
    MPI_Status status = p->status;
    int done = false, result = pending_test(p, &done, &status);

    if (done || result != MPI_SUCCESS)
        finish(p, p->inner, &status, result);
}

/* Completes requests without waiting, until the goal is reached or none is ready. */
static void test(batch *b, goal g)
{
    int isolated, n = collect_active(b, &isolated);

    session_advance(b->session);
    for (int i = 0; isolated && i < b->count; i++)
        if (is_in_mpi(b->entries[i]) && b->entries[i]->isolated)
            test_isolated(b->entries[i]);
    for (int left = n; left > 0 && !has_reached(b, g); left--) {
        MPI_Status status = status_empty(MPI_ANY_SOURCE);
        int index = MPI_UNDEFINED, result = mpi_backend_test_any(n, b->waiting, &index, &status);

        if (index == MPI_UNDEFINED)
            break;
        finish(b->owners[index], b->waiting[index], &status, result);
        b->waiting[index] = MPI_REQUEST_NULL;
    }
}

/* Waits for one of `waiting`, or for a step of one of our collectives. */
static void wait_for_one(batch *b, int n)
{
    session *s = b->session;
    foreign_requests waiting = {b->waiting, n, MPI_UNDEFINED,
                                .status = status_empty(MPI_ANY_SOURCE)};

    if (!session_is_busy(s))
        waiting.result = PMPI_Waitany(n, b->waiting, &waiting.index, &waiting.status);
    else
        session_wait(s, &waiting);
    if (waiting.index != MPI_UNDEFINED)
        finish(b->owners[waiting.index], b->waiting[waiting.index], &waiting.status,
               waiting.result);
    else if (waiting.result != MPI_SUCCESS)
        session_fail(s, "MPI cannot wait for these requests");
}

static void wait_together(batch *b, int n)
{
    for (int i = 0; i < n; i++)
        b->statuses[i] = status_empty(MPI_ANY_SOURCE);

    int result = PMPI_Waitall(n, b->waiting, b->statuses);
    for (int i = 0; i < n; i++) {
        int own = mpi_class(result) == MPI_ERR_IN_STATUS ? b->statuses[i].MPI_ERROR : result;
        if (mpi_class(own) != MPI_ERR_PENDING)
            finish(b->owners[i], b->waiting[i], &b->statuses[i], own);
    }
}

/* Only for a rank that has nothing else to advance. */
static void wait_for_all(batch *b, int n)
{
    if (n > 1)
        wait_together(b, n);
    for (int i = 0; i < b->count; i++) {
        pending *p = b->entries[i];
        if (is_in_mpi(p)) {
            p->result = pending_wait(p);
            p->stage = PENDING_DONE;
        }
    }
}

/* A wait or a test counts for a collective while that is among the unfinished requests. */
static void switch_part(const batch *b)
{
    time_part part = PART_POINT_TO_POINT;

    for (int i = 0; session_is_busy(b->session) && i < b->count; i++) {
        pending *p = b->entries[i];
        if (pending_stage_of(p) == PENDING_ACTIVE && p->operation)
            part = pending_time_part(p);
    }
    time_split_switch(&b->session->split, part);
}

static void wait_until(batch *b, goal g)
{
    while (!has_reached(b, g)) {
        int isolated, n = collect_active(b, &isolated);

        switch_part(b);
        if (!session_is_busy(b->session) && (g == GOAL_ALL || n + isolated == 1)) {
            wait_for_all(b, n);
        } else if (!isolated) {
            wait_for_one(b, n);
        } else {
            test(b, g);
            if (!has_reached(b, g))
                session_idle(b->session);
        }
    }
}

static bool poll_whether(batch *b, goal g, goal tested)
{
    switch_part(b);
    test(b, tested);
    if (!has_reached(b, g)) {
        pending_poll_failed(b->session);
        return false;
    }
    if (b->active)
        recorder_poll_succeeded(b->session->recorder);
    return true;
}

/* Hands a request that is done, or inactive, back to the program. */
static int report(batch *b, int index, MPI_Status *status)
{
    pending *p = index == MPI_UNDEFINED ? NULL : b->entries[index];
    MPI_Status found = status_empty(MPI_ANY_SOURCE);

    if (p && pending_stage_of(p) == PENDING_DONE) {
        int number = pending_record(b->session, p);

        pending_retire(b->session, p, &b->handles[index]);
        session_reset_backoff(b->session);
        if (number != UNRECORDED)
            b->numbers[b->reported++] = number;
        found = p->status;
        found.MPI_ERROR = p->result;
        b->failed |= p->result != MPI_SUCCESS;
        pending_release(b->session, p);
        b->entries[index] = NULL;
    }
    if (status != MPI_STATUS_IGNORE)
        *status = found;
    return found.MPI_ERROR;
}

static MPI_Status *status_at(MPI_Status *statuses, int index)
{
    return statuses == MPI_STATUSES_IGNORE ? MPI_STATUS_IGNORE : &statuses[index];
}

static int report_all(batch *b, MPI_Status *statuses)
{
    for (int i = 0; i < b->count; i++)
        report(b, i, status_at(statuses, i));
    return b->failed ? MPI_ERR_IN_STATUS : MPI_SUCCESS;
}

static int report_some(batch *b, int *count, int *indices, MPI_Status *statuses)
{
    *count = b->active ? 0 : MPI_UNDEFINED;
    for (int i = 0; i < b->count; i++) {
        if (pending_stage_of(b->entries[i]) == PENDING_DONE) {
            report(b, i, status_at(statuses, *count));
            indices[(*count)++] = i;
        }
    }
    return b->failed ? MPI_ERR_IN_STATUS : MPI_SUCCESS;
}

static int close_batch(batch *b, int result, bool frozen)
{
    if (!b->active && !frozen)
        pending_record_empty_wait(b->session);
    recorder_wait(b->session->recorder, b->numbers, b->reported, frozen);
    b->next_spare = b->session->spare_batches;
    b->session->spare_batches = b;
    return session_leave(b->session, result);
}

int MPI_Wait(MPI_Request *request, MPI_Status *status)
{
    batch *b = open_batch(__func__, 1, request);

    wait_until(b, GOAL_ALL);
    return close_batch(b, report(b, 0, status), false);
}

int MPI_Waitall(int n, MPI_Request requests[], MPI_Status statuses[])
{
    batch *b = open_batch(__func__, n, requests);

    wait_until(b, GOAL_ALL);
    return close_batch(b, report_all(b, statuses), false);
}

int MPI_Waitany(int n, MPI_Request requests[], int *index, MPI_Status *status)
{
    batch *b = open_batch(__func__, n, requests);

    wait_until(b, GOAL_ONE);
    *index = first_at(b, PENDING_DONE);
    return close_batch(b, report(b, *index, status), b->active > 1);
}

int MPI_Waitsome(int n, MPI_Request requests[], int *count, int indices[], MPI_Status statuses[])
{
    batch *b = open_batch(__func__, n, requests);

    wait_until(b, GOAL_ONE);
    test(b, GOAL_ALL);
    return close_batch(b, report_some(b, count, indices, statuses), b->active > 1);
}

int MPI_Test(MPI_Request *request, int *done, MPI_Status *status)
{
    batch *b = open_batch(__func__, 1, request);

    *done = poll_whether(b, GOAL_ALL, GOAL_ALL);
    return close_batch(b, *done ? report(b, 0, status) : MPI_SUCCESS, true);
}

int MPI_Testall(int n, MPI_Request requests[], int *done, MPI_Status statuses[])
{
    batch *b = open_batch(__func__, n, requests);

    *done = poll_whether(b, GOAL_ALL, GOAL_ALL);
    return close_batch(b, *done ? report_all(b, statuses) : MPI_SUCCESS, true);
}

int MPI_Testany(int n, MPI_Request requests[], int *index, int *done, MPI_Status *status)
{
    batch *b = open_batch(__func__, n, requests);

    *done = poll_whether(b, GOAL_ONE, GOAL_ONE);
    *index = *done ? first_at(b, PENDING_DONE) : MPI_UNDEFINED;
    return close_batch(b, *done ? report(b, *index, status) : MPI_SUCCESS, true);
}

int MPI_Testsome(int n, MPI_Request requests[], int *count, int indices[], MPI_Status statuses[])
{
    batch *b = open_batch(__func__, n, requests);

    poll_whether(b, GOAL_ONE, GOAL_ALL);
    return close_batch(b, report_some(b, count, indices, statuses), true);
}

/* The program may now use the data, so the wait is recorded here. */
int MPI_Request_get_status(MPI_Request request, int *done, MPI_Status *status)
{
    session *s = pmpi_backend_session();

    turn_take(s);

    bool is_known = pending_is_known(s, request);
    turn_end(s);
    if (!is_known)
        return PMPI_Request_get_status(request, done, status);

    batch *b = open_batch(__func__, 1, &request);
    pending *p = b->entries[0];

    *done = poll_whether(b, GOAL_ALL, GOAL_ALL);
    if (*done && status != MPI_STATUS_IGNORE)
        *status = b->active ? p->status : status_empty(MPI_ANY_SOURCE);
    if (*done && b->active && (b->numbers[0] = pending_record(b->session, p)) != UNRECORDED)
        b->reported = 1;
    return close_batch(b, MPI_SUCCESS, true);
}
