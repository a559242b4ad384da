#include "sim/messages.h"

#include "base/prefetch.h"
#include "sim/prices.h"
#include "sim/reply.h"
#include "sim/why/observer.h"

#include <inttypes.h>

enum {
    HANDY_CHANNELS = 4
};

typedef struct {
    sim_event next; /* its posting, and then its arrival */
    sim_rank *sender, *receiver;
    envelope envelope; /* whose peer is the destination */
    int stream_tag;
    sim_request *send; /* NULL if the sender does not wait */
    sim_request *recv;
    const message_cost *cost;
    double posted;
    bool under_way, arrived;
    int64_t *sizes;
    origin origin;
    uint64_t order;
    GList in_inbox;
    flight *flight; /* if it is observed */
} message;

/* What is unmatched between one source and a rank, oldest first. Each tag of streams counts as
 * another source. */
typedef struct {
    GQueue messages, receives;
} channel;

/* Most algorithms deal with a few sources at a time, and so never need the table. */
typedef struct inbox {
    int sources[HANDY_CHANNELS]; /* of the handy channels, plus 1; 0 while one is empty */
    GHashTable *others;          /* channels by source, while not empty; or NULL */
    GQueue any_source;           /* receives */
    uint64_t posted;
    channel handy[HANDY_CHANNELS];
} inbox;

static inbox *inbox_of(sim_rank *user)
{
    sim_rank *rank = rank_behind(user);

    if (!rank->inbox)
        rank->inbox = g_new0(inbox, 1);
    return rank->inbox;
}

static int source_of_message(const message *m)
{
    return m->sender->index * COLLSIM_STREAM_TAGS + m->stream_tag;
}

static int source_of_receive(const sim_request *recv)
{
    return recv->envelope.peer * COLLSIM_STREAM_TAGS + recv->stream_tag;
}

static channel *find_channel(inbox *box, int source)
{
    for (int i = 0; i < HANDY_CHANNELS; i++)
        if (box->sources[i] == source + 1)
            return &box->handy[i];
    return box->others ? g_hash_table_lookup(box->others, GINT_TO_POINTER(source)) : NULL;
}

static channel *open_channel(inbox *box, int source)
{
    channel *c = find_channel(box, source);

    for (int i = 0; !c && i < HANDY_CHANNELS; i++) {
        if (box->sources[i] == 0) {
            box->sources[i] = source + 1;
            c = &box->handy[i];
        }
    }
    if (!c) {
        if (!box->others)
            box->others = g_hash_table_new_full(NULL, NULL, NULL, g_free);
        g_hash_table_insert(box->others, GINT_TO_POINTER(source), c = g_new0(channel, 1));
    }
    return c;
}

static void close_if_empty(inbox *box, const channel *c, int source)
{
    if (c->messages.head || c->receives.head)
        return;
    for (int i = 0; i < HANDY_CHANNELS; i++) {
        if (c == &box->handy[i]) {
            box->sources[i] = 0;
            return;
        }
    }
    g_hash_table_remove(box->others, GINT_TO_POINTER(source));
}

static void enqueue(GQueue *queue, GList *link, void *item)
{
    *link = (GList){.data = item};
    g_queue_push_tail_link(queue, link);
}

static bool accepts(const sim_request *recv, const message *m)
{
    return recv->envelope.context == m->envelope.context &&
           (recv->envelope.tag == m->envelope.tag || recv->envelope.tag == TRACE_ANY);
}

static sim_request *first_receive(const GQueue *receives, const message *m)
{
    for (GList *link = receives->head; link; link = link->next)
        if (accepts(link->data, m))
            return link->data;
    return NULL;
}

/* The earliest message of a channel that `recv` accepts; any, for NULL. */
static message *first_message(const channel *c, const sim_request *recv)
{
    for (GList *link = c ? c->messages.head : NULL; link; link = link->next)
        if (!recv || accepts(recv, link->data))
            return link->data;
    return NULL;
}

static message *earlier(message *a, message *b)
{
    return b && (!a || b->order < a->order) ? b : a;
}

static message *first_from_anyone(const inbox *box, const sim_request *recv)
{
    GHashTableIter channels;
    message *first = NULL;

    for (int i = 0; i < HANDY_CHANNELS; i++)
        first = earlier(first, first_message(&box->handy[i], recv));
    if (!box->others)
        return first;
    g_hash_table_iter_init(&channels, box->others);
    for (void *c; g_hash_table_iter_next(&channels, NULL, &c);)
        first = earlier(first, first_message(c, recv));
    return first;
}

static sim_request *take_receive(inbox *box, const message *m)
{
    channel *c = find_channel(box, source_of_message(m));
    sim_request *named = c ? first_receive(&c->receives, m) : NULL;
    sim_request *any = first_receive(&box->any_source, m);

    if (any && (!named || any->order < named->order)) {
        g_queue_unlink(&box->any_source, &any->in_inbox);
        return any;
    }
    if (named) {
        g_queue_unlink(&c->receives, &named->in_inbox);
        close_if_empty(box, c, source_of_message(m));
    }
    return named;
}

static message *take_message(inbox *box, const sim_request *recv)
{
    message *m = recv->envelope.peer == TRACE_ANY
                     ? first_from_anyone(box, recv)
                     : first_message(find_channel(box, source_of_receive(recv)), recv);

    if (m) {
        channel *c = find_channel(box, source_of_message(m));
        g_queue_unlink(&c->messages, &m->in_inbox);
        close_if_empty(box, c, source_of_message(m));
    }
    return m;
}

void request_complete(sim_request *request)
{
    request->state = REQUEST_COMPLETE;
    if (request->wait) {
        g_queue_unlink(&request->wait->open, &request->in_wait);
        g_queue_push_tail_link(&request->wait->complete, &request->in_wait);
    }
}

static void deliver(message *m)
{
    if (m->sizes && m->recv->sizes)
        memcpy(m->recv->sizes, m->sizes, m->envelope.bytes);
    request_complete(m->recv);
    price_release(m->cost);
    g_free(m->sizes);
    g_free(m);
}

static void message_arrived(sim_event *event)
{
    message *m = CONTAINER_OF(event, message, next);

    PREFETCH(m->send);
    PREFETCH(m->recv);
    PREFETCH(m->sender);
    PREFETCH(m->receiver);

    sim_rank *sender = m->send && m->send->wait ? m->sender : NULL;
    sim_rank *receiver = m->recv && m->recv->wait ? m->recv->rank : NULL;
    if (sender)
        rank_prefetch(sender);
    if (receiver)
        rank_prefetch(receiver);

    m->arrived = true;
    if (m->flight)
        observe_arrival(m->flight, sender ? rank_behind(sender) : NULL,
                        receiver ? rank_behind(receiver) : NULL);
    if (m->send)
        request_complete(m->send);
    if (m->recv)
        deliver(m);
    if (sender)
        rank_wake(sender);
    if (receiver)
        rank_wake(receiver);
}

/* `by` is the rank whose send or receive has just let it go. */
static void depart(message *m, const sim_rank *by)
{
    const world *w = m->sender->world;
    const sim_rank *to = m->receiver;

    if (w->observer)
        m->flight = observe_departure(m->sender, to, by, m->envelope.bytes, m->cost);
    m->under_way = true;
    m->next.fire = message_arrived;
    engine_send(m->sender->core, to->core, m->cost, m->stream_tag, engine_now() - m->posted,
                &m->next);
}

static _Noreturn void reply_truncated(const message *m, const sim_request *recv)
{
    g_autofree char *cause = g_strdup_printf(
        "rank %d has room for %" PRId64 " bytes, but rank %d sends it %" PRId64, recv->rank->index,
        recv->envelope.bytes, m->sender->index, m->envelope.bytes);

    if (!recv->origin.file)
        reply_fault(FAULT_RUN, "%s", cause);
    reply_fault(FAULT_INPUT, "%s:%" PRId64 ": %s at %s:%" PRId64, recv->origin.file,
                recv->origin.line, cause, m->origin.file, m->origin.line);
}

static void match(message *m, sim_request *recv, const sim_rank *by)
{
    if (recv->envelope.bytes != TRACE_ANY && m->envelope.bytes > recv->envelope.bytes)
        reply_truncated(m, recv);
    m->recv = recv;
    recv->matched = engine_now();
    if (m->send)
        m->send->matched = recv->matched;
    if (recv->received)
        *recv->received += m->envelope.bytes;
    recv->handling = m->cost->recv_work;
    recv->overhead = m->cost->recv_overhead;
    if (m->arrived)
        deliver(m);
    else if (!m->under_way)
        depart(m, by);
}

static void message_posted(sim_event *event)
{
    message *m = CONTAINER_OF(event, message, next);
    inbox *box = inbox_of(m->receiver);
    sim_request *recv = take_receive(box, m);

    m->posted = engine_now();
    if (recv) {
        match(m, recv, m->sender);
        return;
    }
    m->order = box->posted++;
    enqueue(&open_channel(box, source_of_message(m))->messages, &m->in_inbox, m);
    if (m->cost->eager)
        depart(m, m->sender);
}

bool rank_handle_message(sim_rank *rank, core_work packing, core_work handling, double overhead,
                         sim_event *then)
{
    if (rank->world->observer && !rank->owner)
        observe_handling(rank, handling);
    return rank_occupy(rank, work_sum(packing, handling), overhead, then);
}

bool request_send(sim_request *send, send_mode mode, bool blocking, schedule_part part)
{
    sim_rank *rank = send->rank;
    int64_t bytes = send->envelope.bytes;
    sim_rank *receiver = &rank->world->ranks[send->envelope.peer];
    const message_cost *cost =
        price_hold(rank, receiver, (message_spec){bytes, mode, blocking, part});
    message *m = g_new(message, 1);

    *m = (message){
        .next.fire = message_posted,
        .sender = rank,
        .receiver = receiver,
        .envelope = send->envelope,
        .stream_tag = part.stream.tag,
        .send = cost->detached ? NULL : send,
        .cost = cost,
        .sizes = send->sizes ? g_memdup2(send->sizes, bytes) : NULL,
        .origin = rank->doing,
    };
    rank_prefetch(receiver);
    send->sends = true;
    send->detached = cost->detached;
    send->state = cost->detached ? REQUEST_COMPLETE : REQUEST_OPEN;
    send->origin = rank->doing;
    rank_behind(rank)->messages++;
    rank_behind(rank)->bytes += bytes;
    return rank_handle_message(rank, send->packing, cost->send_work, cost->send_overhead, &m->next);
}

void request_recv(sim_request *recv)
{
    inbox *box = inbox_of(recv->rank);
    message *m = take_message(box, recv);

    recv->state = REQUEST_OPEN;
    recv->origin = recv->rank->doing;
    recv->order = box->posted++;
    if (m)
        match(m, recv, recv->rank);
    else
        enqueue(recv->envelope.peer == TRACE_ANY
                    ? &box->any_source
                    : &open_channel(box, source_of_receive(recv))->receives,
                &recv->in_inbox, recv);
}

bool request_would_match(const sim_request *recv)
{
    return first_message(find_channel(inbox_of(recv->rank), source_of_receive(recv)), recv);
}

bool find_stray(const sim_rank *rank, stray_message *stray)
{
    const message *m = rank->inbox ? first_from_anyone(rank->inbox, NULL) : NULL;

    if (m)
        *stray = (stray_message){m->sender->index, rank->index, m->envelope.tag, m->envelope.bytes,
                                 m->origin};
    return m != NULL;
}
