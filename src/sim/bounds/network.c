#include "sim/bounds/network.h"

#include <math.h>

struct network {
    const world *world;
    GHashTable *shared_links; /* by link */
    GHashTable *routes;       /* by pair of nodes */
    backlog *resources;       /* by resource_index */
};

static load load_sum(load a, load b)
{
    return (load){MIN(a.release, b.release), a.work + b.work, MIN(a.tail, b.tail)};
}

void load_add(load *known, load added)
{
    load both = load_sum(*known, added);

    if (load_end(both) >= load_end(*known) && load_end(both) >= load_end(added))
        *known = both;
    else if (load_end(added) > load_end(*known))
        *known = added;
}

static void backlog_add(backlog *b, load added)
{
    b->all = b->all.work > 0 ? load_sum(b->all, added) : added;
    load_add(&b->late, added);
}

static double backlog_drain(backlog *b, double again)
{
    double work = b->all.work;
    double end = fmax(load_end(b->all) + again * (work - b->before), load_end(b->late));

    *b = (backlog){.before = work};
    return end;
}

static size_t resource_count(const world *w)
{
    return (size_t)w->size * ENDS * RESOURCES;
}

network *network_new(const world *w)
{
    network *n = g_new(network, 1);

    n->world = w;
    n->shared_links = g_hash_table_new(NULL, NULL);
    n->routes = g_hash_table_new(NULL, NULL);
    n->resources = g_new0(backlog, resource_count(w));
    return n;
}

static shared_link *shared_link_of(network *n, const engine_link *link)
{
    shared_link *l = g_hash_table_lookup(n->shared_links, link);

    if (!l) {
        g_hash_table_insert(n->shared_links, (void *)link, l = g_new0(shared_link, 1));
        l->bandwidth = link_bandwidth(link);
    }
    return l;
}

static route *find_route(network *n, const node_model *from, const node_model *to)
{
    engine_route found = from == to && from->detailed ? (engine_route){.bandwidth = INFINITY}
                                                      : engine_find_route(from, to);
    route *p = g_malloc(sizeof *p + found.length * sizeof(shared_link *));

    *p = (route){found.latency, found.bandwidth, 0};
    for (int i = 0; i < found.length; i++)
        if (link_is_shared(found.links[i]))
            p->shared[p->shared_count++] = shared_link_of(n, found.links[i]);
    return p;
}

const route *network_route(network *n, int from, int to)
{
    const world *w = n->world;
    const collsim_topology *t = w->topology;
    void *pair = GSIZE_TO_POINTER((size_t)t->node_of[from] * t->nodes + t->node_of[to]);
    route *p = g_hash_table_lookup(n->routes, pair);

    if (!p)
        g_hash_table_insert(n->routes, pair,
                            p = find_route(n, w->ranks[from].node, w->ranks[to].node));
    return p;
}

/* An eager message between detailed nodes loads first, and takes its latency afterwards. */
transfer_estimate estimate_transfer(const route *p, const message_cost *cost, double sent,
                                    double posted)
{
    message_times times = message_on_route(cost, p->latency, p->bandwidth);
    double latency = less_a_tick(times.latency);
    transfer_estimate message = {.release = sent, .volume = message_load(cost)};

    if (cost->eager && cost->way != WAY_LINKS)
        message.tail = latency;
    else if (cost->eager)
        message.release += latency;
    else
        message.release =
            MAX(sent + latency, posted + less_a_tick(times.latency - times.handshake));
    message.arrival = message.release + less_a_tick(times.transfer) + message.tail;
    return message;
}

load link_load(const shared_link *l, const transfer_estimate *message)
{
    return (load){message->release, less_a_tick(message->volume / l->bandwidth), message->tail};
}

void network_load_links(const route *p, const transfer_estimate *message)
{
    for (int i = 0; i < p->shared_count; i++)
        backlog_add(&p->shared[i]->backlog, link_load(p->shared[i], message));
}

/* Cores that ranks share are SimGrid's, and so may end a tick early. */
load network_load_node(network *n, const sim_rank *rank, node_resource which, int end, load added)
{
    bool early = which == RESOURCE_CORE && is_oversubscribed(rank->node);

    added.work =
        (early ? less_a_tick(added.work) : certain_load(added.work)) * resource_share(rank, which);
    if (added.work > 0)
        backlog_add(&n->resources[resource_index(rank, which, end)], added);
    return added;
}

double network_drain(network *n, double again)
{
    GHashTableIter shared_links;
    double end = 0;

    g_hash_table_iter_init(&shared_links, n->shared_links);
    for (void *next; g_hash_table_iter_next(&shared_links, NULL, &next);)
        end = fmax(end, backlog_drain(&((shared_link *)next)->backlog, again));
    for (size_t i = 0; i < resource_count(n->world); i++)
        end = fmax(end, backlog_drain(&n->resources[i], again));
    return end;
}
