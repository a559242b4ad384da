/* Lists the hosts, zones and links, as SimGrid will name them. */
#include "platform/inventory.h"

#include "platform/hostlist.h"
#include "platform/names.h"
#include "platform/units.h"

#include <string.h>

enum {
    MAX_AFFIXES = 255 /* as long as a host name can be */
};

#define HOSTS_NEVER_FAIL "collsim does not model failures: this host stays on"

static bool clash(const element *e, const char *name, const element *earlier, GError **error)
{
    if (e == earlier)
        return element_fault(e, "radical", error,
                             "this <%s> makes the name '%s' twice; change its radical or its id",
                             element_name(e), name);
    return element_fault(e, NULL, error,
                         "the name '%s' is already taken by the <%s> on line %d; rename one", name,
                         element_name(earlier), element_line(earlier));
}

static bool add_name(GHashTable *names, const element *e, const char *suffix, GError **error)
{
    g_autofree char *name = g_strconcat(element_get(e, "id", ""), suffix, NULL);
    const element *earlier = g_hash_table_lookup(names, name);

    if (earlier)
        return clash(e, name, earlier, error);
    g_hash_table_insert(names, g_steal_pointer(&name), (void *)e);
    return true;
}

static bool add_link(const inventory *known, const element *e, GError **error)
{
    bool split = strcmp(element_get(e, "sharing_policy", ""), "SPLITDUPLEX") == 0;

    return add_name(known->links, e, "", error) &&
           (!split ||
            (add_name(known->links, e, "_UP", error) && add_name(known->links, e, "_DOWN", error)));
}

static point *add_point(const inventory *known, const element *e, const char *name, point_kind kind,
                        GError **error)
{
    const point *earlier = g_hash_table_lookup(known->points, name);
    if (earlier) {
        clash(e, name, earlier->source, error);
        return NULL;
    }

    point *added = g_new(point, 1);
    *added = (point){.name = g_string_chunk_insert(known->reading->doc->strings, name),
                     .kind = kind,
                     .source = e,
                     .zone = element_is(e, "cluster") && kind != POINT_ZONE ? e : e->parent,
                     .hosts = kind == POINT_HOST};
    g_hash_table_insert(known->points, (void *)added->name, added);
    return added;
}

static platform_host host_like(const element *e)
{
    g_auto(GStrv) speeds = g_strsplit(element_get(e, "speed", ""), ",", -1);
    platform_host host = {.cores = (int)g_ascii_strtoll(element_get(e, "core", "1"), NULL, 10),
                          .steady = !element_get(e, "speed_file", NULL) &&
                                    !element_get(e, "state_file", NULL)};

    unit_parse(UNIT_SPEED, speeds[g_ascii_strtoll(element_get(e, "pstate", "0"), NULL, 10)],
               &host.speed);
    return host;
}

static point *add_host(const inventory *known, const element *e, const char *name,
                       platform_host host, GError **error)
{
    GArray *hosts = known->reading->platform->hosts;

    if (hosts->len == PLATFORM_MAX_HOSTS) {
        element_fault(e, NULL, error,
                      "the platform has more than the limit of %s hosts; remove some",
                      format_count(PLATFORM_MAX_HOSTS).text);
        return NULL;
    }
    if (host.cores > 1 &&
        g_strcmp0(platform_setting(known->reading->platform, "cpu/optim"), "TI") == 0) {
        element_fault(e, "core", error,
                      "with cpu/optim TI a host has one core; remove that setting");
        return NULL;
    }
    host.name = platform_keep(known->reading->platform, name);
    g_array_append_val(hosts, host);
    return add_point(known, e, name, POINT_HOST, error);
}

/* Adds the first `count` hosts of a cluster's or a cabinet's radical. */
static bool add_numbered_hosts(const inventory *known, const element *e, const GArray *numbers,
                               int count, GError **error)
{
    const char *prefix = element_get(e, "prefix", ""), *suffix = element_get(e, "suffix", "");
    if (strlen(prefix) + strlen(suffix) > MAX_AFFIXES)
        return element_fault(e, "prefix", error,
                             "the prefix and the suffix exceed the limit of %d bytes; shorten them",
                             MAX_AFFIXES);

    platform_host host = host_like(e);
    for (int i = 0; i < count; i++) {
        g_autofree char *name =
            g_strdup_printf("%s%d%s", prefix, g_array_index(numbers, int, i), suffix);
        if (!add_host(known, e, name, host, error))
            return false;
    }
    return true;
}

static bool add_cabinet(const inventory *known, const element *e, GError **error)
{
    g_autoptr(GArray) numbers = read_radical(known->reading, e, error);

    return numbers && add_numbered_hosts(known, e, numbers, (int)numbers->len, error);
}

static bool add_cluster(const inventory *known, const element *e, platform_part *part,
                        GError **error)
{
    g_autoptr(GArray) numbers = read_radical(known->reading, e, error);
    if (!numbers)
        return false;

    part->hosts = (int)numbers->len;
    if (!read_cluster(known->reading, e, part, error) ||
        !add_numbered_hosts(known, e, numbers, part->hosts, error))
        return false;
    if (!shape_is_flat(part->shape.kind))
        return true;

    g_autofree char *router = g_strconcat(element_get(e, "prefix", ""), part->id, "_router",
                                          element_get(e, "suffix", ""), NULL);
    return add_point(known, e, element_get(e, "router_id", router), POINT_ROUTER, error) != NULL;
}

static bool check_routing(const element *e, GError **error)
{
    const char *needed = element_is(e, "peer")                         ? "Vivaldi"
                         : element_is(e, "cabinet host_link backbone") ? "Cluster"
                                                                       : NULL;
    return !needed || among(element_get(e->parent, "routing", ""), needed) ||
           element_fault(e, NULL, error,
                         "<%s> only works in a zone with routing=\"%s\"; change the zone's routing",
                         element_name(e), needed);
}

static void warn_of_surprises(reading *r, const element *e)
{
    double latency = 0;

    if (element_is(e, "peer") && unit_parse(UNIT_TIME, element_get(e, "lat", "0"), &latency) &&
        latency > 0)
        warn_at(r, e, "SimGrid ignores a peer's lat; add it to the third coordinate, in ms");
    if (listed(element_get(e, "sharing_policy", ""), "WIFI"))
        warn_at(
            r, e,
            "XML cannot attach hosts to a WIFI link, so a message over it stops the simulation");
    if (element_is(e, "host peer") && element_get(e, "state_file", NULL))
        warn_at(r, e, HOSTS_NEVER_FAIL);
}

static point *add_part(const inventory *known, const element *e, int depth, GError **error);

static bool add_member(const inventory *known, const element *e, int depth, GPtrArray *members,
                       GError **error)
{
    const char *id = element_get(e, "id", "");
    point *member;

    warn_of_surprises(known->reading, e);
    if (element_is(e, "backbone") && element_child(e->parent, "backbone") != e)
        return element_fault(e, NULL, error, "a zone has only one <backbone>; remove one");
    if (element_is(e, "link backbone"))
        return add_link(known, e, error);
    if (element_is(e, "cabinet"))
        return add_cabinet(known, e, error);
    if (element_is(e, "zone cluster"))
        member = add_part(known, e, depth, error);
    else if (element_is(e, "host peer"))
        member = add_host(known, e, id, host_like(e), error);
    else if (element_is(e, "router"))
        member = add_point(known, e, id, POINT_ROUTER, error);
    else
        return true;
    g_ptr_array_add(members, member);
    return member != NULL;
}

static bool add_zone(const inventory *known, const element *zone, int depth, GError **error)
{
    g_autoptr(GPtrArray) members = g_ptr_array_new();

    for (const element *e = element_first(zone); e; e = element_next(e))
        if (!check_routing(e, error) || !add_member(known, e, depth + 1, members, error))
            return false;
    return check_routes(known, zone, members, error);
}

static point *add_part(const inventory *known, const element *e, int depth, GError **error)
{
    platform *p = known->reading->platform;
    guint index = p->parts->len, before = p->hosts->len;
    platform_part part = {.id = platform_keep(p, element_get(e, "id", "")),
                          .depth = depth,
                          .routing = platform_keep(p, element_get(e, "routing", NULL))};
    g_array_append_val(p->parts, part);

    point *self = add_point(known, e, part.id, POINT_ZONE, error);
    if (!self ||
        !(part.routing ? add_zone(known, e, depth, error) : add_cluster(known, e, &part, error)))
        return NULL;
    self->hosts = part.hosts = (int)(p->hosts->len - before);
    g_array_index(p->parts, platform_part, index) = part;
    for (guint i = before; i < p->hosts->len; i++)
        if (!platform_host_at(p, i)->zone)
            platform_host_at(p, i)->zone = part.id;
    return self;
}

static int by_name(const void *a, const void *b)
{
    return natural_compare(((const platform_host *)a)->name, ((const platform_host *)b)->name);
}

int platform_find_host(const platform *p, const char *name)
{
    guint index;

    return g_array_binary_search(p->hosts, &(platform_host){.name = name}, by_name, &index)
               ? (int)index
               : -1;
}

char *platform_near_pair(const platform *p)
{
    g_autoptr(GHashTable) first_in = g_hash_table_new(NULL, NULL);

    for (guint i = 0; i < p->hosts->len; i++) {
        const platform_host *host = platform_host_at(p, i);
        const char *first = g_hash_table_lookup(first_in, host->zone);

        if (!check_host_name(host->name, p->path, 0, NULL))
            continue;
        if (first)
            return i > 1 ? g_strjoin(",", first, host->name, NULL) : NULL;
        g_hash_table_insert(first_in, (void *)host->zone, (void *)host->name);
    }
    return NULL;
}

/* Needs the hosts in order. `uses` has each trace's connections so far, by kind. */
static bool connect_trace(const inventory *known, const element *e, GHashTable *uses,
                          GError **error)
{
    reading *r = known->reading;
    const char *kind = element_get(e, "kind", "HOST_AVAIL");
    const char *host = element_get(e, "element", "");

    if (!check_trace_connect(known, e, error))
        return false;
    if (!g_hash_table_add(uses, g_strjoin(" ", kind, element_get(e, "trace", ""), NULL)))
        return element_fault(e, NULL, error,
                             "SimGrid connects a trace only once; give '%s' a trace of its own",
                             host);
    if (listed(kind, "HOST_AVAIL"))
        warn_at(r, e, HOSTS_NEVER_FAIL);
    platform_host_at(r->platform, platform_find_host(r->platform, host))->steady = false;
    return true;
}

static bool add_traces(const inventory *known, GError **error)
{
    g_autoptr(GHashTable) uses = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (const element *e = known->reading->doc->root; e; e = element_after(e))
        if ((element_is(e, "trace") && !add_name(known->traces, e, "", error)) ||
            (element_is(e, "trace_connect") && !connect_trace(known, e, uses, error)))
            return false;
    return true;
}

bool read_inventory(reading *r, GError **error)
{
    g_autoptr(GHashTable) points = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    g_autoptr(GHashTable) links = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) traces = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const inventory known = {r, points, links, traces};

    if (!add_part(&known, r->world, 0, error))
        return false;
    if (r->platform->hosts->len == 0)
        return element_fault(r->world, NULL, error,
                             "the platform has no hosts; add a <host> or a <cluster>");
    g_array_sort(r->platform->hosts, by_name);
    find_uplinks(r);
    return add_traces(&known, error);
}
