#include "sim/why/bound.h"

#include "base/format.h"
#include "schedule/collective.h"
#include "sim/why/best_case.h"

#include <math.h>

/* Beyond so many nodes, looking up the routes between all pairs takes too long. */
enum {
    MAX_NODES_SUMMED = 512
};

/* The best that can be had between one node and all the others, in one direction. */
typedef struct {
    double latency, bandwidth;
    bool overlap;   /* bytes may move during the latency */
    bool by_memory; /* the node's memory sets the bandwidth */
} injection_limit;

typedef struct {
    double bytes;
    bool outward;
} demand;

static double capacity_of(const engine_link *link)
{
    return link && link_is_shared(link) ? link_bandwidth(link) : INFINITY;
}

static bool crosses(const engine_route *route, const engine_link *link)
{
    for (int i = 0; i < route->length; i++)
        if (route->links[i] == link)
            return true;
    return false;
}

/* Between one node and any other, on a route of this latency. */
static best_case best_with_others(const world *w, int node, bool outward, double latency)
{
    const node_model *own = world_node(w, node), *last = NULL;
    best_case best = best_case_none();

    for (int other = 0; other < w->topology->nodes; other++) {
        const node_model *peer = world_node(w, other);
        if (other == node || (last && nodes_alike(peer, last)))
            continue;

        best_case_add(&best, outward ? own : peer, outward ? peer : own, latency);
        last = peer;
    }
    return best;
}

/* Turns the figures of a node's links into those of its messages. */
static injection_limit through_node(const world *w, int node, bool outward, injection_limit links)
{
    best_case best = best_with_others(w, node, outward, links.latency);
    const double *per_byte = best.per_byte[outward ? END_SENDER : END_RECEIVER];
    double memory = 1 / per_byte[RESOURCE_MEMORY];
    double network = fmin(links.bandwidth * best.bandwidth_factor,
                          world_node(w, node)->ranks / per_byte[RESOURCE_FLOW]);

    network = fmin(network, gpu_rails_in_use(world_node(w, node)) /
                                fmax(per_byte[RESOURCE_NIC], per_byte[RESOURCE_DUPLEX]));
    return (injection_limit){best.latency, fmin(network, memory), best.overlap, memory < network};
}

/* All of a node's traffic crosses each link that is on all its routes, and also the set of those
 * routes' links at its own end. */
static injection_limit injection_limit_of(const world *w, int node, bool outward)
{
    g_autoptr(GHashTable) ends = g_hash_table_new(NULL, NULL);
    g_autofree const engine_link **common = NULL;
    injection_limit limit = {.latency = INFINITY};
    int length = 0;

    for (int other = 0; other < w->topology->nodes; other++) {
        if (other == node)
            continue;

        const node_model *from = world_node(w, outward ? node : other);
        const node_model *to = world_node(w, outward ? other : node);
        engine_route route = engine_find_route(from, to);
        const engine_link *end = route.length ? route.links[outward ? 0 : route.length - 1] : NULL;

        limit.latency = fmin(limit.latency, route.latency);
        if (g_hash_table_add(ends, (void *)end))
            limit.bandwidth += capacity_of(end);
        if (other == (node == 0))
            common = g_memdup2(route.links, (length = route.length) * sizeof(void *));
        for (int i = 0; i < length; i++)
            common[i] = crosses(&route, common[i]) ? common[i] : NULL;
    }
    for (int i = 0; i < length; i++)
        limit.bandwidth = fmin(limit.bandwidth, capacity_of(common[i]));
    return through_node(w, node, outward, limit);
}

/* What must enter or leave a node with `inside` ranks: the root's, or else the last rank's. */
static demand demand_of(collsim_collective collective, double bytes, int inside, int outside)
{
    switch (collective) {
    case COLLSIM_BCAST:
        return (demand){bytes, true};
    case COLLSIM_SCATTER:
    case COLLSIM_SCATTERV:
    case COLLSIM_REDUCE_SCATTER:
        return (demand){bytes * outside, true};
    case COLLSIM_GATHER:
    case COLLSIM_GATHERV:
    case COLLSIM_ALLGATHER:
    case COLLSIM_ALLGATHERV:
        return (demand){bytes * outside, false};
    case COLLSIM_ALLTOALL:
    case COLLSIM_ALLTOALLV:
        return (demand){bytes * inside * outside, false};
    default:
        return (demand){bytes, false};
    }
}

static lower_bound bound_of(double seconds, string reason)
{
    return (lower_bound){seconds, reason, NULL};
}

static lower_bound higher(lower_bound a, lower_bound b)
{
    return b.seconds > a.seconds ? b : a;
}

static lower_bound bound_latency(double latency)
{
    return bound_of(latency, "at least one message must arrive");
}

static lower_bound bound_through(injection_limit limit, double bytes, const char *way)
{
    if (bytes == 0 || isinf(limit.bandwidth))
        return bound_latency(limit.latency);

    string reason =
        keep_printf("%s must %s, at no more than %s%s", format_bytes((int64_t)bytes).text, way,
                    format_rate(limit.bandwidth, "B/s").text,
                    limit.by_memory ? ", which is all that memory can take" : "");
    if (limit.overlap)
        return higher(bound_latency(limit.latency), bound_of(bytes / limit.bandwidth, reason));
    return bound_of(
        limit.latency + bytes / limit.bandwidth,
        keep_printf("after one latency of %s, %s", format_seconds(limit.latency).text, reason));
}

/* Each element crosses between m nodes m - 1 times before any has its sum, and m - 1 times after.
 */
static lower_bound bound_allreduce(const world *w, double bytes)
{
    injection_limit all = {.latency = INFINITY, .by_memory = true};

    for (int node = 0; node < w->topology->nodes; node++) {
        injection_limit own = injection_limit_of(w, node, false);
        all = (injection_limit){fmin(all.latency, own.latency), all.bandwidth + own.bandwidth,
                                all.overlap || own.overlap, all.by_memory && own.by_memory};
    }
    return bound_through(all, 2 * (w->topology->nodes - 1) * bytes, "enter the nodes in all");
}

static lower_bound bound_network(const world *w, collsim_collective collective, int root,
                                 double bytes)
{
    const collsim_topology *t = w->topology;
    bool rooted = collective_of(collective)->rooted;
    int node = t->node_of[rooted ? root : w->size - 1];
    int inside = t->first[node + 1] - t->first[node];

    if (t->nodes == 1) {
        const node_model *only = world_node(w, 0);
        best_case best = best_case_none();

        best_case_add(&best, only, only,
                      only->detailed ? 0 : engine_find_route(only, only).latency);
        return bound_latency(best.latency);
    }
    if (collective == COLLSIM_ALLREDUCE && t->nodes <= MAX_NODES_SUMMED)
        return bound_allreduce(w, bytes);

    demand d = demand_of(collective, bytes, inside, w->size - inside);
    g_autofree char *way = g_strdup_printf("%s the %s node", d.outward ? "leave" : "enter",
                                           rooted ? "root's" : "last rank's");
    return bound_through(injection_limit_of(w, node, d.outward), d.bytes, way);
}

/* The blocks that all messages together must carry. */
static double blocks_moved(collsim_collective collective, double ranks)
{
    switch (collective) {
    case COLLSIM_ALLREDUCE:
        return 2 * (ranks - 1);
    case COLLSIM_ALLGATHER:
    case COLLSIM_ALLGATHERV:
    case COLLSIM_ALLTOALL:
    case COLLSIM_ALLTOALLV:
    case COLLSIM_REDUCE_SCATTER:
        return ranks * (ranks - 1);
    default:
        return ranks - 1;
    }
}

/* At best, each byte goes the way that is lightest on memory, and the nodes share that evenly. */
static lower_bound bound_memory(const world *w, double bytes)
{
    int nodes = w->topology->nodes;
    best_case best = best_case_none();

    for (int node = 0; node < nodes; node++) {
        const node_model *own = world_node(w, node);
        if (node > 0 && nodes_alike(own, world_node(w, node - 1)))
            continue;

        best_case_add(&best, own, own, 0);
        best.memory = fmin(best.memory, best_with_others(w, node, true, 0).memory);
    }

    string whose = nodes == 1 ? "the node's memory" : keep_printf("the memory of %d nodes", nodes);
    return bound_of(
        bytes * best.memory / nodes,
        keep_printf("%s must pass between ranks, and %s carries no more than %s",
                    format_bytes((int64_t)bytes).text, whose,
                    format_rate(best.memory > 0 ? nodes / best.memory : 0, "B/s").text));
}

/* In one node, each byte leaves some GPU by its link. */
static lower_bound bound_gpu_links(const world *w, double bytes)
{
    const node_model *node = world_node(w, 0);
    double rate = node->loopback.bandwidth;

    if (!node->gpus || w->topology->nodes > 1)
        return bound_of(0, NULL);
    return bound_of(bytes / w->size / rate,
                    keep_printf("%s must pass between the GPUs, each of which sends at most %s",
                                format_bytes((int64_t)bytes).text, format_rate(rate, "B/s").text));
}

lower_bound bound_collective(const world *w, collsim_collective collective, int root, int64_t bytes)
{
    if (w->size == 1 || (bytes == 0 && collective != COLLSIM_BARRIER))
        return bound_of(0, "no message is needed");

    double moved = (double)bytes * blocks_moved(collective, w->size);
    return higher(higher(bound_network(w, collective, root, (double)bytes), bound_memory(w, moved)),
                  bound_gpu_links(w, moved));
}

lower_bound bound_program(double compute_seconds, bottleneck messages)
{
    if (messages.seconds > compute_seconds)
        return bound_of(messages.seconds,
                        keep_printf("the program's own messages take that long to pass through %s",
                                    messages.name));
    return bound_of(compute_seconds, "the busiest rank computes for that long");
}
