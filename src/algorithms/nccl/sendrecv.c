/* NCCL's all-to-all: a send and a receive for each other rank, in one kernel. The peers are taken
 * by distance, as many at a time as there are channels.
 */
#include "algorithms/alltoall/forms.h"
#include "algorithms/nccl/paths.h"
#include "algorithms/nccl/tuning.h"

enum {
    LEAST_WINDOW = 8,     /* peers that even one channel serves at once */
    LONGEST_LL = 16 << 10 /* bytes for each channel that a peer gets */
};

static int place_in_node(const collsim_call *call)
{
    const collsim_topology *t = call->topology;
    int place = 0;

    while (t && t->members[t->first[t->node_of[call->rank]] + place] != call->rank)
        place++;
    return place;
}

/* If the nodes are alike, a distance counts nodes and places within them apart. All ranks then use
 * the network at the same distances, and each NIC has as much to do as the next. */
static int peer_at(const collsim_call *call, int own, int distance, int sign)
{
    int nodes = nccl_nodes(call), each = call->topology ? call->topology->fullest : 1;

    if (nodes * each != call->size)
        return collsim_wrap(call, call->rank + sign * distance);

    int node = (collsim_node(call, call->rank) + nodes + sign * (distance / each)) % nodes;
    int place = (own + each + sign * (distance % each)) % each;
    return call->topology ? call->topology->members[node * each + place] : node;
}

static void post_pair(collsim_schedule *s, const collsim_call *call, int own, int distance)
{
    post_receive(s, call, peer_at(call, own, distance, -1) - call->rank);
    post_send(s, call, peer_at(call, own, distance, 1) - call->rank);
}

static void build(collsim_schedule *s, const collsim_call *call)
{
    int channels = (int)call->parameters[NCCL_CHANNELS];
    int window = min_int(max_int(channels, LEAST_WINDOW), call->size - 1);
    int own = place_in_node(call);

    collsim_fork(s,
                 (collsim_stream){0, (collsim_protocol)call->parameters[NCCL_PROTOCOL], channels});
    for (int distance = 1; distance <= window; distance++)
        post_pair(s, call, own, distance);
    copy_own_block(s, call);
    COLLSIM_FOR (distance, s, window + 1, call->size) {
        collsim_wait_any(s, 2 * (window - 1));
        post_pair(s, call, own, distance);
    }
}

static void settle(const collsim_call *call, int64_t *parameters)
{
    if (parameters[NCCL_CHANNELS] == 0)
        parameters[NCCL_CHANNELS] = nccl_all_channels(call);

    int64_t for_each_peer = max64(1, parameters[NCCL_CHANNELS] / call->size);
    bool small = call->count * call->element_size <= LONGEST_LL * for_each_peer;
    if (parameters[NCCL_PROTOCOL] == 0)
        parameters[NCCL_PROTOCOL] =
            small && nccl_allows(call, COLLSIM_LL) ? COLLSIM_LL : COLLSIM_SIMPLE;
}

NCCL_ALGORITHM(alltoall_nccl_sendrecv, .collective = COLLSIM_ALLTOALL, .name = "nccl/sendrecv",
               .summary = "a send and a receive for each rank, in a window of the channels",
               .parameters = {NCCL_CHOICES},
               .cost = {.rounds = "ceil((p-1)/max(channels,8))",
                        .messages = "p(p-1)",
                        .bytes = "(p-1)n"},
               .build = build, .settle = settle);
