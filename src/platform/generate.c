/* A cluster_spec as XML that a person can read and change. */
#include "model/message.h"
#include "platform/cluster_spec.h"
#include "platform/document.h"
#include "platform/hostlist.h"
#include "platform/platform.h"
#include "platform/units.h"

#include <string.h>

typedef struct {
    const cluster_spec *spec;
    GString *xml;
    int depth;
} writer;

/* Nodes with consecutive numbers on one network. */
typedef struct {
    const char *id, *router;
    const GPtrArray *hosts; /* their names by number, or NULL */
    int first, count;
    const network_shape *shape;
} node_group;

/* A switch of a tree is a zone with a router. */
typedef struct {
    char *zone, *router, *uplink;
} switch_ids;

static void switch_ids_clear(switch_ids *ids)
{
    g_free(ids->zone);
    g_free(ids->router);
    g_free(ids->uplink);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(switch_ids, switch_ids_clear)

static const network_shape one_switch = {.kind = SHAPE_SWITCH};

static G_GNUC_PRINTF(2, 3) void line(writer *w, const char *format, ...)
{
    g_autofree char *text = FORMAT_ARGUMENTS(format);

    g_string_append_printf(w->xml, "%*s%s\n", 2 * w->depth, "", text);
}

static void open_zone(writer *w, const char *id, const char *routing)
{
    line(w, "<zone id=\"%s\" routing=\"%s\">", id, routing);
    w->depth++;
}

static void close_element(writer *w, const char *name)
{
    w->depth--;
    line(w, "</%s>", name);
}

static quantity rate(double bytes_per_second)
{
    return unit_to_text(UNIT_BANDWIDTH, bytes_per_second);
}

static quantity delay(double seconds)
{
    return unit_to_text(UNIT_TIME, seconds);
}

static void write_property(writer *w, const char *name, const char *value)
{
    g_autofree char *valid = g_utf8_make_valid(value, -1);
    g_autofree char *markup =
        g_markup_printf_escaped("<prop id=\"%s\" value=\"%s\"/>", name, valid);

    line(w, "%s", markup);
}

/* collsim's own properties, or else SimGrid's settings. */
static void write_entries(writer *w, bool own)
{
    const cluster_spec *spec = w->spec;

    for (guint i = 0; i < spec->names->len; i++)
        if (g_str_has_prefix(spec->names->pdata[i], "collsim/") == own)
            write_property(w, spec->names->pdata[i], spec->values->pdata[i]);
}

static void write_link(writer *w, const char *id, double bandwidth, double latency,
                       const char *policy)
{
    line(w, "<link id=\"%s\" bandwidth=\"%s\" latency=\"%s\" sharing_policy=\"%s\"/>", id,
         rate(bandwidth).text, delay(latency).text, policy);
}

static double backbone_of(const cluster_spec *spec, int nodes)
{
    return spec->backbone > 0 ? spec->backbone
                              : nodes * cluster_spec_injection(spec) / spec->oversubscription;
}

static void write_cluster(writer *w, const node_group *group, const numbered_names *names)
{
    const cluster_spec *spec = w->spec;
    shape_kind kind = group->shape->kind;
    g_autofree char *parameters = shape_to_text(group->shape);

    line(w,
         "<cluster id=\"%s\" prefix=\"%s\" suffix=\"%s\" radical=\"%s\" core=\"%d\" speed=\"%s\"",
         group->id, names->prefix, names->suffix, names->radical, spec->cores,
         unit_to_text(UNIT_SPEED, spec->speed).text);
    if (group->hosts)
        line(w, "         router_id=\"%s\"", group->router);
    if (kind == SHAPE_BACKBONE)
        line(w, "         bb_bw=\"%s\"", rate(backbone_of(spec, group->count)).text);
    else if (kind != SHAPE_SWITCH)
        line(w, "         topology=\"%s\" topo_parameters=\"%s\"", shape_topology(kind),
             parameters);
    line(w, "         bw=\"%s\" lat=\"%s\" loopback_bw=\"%s\" loopback_lat=\"%s\"/>",
         rate(cluster_spec_injection(spec)).text,
         delay(spec->latency / near_links(group->shape)).text, rate(spec->node_bandwidth).text,
         delay(spec->node_latency).text);
}

/* A node's name, or with `prefix` that of one of its links. */
static char *node_name(const node_group *group, int index, const char *prefix)
{
    if (group->hosts)
        return g_strconcat(prefix ? prefix : "", group->hosts->pdata[index], NULL);
    return g_strdup_printf("%s%d", prefix ? prefix : "node-", index);
}

static void write_listed_node(writer *w, const node_group *group, int index)
{
    const cluster_spec *spec = w->spec;
    bool shares_memory = spec->memory_bandwidth > 0;
    g_autofree char *host = node_name(group, index, NULL);
    g_autofree char *nic = node_name(group, index, "card-");
    g_autofree char *inside = node_name(group, index, shares_memory ? "memory-" : "loopback-");

    line(w, "<host id=\"%s\" core=\"%d\" speed=\"%s\"/>", host, spec->cores,
         unit_to_text(UNIT_SPEED, spec->speed).text);
    write_link(w, nic, cluster_spec_injection(spec), spec->latency / 2, "SPLITDUPLEX");
    if (shares_memory)
        write_link(w, inside, spec->memory_bandwidth / MESSAGE_PASSES, 0, "SHARED");
    else
        write_link(w, inside, spec->node_bandwidth, spec->node_latency, "FATPIPE");
    line(w, "<host_link id=\"%s\" up=\"%s_UP\" down=\"%s_DOWN\"/>", host, nic, nic);
}

/* A <cluster> cannot have just any names, and its loopback never contends. So nodes are listed one
 * by one if their names need it, or the user has given their memory's bandwidth, which plain
 * smpirun then shares too. */
static void write_listed_nodes(writer *w, const node_group *group)
{
    const cluster_spec *spec = w->spec;
    bool shares_memory = spec->memory_bandwidth > 0;
    g_autofree char *pair = g_strconcat(group->id, "-pair", NULL);
    g_autofree char *pair_hop =
        shares_memory ? g_strdup_printf("<link_ctn id=\"%s\"/>", pair) : g_strdup("");

    open_zone(w, group->id, "Cluster");
    line(w, "<router id=\"%s\"/>", group->router);
    if (shares_memory)
        write_link(w, pair, spec->node_bandwidth, spec->node_latency, "FATPIPE");
    if (group->shape->kind == SHAPE_BACKBONE)
        line(w, "<backbone id=\"backbone\" bandwidth=\"%s\" latency=\"0s\"/>",
             rate(backbone_of(spec, group->count)).text);
    for (int i = group->first; i < group->first + group->count; i++)
        write_listed_node(w, group, i);
    for (int i = group->first; i < group->first + group->count; i++) {
        g_autofree char *host = node_name(group, i, NULL);
        g_autofree char *inside = node_name(group, i, shares_memory ? "memory-" : "loopback-");

        line(w, "<route src=\"%s\" dst=\"%s\">%s<link_ctn id=\"%s\"/></route>", host, host,
             pair_hop, inside);
    }
    close_element(w, "zone");
}

/* SimGrid loads a <cluster> several times faster than a list. */
static void write_nodes(writer *w, const node_group *group)
{
    g_auto(numbered_names) names = {0};
    bool numbered = true;

    if (group->hosts)
        numbered = number_names((char **)group->hosts->pdata + group->first, group->count, &names);
    else
        names = (numbered_names){
            g_strdup("node-"),
            g_strdup_printf("%d-%d", group->first, group->first + group->count - 1), g_strdup("")};
    if (!numbered || (w->spec->memory_bandwidth > 0 && shape_is_flat(group->shape->kind)))
        write_listed_nodes(w, group);
    else
        write_cluster(w, group, &names);
}

static void write_bare_switch(writer *w, const switch_ids *ids)
{
    line(w, "<zone id=\"%s\" routing=\"Full\"><router id=\"%s\"/></zone>", ids->zone, ids->router);
}

static void write_uplink(writer *w, const switch_ids *ids, double bandwidth)
{
    const cluster_spec *spec = w->spec;
    double latency =
        spec->far_latency > 0 ? (spec->far_latency - spec->latency) / 2 : cluster_spec_hop(spec);

    write_link(w, ids->uplink, bandwidth, latency, "SPLITDUPLEX");
}

static void write_way_up(writer *w, const switch_ids *from, const switch_ids *to)
{
    line(w, "<zoneRoute src=\"%s\" dst=\"%s\" gw_src=\"%s\" gw_dst=\"%s\">", from->zone, to->zone,
         from->router, to->router);
    line(w, "  <link_ctn id=\"%s\" direction=\"UP\"/>", from->uplink);
    line(w, "</zoneRoute>");
}

/* The router is named as SimGrid names that of a <cluster>. */
static switch_ids leaf_ids(int leaf)
{
    return (switch_ids){g_strdup_printf("leaf-%d", leaf),
                        g_strdup_printf("node-leaf-%d_router", leaf),
                        g_strdup_printf("uplink-%d", leaf)};
}

static void write_leaves(writer *w, const wiring *plan)
{
    const cluster_spec *spec = w->spec;
    const switch_ids spine = {"spine", .router = "spine-router"};
    int leaves = (plan->nodes - 1) / plan->leaf + 1;

    line(w, "<!-- A leaf's uplinks are one link, as if traffic were spread evenly over them. -->");
    write_bare_switch(w, &spine);
    for (int i = 0; i < leaves; i++) {
        g_auto(switch_ids) ids = leaf_ids(i);
        int first = i * plan->leaf;

        write_nodes(w, &(node_group){ids.zone, ids.router, spec->hosts, first,
                                     MIN(plan->leaf, plan->nodes - first), &one_switch});
        write_uplink(w, &ids, plan->leaf * cluster_spec_injection(spec) / spec->oversubscription);
    }
    for (int i = 0; i < leaves; i++) {
        g_auto(switch_ids) ids = leaf_ids(i);

        write_way_up(w, &ids, &spine);
    }
}

/* Hosts, zones and routers share one set of names, and no host's has a colon. */
static switch_ids site_ids(const tree_switch *s)
{
    return (switch_ids){g_markup_printf_escaped("switch:%s", s->name),
                        g_markup_printf_escaped("router:%s", s->name),
                        g_markup_printf_escaped("uplink:%s", s->name)};
}

/* `below` is the bandwidth of all links into the switch from below. However few those are, a ratio
 * leaves it the bandwidth of one node. */
static double uplink_of(const cluster_spec *spec, const tree_switch *s, double below)
{
    if (spec->uplink_bandwidth[s->level] > 0)
        return spec->uplink_bandwidth[s->level];
    return MAX(below / MAX(spec->uplink_oversubscription[s->level], 1),
               MIN(below, cluster_spec_injection(spec)));
}

static void write_site_tree(writer *w)
{
    const cluster_spec *spec = w->spec;
    const switch_tree *tree = spec->tree;
    g_autofree double *below = g_new0(double, tree->switches->len);

    line(w,
         "<!-- A switch's uplinks are one link, as if traffic were spread evenly over them. -->");
    for (int i = 0; i <= tree->top; i++) {
        const tree_switch *s = switch_at(tree, i);
        g_auto(switch_ids) ids = site_ids(s);

        below[i] += s->ports * cluster_spec_injection(spec);

        double uplink = below[i] > 0 ? uplink_of(spec, s, below[i]) : 0;
        if (s->parent >= 0)
            below[s->parent] += uplink;
        if (s->hosts->len)
            write_nodes(w, &(node_group){ids.zone, ids.router, s->hosts, 0, (int)s->hosts->len,
                                         &one_switch});
        else if (s->used)
            write_bare_switch(w, &ids);
        if (s->used && i < tree->top)
            write_uplink(w, &ids, uplink);
    }
    for (int i = 0; i < tree->top; i++) {
        if (!switch_at(tree, i)->used)
            continue;

        g_auto(switch_ids) from = site_ids(switch_at(tree, i));
        g_auto(switch_ids) to = site_ids(switch_at(tree, switch_at(tree, i)->parent));
        write_way_up(w, &from, &to);
    }
}

static void write_introduction(writer *w, const wiring *plan)
{
    static const char *const links[] = {"one link", "two links", "three links"};
    const cluster_spec *spec = w->spec;
    g_autofree char *summary = cluster_spec_summary(spec, plan);

    line(w, "<?xml version='1.0'?>");
    line(w, "<!DOCTYPE platform SYSTEM \"" SIMGRID_DTD "\">");
    line(w, "<!-- %s.", summary);
    line(w, "     Between near nodes: %s over %s, and %s each way for all of a node's ranks.",
         delay(spec->latency).text, links[near_links(&plan->shape) - 1],
         rate(cluster_spec_injection(spec)).text);
    if (spec->overhead > 0)
        line(w, "     A message of up to %d bytes spends %s of that latency at its sender.",
             spec->overhead_bytes, delay(spec->overhead).text);
    line(w, "     Inside a node: %s, and %s for a lone pair of ranks. -->",
         delay(spec->node_latency).text, rate(spec->node_bandwidth).text);
}

char *cluster_spec_xml(const cluster_spec *spec, GError **error)
{
    wiring plan;

    if (!cluster_spec_wire(spec, &plan, error))
        return NULL;

    writer w = {spec, g_string_new(NULL), 0};
    write_introduction(&w, &plan);
    line(&w, "<platform version=\"4.1\">");
    w.depth++;
    line(&w, "<config>");
    w.depth++;
    write_entries(&w, false);
    close_element(&w, "config");

    open_zone(&w, "world", plan.leaf || spec->tree ? "Floyd" : "Full");
    write_entries(&w, true);
    if (spec->topology == SHAPE_TORUS) {
        g_autofree char *extents = shape_to_text(&plan.shape);
        write_property(&w, TORUS_PROPERTY, extents);
    }
    if (spec->tree)
        write_site_tree(&w);
    else if (plan.leaf)
        write_leaves(&w, &plan);
    else
        write_nodes(&w, &(node_group){"cluster", "node-cluster_router", spec->hosts, 0, plan.nodes,
                                      &plan.shape});
    close_element(&w, "zone");
    close_element(&w, "platform");
    return g_string_free(w.xml, FALSE);
}
