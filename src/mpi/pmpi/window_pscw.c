/* MPI_Win_post, start, complete and wait, modelled as the empty messages that an MPI sends for
 * them. A post tells each origin that it may start. A complete flushes, and then tells each
 * target. */
#include "mpi/pmpi/backend.h"
#include "mpi/pmpi/window.h"

#include <stdlib.h>

/* The window's ranks of a group's other members, for free(). NULL if one is not in the window. */
static int *others_in(const session *s, const window *w, MPI_Group group, int *count)
{
    int size = 0;

    if (PMPI_Group_size(group, &size) != MPI_SUCCESS)
        return NULL;

    int *ranks = session_resize(s, NULL, size * sizeof *ranks);
    *count = 0;
    for (int i = 0; i < size; i++) {
        PMPI_Group_translate_ranks(group, 1, &i, w->group, &ranks[*count]);
        if (ranks[*count] == MPI_UNDEFINED) {
            free(ranks);
            return NULL;
        }
        *count += ranks[*count] != w->rank;
    }
    return ranks;
}

static void add_signals(session *s, const window *w, signals *open, event_kind kind,
                        const int *peers, int count, int tag)
{
    open->requests = session_resize(s, open->requests, (open->count + count) * sizeof(MPI_Request));
    open->numbers = session_resize(s, open->numbers, (open->count + count) * sizeof(int));
    for (int i = 0; i < count; i++) {
        trace_message empty = {peers[i], tag, 0};
        trace_event e = {.kind = kind, .communicator = w->number, .send = empty, .recv = empty};
        MPI_Request *request = &open->requests[open->count];

        *request = MPI_REQUEST_NULL;
        if (w->simulated && kind == EVENT_SEND)
            mpi_backend_send(NULL, 0, MPI_BYTE, peers[i], tag, w->comm, SEND_STANDARD, NULL,
                             request);
        else if (w->simulated)
            PMPI_Irecv(NULL, 0, MPI_BYTE, peers[i], tag, w->comm, request);
        open->numbers[open->count++] = recorder_post(s->recorder, &e, 0);
    }
}

static void wait_for_signals(session *s, const window *w, signals *open, bool frozen)
{
    for (int i = 0; w->simulated && i < open->count && session_is_busy(s); i++)
        if (open->requests[i] != MPI_REQUEST_NULL)
            pending_await(s, &open->requests[i], MPI_STATUS_IGNORE);
    if (w->simulated && open->count > 0)
        PMPI_Waitall(open->count, open->requests, MPI_STATUSES_IGNORE);
    recorder_wait(s->recorder, open->numbers, open->count, frozen);
    free(open->requests);
    free(open->numbers);
    *open = (signals){0};
}

static bool test_signals(session *s, signals *open)
{
    MPI_Status status;
    bool all = true;

    session_advance(s);
    for (int i = 0; i < open->count; i++) {
        int done = true;

        if (open->requests[i] != MPI_REQUEST_NULL)
            pmpi_backend_test(&open->requests[i], &done, &status);
        all = all && done;
    }
    return all;
}

static int refuse(session *s, MPI_Win win, int code, const char *cause)
{
    collsim_error error = {.routine = s->routine};

    error_set(&error, code, "%s", cause);
    return session_leave(s, window_raise(s, win, &error));
}

#define NOT_IN_WINDOW "the group has a process that is not in the window"

int MPI_Win_post(MPI_Group group, int assertion, MPI_Win win)
{
    session *s = session_enter(__func__);
    window *w = window_use(s, win);
    int count, result = window_is_simulated(w) ? MPI_SUCCESS : PMPI_Win_post(group, assertion, win);

    if (!w || result != MPI_SUCCESS)
        return session_leave(s, window_check(s, win, result));

    int *origins = others_in(s, w, group, &count);
    if (!origins)
        return refuse(s, win, MPI_ERR_GROUP, NOT_IN_WINDOW);
    add_signals(s, w, &w->exposure, EVENT_RECV, origins, count, TAG_COMPLETE);
    if (!(assertion & MPI_MODE_NOCHECK))
        add_signals(s, w, &w->exposure, EVENT_SEND, origins, count, TAG_POST);
    free(origins);
    return session_leave(s, result);
}

int MPI_Win_start(MPI_Group group, int assertion, MPI_Win win)
{
    session *s = session_enter(__func__);
    window *w = window_use(s, win);
    int result = window_is_simulated(w) ? MPI_SUCCESS : PMPI_Win_start(group, assertion, win);
    signals posts = {0};

    if (!w || result != MPI_SUCCESS)
        return session_leave(s, window_check(s, win, result));
    if (w->targets)
        return refuse(s, win, MPI_ERR_RMA_SYNC, "the last MPI_Win_start has no MPI_Win_complete");
    if (!(w->targets = others_in(s, w, group, &w->target_count)))
        return refuse(s, win, MPI_ERR_GROUP, NOT_IN_WINDOW);
    if (!(assertion & MPI_MODE_NOCHECK))
        add_signals(s, w, &posts, EVENT_RECV, w->targets, w->target_count, TAG_POST);
    wait_for_signals(s, w, &posts, false);
    return session_leave(s, result);
}

int MPI_Win_complete(MPI_Win win)
{
    session *s = session_enter(__func__);
    window *w = window_use(s, win);
    int result = window_is_simulated(w) ? MPI_SUCCESS : PMPI_Win_complete(win);
    signals completions = {0};

    if (!w || result != MPI_SUCCESS)
        return session_leave(s, window_check(s, win, result));
    if (!w->targets)
        return refuse(s, win, MPI_ERR_RMA_SYNC, "there was no MPI_Win_start");
    window_perform(s, w, (one_sided_call){ONE_SIDED_FLUSH, ALL_TARGETS, 0});
    add_signals(s, w, &completions, EVENT_SEND, w->targets, w->target_count, TAG_COMPLETE);
    wait_for_signals(s, w, &completions, false);
    free(w->targets);
    w->targets = NULL;
    return session_leave(s, result);
}

int MPI_Win_wait(MPI_Win win)
{
    session *s = session_enter(__func__);
    window *w = window_use(s, win);
    int result = window_is_simulated(w) ? MPI_SUCCESS : PMPI_Win_wait(win);

    if (w && result == MPI_SUCCESS)
        wait_for_signals(s, w, &w->exposure, false);
    return session_leave(s, window_check(s, win, result));
}

int MPI_Win_test(MPI_Win win, int *done)
{
    session *s = session_enter(__func__);
    window *w = window_use(s, win);
    int result = MPI_SUCCESS;

    if (window_is_simulated(w))
        *done = test_signals(s, &w->exposure);
    else
        result = PMPI_Win_test(win, done);
    if (!w || result != MPI_SUCCESS)
        return session_leave(s, window_check(s, win, result));
    if (*done) {
        session_reset_backoff(s);
        recorder_poll_succeeded(s->recorder);
        wait_for_signals(s, w, &w->exposure, true);
    } else {
        pending_poll_failed(s);
    }
    return session_leave(s, result);
}
