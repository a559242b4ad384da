#include "sim/grid.h"

#include "grid/collective.h"
#include "sim/coroutine.h"
#include "sim/reply.h"
#include "sim/waits.h"

/* What a rank has used so far, or in some call. */
typedef struct {
    double seconds, busy;
    int64_t messages, bytes;
} usage;

typedef struct {
    grid_process process;
    coroutine coroutine;
    const grid_run *run;
    sim_rank *rank;
    sim_request *slots;
    int room;

    /* Nobody can tell how far a rank has got until it communicates, so its time passes then. */
    double owed_work, owed_sleep;
    double tasks[TASKS], finish;

    int searches; /* in the current run of them */
    usage last_two[2];
} member;

static member *member_of(grid_process *p)
{
    return CONTAINER_OF(p, member, process);
}

static void settle(member *m)
{
    bool busy = rank_occupy(m->rank, (core_work){m->owed_work, 0}, m->owed_sleep, NULL);

    m->owed_work = m->owed_sleep = 0;
    if (busy)
        coroutine_pause(&m->coroutine);
}

static void account_since(member *m, double start)
{
    m->tasks[m->process.busy_with] += engine_now() - start;
}

static int rank_at(const grid_run *run, int row, int column)
{
    return run->column_major ? column * run->rows + row : row * run->columns + column;
}

static int rank_along(const member *m, line along, int place)
{
    const int *own = m->process.place;

    return along == ALONG_ROW ? rank_at(m->run, own[ALONG_COLUMN], place)
                              : rank_at(m->run, place, own[ALONG_ROW]);
}

static sim_request request_for(member *m, grid_message message)
{
    settle(m);
    return (sim_request){
        .rank = m->rank,
        .envelope = {.peer = rank_along(m, message.along, message.peer), .bytes = message.bytes},
        .sizes = message.data,
    };
}

static void await_requests(member *m, sim_request *requests, int n, int keep)
{
    sim_wait wait = {0};

    settle(m);

    double start = engine_now();
    for (int i = 0; i < n; i++)
        wait_add(&wait, &requests[i]);
    while (!wait_try(&wait, m->rank, keep))
        coroutine_pause(&m->coroutine);
    for (int i = 0; i < n; i++)
        start = MAX(start, requests[i].matched);
    account_since(m, start);
}

static void reserve(grid_process *p, int slots)
{
    member *m = member_of(p);

    if (slots <= m->room)
        return;
    g_free(m->slots);
    m->slots = g_new0(sim_request, m->room = slots);
}

static void start_send(grid_process *p, grid_message out, int slot)
{
    member *m = member_of(p);
    sim_request blocking, *request = slot == NO_SLOT ? &blocking : &m->slots[slot];

    *request = request_for(m, out);

    double start = engine_now();
    if (request_send(request, SEND_STANDARD, slot == NO_SLOT,
                     (schedule_part){.buffers = m->process.buffers}))
        coroutine_pause(&m->coroutine);
    account_since(m, start);
    if (slot == NO_SLOT)
        await_requests(m, request, 1, 0);
}

static void start_recv(grid_process *p, grid_message in, int slot)
{
    member *m = member_of(p);

    m->slots[slot] = request_for(m, in);
    request_recv(&m->slots[slot]);
}

static void await(grid_process *p, int first, int slots, int keep)
{
    await_requests(member_of(p), member_of(p)->slots + first, slots, keep);
}

static bool probe(grid_process *p, line along, int peer)
{
    sim_request request = request_for(member_of(p), (grid_message){along, peer, NULL, 0});

    return request_would_match(&request);
}

static usage usage_since(const member *m, usage before)
{
    return (usage){engine_now() + m->owed_work + m->owed_sleep - before.seconds,
                   m->tasks[m->process.busy_with] - before.busy,
                   m->rank->messages - before.messages, m->rank->bytes - before.bytes};
}

/* A rank that is late for one search is early for the next, so their times alternate. */
static void collective(grid_process *p, const line_call *call)
{
    member *m = member_of(p);

    if (!call->combine || !m->run->searches) {
        collective_run(p, call);
    } else if (m->searches++ < m->run->searches) {
        usage before = usage_since(m, (usage){0});

        collective_run(p, call);
        m->last_two[m->searches % 2] = usage_since(m, before);
    } else {
        const usage *search = &m->last_two[m->searches % 2];

        m->owed_sleep += search->seconds;
        m->tasks[p->busy_with] += search->busy;
        m->rank->messages += search->messages;
        m->rank->bytes += search->bytes;
    }
}

/* Other ranks can tell when this happens, as it slows them. */
static void share_memory(member *m, core_work work)
{
    settle(m);

    double start = engine_now();
    rank_occupy(m->rank, work, 0, NULL);
    coroutine_pause(&m->coroutine);
    account_since(m, start);
}

static void spend(grid_process *p, core_work work)
{
    member *m = member_of(p);

    if (work.memory > 0) {
        share_memory(m, work);
    } else {
        m->owed_work += work.seconds;
        m->tasks[p->busy_with] += work.seconds;
    }
    if (p->busy_with != TASK_PANEL)
        m->searches = 0;
}

static void abandon(grid_process *p, const problem *why)
{
    (void)p;
    reply_problem(why);
}

static void body(coroutine *self)
{
    member *m = CONTAINER_OF(self, member, coroutine);

    m->run->program(&m->process, m->run->state);
    settle(m);
    m->finish = engine_now();
}

static void resume(sim_rank *rank)
{
    coroutine_resume(&((member *)rank->program)->coroutine);
}

/* The first member of a line makes its topology, and the others share it. */
static const collsim_topology *line_topology(const member *all, const member *m, line along)
{
    int size = m->process.size[along];

    if (m->process.place[along] > 0)
        return all[rank_along(m, along, 0)].process.topology[along];

    g_autofree int *ranks = g_new(int, size);
    for (int place = 0; place < size; place++)
        ranks[place] = rank_along(m, along, place);
    return world_topology(m->rank->world, ranks, size);
}

static member *form_grid(world *w, const grid_run *run)
{
    static const process_backend simulated = {reserve, start_send, start_recv, await,
                                              probe,   collective, spend,      abandon};
    member *all = g_new0(member, w->size);

    for (int i = 0; i < w->size; i++) {
        int row = i / run->columns, column = i % run->columns, index = rank_at(run, row, column);
        member *m = &all[index];

        m->run = run;
        m->rank = &w->ranks[index];
        m->rank->node->busy_cores = w->topology->fullest;
        m->rank->resume = resume;
        m->rank->program = m;
        m->process = (grid_process){
            .backend = &simulated,
            .size = {run->columns, run->rows},
            .place = {column, row},
            .blas = run->blas,
            .cost = kernel_cost_of(m->rank->node, w->topology->node_of[index]),
        };
        for (line along = 0; along < LINES; along++)
            m->process.topology[along] = line_topology(all, m, along);
        m->coroutine.body = body;
        coroutine_init(&m->coroutine);
    }
    return all;
}

grid_cost grid_simulate(world *w, const grid_run *run)
{
    member *all = form_grid(w, run);
    grid_cost cost = {0};

    world_run(w);
    for (int i = 0; i < w->size; i++) {
        const member *m = &all[i];
        const sim_rank *rank = &w->ranks[i];
        stray_message stray;

        if (!m->coroutine.finished || find_stray(rank, &stray))
            reply_fault(FAULT_RUN, "deadlock: rank %d never finishes", i);
        cost.seconds = MAX(cost.seconds, m->finish);
        cost.messages += (double)rank->messages;
        cost.bytes += (double)rank->bytes;
        for (task t = 0; t < TASKS; t++)
            cost.tasks[t] += m->tasks[t] / w->size;
    }
    return cost;
}
