#include "sim/bounds/network.h"

#include <math.h>

struct network {
    const world *world;
    GHashTable *shared_links; /* by link */
    GHashTable *routes;       /* by pair of nodes */
};

static const shared_link idle = {.all.release = INFINITY};

void load_add(load *known, load added)
{
    load both = {fmin(known->release, added.release), known->work + added.work};

    if (load_end(both) >= load_end(*known) && load_end(both) >= load_end(added))
        *known = both;
    else if (load_end(added) > load_end(*known))
        *known = added;
}

network *network_new(const world *w)
{
    network *n = g_new(network, 1);

    n->world = w;
    n->shared_links = g_hash_table_new(NULL, NULL);
    n->routes = g_hash_table_new(NULL, NULL);
    return n;
}

static shared_link *shared_link_of(network *n, const engine_link *link)
{
    shared_link *l = g_hash_table_lookup(n->shared_links, link);

    if (!l) {
        g_hash_table_insert(n->shared_links, (void *)link, l = g_memdup2(&idle, sizeof idle));
        l->bandwidth = link_bandwidth(link);
    }
    return l;
}

static route *find_route(network *n, const node_model *from, const node_model *to)
{
    engine_route found = engine_find_route(from, to);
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

load link_load(const shared_link *l, const transfer_estimate *message)
{
    return (load){message->release, fmax(0, message->volume / l->bandwidth - ENGINE_TICK)};
}

transfer_estimate network_send(const route *p, double start, const message_cost *cost)
{
    transfer_estimate sent = {
        .release = start + fmax(0, p->latency * cost->latency_factor - ENGINE_TICK),
        .volume = message_load(cost),
    };

    sent.arrival = sent.release + fmax(0, sent.volume / p->bandwidth - ENGINE_TICK);
    for (int i = 0; i < p->shared_count; i++) {
        shared_link *l = p->shared[i];
        load added = link_load(l, &sent);
        l->all = (load){fmin(l->all.release, added.release), l->all.work + added.work};
        load_add(&l->late, added);
    }
    return sent;
}

double network_drain(network *n)
{
    GHashTableIter shared_links;
    double end = 0;

    g_hash_table_iter_init(&shared_links, n->shared_links);
    for (void *next; g_hash_table_iter_next(&shared_links, NULL, &next);) {
        shared_link *l = next;
        if (l->all.work > 0)
            end = fmax(end, fmax(load_end(l->all), load_end(l->late)));
        l->all = idle.all;
        l->late = idle.late;
    }
    return end;
}
