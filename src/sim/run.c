#include "sim/run.h"

#include "base/prefetch.h"
#include "sim/reply.h"
#include "sim/waits.h"

enum {
    STEPS_IN_ROUND = 5 /* of a typical algorithm */
};

static sim_run *run_of(executor *e)
{
    return CONTAINER_OF(e, sim_run, executor);
}

static core_work charged(const sim_run *run, core_work work)
{
    return run->rank->world->free_work ? (core_work){0} : work;
}

static outcome prepare(executor *e)
{
    sim_run *run = run_of(e);

    g_free(run->slots);
    run->slots = g_new0(sim_request *, e->schedule->slots);

    core_work entering = charged(run, meter_prepare(&run->meter, run->rank->node, e->schedule));
    return rank_occupy(run->rank, entering, 0, NULL) ? OUTCOME_BUSY : OUTCOME_DONE;
}

static outcome transfer(executor *e, const step *t)
{
    sim_run *run = run_of(e);
    int64_t bytes = step_bytes(e->schedule, t);
    core_work before = charged(run, meter_step(&run->meter, e->schedule, t));

    if (t->kind == STEP_RECV && rank_occupy(run->rank, before, 0, NULL))
        return OUTCOME_BLOCKED;

    schedule_part part = {run->meter.buffers, step_stream(e->schedule, t), e->schedule->folded};
    sim_request *request = run->slots[t->slot] = g_new(sim_request, 1);
    run->first_busy = MIN(run->first_busy, t->slot);
    *request = (sim_request){
        .rank = run->rank,
        .envelope = {run->members ? run->members[t->peer] : t->peer, run->context, run->tag, bytes},
        .packing = t->kind == STEP_RECV ? charged(run, meter_arrival(&run->meter, e->schedule, t))
                                        : before,
        .stream_tag = part.stream.tag,
        .stream_place = t->stream ? 1 + stream_place(e->schedule, t->stream) : 0,
        .sizes = t->payload == PAYLOAD_SIZES ? t->sizes : NULL,
    };
    bool busy = false;
    if (t->kind == STEP_RECV)
        request_recv(request);
    else
        busy = request_send(request, SEND_STANDARD, t->blocking && run->alone, part);
    if (t->stream)
        wait_add(&run->wait, request);
    return busy ? OUTCOME_BUSY : OUTCOME_DONE;
}

/* Frees the requests that have been seen to their end, and returns how many others there are. */
static int free_idle(sim_run *run, int first, int end)
{
    int left = 0;

    for (int slot = first; slot < end; slot++) {
        if (run->slots[slot] && run->slots[slot]->state == REQUEST_IDLE)
            g_clear_pointer(&run->slots[slot], g_free);
        run->first_busy += slot == run->first_busy && !run->slots[slot];
        left += run->slots[slot] != NULL;
    }
    return left;
}

/* The run waits for the requests of all its streams at once, as the library does. */
static outcome wait_in_stream(sim_run *run, const step *t)
{
    if (free_idle(run, MAX(t->slot, run->first_busy), t->slot + t->slots) <= t->keep)
        return OUTCOME_DONE;
    run->executor.asleep |= stream_bit(run->executor.schedule, t->stream);
    return OUTCOME_BLOCKED;
}

static outcome wait(executor *e, const step *t)
{
    sim_run *run = run_of(e);

    if (t->stream)
        return wait_in_stream(run, t);

    int first = MAX(t->slot, run->first_busy), end = t->slot + t->slots;

    for (int slot = first; t->keep > 0 && slot < end; slot++) /* a window is gone over each time */
        prefetch_bytes(run->slots[slot], sizeof(sim_request));
    for (int slot = first; !run->waiting && slot < end; slot++)
        if (run->slots[slot])
            wait_add(&run->wait, run->slots[slot]);
    run->waiting = !(run->alone ? wait_try(&run->wait, run->rank, t->keep)
                                : wait_is_over(&run->wait, t->keep));
    if (run->waiting)
        return OUTCOME_BLOCKED;
    free_idle(run, first, end);
    return OUTCOME_DONE;
}

static outcome work(executor *e, const step *t)
{
    sim_run *run = run_of(e);
    core_work task = charged(run, meter_step(&run->meter, e->schedule, t));

    return rank_occupy(run->rank, task, 0, NULL) ? OUTCOME_BUSY : OUTCOME_DONE;
}

void run_start(sim_run *run, collsim_schedule *schedule)
{
    static const backend without_payload = {prepare, transfer, wait, work};

    run->executor = (executor){.backend = &without_payload, .schedule = schedule};
}

/* Each request that is taken wakes its stream. */
static outcome advance_streams(sim_run *run)
{
    executor *e = &run->executor;
    outcome result;

    do {
        e->asleep &= ~run->wait.streams;
        run->wait.streams = 0;
        result = executor_advance(e);
    } while (result == OUTCOME_BLOCKED && e->leader && run->alone && !run->rank->busy &&
             wait_take(&run->wait, run->rank) && !run->rank->busy);
    return result;
}

bool run_advance(sim_run *run)
{
    problem why;

    prefetch_bytes(run->executor.schedule, offsetof(collsim_schedule, call.input));
    prefetch_bytes(run->upcoming, STEPS_IN_ROUND * sizeof(step));
    prefetch_bytes(run->slots, sizeof(void *));
    run->executor.why = &why;
    outcome result = advance_streams(run);
    run->executor.why = NULL;
    if (result == OUTCOME_FAILED)
        reply_problem(&why);
    if (result != OUTCOME_DONE) {
        run->upcoming = run->executor.schedule->steps + run->executor.next;
        return false;
    }
    schedule_free(g_steal_pointer(&run->executor.schedule));
    g_clear_pointer(&run->slots, g_free);
    return true;
}
