#include "schedule/executor.h"

static outcome try_step(executor *e, const step *t)
{
    switch ((step_kind)t->kind) {
    case STEP_SEND:
    case STEP_RECV:
        return e->backend->transfer(e, t);
    case STEP_WAIT:
        return e->backend->wait(e, t);
    default:
        return e->backend->work(e, t);
    }
}

/* Up to `end`, or to the first step of another stream. */
static outcome run_steps(executor *e, int stream, int end)
{
    const step *steps = e->schedule->steps;

    while (e->next < end && steps[e->next].stream == stream) {
        outcome result = try_step(e, &steps[e->next]);
        if (result == OUTCOME_DONE || result == OUTCOME_BUSY)
            e->next++;
        if (result != OUTCOME_DONE)
            return result;
    }
    return OUTCOME_DONE;
}

/* The last of the streams that run together with `leader`. */
static int last_in_group(const collsim_schedule *s, int leader)
{
    int last = leader;

    while (last < s->last_stream && s->streams[last + 1].leader == leader)
        last++;
    return last;
}

static void start_streams(executor *e)
{
    collsim_schedule *s = e->schedule;

    e->leader = s->streams[s->steps[e->next].stream].leader;
    e->unfinished = e->asleep = 0;
    for (int i = last_in_group(s, e->leader); i >= e->leader; i--) {
        s->streams[i].next = s->streams[i].first;
        e->unfinished |= stream_bit(s, i);
    }
}

static outcome run_streams(executor *e)
{
    collsim_schedule *s = e->schedule;

    for (uint64_t awake = e->unfinished & ~e->asleep; awake; awake &= awake - 1) {
        int index = e->leader + __builtin_ctzll(awake);
        stream_steps *own = &s->streams[index];

        e->next = own->next;
        outcome result = run_steps(e, index, own->end);
        own->next = e->next;
        if (result == OUTCOME_DONE)
            e->unfinished &= ~stream_bit(s, index);
        else if (result != OUTCOME_BLOCKED || s->steps[e->next].kind != STEP_WAIT)
            return result;
    }
    if (e->unfinished) {
        e->next = s->streams[e->leader + __builtin_ctzll(e->unfinished)].next;
        return OUTCOME_BLOCKED;
    }
    e->next = s->streams[last_in_group(s, e->leader)].end;
    e->leader = 0;
    return OUTCOME_DONE;
}

static outcome run_stage(executor *e)
{
    for (;;) {
        outcome result = e->leader ? run_streams(e) : run_steps(e, 0, e->schedule->length);

        if (result != OUTCOME_DONE || e->next == e->schedule->length)
            return result;
        if (e->schedule->steps[e->next].stream)
            start_streams(e);
    }
}

outcome executor_advance(executor *e)
{
    collsim_schedule *s = e->schedule;

    for (;;) {
        outcome ready = e->prepared ? OUTCOME_DONE : e->backend->prepare(e);
        e->prepared = ready != OUTCOME_FAILED;
        if (ready != OUTCOME_DONE)
            return ready;

        outcome result = run_stage(e);
        if (result != OUTCOME_DONE || !s->next_stage)
            return result;
        if (!schedule_extend(s, e->why))
            return OUTCOME_FAILED;
        e->prepared = false;
    }
}
