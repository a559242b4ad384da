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
static bool warn_of_gap(reading *r, const GPtrArray *members, const point *from, GHashTable *out,
                        GHashTable *in)
{
    const point *no_way_to = first_unreached(members, from, out);
    const point *no_way_from = first_unreached(members, from, in);

    if (no_way_to)
        warn_of_no_route(r, from->zone, from, no_way_to);
    else if (no_way_from)
        warn_of_no_route(r, from->zone, no_way_from, from);
    return no_way_to || no_way_from;
}

/* A star joins its hosts without routes, but not its zones, since XML cannot name their gateways.
 */
static void check_direct_routes(reading *r, const GPtrArray *members, const route_tables *tables,
                                const char *routing)
{
    bool star = !among(routing, "Full None"), warned = false;

    for (guint i = 0; i < members->len; i++) {
        point *from = members->pdata[i];
        if (star && from->kind != POINT_ZONE)
            continue;

        GHashTable *out = routes_from(tables->routes, from);
        GHashTable *in = routes_from(tables->reversed, from);
        const point *no_way_to = first_unreached(members, from, out);

        if (among(routing, "Full")) /* without routing, SimGrid itself stops such a message */
            from->cut_off = no_way_to ? no_way_to : first_unreached(members, from, in);
        warned = warned || (from->hosts > 0 && warn_of_gap(r, members, from, out, in));
    }
}

/* Where SimGrid finds paths by itself, it is enough to follow those of one member with hosts. */
static void check_paths(reading *r, const GPtrArray *members, const route_tables *tables)
{
    g_autoptr(GHashTable) none = g_hash_table_new(NULL, NULL);
    const point *first = first_unreached(members, NULL, none);
    if (!first)
        return;

    g_autoptr(GHashTable) out = reachable_from(tables->routes, first);
    g_autoptr(GHashTable) in = reachable_from(tables->reversed, first);

    for (guint i = 0; i < members->len; i++) {
        point *to = members->pdata[i];
        if (to != first && !(g_hash_table_contains(out, to) && g_hash_table_contains(in, to)))
            to->cut_off = first;
    }
    warn_of_gap(r, members, first, out, in);
}

void check_reachability(reading *r, const element *zone, const GPtrArray *members,
                        const route_tables *tables)
{
    const char *routing = element_get(zone, "routing", "");

    if (among(routing, "Full None Cluster Vivaldi Wifi"))
        check_direct_routes(r, members, tables, routing);
    else
        check_paths(r, members, tables);
}
