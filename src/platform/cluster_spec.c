#include "platform/cluster_spec.h"

#include "base/format.h"
#include "model/node.h"
#include "platform/platform.h"
#include "platform/units.h"

#include <math.h>
#include <string.h>

enum {
    DEFAULT_LEAF = 32,  /* nodes on a leaf switch */
    DEFAULT_ROUTER = 8, /* nodes on a dragonfly's router */
    MAX_PORTS = 64,     /* of a spine switch, beyond which a fat tree gets a third level */
    MAX_LEAVES = 1024
};

void cluster_spec_init(cluster_spec *spec)
{
    *spec = (cluster_spec){.cores = 32,
                           .nics = 1,
                           .speed = 30e9,
                           .node_bandwidth = X(NB, 5e9),
                           .node_latency = X(NL, 500e-9),
                           .oversubscription = 1,
                           .names = g_ptr_array_new_with_free_func(g_free),
                           .values = g_ptr_array_new_with_free_func(g_free)};
    cluster_spec_set(spec, "smpi/lat-factor", "0:1");
    cluster_spec_set(spec, "smpi/bw-factor", "0:1");
    cluster_spec_set(spec, "network/crosstraffic", "0");
    cluster_spec_set(spec, "network/TCP-gamma", "0");
}

void cluster_spec_clear(cluster_spec *spec)
{
    g_clear_pointer(&spec->names, g_ptr_array_unref);
    g_clear_pointer(&spec->values, g_ptr_array_unref);
}

void cluster_spec_set(cluster_spec *spec, const char *name, const char *value)
{
    guint index;

    if (g_ptr_array_find_with_equal_func(spec->names, name, g_str_equal, &index)) {
        g_free(spec->values->pdata[index]);
        spec->values->pdata[index] = g_strdup(value);
    } else {
        g_ptr_array_add(spec->names, g_strdup(name));
        g_ptr_array_add(spec->values, g_strdup(value));
    }
}

void cluster_spec_charge_senders(cluster_spec *spec, double overhead)
{
    double L = spec->latency, s = X(SSL, 5e-11), r = X(RSL, 1e-10), in = X(INL, 5e-7);
    int limit = X(EL, 16384);
    double first = 1 - 1.5 * overhead / L;

    spec->overhead = overhead;
    cluster_spec_set(spec, "smpi/lat-factor", g_strdup_printf("0:%g;144:%g;%d:%g", first, first + in / L, limit + 15, fmax(3, 1 + (in + (s + r) * limit + X(RX, 1e-6)) / L)));
    cluster_spec_set(spec, "smpi/os", g_strdup_printf("0:%g:%g;%d:0:0", overhead, s, limit - 1));
    cluster_spec_set(spec, "smpi/ois", g_strdup_printf("0:%g:%g;%d:0:0", overhead, s, limit - 1));
    cluster_spec_set(spec, "smpi/or", g_strdup_printf("0:%g:%g", overhead / 2, r));
    cluster_spec_set(spec, "smpi/send-is-detached-thresh", g_strdup_printf("%d", limit));
    curve c = node_time_of(spec->node_latency, spec->node_bandwidth, X(SS, 4e-10));
    cluster_spec_set(spec, "collsim/node-time", g_strdup_printf("0:%g:%g;%d:%g:%g", c.ranges[0].constant, c.ranges[0].slope, (int)c.ranges[1].above, c.ranges[1].constant, c.ranges[1].slope));
    cluster_spec_set(spec, "collsim/node-eager-limit", g_strdup_printf("%g", X(NE, 0)));
    cluster_spec_set(spec, "collsim/touch-rate", g_strdup_printf("%g", X(NT, 0)));
    cluster_spec_set(spec, "collsim/call-overhead", g_strdup_printf("%g", X(CALL, 0)));
}

static void set_number(cluster_spec *spec, const machine_parameter *p, double value)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];

    cluster_spec_set(spec, p->name, g_ascii_formatd(digits, sizeof digits, "%.6g", value));
}

/* A dragonfly's router may have only one node. */
int near_links(const network_shape *shape)
{
    if (shape->kind == SHAPE_DRAGONFLY && shape->size[DRAGONFLY_ROUTER] == 1)
        return 3;
    return shape->kind == SHAPE_TORUS ? 1 : 2;
}

double cluster_spec_hop(const cluster_spec *spec)
{
    return spec->hop_latency > 0 ? spec->hop_latency : TYPICAL_HOP_SHARE * spec->latency;
}

bool cluster_spec_describe_nodes(cluster_spec *spec, GError **error)
{
    wiring plan;

    if (!cluster_spec_wire(spec, &plan, error))
        return false;
    set_number(spec, PARAMETER(memory_bandwidth),
               spec->memory_bandwidth > 0 ? spec->memory_bandwidth
                                          : typical_memory_bandwidth(spec->cores));
    set_number(spec, PARAMETER(nic_rate), cluster_spec_injection(spec));
    set_number(spec, PARAMETER(message_rate), spec->nics * PARAMETER(message_rate)->fit.typical);
    if (spec->nics > 1)
        set_number(spec, PARAMETER(flow_rate), spec->bandwidth);
    if (spec->topology == SHAPE_SWITCH || spec->topology == SHAPE_BACKBONE || spec->latency == 0)
        return true;
    set_number(spec, PARAMETER(near_latency), spec->latency);
    if (!plan.leaf) /* a <cluster> has one latency for all its links */
        set_number(spec, PARAMETER(hop_factor),
                   cluster_spec_hop(spec) * near_links(&plan.shape) / spec->latency);
    return true;
}

static int largest_divisor(int n, double most)
{
    int divisor = (int)fmax(1, fmin(n, most + 1e-9));

    while (n % divisor)
        divisor--;
    return divisor;
}

/* A leaf's uplinks, or 0 if the oversubscription does not give a whole number. */
static int uplinks(const cluster_spec *spec, int leaf)
{
    double count = leaf / spec->oversubscription;

    return fabs(count - round(count)) < 1e-6 ? (int)round(count) : 0;
}

/* The nodes on a leaf switch: at most DEFAULT_LEAF and half of the nodes. A size that divides the
 * nodes and gives whole uplinks is preferred, down to a quarter of that, but never 1. */
static int choose_leaf(const cluster_spec *spec, int nodes)
{
    int most = nodes <= 2 ? nodes : MIN(DEFAULT_LEAF, (nodes + 1) / 2);

    for (int leaf = most; leaf > 1 && 4 * leaf >= most; leaf--)
        if (nodes % leaf == 0 && uplinks(spec, leaf))
            return leaf;
    return most;
}

static bool wire_fat_tree(const cluster_spec *spec, wiring *w, GError **error)
{
    int leaf = spec->nodes_per_switch ? spec->nodes_per_switch : choose_leaf(spec, w->nodes);
    int leaves = (w->nodes - 1) / leaf + 1, up = uplinks(spec, leaf);

    if (spec->far_latency > 0 && spec->far_latency < spec->latency)
        return fault_set(error, FAULT_INPUT, "the far latency is below the near one, %s; raise it",
                         format_seconds(spec->latency).text);
    if (spec->far_latency > 0 || spec->memory_bandwidth > 0 || w->nodes % leaf || !up) {
        w->leaf = leaf;
        return leaves <= MAX_LEAVES ||
               fault_set(error, FAULT_INPUT,
                         "this fat tree is written leaf by leaf, and %d leaves are more than the "
                         "limit of %d; raise --nodes-per-switch",
                         leaves, MAX_LEAVES);
    }

    int pod = leaves > MAX_PORTS ? largest_divisor(leaves, DEFAULT_LEAF) : 1;
    if (pod == 1)
        w->shape = (network_shape){SHAPE_FAT_TREE, 2, {leaf, leaves}, {1, up}, {1, 1}};
    else
        w->shape =
            (network_shape){SHAPE_FAT_TREE, 3, {leaf, pod, leaves / pod}, {1, up, pod}, {1, 1, 1}};
    return true;
}

/* SimGrid joins a node to itself along a dimension of length 1, and aborts on a second such link.
 */
static network_shape with_one_flat_dimension(const network_shape *torus)
{
    network_shape kept = {.kind = SHAPE_TORUS};

    for (int level = 0, flat = 0; level < torus->levels; level++)
        if (torus->size[level] > 1 || flat++ == 0)
            kept.size[kept.levels++] = torus->size[level];
    return kept;
}

/* By default up to three dimensions, as equal as the node count allows. */
static bool wire_torus(const cluster_spec *spec, wiring *w, GError **error)
{
    if (spec->dimensions.levels) {
        w->shape = with_one_flat_dimension(&spec->dimensions);
        return shape_hosts(&w->shape) == w->nodes ||
               fault_set(error, FAULT_INPUT,
                         "the dimensions make %.0f nodes, not %d; leave out --nodes",
                         shape_hosts(&w->shape), w->nodes);
    }

    w->shape.levels = 0;
    for (int left = 3, rest = w->nodes; left > 0; left--) {
        int length = largest_divisor(rest, pow(rest, 1.0 / left));
        if (length > 1 || left == 1)
            w->shape.size[w->shape.levels++] = length;
        rest /= length;
    }
    return true;
}

/* One chassis in a group. SimGrid needs at least as many routers in it as there are groups. */
static bool wire_dragonfly(const cluster_spec *spec, wiring *w, GError **error)
{
    int groups = MAX(spec->groups, 1), each = spec->nodes_per_switch;

    if (!each && w->nodes % groups == 0)
        each = largest_divisor(
            w->nodes / groups,
            fmin(DEFAULT_ROUTER, fmin(cbrt(w->nodes), 1.0 * w->nodes / groups / groups)));
    if (!each || w->nodes % each || w->nodes / each % groups)
        return fault_set(error, FAULT_INPUT,
                         "%d nodes do not fill equal groups of equal routers; make --nodes a "
                         "multiple of %.0f",
                         w->nodes, 1.0 * groups * MAX(each, 1));
    if (!spec->groups)
        groups = largest_divisor(w->nodes / each, sqrt(1.0 * w->nodes / each));

    int routers = w->nodes / each / groups;
    if (groups > routers)
        return fault_set(error, FAULT_INPUT,
                         "SimGrid needs as many routers in a group as there are groups, but %d "
                         "groups leave %d; lower --groups or --nodes-per-switch",
                         groups, routers);

    double global = routers * each / spec->oversubscription / MAX(groups - 1, 1);
    w->shape = (network_shape){SHAPE_DRAGONFLY,
                               DRAGONFLY_LEVELS,
                               {each, routers, 1, groups},
                               .cables = {1, 1, 1, (int)fmax(1, round(global))}};
    return true;
}

bool cluster_spec_wire(const cluster_spec *spec, wiring *result, GError **error)
{
    double nodes =
        spec->nodes || !spec->dimensions.levels ? spec->nodes : shape_hosts(&spec->dimensions);

    if (nodes < 1 || nodes > PLATFORM_MAX_HOSTS)
        return fault_set(error, FAULT_INPUT, "a platform has from 1 to %s nodes; set --nodes",
                         format_count(PLATFORM_MAX_HOSTS).text);
    *result = (wiring){.shape = {spec->topology, 1, .size = {(int)nodes}}, .nodes = (int)nodes};
    switch (spec->topology) {
    case SHAPE_FAT_TREE:
        return wire_fat_tree(spec, result, error);
    case SHAPE_TORUS:
        return wire_torus(spec, result, error);
    case SHAPE_DRAGONFLY:
        return wire_dragonfly(spec, result, error);
    default:
        return true;
    }
}

char *cluster_spec_summary(const cluster_spec *spec, const wiring *w)
{
    GString *text = g_string_new(NULL);

    g_string_printf(text, "%s node%s of %d core%s ", format_count(w->nodes).text,
                    w->nodes == 1 ? "" : "s", spec->cores, spec->cores == 1 ? "" : "s");
    if (spec->topology == SHAPE_FAT_TREE) {
        g_string_append_printf(text, "in a %g:1 fat tree", spec->oversubscription);
    } else if (spec->topology == SHAPE_TORUS) {
        g_autofree char *extents = shape_to_text(&w->shape);
        g_string_append_printf(text, "in a torus of %s", g_strdelimit(extents, ",", 'x'));
    } else if (spec->topology == SHAPE_DRAGONFLY) {
        g_string_append(text, "in a dragonfly");
    } else {
        g_string_append(text, spec->topology == SHAPE_SWITCH ? "on one switch" : "on a backbone");
    }
    return g_string_free(text, FALSE);
}
