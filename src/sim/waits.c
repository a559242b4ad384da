#include "sim/waits.h"

enum {
    MAX_DESCRIBED = 4
};

void wait_add(sim_wait *wait, sim_request *request)
{
    if (request->state == REQUEST_IDLE || request->wait)
        return;
    request->wait = wait;
    request->in_wait = (GList){.data = request};
    g_queue_push_tail_link(request->state == REQUEST_OPEN ? &wait->open : &wait->complete,
                           &request->in_wait);
}

static void release_all(GQueue *requests)
{
    for (GList *link; (link = g_queue_pop_head_link(requests));)
        ((sim_request *)link->data)->wait = NULL;
}

bool wait_is_over(sim_wait *wait, int keep)
{
    if (wait->open.length + wait->complete.length > (unsigned)keep)
        return false;
    release_all(&wait->open);
    release_all(&wait->complete);
    return true;
}

static sim_request *retire(sim_wait *wait, GList *link)
{
    sim_request *request = link->data;

    g_queue_unlink(&wait->complete, link);
    request->state = REQUEST_IDLE;
    request->wait = NULL;
    wait->last = request;
    if (request->stream_place)
        wait->streams |= UINT64_C(1) << (request->stream_place - 1);
    return request;
}

bool wait_take(sim_wait *wait, sim_rank *rank)
{
    if (!wait->complete.head)
        return false;

    const sim_request *request = retire(wait, wait->complete.head);
    if (!request->sends)
        rank_handle_message(rank, request->packing, request->handling, request->overhead, NULL);
    return true;
}

bool wait_take_detached(sim_wait *wait)
{
    for (GList *link = wait->complete.head; link; link = link->next)
        if (((sim_request *)link->data)->detached)
            return retire(wait, link);
    return false;
}

/* SMPI's MPI_Waitany hands out detached sends first, which matters if some requests are left. */
bool wait_try(sim_wait *wait, sim_rank *rank, int keep)
{
    while (!wait_is_over(wait, keep))
        if (!(keep > 0 && wait_take_detached(wait)) && (!wait_take(wait, rank) || rank->busy))
            return false;
    return true;
}

void wait_describe(const sim_wait *wait, bool tags, GString *text)
{
    int described = 0;

    for (GList *link = wait->open.head; link; link = link->next) {
        const sim_request *request = link->data;
        const envelope *e = &request->envelope;

        if (!request->rank)
            continue;
        if (described++ == MAX_DESCRIBED) {
            g_string_append(text, ", and more");
            return;
        }
        g_string_append(text, described > 1 ? ", and " : "");
        if (e->peer == TRACE_ANY)
            g_string_append(text, "a message from any rank");
        else
            g_string_append_printf(
                text, request->sends ? "rank %d to receive" : "a message from rank %d", e->peer);
        if (tags && e->tag != TRACE_ANY)
            g_string_append_printf(text, " (tag %d)", e->tag);
    }
}
