/* A rank is read until it enters a collective, and stays there until the other members have, so
 * that few calls are remembered at a time. When all ranks are held, as nonblocking collectives
 * allow, each goes on to its next. */
#include "trace/collective_instances.h"

#include "schedule/collective.h"

typedef struct {
    GQueue open; /* meetings, oldest first */
    int64_t finished;
    int64_t *calls; /* [member] */
} history;

typedef struct {
    trace *trace;
    const instance_visitor *visitor;
    history *histories;            /* [communicator] */
    collective_instance **held_in; /* [rank] */
    bool *ended;                   /* [rank] */
    int *ready, ready_count;
    GError **error;
} walk;

static void instance_free(void *data)
{
    collective_instance *m = data;

    for (int i = 0; i < m->group->size; i++) {
        g_free((void *)m->entries[i].event.call.input_bytes);
        g_free((void *)m->entries[i].event.call.output_bytes);
        g_free(m->entries[i].kept);
    }
    g_free(m);
}

static void release(walk *w, int rank)
{
    w->held_in[rank] = NULL;
    w->ready[w->ready_count++] = rank;
}

/* Each member enters its calls in order, so the meeting that is full is the oldest. */
static bool adjourn(walk *w, history *h)
{
    collective_instance *m = g_queue_pop_head(&h->open);
    bool good = w->visitor->collective_instance(w->visitor->context, m);

    for (int i = 0; i < m->group->size; i++)
        if (w->held_in[m->group->members[i]] == m)
            release(w, m->group->members[i]);
    h->finished++;
    instance_free(m);
    return good;
}

static bool enter(walk *w, int rank, const trace_event *e, void *kept)
{
    history *h = &w->histories[e->communicator];
    const trace_communicator *group = trace_communicator_at(w->trace, e->communicator);
    int member = trace_rank_in(w->trace, e->communicator, rank);

    if (!h->calls)
        h->calls = g_new0(int64_t, group->size);

    collective_instance *m = g_queue_peek_nth(&h->open, h->calls[member]++ - h->finished);
    if (!m) {
        m = g_malloc0(sizeof *m + group->size * sizeof(instance_entry));
        m->group = group;
        g_queue_push_tail(&h->open, m);
    }

    instance_entry *own = &m->entries[member];
    *own = (instance_entry){true, *e, kept};
    own->event.call.input_bytes = g_memdup2(e->call.input_bytes, group->size * sizeof(int64_t));
    own->event.call.output_bytes = g_memdup2(e->call.output_bytes, group->size * sizeof(int64_t));
    w->held_in[rank] = m;
    return ++m->entered < group->size || adjourn(w, h);
}

static bool advance(walk *w, int rank)
{
    GError *cause = NULL;

    for (const trace_event *e; (e = trace_next(w->trace, rank, &cause));) {
        void *kept = w->visitor->event(w->visitor->context, rank, e);
        if (e->kind == EVENT_COLLECTIVE)
            return enter(w, rank, e, kept);
    }
    w->ended[rank] = true;
    if (cause)
        g_propagate_error(w->error, cause);
    return !cause;
}

/* Fails if a member has ended without entering. */
static bool check_absent(const walk *w, const collective_instance *m)
{
    int present = 0;

    while (!m->entries[present].entered)
        present++;

    const trace_event *e = &m->entries[present].event;
    for (int i = 0; i < m->group->size; i++) {
        int rank = m->group->members[i];
        const char *file = w->trace->file_of[rank];
        if (!m->entries[i].entered && w->ended[rank])
            return fault_at(w->error, e->file, e->line,
                            "rank %d enters this %s, but rank %d (%s) ends without it; %s",
                            m->group->members[present], collective_name(e->call.collective), rank,
                            file ? file : "no lines", w->trace->mismatch);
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
        if (w->histories[i].open.head)
            return check_absent(w, w->histories[i].open.head->data);
    return true;
}

bool collective_instances_walk(trace *t, const instance_visitor *visitor, GError **error)
{
    g_autofree history *histories = g_new0(history, trace_communicator_count(t));
    g_autofree collective_instance **held_in = g_new0(collective_instance *, t->ranks);
    g_autofree bool *ended = g_new0(bool, t->ranks);
    g_autofree int *ready = g_new(int, t->ranks);

    trace_rewind(t);

    bool good = walk_all(&(walk){t, visitor, histories, held_in, ended, ready, 0, error});
    for (int i = 0; i < trace_communicator_count(t); i++) {
        g_queue_clear_full(&histories[i].open, instance_free);
        g_free(histories[i].calls);
    }
    return good;
}
