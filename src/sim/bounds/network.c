#include "sim/bounds/network.h"

#include "sim/messages.h"
#include "sim/routes.h"

#include <math.h>
#include <simgrid/link.h>

struct network {
    const world *world;
    curve latency_factor, bandwidth_factor;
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

/* Unlike an overhead, a factor is 1 up to its first range. */
static double factor_at(const curve *factor, int64_t bytes)
{
    return factor->length && bytes > factor->ranges[0].above ? curve_at(factor, bytes) : 1;
}

network *network_new(const world *w)
{
    network *n = g_new(network, 1);

    n->world = w;
    n->shared_links = g_hash_table_new(NULL, NULL);
    n->routes = g_hash_table_new(NULL, NULL);
    n->latency_factor = setting_curve(NULL, "smpi/lat-factor");
    n->bandwidth_factor = setting_curve(NULL, "smpi/bw-factor");
    return n;
}

static shared_link *shared_link_of(network *n, sg_link_t link)
{
    shared_link *l = g_hash_table_lookup(n->shared_links, link);

    if (!l) {
        g_hash_table_insert(n->shared_links, link, l = g_memdup2(&idle, sizeof idle));
        l->bandwidth = sg_link_get_bandwidth(link);
    }
    return l;
}

static route *find_route(network *n, sg_host_t from, sg_host_t to)
{
    g_autoptr(GPtrArray) links = route_links(from, to);
    route *p = g_malloc(sizeof *p + links->len * sizeof(shared_link *));

    *p = (route){.bandwidth = INFINITY};
    for (unsigned i = 0; i < links->len; i++) {
        sg_link_t link = links->pdata[i];
        p->latency += sg_link_get_latency(link);
        p->bandwidth = fmin(p->bandwidth, sg_link_get_bandwidth(link));
        if (sg_link_is_shared(link))
            p->shared_link[p->shared_links++] = shared_link_of(n, link);
    }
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
                            p = find_route(n, w->ranks[from].host, w->ranks[to].host));
    return p;
}

load link_load(const shared_link *l, const transfer_estimate *message)
{
    return (load){message->release, fmax(0, message->volume / l->bandwidth - CLOCK_TICK)};
}

transfer_estimate network_send(network *n, const route *p, double start, int64_t bytes)
{
    int64_t size = bytes + ENVELOPE_BYTES;
    transfer_estimate sent = {
        .release = start + fmax(0, p->latency * factor_at(&n->latency_factor, size) - CLOCK_TICK),
        .volume = (double)size / factor_at(&n->bandwidth_factor, size),
    };

    sent.arrival = sent.release + fmax(0, sent.volume / p->bandwidth - CLOCK_TICK);
    for (int i = 0; i < p->shared_links; i++) {
        shared_link *l = p->shared_link[i];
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
