#include "study/cells/local.h"

#include "base/children.h"
#include "study/cells/memory.h"
#include "study/cells/worker.h"

#include <math.h>

enum {
    MAX_LOSSES = 2 /* among others, and then alone */
};

static worker workers[MAX_CHILDREN];

typedef struct {
    batch *batch;
    const GPtrArray *queue;
    unsigned started;
    int jobs, busy;
    double room;    /* bytes that no running cell is expected to take */
    task **running; /* [worker] */
} shift;

static void dismiss_workers(void)
{
    for (int i = 0; i < MAX_CHILDREN; i++)
        worker_stop(&workers[i], false);
}

static double claim_of(const shift *s, const task *t)
{
    int64_t limit = s->batch->setup->limits.bytes;
    return fmin(memory_needed(t->first), limit ? (double)limit : INFINITY);
}

static bool hand_out(shift *s, GError **error)
{
    for (int i = 0; i < s->jobs && s->started < s->queue->len; i++) {
        task *t = s->queue->pdata[s->started];
        if (s->running[i])
            continue;
        if (s->busy && claim_of(s, t) > s->room) {
            worker_stop(&workers[i], false); /* an idle one holds its platform */
            continue;
        }
        if (!worker_submit(&workers[i], t->first, s->batch, error))
            return false;
        s->running[i] = t;
        s->room -= claim_of(s, t);
        s->started++;
        s->busy++;
    }
    return true;
}

static bool take_in(shift *s, GError **error)
{
    g_autofree GPollFD *sockets = g_new(GPollFD, s->jobs);

    for (int i = 0; i < s->jobs; i++)
        sockets[i] = (GPollFD){.fd = s->running[i] ? workers[i].socket : -1, .events = G_IO_IN};
    g_poll(sockets, s->jobs, -1);

    for (int i = 0; i < s->jobs; i++) {
        task *t = s->running[i];
        json_t *answer = t && sockets[i].revents ? worker_collect(&workers[i]) : NULL;
        if (!answer)
            continue;
        s->running[i] = NULL;
        s->room += claim_of(s, t);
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
    shift s = {b, queue, .jobs = jobs, .room = memory_available("/"), .running = running};
    bool sound = true;

    while (sound && (s.busy || s.started < queue->len)) {
        batch_show_progress(b, "simulating");
        sound = hand_out(&s, error) && take_in(&s, error);
    }
    for (int i = 0; i < jobs; i++)
        if (running[i])
            worker_stop(&workers[i], true);
    return sound;
}

bool local_run(batch *b, GError **error)
{
    static bool hired;

    hired = hired || atexit(dismiss_workers) == 0;
    if (!run_remaining(b, MIN(b->setup->jobs, MAX_CHILDREN), error))
        return false;
    if (b->finished == b->tasks->len)
        return true;

    /* What was killed, most likely for lack of memory, gets the machine to itself. */
    dismiss_workers();
    return run_remaining(b, 1, error);
}
