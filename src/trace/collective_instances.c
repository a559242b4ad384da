/* A rank is read until it enters a collective, and is held there until the other members have
 * entered it, so that few instances are in memory at a time. Nonblocking collectives can leave all
 * ranks held; each is then read on to its next collective. */
#include "trace/collective_instances.h"

#include "schedule/collective.h"

typedef struct {
    GQueue open; /* instances, oldest first */
    int64_t finished;
    int64_t *calls; /* [member] */
} instance_queue;

typedef struct {
    trace *trace;
    const instance_visitor *visitor;
    instance_queue *queues;        /* [communicator] */
    collective_instance **held_in; /* [rank] */
    bool *ended;                   /* [rank] */
    int *ready, ready_count;
    GError **error;
} walk;

static void instance_free(void *data)
{
    collective_instance *instance = data;

    for (int i = 0; i < instance->group->size; i++) {
        g_free((void *)instance->entries[i].event.call.input_bytes);
        g_free((void *)instance->entries[i].event.call.output_bytes);
        g_free(instance->entries[i].data);
    }
    g_free(instance);
}

static void release(walk *w, int rank)
{
    w->held_in[rank] = NULL;
    w->ready[w->ready_count++] = rank;
}

/* Each member enters its calls in order, so the instance that is complete is the oldest. */
static bool complete_oldest(walk *w, instance_queue *q)
{
    collective_instance *instance = g_queue_pop_head(&q->open);
    bool good = w->visitor->complete(w->visitor->context, instance);

    for (int i = 0; i < instance->group->size; i++)
        if (w->held_in[instance->group->members[i]] == instance)
            release(w, instance->group->members[i]);
    q->finished++;
    instance_free(instance);
    return good;
}

static bool enter(walk *w, int rank, const trace_event *e, void *data)
{
    instance_queue *q = &w->queues[e->communicator];
    const trace_communicator *group = trace_communicator_at(w->trace, e->communicator);
    int member = trace_rank_in(w->trace, e->communicator, rank);

    if (!q->calls)
        q->calls = g_new0(int64_t, group->size);

    collective_instance *instance = g_queue_peek_nth(&q->open, q->calls[member]++ - q->finished);
    if (!instance) {
        instance = g_malloc0(sizeof *instance + group->size * sizeof(instance_entry));
        instance->group = group;
        g_queue_push_tail(&q->open, instance);
    }

    instance_entry *own = &instance->entries[member];
    *own = (instance_entry){true, *e, data};
    own->event.call.input_bytes = g_memdup2(e->call.input_bytes, group->size * sizeof(int64_t));
    own->event.call.output_bytes = g_memdup2(e->call.output_bytes, group->size * sizeof(int64_t));
    w->held_in[rank] = instance;
    return ++instance->entered < group->size || complete_oldest(w, q);
}

static bool advance(walk *w, int rank)
{
    for (const trace_event *e; (e = trace_next(w->trace, rank));) {
        void *data = w->visitor->event(w->visitor->context, rank, e);
        if (e->kind == EVENT_COLLECTIVE)
            return enter(w, rank, e, data);
    }
    w->ended[rank] = true;
    return trace_check_read(w->trace, w->error);
}

/* Fails if a member has ended without entering. */
static bool check_absent(const walk *w, const collective_instance *instance)
{
    int present = 0;

    while (!instance->entries[present].entered)
        present++;

    const trace_event *e = &instance->entries[present].event;
    for (int i = 0; i < instance->group->size; i++) {
        int rank = instance->group->members[i];
        const char *file = w->trace->file_of[rank];
        if (!instance->entries[i].entered && w->ended[rank])
            return fault_at(w->error, e->file, e->line,
                            "rank %d enters this %s, but rank %d (%s) ends without it; %s",
                            instance->group->members[present], collective_name(e->call.collective),
                            rank, file ? file : "no lines", w->trace->mismatch_hint);
    }
    return true;
}

static bool walk_all(walk *w)
{
    for (int rank = w->trace->ranks - 1; rank >= 0; rank--)
        release(w, rank);
    while (w->ready_count > 0) {
        while (w->ready_count > 0)
            if (!advance(w, w->ready[--w->ready_count]))
                return false;
        for (int rank = 0; rank < w->trace->ranks; rank++) {
            if (w->held_in[rank] && w->ready_count == 0 && !check_absent(w, w->held_in[rank]))
                return false;
            if (w->held_in[rank])
                release(w, rank);
        }
    }
    for (int i = 0; i < trace_communicator_count(w->trace); i++)
        if (w->queues[i].open.head)
            return check_absent(w, w->queues[i].open.head->data);
    return true;
}

bool collective_instances_walk(trace *t, const instance_visitor *visitor, GError **error)
{
    g_autofree instance_queue *queues = g_new0(instance_queue, trace_communicator_count(t));
    g_autofree collective_instance **held_in = g_new0(collective_instance *, t->ranks);
    g_autofree bool *ended = g_new0(bool, t->ranks);
    g_autofree int *ready = g_new(int, t->ranks);

    trace_rewind(t);

    bool good = walk_all(&(walk){t, visitor, queues, held_in, ended, ready, 0, error});
    for (int i = 0; i < trace_communicator_count(t); i++) {
        g_queue_clear_full(&queues[i].open, instance_free);
        g_free(queues[i].calls);
    }
    return good;
}
