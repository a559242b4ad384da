#include "schedule/pattern.h"

#include "base/arith.h"
#include "schedule/call.h"

enum {
    WINDOW = 0,       /* the index of the parameter */
    ALL_CHANNELS = 32 /* that NCCL has for the sendrecv of nccl-tests */
};

static const collsim_range empty = {COLLSIM_NOWHERE, 0, 0};

static int peer_of(const collsim_call *call)
{
    return collsim_wrap(call, call->rank + call->size / 2);
}

static void pingpong(collsim_schedule *s, const collsim_call *call)
{
    int peer = peer_of(call);

    if (call->rank < peer)
        collsim_send(s, peer, call->input);
    collsim_recv(s, peer, call->output);
    if (call->rank > peer)
        collsim_send(s, peer, call->input);
}

static void post_receives(collsim_schedule *s, const collsim_call *call, int peer)
{
    for (int i = 0; i < call->parameters[WINDOW]; i++)
        collsim_irecv(s, peer, call->output);
}

static void receive_and_answer(collsim_schedule *s, const collsim_call *call, int peer)
{
    post_receives(s, call, peer);
    collsim_wait_all(s);
    collsim_send(s, peer, empty);
}

/* To the ranks from `first` to `last` in turn. */
static void post_sends(collsim_schedule *s, const collsim_call *call, int first, int last)
{
    for (int i = 0; i < call->parameters[WINDOW]; i++)
        for (int peer = first; peer <= last; peer++)
            collsim_isend(s, peer, call->input);
}

static void send_until_answered(collsim_schedule *s, const collsim_call *call, int first, int last)
{
    post_sends(s, call, first, last);
    collsim_wait_all(s);
    for (int peer = first; peer <= last; peer++)
        collsim_irecv(s, peer, empty);
}

static void stream(collsim_schedule *s, const collsim_call *call)
{
    int peer = peer_of(call);

    if (call->rank < peer)
        send_until_answered(s, call, peer, peer);
    else
        receive_and_answer(s, call, peer);
}

static void bidirectional(collsim_schedule *s, const collsim_call *call)
{
    int peer = peer_of(call);

    post_receives(s, call, peer);
    post_sends(s, call, peer, peer);
}

static void fan_out(collsim_schedule *s, const collsim_call *call)
{
    if (call->rank == 0)
        send_until_answered(s, call, 1, call->size - 1);
    else
        receive_and_answer(s, call, 0);
}

static void sendrecv(collsim_schedule *s, const collsim_call *call)
{
    collsim_fork(s, (collsim_stream){0, COLLSIM_SIMPLE, ALL_CHANNELS});
    collsim_irecv(s, collsim_wrap(call, call->rank - 1), call->output);
    collsim_isend(s, collsim_wrap(call, call->rank + 1), call->input);
}

static const collsim_algorithm patterns[PATTERNS] = {
    [PATTERN_NONE] = {.name = "none"},
    [PATTERN_PINGPONG] = {.name = "multi_pingpong",
                          .needs = COLLSIM_NEEDS_EVEN_RANKS,
                          .build = pingpong},
    [PATTERN_STREAM] = {.name = "multi_stream", .needs = COLLSIM_NEEDS_EVEN_RANKS, .build = stream},
    [PATTERN_BIDIRECTIONAL] = {.name = "bidirectional_stream",
                               .needs = COLLSIM_NEEDS_EVEN_RANKS,
                               .build = bidirectional},
    [PATTERN_FAN_OUT] = {.name = "fan_out", .build = fan_out},
    [PATTERN_SENDRECV] = {.name = "sendrecv", .build = sendrecv},
};

const char *pattern_name(pattern_kind kind)
{
    return patterns[kind].name;
}

double pattern_length(traffic_pattern p, int ranks)
{
    if (p.kind == PATTERN_PINGPONG)
        return 2;
    return p.kind == PATTERN_FAN_OUT ? p.window * (ranks - 1.0) : p.window;
}

double pattern_messages(traffic_pattern p, int ranks)
{
    if (p.kind == PATTERN_PINGPONG || p.kind == PATTERN_BIDIRECTIONAL || p.kind == PATTERN_SENDRECV)
        return (double)p.window * ranks;
    return (p.window + 1.0) * (p.kind == PATTERN_FAN_OUT ? ranks - 1 : ranks / 2.0);
}

collsim_schedule *pattern_schedule(traffic_pattern p, int64_t bytes, int rank, int ranks,
                                   const collsim_topology *topology, problem *why)
{
    /* An allreduce has the buffers that are needed: one vector in, and one out. Its count is never
     * 0, since a benchmark sends its messages even if they are empty. */
    collsim_call call = call_uniform(COLLSIM_ALLREDUCE, rank, ranks, 0, max64(bytes, 1), 1);

    call.input.count = call.output.count = bytes;
    call.topology = topology;
    return schedule_build(&(choice){&patterns[p.kind], {[WINDOW] = p.window}}, &call, why);
}
