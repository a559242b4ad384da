#include "study/explain/data_arrivals.h"

static void add_arrival(data_arrivals *all, int rank, int message, const piece *p)
{
    data_arrival arrival = {all->round, message,   rank,
                            p->term,    p->origin, p->origin + p->end - p->start};

    if (all->list.count < MAX_DATA_ARRIVALS)
        APPEND(all->list, arrival);
}

static void add_arrivals(data_arrivals *all, int rank, int message, const contents *c)
{
    for (int i = 0; i < c->length; i++)
        add_arrival(all, rank, message, &c->pieces[i]);
}

static int next_message(data_arrivals *all, int round)
{
    all->message = all->round == round + 1 ? all->message + 1 : 0;
    all->round = round + 1;
    return all->message;
}

/* ---- Data ------------------------------------------------------------------------------------ */

static bool data_delivered(watcher *w, step_ref send, step_ref recv, int round)
{
    data_arrivals *all = (data_arrivals *)w;

    if (!all->inner.delivered(w, send, recv, round))
        return false;
    add_arrivals(all, ref_rank(recv), next_message(all, round), &all->flow.carried);
    return true;
}

static bool data_worked(watcher *w, step_ref at)
{
    data_arrivals *all = (data_arrivals *)w;

    if (!all->inner.worked(w, at))
        return false;
    if (ref_step(at)->kind == STEP_COMBINE)
        add_arrivals(all, ref_rank(at), -1, &all->flow.carried);
    return true;
}

static void follow_data(data_arrivals *all, int ranks)
{
    all->inner = all->flow.watcher;
    all->flow.watcher.delivered = data_delivered;
    all->flow.watcher.worked = data_worked;
    for (int rank = 0; rank < ranks; rank++)
        for (int buffer = COLLSIM_INPUT; buffer <= COLLSIM_OUTPUT; buffer++)
            add_arrivals(all, rank, -1, &all->flow.buffers[rank][buffer]);
}

/* ---- Barriers: which ranks are known to have entered ----------------------------------------- */

static void *key_of(const data_arrivals *all, step_ref at)
{
    return GSIZE_TO_POINTER((gsize)at.index * all->flow.calls->size + ref_rank(at));
}

static int known_at(const data_arrivals *all, step_ref at)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(all->known, key_of(all, at)));
}

static bool barrier_started(watcher *w, step_ref at)
{
    data_arrivals *all = (data_arrivals *)w;

    g_hash_table_insert(all->known, key_of(all, at), GINT_TO_POINTER(all->heard[ref_rank(at)]));
    return true;
}

static bool barrier_delivered(watcher *w, step_ref send, step_ref recv, int round)
{
    data_arrivals *all = (data_arrivals *)w;
    piece known = {.end = 1, .term = known_at(all, send)};

    g_hash_table_insert(all->known, key_of(all, recv), GINT_TO_POINTER(known.term));
    add_arrival(all, ref_rank(recv), next_message(all, round), &known);
    return true;
}

static bool barrier_completed(watcher *w, step_ref at)
{
    data_arrivals *all = (data_arrivals *)w;
    int *heard = &all->heard[ref_rank(at)];

    *heard = terms_combine(all->flow.terms, *heard, known_at(all, at));
    return true;
}

static void follow_barrier(data_arrivals *all, int ranks)
{
    all->flow.watcher = (watcher){barrier_started, barrier_delivered, barrier_completed, NULL};
    all->known = g_hash_table_new(NULL, NULL);
    all->heard = g_new(int, ranks);
    for (int rank = 0; rank < ranks; rank++) {
        all->heard[rank] = rank;
        add_arrival(all, rank, -1, &(piece){.end = 1, .term = rank});
    }
}

bool data_arrivals_collect(data_arrivals *all, const choice *ran, const collsim_call *calls,
                           problem *why)
{
    *all = (data_arrivals){0};
    dataflow_init(&all->flow, calls, why);
    (calls->collective == COLLSIM_BARRIER ? follow_barrier : follow_data)(all, calls->size);
    return lockstep_run(ran, calls, &all->flow.watcher, NULL, why);
}

void data_arrivals_clear(data_arrivals *all)
{
    dataflow_clear(&all->flow);
    g_clear_pointer(&all->known, g_hash_table_unref);
    g_free(all->heard);
}
