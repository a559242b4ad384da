/* A cluster_spec as XML that a person can read and change. */
#include "model/message.h"
#include "platform/cluster_spec.h"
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
    const char *id;
    int first, count;
    const network_shape *shape;
} node_group;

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

static void write_cluster(writer *w, const node_group *group)
{
    const cluster_spec *spec = w->spec;
    shape_kind kind = group->shape->kind;
    g_autofree char *parameters = shape_to_text(group->shape);

    line(w,
         "<cluster id=\"%s\" prefix=\"node-\" suffix=\"\" radical=\"%d-%d\" core=\"%d\" "
         "speed=\"%s\"",
         group->id, group->first, group->first + group->count - 1, spec->cores,
         unit_to_text(UNIT_SPEED, spec->speed).text);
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

/* A <cluster>'s loopback never contends, so nodes are listed one by one if the user has given
 * their memory's bandwidth. Plain smpirun then shares that too. */
static void write_listed_nodes(writer *w, const node_group *group)
{
    const cluster_spec *spec = w->spec;
    g_autofree char *pair = g_strconcat(group->id, "-pair", NULL);

    open_zone(w, group->id, "Cluster");
    line(w, "<router id=\"node-%s_router\"/>", group->id);
    write_link(w, pair, spec->node_bandwidth, spec->node_latency, "FATPIPE");
    if (group->shape->kind == SHAPE_BACKBONE)
        line(w, "<backbone id=\"backbone\" bandwidth=\"%s\" latency=\"0s\"/>",
             rate(backbone_of(spec, group->count)).text);
    for (int i = group->first; i < group->first + group->count; i++) {
        g_autofree char *nic = g_strdup_printf("card-%d", i);
        g_autofree char *memory = g_strdup_printf("memory-%d", i);

        line(w, "<host id=\"node-%d\" core=\"%d\" speed=\"%s\"/>", i, spec->cores,
             unit_to_text(UNIT_SPEED, spec->speed).text);
        write_link(w, nic, cluster_spec_injection(spec), spec->latency / 2, "SPLITDUPLEX");
        write_link(w, memory, spec->memory_bandwidth / MESSAGE_PASSES, 0, "SHARED");
        line(w, "<host_link id=\"node-%d\" up=\"%s_UP\" down=\"%s_DOWN\"/>", i, nic, nic);
    }
    for (int i = group->first; i < group->first + group->count; i++)
        line(w,
             "<route src=\"node-%d\" dst=\"node-%d\"><link_ctn id=\"%s\"/>"
             "<link_ctn id=\"memory-%d\"/></route>",
             i, i, pair, i);
    close_element(w, "zone");
}

static void write_nodes(writer *w, const node_group *group)
{
    if (w->spec->memory_bandwidth > 0 &&
        (group->shape->kind == SHAPE_SWITCH || group->shape->kind == SHAPE_BACKBONE))
        write_listed_nodes(w, group);
    else
        write_cluster(w, group);
}

static void write_leaves(writer *w, const wiring *plan)
{
    const cluster_spec *spec = w->spec;
    const network_shape one_switch = {.kind = SHAPE_SWITCH};
    double further =
        spec->far_latency > 0 ? spec->far_latency - spec->latency : 2 * cluster_spec_hop(spec);
    int leaves = (plan->nodes - 1) / plan->leaf + 1;

    line(w, "<!-- A leaf's uplinks are one link, as if traffic were spread evenly over them. -->");
    line(w, "<zone id=\"spine\" routing=\"Full\"><router id=\"spine-router\"/></zone>");
    for (int i = 0; i < leaves; i++) {
        g_autofree char *id = g_strdup_printf("leaf-%d", i);
        g_autofree char *uplink = g_strdup_printf("uplink-%d", i);
        int first = i * plan->leaf;

        write_nodes(w, &(node_group){id, first, MIN(plan->leaf, plan->nodes - first), &one_switch});
        write_link(w, uplink, plan->leaf * cluster_spec_injection(spec) / spec->oversubscription,
                   further / 2, "SPLITDUPLEX");
    }
    for (int i = 0; i < leaves; i++) {
        line(w,
             "<zoneRoute src=\"leaf-%d\" dst=\"spine\" gw_src=\"node-leaf-%d_router\" "
             "gw_dst=\"spine-router\">",
             i, i);
        line(w, "  <link_ctn id=\"uplink-%d\" direction=\"UP\"/>", i);
        line(w, "</zoneRoute>");
    }
}

static void write_introduction(writer *w, const wiring *plan)
{
    static const char *const links[] = {"one link", "two links", "three links"};
    const cluster_spec *spec = w->spec;
    g_autofree char *summary = cluster_spec_summary(spec, plan);

    line(w, "<?xml version='1.0'?>");
    line(w, "<!DOCTYPE platform SYSTEM \"https://simgrid.org/simgrid.dtd\">");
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

    open_zone(&w, "world", plan.leaf ? "Floyd" : "Full");
    write_entries(&w, true);
    if (spec->topology == SHAPE_TORUS) {
        g_autofree char *extents = shape_to_text(&plan.shape);
        write_property(&w, TORUS_PROPERTY, extents);
    }
    if (plan.leaf)
        write_leaves(&w, &plan);
    else
        write_nodes(&w, &(node_group){"cluster", 0, plan.nodes, &plan.shape});
    close_element(&w, "zone");
    close_element(&w, "platform");
    return g_string_free(w.xml, FALSE);
}
