#include "sim/why/bound.h"

#include "base/format.h"
#include "schedule/collective.h"
#include "sim/messages.h"
#include "sim/routes.h"

#include <math.h>
#include <simgrid/host.h>
#include <simgrid/link.h>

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

/* The least or the greatest of one of SMPI's factors, whatever the size of a message. */
static double extreme_factor(const char *setting, double (*pick)(double, double))
{
    curve factors = setting_curve(NULL, setting);

    /* Up to the first range, SMPI uses 1. */
    double extreme = factors.length ? NAN : 1;
    int64_t first = INT64_MAX;
    for (int i = 0; i < factors.length; i++) {
        extreme = pick(extreme, factors.ranges[i].constant);
        first = MIN(first, factors.ranges[i].above);
    }
    return first < ENVELOPE_BYTES ? extreme : pick(extreme, 1);
}

static double capacity_of(sg_link_t link)
{
    return link && sg_link_is_shared(link) ? sg_link_get_bandwidth(link) : INFINITY;
}

static void keep_common(GPtrArray *common, GPtrArray *links)
{
    for (unsigned i = common->len; i-- > 0;)
        if (!g_ptr_array_find(links, common->pdata[i], NULL))
            g_ptr_array_remove_index(common, i);
}

static sg_host_t host_of(const world *w, int node)
{
    return w->ranks[w->topology->members[w->topology->first[node]]].host;
}

/* All of a node's traffic crosses each link that is on all its routes, and also the set of those
 * routes' links at its own end. */
static injection_limit injection_limit_of(const world *w, int node, bool outward)
{
    g_autoptr(GHashTable) ends = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) common = NULL;
    injection_limit g = {INFINITY, 0};

    for (int other = 0; other < w->topology->nodes; other++) {
        if (other == node)
            continue;

        sg_host_t from = host_of(w, outward ? node : other),
                  to = host_of(w, outward ? other : node);
        g_autoptr(GPtrArray) links = route_links(from, to);
        sg_link_t end = links->len ? links->pdata[outward ? 0 : links->len - 1] : NULL;

        g.latency = fmin(g.latency, sg_host_get_route_latency(from, to));
        if (g_hash_table_add(ends, end))
            g.bandwidth += capacity_of(end);
        if (!common)
            common = g_ptr_array_ref(links);
        keep_common(common, links);
    }
    for (unsigned i = 0; common && i < common->len; i++)
        g.bandwidth = fmin(g.bandwidth, capacity_of(common->pdata[i]));
    return g;
}

/* What must cross the gate of a node with `inside` ranks: the root's, or else the last rank's. */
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

/* Takes over the reason. */
static json_t *bound_of(double seconds, json_t *reason)
{
    return json_pack("{sf so}", "seconds", seconds, "reason", reason);
}

/* No byte moves before a latency has passed. */
static json_t *bound_through(injection_limit g, double bytes, const char *passage)
{
    double latency = g.latency * extreme_factor("smpi/lat-factor", fmin);
    double bandwidth = g.bandwidth * extreme_factor("smpi/bw-factor", fmax);

    if (bytes == 0 || isinf(bandwidth))
        return bound_of(latency, json_string("at least one message must arrive"));
    return bound_of(latency + bytes / bandwidth,
                    json_sprintf("after one latency of %s, %s must %s, at no more than %s",
                                 format_seconds(latency).text, format_bytes((int64_t)bytes).text,
                                 passage, format_rate(bandwidth, "B/s").text));
}

/* Each element crosses between m nodes m - 1 times before any has its sum, and m - 1 times after.
 */
static json_t *bound_allreduce(const world *w, double bytes)
{
    injection_limit all = {INFINITY, 0};

    for (int node = 0; node < w->topology->nodes; node++) {
        injection_limit g = injection_limit_of(w, node, false);
        all = (injection_limit){fmin(all.latency, g.latency), all.bandwidth + g.bandwidth};
    }
    return bound_through(all, 2 * (w->topology->nodes - 1) * bytes, "enter the nodes in all");
}

json_t *bound_collective(const world *w, collsim_collective collective, int root, int64_t bytes)
{
    const collsim_topology *t = w->topology;
    bool rooted = collective_of(collective)->rooted;
    int node = t->node_of[rooted ? root : w->size - 1];
    int inside = t->first[node + 1] - t->first[node];

    if (w->size == 1 || (bytes == 0 && collective != COLLSIM_BARRIER))
        return bound_of(0, json_string("no message is needed"));
    if (t->nodes == 1)
        return bound_through(
            (injection_limit){sg_host_get_route_latency(host_of(w, 0), host_of(w, 0)), 0}, 0, NULL);
    if (collective == COLLSIM_ALLREDUCE && t->nodes <= MAX_NODES_SUMMED)
        return bound_allreduce(w, (double)bytes);

    demand d = demand_of(collective, (double)bytes, inside, w->size - inside);
    g_autofree char *passage = g_strdup_printf("%s the %s node", d.outward ? "leave" : "enter",
                                               rooted ? "root's" : "last rank's");
    return bound_through(injection_limit_of(w, node, d.outward), d.bytes, passage);
}

json_t *bound_program(double compute_seconds, double link_seconds)
{
    link_seconds /= extreme_factor("smpi/bw-factor", fmax);
    if (link_seconds > compute_seconds)
        return bound_of(link_seconds,
                        json_string("the program's own messages keep one link busy for that long"));
    return bound_of(compute_seconds, json_string("the busiest rank computes for that long"));
}
