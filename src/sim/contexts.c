#include "sim/contexts.h"

#include "schedule/call.h"
#include "sim/reply.h"

/* A communicator has one context for the program's messages and one for collectives. */
static int context_of(int index, bool collective)
{
    return 2 * index + collective;
}

envelope message_envelope(const replay *r, int index, trace_message message)
{
    const int *members = trace_communicator_at(r->trace, index)->members;
    int peer = message.peer == TRACE_ANY ? TRACE_ANY : members[message.peer];

    return (envelope){peer, context_of(index, false), message.tag, message.bytes};
}

/* Lays out blocks of `bytes`, in `room` for twice the call's size. */
static collsim_blocks list_blocks(const collsim_call *call, const int64_t *bytes, bool gaps,
                                  int64_t *room)
{
    int64_t *counts = room, *offsets = room + call->size, end = 0;

    for (int i = 0; i < call->size; i++) {
        counts[i] = bytes[i] / call->element_size;
        offsets[i] = end;
        end += counts[i] + gaps;
    }
    return (collsim_blocks){.counts = counts, .offsets = offsets};
}

static collsim_call make_call(const communicator *c, int rank, int size,
                              const trace_collective *traced, int64_t **blocks)
{
    collsim_call call = call_uniform(traced->collective, rank, size, traced->root,
                                     traced->bytes / traced->element_size, traced->element_size);

    call.in_place = traced->in_place;
    call.commutative = traced->commutative;
    call.builtin_op = traced->builtin_op;
    call.topology = c->topology;
    if (traced->input_bytes || traced->output_bytes)
        *blocks = g_new(int64_t, 4 * (size_t)size);
    if (traced->input_bytes)
        call.input_blocks = list_blocks(&call, traced->input_bytes, traced->gaps, *blocks);
    if (traced->output_bytes)
        call.output_blocks =
            list_blocks(&call, traced->output_bytes, traced->gaps, *blocks + 2 * (size_t)size);
    call_lay_out(&call);
    return call;
}

static collsim_schedule *build(const replay *r, const collsim_call *call)
{
    problem why;
    g_autofree char *refusal = NULL;
    collsim_schedule *schedule =
        schedule_build(selection_choose(&r->use, &r->rules, call), call, &why);

    if (!schedule && why.kind == PROBLEM_REFUSED) {
        refusal = g_strdup(why.text);
        schedule = schedule_build(&r->otherwise.choices[call->collective], call, &why);
    }
    if (!schedule)
        reply_problem(&why);
    if (call->rank == 0)
        time_profile_count_call(r->time_profile, &schedule->ran, refusal);
    return schedule;
}

/* Of the input, or else of the output, without the gaps between their blocks. */
static int64_t bytes_handled(const collsim_call *call)
{
    collsim_blocks blocks = call->input.count ? call->input_blocks : call->output_blocks;
    int64_t total = call->input.count ? call->input.count : call->output.count;

    if (blocks.counts && total > 0)
        total = blocks_total(blocks, call->size);
    return total * call->element_size;
}

/* Only ranks that have neighbours need to take part, so the calls are not numbered. Their messages
 * pair up by their order, under a tag that no other collective has. */
static void start_neighbors(open_collective *opened, const communicator *c, neighborhood n, int own,
                            int size)
{
    problem why;
    collsim_schedule *schedule = neighbors_schedule(n, own, size, c->topology, &why);

    if (!schedule)
        reply_problem(&why);
    opened->bytes = neighbors_bytes(n.to, n.destinations);
    opened->run.tag = G_MAXINT;
    run_start(&opened->run, schedule);
}

open_collective *collective_open(const replay *r, sim_rank *rank, const trace_event *event)
{
    const trace_communicator *group = trace_communicator_at(r->trace, event->communicator);
    communicator *c = &r->communicators[event->communicator];

    if (!c->started)
        *c = (communicator){world_topology(rank->world, group->members, group->size),
                            g_new0(int, group->size), c->window};

    int own = trace_rank_in(r->trace, event->communicator, rank->index);
    open_collective *opened = g_new0(open_collective, 1);

    opened->run = (sim_run){
        .rank = rank,
        .members = group->members,
        .context = context_of(event->communicator, true),
    };
    if (event->kind == EVENT_NEIGHBOR) {
        start_neighbors(opened, c, event->neighbors, own, group->size);
        return opened;
    }

    collsim_call call = make_call(c, own, group->size, &event->call, &opened->blocks);
    opened->bytes = bytes_handled(&call);
    opened->run.tag = c->started[own];
    c->started[own] = (c->started[own] + 1) % G_MAXINT;
    run_start(&opened->run, build(r, &call));
    return opened;
}

void collective_close(open_collective *c)
{
    g_free(c->blocks);
    g_free(c);
}
