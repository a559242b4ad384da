#include "sim/traced_rank.h"

#include "sim/kernels.h"
#include "sim/reply.h"
#include "sim/waits.h"
#include "sim/why/observer.h"
#include "sim/windows.h"

#include <inttypes.h>

/* A request of the program. That of a collective or a one-sided call has no rank. */
typedef struct {
    sim_request request;
    open_collective *collective; /* until its schedule ends */
    int op;
    one_sided_end end;
} task;

typedef struct {
    replay *replay;
    sim_rank *rank;
    account *account;
    const trace_event *event; /* under way; NULL in the wait for all that ends the rank */
    int op;
    double since;
    bool begun, finished;
    bool recv_due, poll_due, one_sided_due; /* the second half of a sendrecv, poll or such call */
    sim_wait wait;
    task sending, receiving; /* of blocking calls; a blocking collective is `receiving` */
    GPtrArray *tasks;        /* by the trace's request numbers */
    task *running;           /* whose schedule has not yet come to a wait, or NULL */
    GPtrArray *open;         /* the tasks whose collectives are under way, oldest first */
    kernel_queue *kernels;   /* which has those of NCCL instead; or NULL */
} program;

static task *task_for(program *p, int request, task *if_blocking)
{
    if (request == TRACE_BLOCKING)
        return if_blocking;
    while (p->tasks->len <= (unsigned)request)
        g_ptr_array_add(p->tasks, g_new0(task, 1));
    return p->tasks->pdata[request];
}

static int operation_of(const trace_event *event)
{
    static const int operations[] = {
        [EVENT_COMPUTE] = OPERATION_COMPUTE,   [EVENT_SLEEP] = OPERATION_SLEEP,
        [EVENT_SEND] = OPERATION_SEND,         [EVENT_RECV] = OPERATION_RECV,
        [EVENT_WAIT] = OPERATION_WAIT,         [EVENT_POLL] = OPERATION_TEST,
        [EVENT_SENDRECV] = OPERATION_SENDRECV, [EVENT_NEIGHBOR] = OPERATION_NEIGHBOR};

    if (event->kind == EVENT_COLLECTIVE)
        return event->call.collective;
    if (event->kind == EVENT_ONE_SIDED)
        return OPERATION_ONE_SIDED + (int)event->one_sided.kind;
    if (event->request != TRACE_BLOCKING &&
        (event->kind == EVENT_SEND || event->kind == EVENT_RECV))
        return event->kind == EVENT_SEND ? OPERATION_ISEND : OPERATION_IRECV;
    return operations[event->kind];
}

static task *new_message(program *p, task *t, trace_message message)
{
    *t = (task){
        .request.rank = p->rank,
        .request.envelope = message_envelope(p->replay, p->event->communicator, message),
        .op = p->op,
    };
    return t;
}

static void begin_send(program *p, int request, send_mode mode, bool blocking)
{
    task *t = new_message(p, task_for(p, request, &p->sending), p->event->send);

    p->account->operations[p->op].bytes += p->event->send.bytes;
    request_send(&t->request, mode, blocking, (schedule_part){0});
    if (request == TRACE_BLOCKING)
        wait_add(&p->wait, &t->request);
}

static void begin_recv(program *p, int request)
{
    task *t = new_message(p, task_for(p, request, &p->receiving), p->event->recv);

    t->request.received = p->op == OPERATION_SENDRECV ? NULL : &p->account->operations[p->op].bytes;
    request_recv(&t->request);
    if (request == TRACE_BLOCKING)
        wait_add(&p->wait, &t->request);
}

static void begin_sendrecv(program *p)
{
    envelope out = message_envelope(p->replay, p->event->communicator, p->event->send);

    /* SMPI makes a rank's exchange with itself a plain copy. */
    if (out.peer == p->rank->index && p->event->recv.peer == p->event->send.peer) {
        p->account->operations[p->op].bytes += out.bytes;
        return;
    }
    begin_send(p, TRACE_BLOCKING, SEND_STANDARD, false);
    p->recv_due = true;
}

static void begin_collective(program *p)
{
    bool blocking = p->event->request == TRACE_BLOCKING;
    task *t = task_for(p, p->event->request, &p->receiving);

    *t = (task){
        .request.state = REQUEST_OPEN,
        .collective = collective_open(p->replay, p->rank, p->event),
        .op = p->op,
    };
    p->account->operations[p->op].bytes += t->collective->bytes;
    if (is_kernel(t->collective)) {
        if (!p->kernels)
            p->kernels = kernel_queue_new(p->rank);
        kernel_launch(p->kernels, g_steal_pointer(&t->collective), &t->request);
    } else {
        g_ptr_array_add(p->open, t);
        p->running = t;
    }
    if (blocking)
        wait_add(&p->wait, &t->request);
}

static one_sided_end *new_one_sided(program *p, task *t)
{
    *t = (task){
        .request.state = REQUEST_OPEN,
        .op = p->op,
        .end = {.rank = p->rank, .request = &t->request},
    };
    return &t->end;
}

/* An access returns at once, whether or not it makes a request. */
static void start_one_sided(program *p)
{
    const trace_event *e = p->event;
    bool blocks = !one_sided_is_access(e->one_sided.kind);
    task *t = task_for(p, e->request, blocks ? &p->receiving : NULL);

    p->account->operations[p->op].bytes += e->one_sided.bytes;
    p->rank->messages += !blocks;
    p->rank->bytes += e->one_sided.kind == ONE_SIDED_GET ? 0 : e->one_sided.bytes;
    one_sided_start(p->replay, p->rank, e, t ? new_one_sided(p, t) : NULL);
    if (blocks)
        wait_add(&p->wait, &t->request);
}

/* A poll of a request that an earlier poll found complete is not made. A frozen one failed when
 * it was recorded: it only lets collectives go on, and its time is part of the computation. */
static void begin_poll(program *p)
{
    const replay *r = p->replay;

    if (!p->event->frozen && task_for(p, p->event->request, NULL)->request.state != REQUEST_IDLE) {
        rank_sleep(p->rank, r->poll_seconds * (1 + r->failed_polls));
        p->poll_due = true;
    }
}

static void conclude_poll(program *p)
{
    sim_request *polled = &task_for(p, p->event->request, NULL)->request;

    if (polled->state == REQUEST_COMPLETE)
        wait_add(&p->wait, polled);
    else if (p->replay->polls_grow)
        p->replay->failed_polls++;
}

static void begin_event(program *p)
{
    const trace_event *e = p->event;

    p->rank->doing = (origin){e->file, e->line};
    p->op = p->rank->operation = operation_of(e);
    p->account->operations[p->op].calls++;
    switch (e->kind) {
    case EVENT_COMPUTE:
        rank_occupy(p->rank,
                    (core_work){.seconds = (e->seconds + e->flops / p->rank->node->speed) /
                                           p->rank->world->scales.speed},
                    0, NULL);
        break;
    case EVENT_SLEEP:
        rank_sleep(p->rank, e->seconds);
        break;
    case EVENT_SEND:
        begin_send(p, e->request, e->mode, e->request == TRACE_BLOCKING && p->open->len == 0);
        break;
    case EVENT_RECV:
        begin_recv(p, e->request);
        break;
    case EVENT_SENDRECV:
        begin_sendrecv(p);
        break;
    case EVENT_WAIT:
        for (int i = 0; i < e->request_count; i++)
            wait_add(&p->wait, &task_for(p, e->requests[i], NULL)->request);
        break;
    case EVENT_POLL:
        begin_poll(p);
        break;
    case EVENT_COLLECTIVE:
    case EVENT_NEIGHBOR:
        begin_collective(p);
        break;
    case EVENT_ONE_SIDED:
        one_sided_enter(p->replay, p->rank, e);
        p->one_sided_due = true;
        break;
    }
}

static void begin_next(program *p)
{
    GError *error = NULL;

    p->event = trace_next(p->replay->trace, p->rank->index);
    if (!p->event && !trace_check_read(p->replay->trace, &error))
        reply_fault(error->code, "%s", error->message);
    p->begun = true;
    p->since = engine_now();
    p->wait.last = NULL;
    if (p->rank->world->observer)
        observe_call(p->rank);
    if (p->event) {
        begin_event(p);
        return;
    }
    p->op = OPERATION_WAIT;
    if (p->replay->window_ranks) {
        one_sided_flush_all(p->replay, new_one_sided(p, &p->receiving));
        if (p->receiving.request.state == REQUEST_OPEN)
            wait_add(&p->wait, &p->receiving.request);
    }
    for (unsigned i = 0; i < p->tasks->len; i++)
        wait_add(&p->wait, &((task *)p->tasks->pdata[i])->request);
    p->account->operations[p->op].calls += p->wait.open.length + p->wait.complete.length > 0;
}

static bool has_to_wait(const program *p)
{
    for (const GList *link = p->wait.complete.head; link; link = link->next)
        if (((const sim_request *)link->data)->rank)
            return true;
    return p->wait.open.length > 0;
}

/* Takes one request of an open collective, as the library would: that of the oldest which has one.
 * While the program waits, SMPI's MPI_Waitany hands out detached sends first, the program's last.
 */
static task *take_turn(program *p)
{
    if (p->open->len && has_to_wait(p)) {
        for (unsigned i = 0; i < p->open->len; i++)
            if (wait_take_detached(&((task *)p->open->pdata[i])->collective->run.wait))
                return p->open->pdata[i];
        while (wait_take_detached(&p->wait))
            continue;
    }
    for (unsigned i = 0; i < p->open->len; i++) {
        task *t = p->open->pdata[i];
        p->rank->operation = t->op;
        if (wait_take(&t->collective->run.wait, p->rank))
            return t;
    }
    return NULL;
}

/* Schedules advance only inside MPI calls, each up to its next wait before another has its turn.
 * Returns false if one of them keeps the rank busy. */
static bool advance_collectives(program *p)
{
    if (p->op == OPERATION_COMPUTE || p->op == OPERATION_SLEEP)
        return true;
    while ((p->running || (p->running = take_turn(p))) && !p->rank->busy) {
        task *t = p->running;

        p->rank->operation = t->op;
        t->collective->run.alone = t == &p->receiving && p->open->len == 1;
        if (run_advance(&t->collective->run)) {
            collective_close(g_steal_pointer(&t->collective));
            request_complete(&t->request);
            g_ptr_array_remove(p->open, t);
        }
        if (!p->rank->busy)
            p->running = NULL;
    }
    return !p->rank->busy;
}

/* A wait's time goes to the collective, if that is what it ended on. */
static void end_event(program *p)
{
    const task *last = p->wait.last ? CONTAINER_OF(p->wait.last, task, request) : NULL;
    int op = last && last->op <= OPERATION_NEIGHBOR ? last->op : p->op;

    p->account->operations[op].seconds += engine_now() - p->since;
    p->begun = false;
    if (last && p->op == OPERATION_TEST)
        p->replay->failed_polls = 0;
    if (!p->event) {
        p->finished = true;
        p->account->finish = engine_now();
        p->account->messages = p->rank->messages;
        p->account->sent_bytes = p->rank->bytes;
    }
}

static void resume(sim_rank *rank)
{
    program *p = rank->program;

    while (!p->finished) {
        if (!p->begun)
            begin_next(p);
        if (rank->busy)
            return;
        if (p->recv_due)
            begin_recv(p, TRACE_BLOCKING);
        if (p->one_sided_due)
            start_one_sided(p);
        p->recv_due = p->one_sided_due = false;
        if (!advance_collectives(p))
            return;
        rank->operation = p->op;
        if (p->poll_due)
            conclude_poll(p);
        p->poll_due = false;
        if (!wait_try(&p->wait, rank, 0))
            return;
        end_event(p);
    }
}

void traced_rank_start(sim_rank *rank, replay *r)
{
    program *p = rank->program = g_new(program, 1);

    *p = (program){
        .replay = r,
        .rank = rank,
        .account = &r->time_profile->accounts[rank->index],
        .tasks = g_ptr_array_new(),
        .open = g_ptr_array_new(),
    };
    rank->resume = resume;
}

bool traced_rank_finished(const sim_rank *rank)
{
    return ((const program *)rank->program)->finished;
}

void traced_rank_describe(const sim_rank *rank, GString *text)
{
    const program *p = rank->program;

    g_string_append_printf(text, "\n  rank %d, %s %s:%" PRId64 " (%s), waits for ", p->rank->index,
                           p->event ? "at" : "after", p->rank->doing.file, p->rank->doing.line,
                           p->event ? operation_name(p->op) : "its last event");

    gsize start = text->len;
    if (p->event && p->event->kind == EVENT_ONE_SIDED)
        g_string_append(text, "a lock that another rank holds");
    wait_describe(&p->wait, true, text);
    if (p->kernels && text->len == start)
        kernel_describe(p->kernels, text);
    for (unsigned i = 0; i < p->open->len; i++) {
        const task *t = p->open->pdata[i];
        if (!t->request.wait)
            continue;
        g_string_append(text, text->len > start ? ", and " : "");
        wait_describe(&t->collective->run.wait, false, text);
        g_string_append_printf(text, " in the %s", operation_name(t->op));
    }
}
