#include "platform/cluster_spec.h"

#include "base/format.h"
#include "platform/platform.h"

#include <math.h>
#include <string.h>

enum {
    DEFAULT_LEAF = 32,  /* nodes on a leaf switch */
    DEFAULT_ROUTER = 8, /* nodes on a dragonfly's router */
    MAX_PORTS = 64,     /* of a spine switch, beyond which a fat tree gets a third level */
    MAX_LEAVES = 1024
};

void cluster_spec_init(cluster_spec *b)
{
    *b = (cluster_spec){.cores = 32,
                        .speed = 30e9,
                        .node_bandwidth = 10e9,
                        .node_latency = 300e-9,
                        .oversubscription = 1,
                        .names = g_ptr_array_new_with_free_func(g_free),
                        .values = g_ptr_array_new_with_free_func(g_free)};
    cluster_spec_set(b, "smpi/lat-factor", "0:1");
    cluster_spec_set(b, "smpi/bw-factor", "0:1");
    cluster_spec_set(b, "network/crosstraffic", "0");
    cluster_spec_set(b, "network/TCP-gamma", "0");
}

void cluster_spec_clear(cluster_spec *b)
{
    g_clear_pointer(&b->names, g_ptr_array_unref);
    g_clear_pointer(&b->values, g_ptr_array_unref);
}

void cluster_spec_set(cluster_spec *b, const char *name, const char *value)
{
    guint index;

    if (g_ptr_array_find_with_equal_func(b->names, name, g_str_equal, &index)) {
        g_free(b->values->pdata[index]);
        b->values->pdata[index] = g_strdup(value);
    } else {
        g_ptr_array_add(b->names, g_strdup(name));
        g_ptr_array_add(b->values, g_strdup(value));
    }
}

void cluster_spec_charge_senders(cluster_spec *b, double overhead)
{
    char seconds[G_ASCII_DTOSTR_BUF_SIZE], share[G_ASCII_DTOSTR_BUF_SIZE];

    b->overhead = overhead;
    b->overhead_bytes = (int)fmin(fmax(round(overhead * b->bandwidth), 1), 1 << 30);
    g_ascii_formatd(seconds, sizeof seconds, "%.6g", overhead);
    g_ascii_formatd(share, sizeof share, "%.9g", 1 - overhead / b->latency);

    /* SMPI's factors count a message's 16-byte envelope, and its overheads do not. */
    g_autofree char *busy = g_strdup_printf("0:%s:0;%d:0:0", seconds, b->overhead_bytes);
    g_autofree char *factor = g_strdup_printf("0:%s;%d:1", share, b->overhead_bytes + 16);
    cluster_spec_set(b, "smpi/lat-factor", factor);
    cluster_spec_set(b, "smpi/os", busy);
    cluster_spec_set(b, "smpi/ois", busy);
}

static int largest_divisor(int n, double most)
{
    int divisor = (int)fmax(1, fmin(n, most + 1e-9));

    while (n % divisor)
        divisor--;
    return divisor;
}

/* A leaf's uplinks, or 0 if the oversubscription does not give a whole number. */
static int uplinks(const cluster_spec *b, int leaf)
{
    double count = leaf / b->oversubscription;

    return fabs(count - round(count)) < 1e-6 ? (int)round(count) : 0;
}

/* The largest usual leaf of which the nodes fill at least two, unless that is very small. With
 * one node on a leaf, no two would be near. */
static int choose_leaf(const cluster_spec *b, int nodes)
{
    int most = nodes <= 2 ? nodes : MIN(DEFAULT_LEAF, (nodes + 1) / 2);

    for (int leaf = most; leaf > 1 && 4 * leaf >= most; leaf--)
        if (nodes % leaf == 0 && uplinks(b, leaf))
            return leaf;
    return most;
}

static bool wire_fat_tree(const cluster_spec *b, wiring *w, GError **error)
{
    int leaf = b->nodes_per_switch ? b->nodes_per_switch : choose_leaf(b, w->nodes);
    int leaves = (w->nodes - 1) / leaf + 1, up = uplinks(b, leaf);

    if (b->far_latency > 0 && b->far_latency < b->latency)
        return fault_set(error, FAULT_INPUT, "the far latency is below the near one, %s; raise it",
                         format_seconds(b->latency).text);
    if (b->far_latency > 0 || b->memory_bandwidth > 0 || w->nodes % leaf || !up) {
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
static bool wire_torus(const cluster_spec *b, wiring *w, GError **error)
{
    if (b->dimensions.levels) {
        w->shape = with_one_flat_dimension(&b->dimensions);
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
static bool wire_dragonfly(const cluster_spec *b, wiring *w, GError **error)
{
    int groups = MAX(b->groups, 1), each = b->nodes_per_switch;

    if (!each && w->nodes % groups == 0)
        each = largest_divisor(
            w->nodes / groups,
            fmin(DEFAULT_ROUTER, fmin(cbrt(w->nodes), 1.0 * w->nodes / groups / groups)));
    if (!each || w->nodes % each || w->nodes / each % groups)
        return fault_set(error, FAULT_INPUT,
                         "%d nodes do not fill equal groups of equal routers; make --nodes a "
                         "multiple of %.0f",
                         w->nodes, 1.0 * groups * MAX(each, 1));
    if (!b->groups)
        groups = largest_divisor(w->nodes / each, sqrt(1.0 * w->nodes / each));

    int routers = w->nodes / each / groups;
    if (groups > routers)
        return fault_set(error, FAULT_INPUT,
                         "SimGrid needs as many routers in a group as there are groups, but %d "
                         "groups leave %d; lower --groups or --nodes-per-switch",
                         groups, routers);

    double global = routers * each / b->oversubscription / MAX(groups - 1, 1);
    w->shape = (network_shape){SHAPE_DRAGONFLY,
                               DRAGONFLY_LEVELS,
                               {each, routers, 1, groups},
                               .cables = {1, 1, 1, (int)fmax(1, round(global))}};
    return true;
}

bool cluster_spec_wire(const cluster_spec *b, wiring *result, GError **error)
{
    double nodes = b->nodes || !b->dimensions.levels ? b->nodes : shape_hosts(&b->dimensions);

    if (nodes < 1 || nodes > PLATFORM_MAX_HOSTS)
        return fault_set(error, FAULT_INPUT, "a platform has from 1 to %s nodes; set --nodes",
                         format_count(PLATFORM_MAX_HOSTS).text);
    *result = (wiring){.shape = {b->topology, 1, .size = {(int)nodes}}, .nodes = (int)nodes};
    switch (b->topology) {
    case SHAPE_FAT_TREE:
        return wire_fat_tree(b, result, error);
    case SHAPE_TORUS:
        return wire_torus(b, result, error);
    case SHAPE_DRAGONFLY:
        return wire_dragonfly(b, result, error);
    default:
        return true;
    }
}

char *cluster_spec_summary(const cluster_spec *b, const wiring *w)
{
    GString *text = g_string_new(NULL);

    g_string_printf(text, "%s node%s of %d core%s ", format_count(w->nodes).text,
                    w->nodes == 1 ? "" : "s", b->cores, b->cores == 1 ? "" : "s");
    if (b->topology == SHAPE_FAT_TREE) {
        g_string_append_printf(text, "in a %g:1 fat tree", b->oversubscription);
    } else if (b->topology == SHAPE_TORUS) {
        g_autofree char *extents = shape_spell(&w->shape);
        g_string_append_printf(text, "in a torus of %s", g_strdelimit(extents, ",", 'x'));
    } else if (b->topology == SHAPE_DRAGONFLY) {
        g_string_append(text, "in a dragonfly");
    } else {
        g_string_append(text, b->topology == SHAPE_SWITCH ? "on one switch" : "on a backbone");
    }
    return g_string_free(text, FALSE);
}
