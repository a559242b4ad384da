#include "platform/cluster_spec.h"

#include "base/format.h"
#include "model/message.h"
#include "platform/platform.h"
#include "platform/units.h"

#include <math.h>
#include <string.h>

enum {
    DEFAULT_LEAF = 32,  /* nodes on a leaf switch */
    DEFAULT_ROUTER = 8, /* nodes on a dragonfly's router */
    MAX_PORTS = 64,     /* of a spine switch, beyond which a fat tree gets a third level */
    MAX_LEAVES = 1024,  /* SimGrid's time to load their routes grows with the cube */
    MAX_TREE_SWITCHES = 1280,
    MAX_INLINE = 128 /* bytes that a core can hand to the NIC with the request to send them */
};

#define GPU_NODE_LATENCY 2e-6 /* of an MPI message between two GPUs' memories */
#define FETCH_SECONDS 500e-9  /* for the NIC to fetch a longer message over PCIe */

void cluster_spec_init(cluster_spec *spec)
{
    *spec = (cluster_spec){.cores = 32,
                           .nics = 1,
                           .speed = 30e9,
                           .node_bandwidth = 5e9,
                           .node_latency = 500e-9,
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

void cluster_spec_copy(cluster_spec *to, const cluster_spec *from)
{
    *to = *from;
    to->names = g_ptr_array_new_with_free_func(g_free);
    to->values = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < from->names->len; i++)
        cluster_spec_set(to, from->names->pdata[i], from->values->pdata[i]);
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

static G_GNUC_PRINTF(3, 4) void set_text(cluster_spec *spec, const machine_parameter *p,
                                         const char *format, ...)
{
    g_autofree char *text = FORMAT_ARGUMENTS(format);

    cluster_spec_set(spec, p->name, text);
}

static quantity digits_of(double value)
{
    return number_with_digits(value, 9);
}

static void set_number(cluster_spec *spec, const machine_parameter *p, double value)
{
    cluster_spec_set(spec, p->name, digits_of(value).text);
}

void cluster_spec_set_parameter(cluster_spec *spec, const machine_parameter *p, machine_model *m)
{
    const double *values = parameter_values(p, m);

    if (p->form == FORM_TRIPLE) {
        set_text(spec, p, "%s,%s,%s", digits_of(values[0]).text, digits_of(values[1]).text,
                 digits_of(values[2]).text);
    } else {
        curve value = parameter_curve(p, m);
        set_number(spec, p, curve_at(&value, 0));
    }
}

void cluster_spec_set_gpus(cluster_spec *spec, const gpu_preset *gpu, int count, bool nvlink)
{
    spec->gpu = gpu;
    spec->cores = count;
    spec->nvlink = nvlink;
    spec->speed = gpu->speed;
    spec->memory_size = count * gpu->memory_size;
    spec->node_bandwidth = nvlink ? gpu->nvlink_rate : gpu->pcie_rate;
    spec->node_latency = GPU_NODE_LATENCY;
}

/* Writes what differs from the table's defaults. */
static bool describe_gpus(cluster_spec *spec, GError **error)
{
    g_autofree machine_model *m = g_new(machine_model, 1);
    g_autofree machine_model *standard = g_new(machine_model, 1);
    int rails = MIN(spec->nics, spec->cores);

    if (rails > COLLSIM_MAX_RAILS)
        return fault_set(error, FAULT_INPUT,
                         "a node with GPUs can have up to %d NICs; lower --nics and raise "
                         "--bandwidth to match",
                         COLLSIM_MAX_RAILS);
    machine_model_standard(standard);
    gpu_describe(spec->gpu, spec->cores, spec->nvlink, m);
    m->rails = rails;
    m->rail_optimized = spec->rail_optimized;
    m->port_rate = (spec->port_rate > 0 ? spec->port_rate : spec->bandwidth) * spec->nics / rails;
    for (const machine_parameter *p = machine_parameters; p->name; p++)
        if (memcmp((char *)m + p->offset, (char *)standard + p->offset, parameter_size(p)) != 0)
            cluster_spec_set_parameter(spec, p, m);
    return true;
}

/* Of a message of so many bytes between near nodes, without its overheads and its time on links. */
static double flight_seconds(const cluster_spec *spec, int eager_limit, int bytes)
{
    double latency = spec->mpi_latency > 0 ? spec->mpi_latency : spec->latency;
    double flight = latency - (bytes <= spec->overhead_bytes ? spec->overhead : 0);

    if (!eager_limit)
        return flight;
    if (bytes < eager_limit)
        return flight - RECV_OVERHEAD_SHARE * spec->overhead +
               (bytes > MAX_INLINE ? FETCH_SECONDS : 0);

    /* A library turns to a rendezvous where the handshake costs about as much as two copies. */
    return FETCH_SECONDS + latency + fmax(2 * latency, 2 * EAGER_COPY_SECONDS * eager_limit);
}

void cluster_spec_set_protocol(cluster_spec *spec, double overhead, int eager_limit)
{
    g_autoptr(GString) factors = g_string_new(NULL);
    double limit =
        eager_limit ? eager_limit : g_ascii_strtod(PARAMETER(detached_below)->standard, NULL);

    spec->overhead = overhead;
    spec->overhead_bytes =
        (int)fmin(fmax(round(overhead * cluster_spec_injection(spec)), 1), limit - 1);

    if (eager_limit) {
        set_text(spec, PARAMETER(recv), "0:%s:%s", digits_of(RECV_OVERHEAD_SHARE * overhead).text,
                 digits_of(EAGER_COPY_SECONDS).text);
        set_number(spec, PARAMETER(detached_below), eager_limit);
    }

    /* SMPI's factors count a message's envelope, and its overheads do not. */
    int inlined = eager_limit ? MAX_INLINE : 0;
    const int changes[] = {0, MIN(inlined, spec->overhead_bytes),
                           MAX(inlined, spec->overhead_bytes), eager_limit - 1};
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++)
        if (i == 0 || changes[i] > changes[i - 1])
            g_string_append_printf(
                factors, "%s%d:%s", i ? ";" : "", i ? changes[i] + ENVELOPE_BYTES : 0,
                digits_of(flight_seconds(spec, eager_limit, changes[i] + 1) / spec->latency).text);
    cluster_spec_set(spec, PARAMETER(latency_factor)->name, factors->str);
    set_text(spec, PARAMETER(send), "0:%s:0;%d:0:0", digits_of(overhead).text,
             spec->overhead_bytes);
    set_text(spec, PARAMETER(isend), "0:%s:0;%d:0:0", digits_of(overhead).text,
             spec->overhead_bytes);
}

void cluster_spec_set_typical_inside(cluster_spec *spec)
{
    curve c = node_time_of(spec->node_latency, spec->node_bandwidth, TYPICAL_NODE_SMALL);

    set_text(spec, PARAMETER(node_time), "0:%s:%s;%d:%s:%s", digits_of(c.ranges[0].constant).text,
             digits_of(c.ranges[0].slope).text, (int)c.ranges[1].above,
             digits_of(c.ranges[1].constant).text, digits_of(c.ranges[1].slope).text);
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

double cluster_spec_memory(const cluster_spec *spec)
{
    double needed = fmax(2 * cluster_spec_injection(spec), MESSAGE_PASSES * spec->node_bandwidth);

    return spec->memory_bandwidth > 0 ? spec->memory_bandwidth
                                      : fmax(typical_memory_bandwidth(spec->cores), needed);
}

bool cluster_spec_describe_nodes(cluster_spec *spec, GError **error)
{
    wiring plan;

    if (!cluster_spec_wire(spec, &plan, error) || (spec->gpu && !describe_gpus(spec, error)))
        return false;
    if (spec->memory_size > 0)
        set_text(spec, PARAMETER(memory_size), "%" G_GINT64_FORMAT, spec->memory_size);
    if (!spec->gpu)
        set_number(spec, PARAMETER(memory_bandwidth), cluster_spec_memory(spec));
    set_number(spec, PARAMETER(nic_rate), cluster_spec_injection(spec));
    set_number(spec, PARAMETER(message_rate), spec->nics * PARAMETER(message_rate)->fit.typical);
    set_number(spec, PARAMETER(node_eager_below), TYPICAL_NODE_EAGER_LIMIT);
    if (spec->nics > 1 && !spec->gpu)
        set_number(spec, PARAMETER(flow_rate), spec->bandwidth);
    if (spec->topology == SHAPE_SWITCH || spec->topology == SHAPE_BACKBONE || spec->latency == 0)
        return true;
    set_number(spec, PARAMETER(near_latency), spec->latency);
    if (!plan.leaf && !spec->tree) /* a <cluster> has one latency for all its links */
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

/* The nodes on a leaf switch: at most DEFAULT_LEAF and half of the nodes. With GPUs each NIC takes
 * a port, unless each rail has leaves of its own, which are then written as one. A size that
 * divides the nodes and gives whole uplinks is preferred, down to a quarter of that, but never 1.
 */
static int choose_leaf(const cluster_spec *spec, int nodes)
{
    int room =
        spec->gpu && !spec->rail_optimized ? MAX(DEFAULT_LEAF / spec->nics, 2) : DEFAULT_LEAF;
    int most = nodes <= 2 ? nodes : MIN(room, (nodes + 1) / 2);

    for (int leaf = most; leaf > 1 && 4 * leaf >= most; leaf--)
        if (nodes % leaf == 0 && uplinks(spec, leaf))
            return leaf;
    return most;
}

static int used_switches(const switch_tree *tree)
{
    int count = 0;

    for (int i = 0; i <= tree->top; i++)
        count += switch_at(tree, i)->used;
    return count;
}

bool cluster_spec_assumes_uplinks(const cluster_spec *spec)
{
    return spec->tree && used_switches(spec->tree) > 1 && spec->uplink_bandwidth[0] == 0 &&
           spec->uplink_oversubscription[0] == 0;
}

static bool wire_fat_tree(const cluster_spec *spec, wiring *w, GError **error)
{
    int leaf = spec->nodes_per_switch ? spec->nodes_per_switch : choose_leaf(spec, w->nodes);
    int leaves = (w->nodes - 1) / leaf + 1, up = uplinks(spec, leaf);

    if (spec->far_latency > 0 && spec->far_latency < spec->latency)
        return fault_set(error, FAULT_INPUT, "the far latency is below the near one, %s; raise it",
                         format_seconds(spec->latency).text);
    if (spec->tree)
        return used_switches(spec->tree) <= MAX_TREE_SWITCHES ||
               fault_set(error, FAULT_INPUT,
                         "the tree has %s switches, over the limit of %s; choose a part of it with "
                         "--nodes",
                         format_count(used_switches(spec->tree)).text,
                         format_count(MAX_TREE_SWITCHES).text);
    if (spec->far_latency > 0 || spec->memory_bandwidth > 0 || spec->hosts || spec->gpu ||
        w->nodes % leaf || !up) {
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

    g_string_printf(text, "%s of ", format_plural(w->nodes, "node").text);
    if (spec->gpu)
        g_string_append_printf(text, "%s (%s%s) and %s ", format_plural(spec->cores, "GPU").text,
                               spec->gpu->title, spec->nvlink ? "" : ", PCIe",
                               format_plural(spec->nics, "NIC").text);
    else
        g_string_append_printf(text, "%s ", format_plural(spec->cores, "core").text);
    if (spec->tree && spec->topology == SHAPE_FAT_TREE) {
        g_string_append_printf(text, "in a tree of %d levels of switches%s",
                               switch_at(spec->tree, spec->tree->top)->level + 1,
                               cluster_spec_assumes_uplinks(spec) ? ", assumed non-blocking" : "");
    } else if (spec->topology == SHAPE_FAT_TREE) {
        g_string_append_printf(text, "in a %g:1 %sfat tree", spec->oversubscription,
                               spec->rail_optimized ? "rail-optimized " : "");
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
