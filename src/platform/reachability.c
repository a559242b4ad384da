/* Whether a zone's routes join every host to every other. A missing route is only a warning, as a
 * hostfile may keep to hosts that are joined. */
#include "platform/inventory.h"
#include "platform/names.h"

GHashTable *routes_from(GHashTable *routes, const point *from)
{
    GHashTable *row = g_hash_table_lookup(routes, from);

    if (!row)
        g_hash_table_insert(routes, (void *)from, row = g_hash_table_new(NULL, NULL));
    return row;
}

const point *first_unreached(const GPtrArray *members, const point *from, GHashTable *reached)
{
    for (guint i = 0; i < members->len; i++) {
        const point *to = members->pdata[i];
        if (to->hosts > 0 && to != from && !g_hash_table_contains(reached, to))
            return to;
    }
    return NULL;
}

static GHashTable *reachable_from(GHashTable *routes, const point *start)
{
    GHashTable *seen = g_hash_table_new(NULL, NULL);
    GQueue open = G_QUEUE_INIT;

    for (const point *at = start; at; at = g_queue_pop_head(&open)) {
        GHashTableIter row;
        g_hash_table_iter_init(&row, routes_from(routes, at));
        for (void *next; g_hash_table_iter_next(&row, &next, NULL);)
            if (g_hash_table_add(seen, next))
                g_queue_push_tail(&open, next);
    }
    return seen;
}

static void warn_of_no_route(reading *r, const element *zone, const point *from, const point *to)
{
    bool hangs = among(element_get(zone, "routing", ""), "Dijkstra DijkstraCache");

    r->platform->lacks_routes = true;
    warn_at(r, zone,
            "there is no route from '%s' to '%s', so a message between them %s the simulation; add "
            "one, or choose only connected hosts with --hostfile",
            from->name, to->name, hangs ? "stops or hangs" : "stops");
}

/* `out` holds the points that `from` reaches, and `in` those that reach it. True if it warned. */
static bool check_member(reading *r, const GPtrArray *members, const point *from, GHashTable *out,
                         GHashTable *in)
{
    const point *no_way_to = first_unreached(members, from, out);
    const point *no_way_from = first_unreached(members, from, in);

    for (guint i = 0; i < members->len; i++) {
        point *router = members->pdata[i];
        router->unreachable |=
            router->kind == POINT_ROUTER &&
            (!g_hash_table_contains(out, router) || !g_hash_table_contains(in, router));
    }
    if (no_way_to)
        warn_of_no_route(r, from->zone, from, no_way_to);
    else if (no_way_from)
        warn_of_no_route(r, from->zone, no_way_from, from);
    return no_way_to || no_way_from;
}

/* Where SimGrid finds paths by itself, it is enough to check the first member. A star joins its
 * hosts without routes, but not its zones, since XML cannot name their gateways. */
void check_reachability(reading *r, const element *zone, const GPtrArray *members,
                        const route_tables *tables)
{
    const char *routing = element_get(zone, "routing", "");
    bool star = among(routing, "Cluster Vivaldi Wifi");
    bool direct = star || among(routing, "Full None");
    GHashTable *routes = tables->routes, *back = tables->reversed;

    for (guint i = 0; i < members->len; i++) {
        const point *from = members->pdata[i];
        if (from->hosts == 0 || (star && from->kind != POINT_ZONE))
            continue;

        g_autoptr(GHashTable) out =
            direct ? g_hash_table_ref(routes_from(routes, from)) : reachable_from(routes, from);
        g_autoptr(GHashTable) in =
            direct ? g_hash_table_ref(routes_from(back, from)) : reachable_from(back, from);
        if (check_member(r, members, from, out, in) || !direct)
            return;
    }
}
