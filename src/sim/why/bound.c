#include "sim/why/bound.h"

#include "base/format.h"
#include "schedule/collective.h"

#include <math.h>

/* Beyond so many nodes, looking up the routes between all pairs takes too long. */
enum {
    MAX_NODES_SUMMED = 512
};

/* The best that can be had between one node and all the others, in one direction. */
typedef struct {
    double latency, bandwidth;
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

static const node_model *node_at(const world *w, int node)
{
    return w->ranks[w->topology->members[w->topology->first[node]]].node;
}

/* All of a node's traffic crosses each link that is on all its routes, and also the set of those
 * routes' links at its own end. */
static injection_limit injection_limit_of(const world *w, int node, bool outward)
{
    g_autoptr(GHashTable) ends = g_hash_table_new(NULL, NULL);
    g_autofree const engine_link **common = NULL;
    injection_limit limit = {INFINITY, 0};
    int length = 0;

    for (int other = 0; other < w->topology->nodes; other++) {
        if (other == node)
            continue;

        const node_model *from = node_at(w, outward ? node : other);
        const node_model *to = node_at(w, outward ? other : node);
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

    /* The factors are the same between any two nodes. */
    message_cost best = message_best_case(node_at(w, 0), node_at(w, 1));
    limit.latency *= best.latency_factor;
    limit.bandwidth *= best.bandwidth_factor;
    return limit;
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

/* No byte moves before a latency has passed. */
static lower_bound bound_through(injection_limit limit, double bytes, const char *way)
{
    if (bytes == 0 || isinf(limit.bandwidth))
        return bound_of(limit.latency, "at least one message must arrive");
    return bound_of(limit.latency + bytes / limit.bandwidth,
                    keep_printf("after one latency of %s, %s must %s, at no more than %s",
                                format_seconds(limit.latency).text,
                                format_bytes((int64_t)bytes).text, way,
                                format_rate(limit.bandwidth, "B/s").text));
}

/* Each element crosses between m nodes m - 1 times before any has its sum, and m - 1 times after.
 */
static lower_bound bound_allreduce(const world *w, double bytes)
{
    injection_limit all = {INFINITY, 0};

    for (int node = 0; node < w->topology->nodes; node++) {
        injection_limit own = injection_limit_of(w, node, false);
        all = (injection_limit){fmin(all.latency, own.latency), all.bandwidth + own.bandwidth};
    }
    return bound_through(all, 2 * (w->topology->nodes - 1) * bytes, "enter the nodes in all");
}

lower_bound bound_collective(const world *w, collsim_collective collective, int root, int64_t bytes)
{
    const collsim_topology *t = w->topology;
    bool rooted = collective_of(collective)->rooted;
    int node = t->node_of[rooted ? root : w->size - 1];
    int inside = t->first[node + 1] - t->first[node];

    if (w->size == 1 || (bytes == 0 && collective != COLLSIM_BARRIER))
        return bound_of(0, "no message is needed");
    if (t->nodes == 1) {
        const node_model *only = node_at(w, 0);
        double latency = engine_find_route(only, only).latency;

        return bound_through(
            (injection_limit){latency * message_best_case(only, only).latency_factor, 0}, 0, NULL);
    }
    if (collective == COLLSIM_ALLREDUCE && t->nodes <= MAX_NODES_SUMMED)
        return bound_allreduce(w, (double)bytes);

    demand d = demand_of(collective, (double)bytes, inside, w->size - inside);
    g_autofree char *way = g_strdup_printf("%s the %s node", d.outward ? "leave" : "enter",
                                           rooted ? "root's" : "last rank's");
    return bound_through(injection_limit_of(w, node, d.outward), d.bytes, way);
}

lower_bound bound_program(double compute_seconds, double link_seconds)
{
    if (link_seconds > compute_seconds)
        return bound_of(link_seconds,
                        "the program's own messages keep one link busy for that long");
    return bound_of(compute_seconds, "the busiest rank computes for that long");
}
