#include "job/local.h"

#include "base/children.h"
#include "job/memory.h"
#include "job/worker.h"

#include <math.h>

enum {
    MAX_LOSSES = 2,         /* a killed cell is tried once more, alone */
    POLL_MILLISECONDS = 200 /* between updates of the progress, and checks for interrupts */
};

static worker workers[MAX_CHILDREN];

typedef struct {
    batch *batch;
    const GPtrArray *queue;
    unsigned started;
    int jobs, busy;
    double free_bytes; /* bytes that no running cell is expected to take */
    task **running;    /* [worker] */
} dispatcher;

static void stop_workers(void)
{
    for (int i = 0; i < MAX_CHILDREN; i++)
        worker_stop(&workers[i], false);
}

static double memory_of(const dispatcher *s, const task *t)
{
    int64_t limit = s->batch->options->limits.bytes;
    return fmin(memory_needed(t->first), limit ? (double)limit : INFINITY);
}

static bool submit_tasks(dispatcher *s, GError **error)
{
    for (int i = 0; i < s->jobs && s->started < s->queue->len; i++) {
        task *t = s->queue->pdata[s->started];
        if (s->running[i])
            continue;
        if (s->busy && memory_of(s, t) > s->free_bytes) {
            worker_stop(&workers[i], false); /* an idle worker's platform takes memory too */
            continue;
        }
        if (!worker_submit(&workers[i], t->first, s->batch, error))
            return false;
        s->running[i] = t;
        s->free_bytes -= memory_of(s, t);
        s->started++;
        s->busy++;
    }
    return true;
}

static bool collect_answers(dispatcher *s, GError **error)
{
    g_autofree GPollFD *sockets = g_new(GPollFD, s->jobs);

    for (int i = 0; i < s->jobs; i++)
        sockets[i] = (GPollFD){.fd = s->running[i] ? workers[i].socket : -1, .events = G_IO_IN};
    g_poll(sockets, s->jobs, POLL_MILLISECONDS);

    for (int i = 0; i < s->jobs; i++) {
        task *t = s->running[i];
        job_result answer;
        if (!t || !sockets[i].revents || !worker_collect(&workers[i], &answer))
            continue;
        s->running[i] = NULL;
        s->free_bytes += memory_of(s, t);
        s->busy--;
        if (!batch_answer(s->batch, t, answer, MAX_LOSSES, error))
            return false;
    }
    return true;
}

static bool run_remaining(batch *b, int jobs, GError **error)
{
    g_autoptr(GPtrArray) queue = batch_remaining(b);
    g_autofree task **running = g_new0(task *, jobs);
    dispatcher s = {b, queue, .jobs = jobs, .free_bytes = memory_available("/"),
                    .running = running};
    bool ok = true;

    while (ok && (s.busy || s.started < queue->len)) {
        batch_show_progress(b, "simulating");
        ok = submit_tasks(&s, error) && collect_answers(&s, error) && batch_may_go_on(error);
    }
    for (int i = 0; i < jobs; i++)
        if (running[i])
            worker_stop(&workers[i], true);
    return ok;
}

bool local_run(batch *b, GError **error)
{
    static bool registered;

    registered = registered || atexit(stop_workers) == 0;
    if (!run_remaining(b, MIN(b->options->jobs, MAX_CHILDREN), error))
        return false;
    if (b->finished == b->tasks->len)
        return true;

    /* What was killed, most likely for lack of memory, gets the machine to itself. */
    stop_workers();
    return run_remaining(b, 1, error);
}
