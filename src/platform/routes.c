/* Routes, and the other references by name. */
#include "platform/inventory.h"
#include "platform/names.h"

#include <string.h>

static const char *const point_words[] = {
    [POINT_HOST] = "host", [POINT_ROUTER] = "router", [POINT_ZONE] = "zone"};

static bool undefined(const inventory *known, GHashTable *names, const element *e, const char *key,
                      GError **error)
{
    const char *what = names == known->links    ? "link"
                       : names == known->traces ? "trace"
                                                : "host, router or zone";
    g_autoptr(GList) sorted = g_list_sort(g_hash_table_get_keys(names), (GCompareFunc)strcmp);
    nearest_name search = {.typed = element_get(e, key, "")};

    for (const GList *name = sorted; name; name = name->next)
        nearest_offer(&search, name->data);

    g_autofree char *hint = suggestion(&search);
    return element_fault(e, key, error,
                         "%s=\"%s\" names no %s%s; correct it, or define it further up", key,
                         search.typed, what, hint);
}

static const void *look_up(const inventory *known, GHashTable *names, const element *e,
                           const char *key, GError **error)
{
    const void *found = g_hash_table_lookup(names, element_get(e, key, ""));

    if (!found)
        undefined(known, names, e, key, error);
    return found;
}

/* SimGrid makes a backbone and a cabinet's hosts only at the end of their zone. */
static bool check_exists_yet(const element *e, const char *key, const element *source,
                             GError **error)
{
    const element *zone = element_is(e, "link_ctn") ? e->parent->parent : e->parent;

    return !source || !element_is(source, "backbone cabinet") || source->parent != zone ||
           element_fault(e, key, error,
                         "'%s' cannot be named inside the zone of its <%s>; write a <%s> instead",
                         element_get(e, key, ""), element_name(source),
                         element_is(source, "cabinet") ? "host" : "link");
}

/* A split link is crossed in a direction, which is either said or part of the name. */
static bool check_link(const inventory *known, const element *e, const char *key, GError **error)
{
    const char *name = element_get(e, key, "");
    link_kind kind = kind_of_link(known, name);
    bool directed = listed(element_get(e, "direction", ""), "UP DOWN"), split = kind == LINK_SPLIT;

    if (kind == LINK_UNKNOWN)
        return undefined(known, known->links, e, key, error);
    if (directed && !split)
        return element_fault(e, "direction", error,
                             "link '%s' has no directions; remove this one, or give the link "
                             "sharing_policy=\"SPLITDUPLEX\"",
                             name);
    if (split && !directed)
        return element_fault(e, key, error, "link '%s' is SPLITDUPLEX; %s", name,
                             element_is(e, "link_ctn") ? "add direction=\"UP\" or \"DOWN\""
                                                       : "add _UP or _DOWN to its name here");
    return !element_is(e, "link_ctn") ||
           check_exists_yet(e, key, g_hash_table_lookup(known->links, name), error);
}

static bool check_host(const inventory *known, const element *e, const char *key, GError **error)
{
    const point *host = look_up(known, known->points, e, key, error);

    return host &&
           (host->kind == POINT_HOST || element_fault(e, key, error, "'%s' is a %s; name a host",
                                                      host->name, point_words[host->kind]));
}

bool check_trace_connect(const inventory *known, const element *e, GError **error)
{
    const char *kind = element_get(e, "kind", "HOST_AVAIL");

    if (!listed(kind, "SPEED HOST_AVAIL"))
        return element_fault(e, "kind", error,
                             "SimGrid 3.32 cannot connect a trace to a link; put the events in a "
                             "file, and name it in the link's %s_file",
                             listed(kind, "BANDWIDTH") ? "bandwidth"
                             : listed(kind, "LATENCY") ? "latency"
                                                       : "state");
    return look_up(known, known->traces, e, "trace", error) &&
           check_host(known, e, "element", error);
}

static const point *zone_of(const inventory *known, const point *member)
{
    return g_hash_table_lookup(known->points, element_get(member->zone, "id", ""));
}

static bool check_gateway(const inventory *known, const element *route, const char *key,
                          const point *zone, GError **error)
{
    const point *gateway = look_up(known, known->points, route, key, error);
    if (!gateway)
        return false;

    const element *around = gateway->zone;
    while (around && around != zone->source)
        around = around->parent;
    if (!around || gateway->kind == POINT_ZONE)
        return element_fault(route, key, error,
                             "the gateway '%s' is not a host or a router of '%s'; name one that is",
                             gateway->name, zone->name);

    /* SimGrid would leave that part out of a message's way, or abort. */
    for (const point *at = gateway; at != zone; at = zone_of(known, at))
        if (at->cut_off)
            return element_fault(route, key, error,
                                 "'%s' has no route to '%s' or back, which it needs to use the "
                                 "gateway '%s'; add one",
                                 at->cut_off->name, at->name, gateway->name);
    return true;
}

static const point *check_end(const inventory *known, const element *route, const char *key,
                              const char *gateway, GError **error)
{
    const point *end = look_up(known, known->points, route, key, error);
    bool of_zones = element_has(route, gateway);

    if (!end || !check_exists_yet(route, key, end->source, error))
        return NULL;
    if (of_zones != (end->kind == POINT_ZONE))
        element_fault(route, key, error, "'%s' is a %s, but a <%s> joins %s; name one", end->name,
                      point_words[end->kind], element_name(route),
                      of_zones ? "zones" : "hosts and routers");
    else if (end->zone != route->parent && !g_str_has_prefix(element_name(route), "bypass"))
        element_fault(route, key, error,
                      "'%s' is not directly in zone '%s'; a route joins members of its own zone",
                      end->name, element_get(route->parent, "id", ""));
    else if (!of_zones || check_gateway(known, route, gateway, end, error))
        return end;
    return NULL;
}

static bool add_route(GHashTable *row, const element *route, const point *to, GError **error)
{
    const element *earlier = g_hash_table_lookup(row, to);

    g_hash_table_insert(row, (void *)to, (void *)route);
    return !earlier || earlier == route ||
           element_fault(route, NULL, error,
                         "line %d already has a route between '%s' and '%s'; remove one%s",
                         element_line(earlier), element_get(route, "src", ""),
                         element_get(route, "dst", ""),
                         g_str_has_prefix(element_name(route), "bypass")
                             ? ""
                             : ", or give both symmetrical=\"NO\"");
}

static bool add_one_way(const route_tables *tables, const element *route, const point *from,
                        const point *to, GError **error)
{
    g_hash_table_add(routes_from(tables->reversed, to), (void *)from);
    return add_route(routes_from(tables->routes, from), route, to, error);
}

static bool check_loop(const element *route, GError **error)
{
    const char *routing = element_get(route->parent, "routing", "");
    const char *gateway = element_get(route, "gw_src", NULL);

    if (among(routing, "Cluster Vivaldi"))
        return true;
    if (gateway && strcmp(gateway, element_get(route, "gw_dst", "")) == 0)
        return element_fault(route, NULL, error,
                             "the route leads from the gateway '%s' to itself; remove it", gateway);
    return among(routing, "Full") || among(element_get(route, "symmetrical", ""), "NO") ||
           element_fault(
               route, NULL, error,
               "under routing=\"%s\", a route from '%s' to itself would be there twice; add "
               "symmetrical=\"NO\"",
               routing, element_get(route, "src", ""));
}

static bool check_route(const inventory *known, const route_tables *tables, const element *route,
                        GError **error)
{
    const char *routing = element_get(route->parent, "routing", "");
    const point *from = check_end(known, route, "src", "gw_src", error);
    const point *to = from ? check_end(known, route, "dst", "gw_dst", error) : NULL;
    if (!to)
        return false;

    for (const element *hop = element_first(route); hop; hop = element_next(hop))
        if (!check_link(known, hop, "id", error))
            return false;
    if (!element_child(route, "link_ctn"))
        return element_fault(route, NULL, error, "the route has no link; add a <link_ctn>");
    if (g_str_has_prefix(element_name(route), "bypass"))
        return add_route(routes_from(tables->bypasses, from), route, to, error);
    if (among(routing, "None Wifi") || (among(routing, "Cluster Vivaldi") && from != to))
        return element_fault(route, NULL, error,
                             "a zone with routing=\"%s\" takes no such route; make it \"Full\" or "
                             "\"Floyd\"",
                             routing);
    return (from != to || check_loop(route, error)) &&
           add_one_way(tables, route, from, to, error) &&
           (among(element_get(route, "symmetrical", ""), "NO") ||
            add_one_way(tables, route, to, from, error));
}

static bool check_host_links(const inventory *known, const element *zone, const GPtrArray *members,
                             GError **error)
{
    g_autoptr(GHashTable) linked = g_hash_table_new(NULL, NULL);

    for (const element *e = element_first(zone); e; e = element_next(e)) {
        if (!element_is(e, "host_link"))
            continue;
        if (!check_host(known, e, "id", error) || !check_link(known, e, "up", error) ||
            !check_link(known, e, "down", error))
            return false;

        point *host = g_hash_table_lookup(known->points, element_get(e, "id", ""));
        if (!check_exists_yet(e, "id", host->source, error))
            return false;
        g_hash_table_add(linked, host);
    }

    /* SimGrid would give such a host unlimited bandwidth, or abort. */
    const point *unlinked = first_unreached(members, NULL, linked);
    bool has_neighbours = members->len > 1 || element_child(zone, "cabinet");

    return !unlinked || unlinked->kind != POINT_HOST || !has_neighbours ||
           element_fault(unlinked->source, NULL, error,
                         "'%s' has no <host_link>, so nothing connects it to its zone's network; "
                         "add <host_link id=\"%s\" up=\"LINK\" down=\"LINK\"/>",
                         unlinked->name, unlinked->name);
}

static GHashTable *route_table_new(void)
{
    return g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
}

bool check_routes(const inventory *known, const element *zone, const GPtrArray *members,
                  GError **error)
{
    g_autoptr(GHashTable) routes = route_table_new();
    g_autoptr(GHashTable) reversed = route_table_new();
    g_autoptr(GHashTable) bypasses = route_table_new();
    const route_tables tables = {routes, reversed, bypasses};

    for (const element *e = element_first(zone); e; e = element_next(e))
        if (element_has(e, "src") && !check_route(known, &tables, e, error))
            return false;
    check_reachability(known->reading, zone, members, &tables);
    return !among(element_get(zone, "routing", ""), "Cluster") ||
           check_host_links(known, zone, members, error);
}
