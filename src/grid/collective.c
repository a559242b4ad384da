#include "grid/collective.h"

#include "schedule/call.h"
#include "schedule/executor.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    executor executor;
    grid_process *process;
    const line_call *call;
    char *scratch;
    work_meter meter;
} run;

static void *locate(const run *r, collsim_range range)
{
    char *base = range.buffer == COLLSIM_SCRATCH ? r->scratch : (char *)r->call->data;

    return base ? base + range.offset * r->executor.schedule->call.element_size : NULL;
}

bool grid_can_run(const collsim_schedule *s, problem *why)
{
    return !(s->next_stage || s->streams) ||
           fail(why, PROBLEM_REFUSED, "an algorithm with %s cannot run on a grid",
                s->streams ? "streams, as NCCL's have," : "stages");
}

static outcome prepare(executor *e)
{
    run *r = (run *)e;
    const collsim_schedule *s = e->schedule;

    if (!grid_can_run(s, e->why))
        return OUTCOME_FAILED;
    if (r->call->data)
        r->scratch = process_allocate(r->process, s->scratch, s->call.element_size);
    r->process->backend->reserve(r->process, s->slots);
    r->process->backend->spend(r->process, meter_prepare(&r->meter, r->process->cost.node, s));
    r->process->buffers = r->meter.buffers;
    return OUTCOME_DONE;
}

static outcome transfer(executor *e, const step *t)
{
    run *r = (run *)e;
    grid_process *p = r->process;
    bool sends = t->kind == STEP_SEND;

    if (t->payload != PAYLOAD_RANGE) {
        fail(e->why, PROBLEM_REFUSED, "an algorithm that sends lists cannot run on a grid");
        return OUTCOME_FAILED;
    }

    grid_message message = {r->call->along, t->peer,
                            locate(r, sends ? step_source(t) : step_target(t)),
                            step_bytes(e->schedule, t)};
    p->backend->spend(p, meter_step(&r->meter, e->schedule, t));
    if (sends)
        p->backend->send(p, message, t->blocking ? NO_SLOT : t->slot);
    else
        p->backend->recv(p, message, t->slot);
    return OUTCOME_DONE;
}

static outcome await(executor *e, const step *t)
{
    grid_process *p = ((run *)e)->process;

    p->backend->wait(p, t->slot, t->slots, t->keep);
    return OUTCOME_DONE;
}

static outcome work(executor *e, const step *t)
{
    run *r = (run *)e;
    grid_process *p = r->process;
    int64_t bytes = step_bytes(e->schedule, t);
    void *source = locate(r, step_source(t)), *target = locate(r, step_target(t));

    if (source && target && t->kind == STEP_COPY)
        memmove(target, source, bytes);
    else if (source && target)
        r->call->combine(source, target, r->call->count);
    p->backend->spend(p, meter_step(&r->meter, e->schedule, t));
    return OUTCOME_DONE;
}

static collsim_schedule *build(grid_process *p, const line_call *c)
{
    int64_t bytes = c->count * (int64_t)sizeof(double);
    collsim_call call =
        call_uniform(c->algorithm->algorithm->collective, p->place[c->along], p->size[c->along],
                     c->root, c->combine ? 1 : bytes, c->combine ? bytes : 1);
    problem why;

    call.topology = p->topology[c->along];
    if (c->combine) {
        call.in_place = true;
        call.builtin_op = false;
        call_lay_out(&call);
    }

    collsim_schedule *s = schedule_build(c->algorithm, &call, &why);
    if (!s)
        p->backend->abandon(p, &why);
    return s;
}

void collective_run(grid_process *p, const line_call *call)
{
    static const backend by_process = {prepare, transfer, await, work};
    problem why;
    run r = {{&by_process, build(p, call), .why = &why}, .process = p, .call = call};

    if (executor_advance(&r.executor) != OUTCOME_DONE)
        p->backend->abandon(p, &why);
    p->buffers = 0;
    schedule_free(r.executor.schedule);
    free(r.scratch);
}

int collective_source(grid_process *p, const line_call *call)
{
    collsim_schedule *s = build(p, call);
    int source = s->length > 0 && s->steps[0].kind == STEP_RECV ? s->steps[0].peer : -1;

    schedule_free(s);
    return source;
}
