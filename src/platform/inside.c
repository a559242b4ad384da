/* The inside of a platform's nodes: a default where there is no loopback, and the migration of what
 * release 0.2.0 wrote. */
#include "platform/cluster_spec.h"
#include "platform/names.h"
#include "platform/old_node_time.h"
#include "platform/reading.h"
#include "platform/units.h"

#include <math.h>
#include <string.h>

typedef struct {
    reading *reading;
    GHashTable *links, *loops; /* <link> by id, and a host's <route> to itself by its name */
    loopback standard;
} loopbacks;

static void index_routes(const loopbacks *known)
{
    for (element *e = known->reading->world; e; e = element_after(e)) {
        const char *from = element_get(e, "src", "");

        if (element_is(e, "link backbone"))
            g_hash_table_insert(known->links, (char *)element_get(e, "id", ""), e);
        else if (element_is(e, "route bypassRoute") && strcmp(from, element_get(e, "dst", "")) == 0)
            g_hash_table_insert(known->loops, (char *)from, e);
    }
}

static loopback along(const loopbacks *known, const element *route)
{
    loopback way = {0, INFINITY, INFINITY, 0};

    for (const element *hop = element_first(route); hop; hop = element_next(hop)) {
        const element *link = g_hash_table_lookup(known->links, element_get(hop, "id", ""));
        if (!link)
            continue;

        double bandwidth = element_quantity(link, "bandwidth", UNIT_BANDWIDTH);
        way.latency += element_quantity(link, "latency", UNIT_TIME);
        way.bandwidth = fmin(way.bandwidth, bandwidth);
        if (!listed(element_get(link, "sharing_policy", ""), "FATPIPE"))
            way.shared_bandwidth = fmin(way.shared_bandwidth, bandwidth);
    }
    return way;
}

/* Of a <cluster> or a <host>. False if the platform states none; `way` is then the default. */
static bool find_loopback(const loopbacks *known, const element *e, loopback *way)
{
    const platform *p = known->reading->platform;
    const element *route = g_hash_table_lookup(known->loops, element_get(e, "id", ""));
    double own = element_quantity(e, "loopback_bw", UNIT_BANDWIDTH);
    double global = platform_number(p, "network/loopback-bw");

    *way = known->standard;
    if (own > 0)
        *way = (loopback){element_quantity(e, "loopback_lat", UNIT_TIME), own, INFINITY, 0};
    else if (route)
        *way = along(known, route);
    else if (among(element_get(e->parent, "routing", ""), "Full Floyd Dijkstra DijkstraCache") &&
             element_is(e, "host") && (global > 0 || platform_setting(p, "network/loopback-lat")))
        *way = (loopback){platform_number(p, "network/loopback-lat"),
                          global > 0 ? global : way->bandwidth, INFINITY, 0};
    else
        return false;
    return true;
}

static int cores_of(const element *e)
{
    return (int)g_ascii_strtoll(element_get(e, "core", "1"), NULL, 10);
}

static bool has_cores(const element *e)
{
    return element_is(e, "host cluster") && cores_of(e) > 1;
}

/* The first <cluster> or <host> with several cores, or else with one; NULL if there is neither. */
static const element *first_nodes(const reading *r)
{
    const element *first = NULL;

    for (const element *e = r->world; e; e = element_after(e)) {
        if (has_cores(e))
            return e;
        if (!first && element_is(e, "host cluster"))
            first = e;
    }
    return first;
}

static void add_parameter(reading *r, const machine_parameter *p, const char *value)
{
    prepend_property(r->world, p->name, value);
    g_tree_insert(r->platform->settings, (char *)p->name, platform_keep(r->platform, value));
}

static void warn_of_other_loopbacks(const loopbacks *known, const element *first, loopback way)
{
    loopback other;

    for (const element *e = first; e; e = element_after(e)) {
        if (!has_cores(e))
            continue;
        find_loopback(known, e, &other);
        if (other.latency != way.latency || other.bandwidth != way.bandwidth) {
            warn_at(known->reading, e,
                    "collsim/node-time holds for all nodes, and is made from the loopback of line "
                    "%d, not this one; remove collsim/node-overhead to use each node's own",
                    element_line(first));
            return;
        }
    }
}

/* Raises the default memory bandwidth if the measured messages are faster than it allows. */
static void raise_memory(reading *r, const element *nodes, machine_model *m)
{
    if (!has_cores(nodes) || platform_setting(r->platform, PARAMETER(memory_bandwidth)->name))
        return;
    machine_model_read(platform_setting, r->platform, 0, m, NULL);

    double needed = memory_for_node_time(m, cores_of(nodes));
    if (needed > 0) {
        add_parameter(r, PARAMETER(memory_bandwidth), number_to_text(needed).text);
        note_change(r, CHANGE_FORMAT,
                    "the default memory bandwidth to one that allows those times");
    }
}

/* 0.2.0 wrote the fit's own error, and at least 10%. A smaller one is the user's. */
static void widen_ties(reading *r)
{
    double error = platform_number(r->platform, MODEL_ERROR_PROPERTY);
    const char *wider = platform_keep(r->platform, number_to_text(ERROR_WITH_COLLECTIVES).text);

    if (error < 0.1 || error >= ERROR_WITH_COLLECTIVES)
        return;
    for (element *e = r->world; e; e = element_after(e))
        if (element_is(e, "prop") && strcmp(element_get(e, "id", ""), MODEL_ERROR_PROPERTY) == 0)
            element_set(e, "value", wider);
    g_tree_insert(r->platform->settings, MODEL_ERROR_PROPERTY, (char *)wider);
    note_change(r, CHANGE_FORMAT,
                "0.2.0's " MODEL_ERROR_PROPERTY " to the error measured on real machines");
}

/* 0.2.0 fitted the loopback to what SMPI's factors and overheads left of a time inside a node. */
static bool migrate_node_time(const loopbacks *known, GError **error)
{
    reading *r = known->reading;
    const element *prop = r->node_overhead;
    bool calibrated = g_strcmp0(platform_setting(r->platform, BASIS_PROPERTY), "calibrated") == 0;
    g_autofree machine_model *m = g_new(machine_model, 1);
    curve overhead;
    loopback way;
    problem why;

    if (platform_setting(r->platform, PARAMETER(node_time)->name))
        return !prop || element_fault(prop, NULL, error,
                                      "collsim/node-time has replaced " NODE_OVERHEAD_PROPERTY
                                      ", and the platform has both; remove this one");
    if (!curve_parse(prop ? element_get(prop, "value", "") : "", true, &overhead, &why))
        return element_fault(prop, "value", error,
                             "in " NODE_OVERHEAD_PROPERTY
                             ", %s; write seconds, as 1e-6 or 0:2e-7:1e-10;4096:1e-6:8e-11",
                             why.text);

    const element *first = first_nodes(r);
    if (!first || !(prop || (calibrated && has_cores(first) &&
                             !platform_setting(r->platform, PARAMETER(gpus)->name))))
        return true;
    if (!has_cores(first))
        warn_at(r, prop,
                "times inside a node now hold only for hosts with several cores; add core=\"N\"");

    find_loopback(known, first, &way);
    machine_model_read(platform_setting, r->platform, 0, m, NULL);
    g_autofree char *times = old_node_time(m, &overhead, way);
    add_parameter(r, PARAMETER(node_time), times);
    note_change(r, CHANGE_FORMAT, "0.2.0's times inside a node to collsim/node-time");
    raise_memory(r, first, m);
    if (calibrated)
        widen_ties(r);
    warn_of_other_loopbacks(known, first, way);
    return true;
}

/* 0.2.0's --memory-bandwidth was a shared link: a limit on the bytes of messages, of any size. */
static void migrate_memory(const loopbacks *known)
{
    reading *r = known->reading;
    const char *command = platform_setting(r->platform, COMMAND_PROPERTY);
    const element *first = first_nodes(r);
    loopback way;

    if (!command || !strstr(command, "--memory-bandwidth") ||
        platform_setting(r->platform, PARAMETER(memory_bandwidth)->name) || !first ||
        !has_cores(first) || !find_loopback(known, first, &way) || isinf(way.shared_bandwidth))
        return;
    if (!platform_setting(r->platform, PARAMETER(cache_speedup)->name))
        add_parameter(r, PARAMETER(cache_speedup), "1");
    add_parameter(r, PARAMETER(memory_bandwidth),
                  number_to_text(MESSAGE_PASSES * way.shared_bandwidth).text);
    note_change(r, CHANGE_FORMAT, "0.2.0's memory links to collsim/memory-bandwidth");
}

static void warn_of_no_loopback(const loopbacks *known, const element *cluster)
{
    const platform *p = known->reading->platform;
    g_autofree char *taken =
        platform_setting(p, PARAMETER(node_time)->name)
            ? g_strdup(PARAMETER(node_time)->name)
            : g_strdup_printf("%s and %s", format_seconds(known->standard.latency).text,
                              format_rate(known->standard.bandwidth, "B/s").text);

    warn_at(known->reading, cluster,
            "there is no loopback, so messages inside a node get %s; with --no-local-cost or plain "
            "smpirun, ranks on one host %s; add loopback_bw and loopback_lat",
            taken,
            listed(element_get(cluster, "topology", ""), "TORUS") ? "have no route to each other"
                                                                  : "talk through the network");
}

/* Under routing="None" SimGrid aborts on any route, even a host's to itself. A zone that has only
 * that host is given another routing, which changes nothing else. False if it has more. */
static bool supply_routing(const element *host)
{
    element *zone = host->parent;

    if (!among(element_get(zone, "routing", ""), "None"))
        return true;
    for (const element *e = element_first(zone); e; e = element_next(e))
        if (e != host && element_is(e, "host router"))
            return false;
    element_set(zone, "routing", "Full");
    return true;
}

/* The links stay as they are, so that --no-local-cost still gives plain smpirun's times. */
static bool supply_loopbacks(const loopbacks *known, GError **error)
{
    reading *r = known->reading;
    bool all_detailed = platform_number(r->platform, PARAMETER(memory_bandwidth)->name) > 0;
    g_autofree char *times =
        g_strdup_printf("0:%s:%s", number_to_text(known->standard.latency).text,
                        number_to_text(1 / known->standard.bandwidth).text);
    loopback way;

    for (element *e = r->world; e; e = element_after(e)) {
        bool unrouted = element_is(e, "host") && !r->for_saving && !supply_routing(e);

        if (!(has_cores(e) || unrouted || (all_detailed && element_is(e, "host cluster"))) ||
            find_loopback(known, e, &way))
            continue;
        if (has_cores(e) && platform_number(r->platform, PARAMETER(gpus)->name) > 0)
            return element_fault(e, NULL, error,
                                 "these GPUs have no link between them; give the host a route to "
                                 "itself, or the cluster loopback_bw and loopback_lat");
        if (has_cores(e) && element_is(e, "cluster"))
            warn_of_no_loopback(known, e);
        if (!r->for_saving)
            prepend_property(e, DEFAULT_LOOPBACK_PROPERTY, times);
    }
    return true;
}

bool read_insides(reading *r, GError **error)
{
    g_autoptr(GHashTable) links = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) loops = g_hash_table_new(g_str_hash, g_str_equal);
    g_auto(cluster_spec) usual = {0};

    cluster_spec_init(&usual);

    const loopbacks known = {
        r, links, loops, {usual.node_latency, usual.node_bandwidth, INFINITY, TYPICAL_NODE_SMALL}};
    index_routes(&known);
    migrate_memory(&known);
    return migrate_node_time(&known, error) && supply_loopbacks(&known, error);
}
