#include "sim/contexts.h"

#include "schedule/call.h"
#include "sim/reply.h"

typedef struct {
    const trace_communicator *group;
    collsim_topology *topology;
    int *started; /* [rank]: its collectives so far, which number their tags */
} communicator;

struct contexts {
    const world *world;
    const trace *trace;
    selection use, otherwise;
    rules rules;
    time_profile *time_profile;
    GPtrArray *known; /* communicator, or NULL until a collective starts on it */
};

contexts *contexts_new(const world *w, const trace *t, const selection *use, rules by,
                       time_profile *l)
{
    contexts *all = g_new(contexts, 1);
    *all = (contexts){w, t, *use, selection_auto(), by, l, g_ptr_array_new()};
    return all;
}

/* A communicator has one context for the program's messages and one for collectives. */
static int context_of(int index, bool collective)
{
    return 2 * index + collective;
}

envelope message_envelope(contexts *all, int index, trace_message message)
{
    const int *members = trace_communicator_at(all->trace, index)->members;
    int peer = message.peer == TRACE_ANY ? TRACE_ANY : members[message.peer];

    return (envelope){peer, context_of(index, false), message.tag, message.bytes};
}

static communicator *communicator_at(contexts *all, int index)
{
    if ((unsigned)index >= all->known->len)
        g_ptr_array_set_size(all->known, index + 1);
    if (all->known->pdata[index])
        return all->known->pdata[index];

    const trace_communicator *group = trace_communicator_at(all->trace, index);
    communicator *c = g_new(communicator, 1);
    *c = (communicator){group, world_topology(all->world, group->members, group->size),
                        g_new0(int, group->size)};
    return all->known->pdata[index] = c;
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

static collsim_call make_call(const communicator *c, int rank, const trace_collective *traced,
                              int64_t **blocks)
{
    int size = c->group->size;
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

static collsim_schedule *build(contexts *all, const collsim_call *call)
{
    problem why;
    g_autofree char *refusal = NULL;
    collsim_schedule *schedule =
        schedule_build(selection_choose(&all->use, &all->rules, call), call, &why);

    if (!schedule && why.kind == PROBLEM_REFUSED) {
        refusal = g_strdup(why.text);
        schedule = schedule_build(&all->otherwise.choices[call->collective], call, &why);
    }
    if (!schedule)
        reply_problem(&why);
    if (call->rank == 0)
        time_profile_serve(all->time_profile, &schedule->ran, refusal);
    return schedule;
}

/* Of the input, or else of the output, without the gaps between their blocks. */
static int64_t bytes_handled(const collsim_call *call)
{
    const int64_t *counts = (call->input.count ? call->input_blocks : call->output_blocks).counts;
    int64_t total = call->input.count ? call->input.count : call->output.count;

    if (counts && total > 0) {
        total = 0;
        for (int i = 0; i < call->size; i++)
            total += counts[i];
    }
    return total * call->element_size;
}

open_collective *collective_open(contexts *all, sim_rank *rank, const trace_event *event)
{
    communicator *c = communicator_at(all, event->communicator);
    int own = trace_rank_in(all->trace, event->communicator, rank->index);
    open_collective *opened = g_new0(open_collective, 1);
    collsim_call call = make_call(c, own, &event->call, &opened->blocks);

    opened->collective = call.collective;
    opened->bytes = bytes_handled(&call);
    opened->run = (sim_run){
        .rank = rank,
        .members = c->group->members,
        .context = context_of(event->communicator, true),
        .tag = c->started[own],
    };
    c->started[own] = (c->started[own] + 1) % G_MAXINT;
    run_start(&opened->run, build(all, &call));
    return opened;
}

void collective_close(open_collective *c)
{
    g_free(c->blocks);
    g_free(c);
}
