/* A probe makes no event: replay waits in the receive that follows. */
#include "mpi/pmpi/handles.h"
#include "mpi/pmpi/pending.h"

#include <stdlib.h>

static void record_probe(session *s, bool found, bool timing_dependent)
{
    if (!found) {
        session_advance(s);
        pending_poll_failed(s);
        return;
    }
    recorder_poll_succeeded(s->recorder);
    s->probed = timing_dependent;
    session_reset_backoff(s);
}

int MPI_Iprobe(int source, int tag, MPI_Comm comm, int *found, MPI_Status *status)
{
    session *s = session_enter(__func__);
    int result = PMPI_Iprobe(source, tag, comm, found, status);

    if (result == MPI_SUCCESS)
        record_probe(s, *found, source != MPI_PROC_NULL);
    return session_leave(s, session_check(s, comm, result));
}

int MPI_Probe(int source, int tag, MPI_Comm comm, MPI_Status *status)
{
    session *s = session_enter(__func__);
    int found = false, result;

    while (!(result = PMPI_Iprobe(source, tag, comm, &found, status)) && !found) {
        session_advance(s);
        session_idle(s);
    }
    record_probe(s, true, source == MPI_ANY_SOURCE || tag == MPI_ANY_TAG);
    return session_leave(s, session_check(s, comm, result));
}

#ifndef SMPI_H /* which has no matched probes */

/* A matched probe takes its message out of the queue, so it is recorded as posting the receive. */
typedef struct {
    uintptr_t handle;
    int number;
} taken_message;

static int claim(session *s, MPI_Message message)
{
    taken_message *taken = handles_find(&s->messages, (uintptr_t)message);
    int number = taken ? taken->number : UNRECORDED;

    if (taken)
        handles_remove(&s->messages, taken);
    free(taken);
    return number;
}

static int probe_and_take(session *s, int source, int tag, MPI_Comm comm, int *found,
                          MPI_Message *message, MPI_Status *status)
{
    MPI_Status own, *seen = status == MPI_STATUS_IGNORE ? &own : status;
    int result = PMPI_Improbe(source, tag, comm, found, message, seen);

    if (result != MPI_SUCCESS || !*found || !s->recorder || source == MPI_PROC_NULL)
        return result;

    const communicator *c = communicator_use(s, comm);
    trace_event e = {.kind = EVENT_RECV,
                     .communicator = c ? c->number : UNRECORDED,
                     .recv = status_message(seen),
                     .frozen = source == MPI_ANY_SOURCE || tag == MPI_ANY_TAG};
    taken_message *taken = session_resize(s, NULL, sizeof *taken);

    claim(s, *message); /* an earlier message of this handle, if an unmodelled call received it */
    recorder_poll_succeeded(s->recorder);
    *taken = (taken_message){(uintptr_t)*message, recorder_post(s->recorder, &e, 0)};
    if (!handles_add(&s->messages, taken))
        session_fail(s, "out of memory");
    return result;
}

int MPI_Improbe(int source, int tag, MPI_Comm comm, int *found, MPI_Message *message,
                MPI_Status *status)
{
    session *s = session_enter(__func__);
    int result = probe_and_take(s, source, tag, comm, found, message, status);

    if (result == MPI_SUCCESS)
        record_probe(s, *found, false);
    return session_leave(s, result);
}

int MPI_Mprobe(int source, int tag, MPI_Comm comm, MPI_Message *message, MPI_Status *status)
{
    session *s = session_enter(__func__);
    int found = false, result;

    while (!(result = probe_and_take(s, source, tag, comm, &found, message, status)) && !found) {
        session_advance(s);
        session_idle(s);
    }
    return session_leave(s, result);
}

int MPI_Mrecv(void *buffer, int count, MPI_Datatype type, MPI_Message *message, MPI_Status *status)
{
    session *s = session_enter(__func__);
    MPI_Request inner;
    int number = claim(s, *message), result = PMPI_Imrecv(buffer, count, type, message, &inner);

    if (result == MPI_SUCCESS)
        result = pending_await(s, &inner, status);
    recorder_wait(s->recorder, &number, number != UNRECORDED, false);
    return session_leave(s, result);
}

int MPI_Imrecv(void *buffer, int count, MPI_Datatype type, MPI_Message *message,
               MPI_Request *request)
{
    session *s = session_enter(__func__);
    pending model = {.event = {.kind = EVENT_RECV, .communicator = UNRECORDED}};
    int number = claim(s, *message);
    int result = PMPI_Imrecv(buffer, count, type, message, &model.inner);

    if (result == MPI_SUCCESS) {
        pending *p = pending_new(s, &model, request);
        pending_begin(s, p, 0);
        p->number = number;
    }
    return session_leave(s, result);
}

#endif
