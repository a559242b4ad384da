#include "cli/platform_options.h"

#include "base/files.h"
#include "base/format.h"
#include "base/words.h"
#include "cli/options.h"
#include "platform/hostlist.h"
#include "platform/names.h"
#include "platform/topology_conf.h"
#include "platform/units.h"

#define RATIO_EXAMPLE "a ratio of 1 or more, such as 2 or 3:2"

enum {
    ON_BACKBONE = 1 << SHAPE_BACKBONE,
    ON_FAT_TREE = 1 << SHAPE_FAT_TREE,
    ON_TORUS = 1 << SHAPE_TORUS,
    ON_DRAGONFLY = 1 << SHAPE_DRAGONFLY,
    ON_SITE_TREE = ON_DRAGONFLY << 1 /* from a topology.conf */
};

enum {
    MAX_GPUS = 1024
};

static const struct {
    const char *name, *value, *help;
    unsigned topologies; /* to which it applies; 0 for all */
} option_table[MACHINE_OPTIONS] = {
    [MACHINE_TOPOLOGY] =
        {"--topology", "SHAPE",
         .help =
             "switch (default), backbone, fat-tree, rails, torus, dragonfly or a topology.conf"},
    [MACHINE_NODES] = {"--nodes", "N",
                       .help = "Nodes in the machine: a number, or a list such as node[01-16]"},
    [MACHINE_CORES] = {"--cores", "N", .help = "Cores of a node (default: 32)"},
    [MACHINE_GPUS] = {"--gpus", "N", "GPUs in a node, each with one rank", ~(unsigned)ON_TORUS},
    [MACHINE_GPU] = {"--gpu", "NAME", .help = "Kind of GPU: v100, a100, h100 or b200"},
    [MACHINE_GPU_LINK] = {"--gpu-link", "KIND",
                          .help = "What joins a node's GPUs: nvlink (default) or pcie"},
    [MACHINE_SPEED] = {"--speed", "FLOPS", .help = "Flop/s of a core (default: 30Gf)"},
    [MACHINE_MEMORY] = {"--memory", "SIZE", .help = "Memory of a node, such as 256GiB"},
    [MACHINE_NETWORK] =
        {"--network", "NAME",
         .help = "Kind of network, such as 10gbe, edr or ndr; sets bandwidth and latency"},
    [MACHINE_BANDWIDTH] = {"--bandwidth", "RATE",
                           .help = "Bandwidth of a node's NIC, such as 100Gbps or 12.5GBps"},
    [MACHINE_NICS] = {"--nics", "N", .help = "NICs in a node, each of --bandwidth (default: 1)"},
    [MACHINE_LATENCY] = {"--latency", "TIME",
                         .help = "End-to-end latency on one switch, such as 1.2us"},
    [MACHINE_HOP_LATENCY] = {"--hop-latency", "TIME",
                             "Latency of each further hop (default: 15% of --latency)",
                             ON_FAT_TREE | ON_SITE_TREE | ON_TORUS | ON_DRAGONFLY},
    [MACHINE_FAR_LATENCY] = {"--far-latency", "TIME",
                             "Latency between nodes on two leaf switches (default: two more hops)",
                             ON_FAT_TREE | ON_SITE_TREE},
    [MACHINE_OVERSUBSCRIPTION] =
        {"--oversubscription", "RATIO",
         "A switch's bandwidth down over that up, such as 2:1 (default: 1)",
         ON_BACKBONE | ON_FAT_TREE | ON_SITE_TREE | ON_DRAGONFLY},
    [MACHINE_UPLINK_BANDWIDTH] =
        {"--uplink-bandwidth", "RATE",
         "Total uplink bandwidth of a switch in a topology.conf, or one per level", ON_SITE_TREE},
    [MACHINE_NODES_PER_SWITCH] = {"--nodes-per-switch", "N",
                                  "Nodes on a leaf switch or a dragonfly's router",
                                  ON_FAT_TREE | ON_DRAGONFLY},
    [MACHINE_BACKBONE] = {"--backbone", "RATE", "Bandwidth of a backbone that all messages share",
                          ON_BACKBONE},
    [MACHINE_DIMENSIONS] = {"--dimensions", "XxYxZ", "Size of a torus (default: nearly a cube)",
                            ON_TORUS},
    [MACHINE_GROUPS] = {"--groups", "N", "Groups in a dragonfly", ON_DRAGONFLY},
    [MACHINE_NODE_BANDWIDTH] = {"--node-bandwidth", "RATE",
                                .help = "Bandwidth inside a node (default: 5GBps)"},
    [MACHINE_NODE_LATENCY] = {"--node-latency", "TIME",
                              .help = "Latency inside a node (default: 500ns)"},
    [MACHINE_MEMORY_BANDWIDTH] =
        {"--memory-bandwidth", "RATE",
         .help = "A node's memory bandwidth, as STREAM gives it (default: from --cores)"},
};

static void add_entry(machine_options *m, const char *name, const char *value, const char *help,
                      char **typed)
{
    GOptionEntry entry = {name + strlen("--"), 0, 0, G_OPTION_ARG_FILENAME, typed, help, value};

    g_array_append_val(m->entries, entry);
}

const GOptionEntry *machine_options_entries(machine_options *m, const GOptionEntry *own)
{
    m->entries = g_array_new(TRUE, TRUE, sizeof(GOptionEntry));
    for (machine_option i = 0; i < MACHINE_OPTIONS; i++)
        add_entry(m, option_table[i].name, option_table[i].value, option_table[i].help,
                  &m->typed[i]);
    for (; own && own->long_name; own++)
        g_array_append_val(m->entries, *own);
    add_entry(m, "--write-hostfile", "FILE", "Also write a hostfile for smpirun", &m->hostfile);
    return &g_array_index(m->entries, GOptionEntry, 0);
}

void machine_options_clear(machine_options *m)
{
    g_clear_pointer(&m->tree, switch_tree_free);
    g_clear_pointer(&m->hosts, g_ptr_array_unref);
    g_clear_pointer(&m->entries, g_array_unref);
}

static bool refuse(const machine_options *m, machine_option which, const char *wanted,
                   GError **error)
{
    return fault_set(error, FAULT_INPUT, "%s takes %s, not '%s'", option_table[which].name, wanted,
                     m->typed[which]);
}

static bool check_apart(const machine_options *m, machine_option one, machine_option other,
                        GError **error)
{
    return !m->typed[one] || !m->typed[other] ||
           fault_set(error, FAULT_INPUT, "%s and %s exclude each other", option_table[one].name,
                     option_table[other].name);
}

bool machine_options_take_topology(machine_options *m, char *argument, GError **error)
{
    if (m->typed[MACHINE_TOPOLOGY])
        return fault_set(error, FAULT_INPUT, "'%s' and '%s' are two topologies; give one", argument,
                         m->typed[MACHINE_TOPOLOGY]);
    m->typed[MACHINE_TOPOLOGY] = argument;
    return true;
}

/* A pipe is left alone, as it can be read only once. */
bool machine_options_find_topology(machine_options *m, char **files, GError **error)
{
    for (; *files; files++) {
        g_autofree char *text = g_file_test(*files, G_FILE_TEST_IS_REGULAR)
                                    ? read_text(*files, PLATFORM_MAX_BYTES, NULL)
                                    : NULL;
        if (text && is_slurm_topology(text) && !machine_options_take_topology(m, *files, error))
            return false;
    }
    return true;
}

/* A shape's name wins over a file's. */
static bool read_shape(machine_options *m, cluster_spec *spec, GError **error)
{
    const char *typed = m->typed[MACHINE_TOPOLOGY];

    spec->rail_optimized = typed && among(typed, "rails rail-optimized rail-optimised");
    if (spec->rail_optimized) {
        spec->topology = SHAPE_FAT_TREE;
        return true;
    }
    for (shape_kind kind = 0; typed && kind <= SHAPE_DRAGONFLY; kind++) {
        if (spells(typed, strlen(typed), shape_name(kind))) {
            spec->topology = kind;
            return true;
        }
    }
    if (typed && !strpbrk(typed, "./") && !g_file_test(typed, G_FILE_TEST_EXISTS))
        return refuse(
            m, MACHINE_TOPOLOGY,
            "one of switch, backbone, fat-tree, rails, torus, dragonfly, or Slurm's topology.conf",
            error);
    m->topology_file = typed;
    return true;
}

static bool read_topology(machine_options *m, cluster_spec *spec, GError **error)
{
    if (!read_shape(m, spec, error))
        return false;

    unsigned kind = m->topology_file ? ON_SITE_TREE : 1U << spec->topology;
    for (machine_option i = 0; i < MACHINE_OPTIONS; i++)
        if (m->typed[i] && option_table[i].topologies && !(option_table[i].topologies & kind))
            return fault_set(error, FAULT_INPUT,
                             "%s does not apply to a %s; leave it out or change --topology",
                             option_table[i].name,
                             m->topology_file ? "topology.conf" : shape_name(spec->topology));
    return check_apart(m, MACHINE_HOP_LATENCY, MACHINE_FAR_LATENCY, error) &&
           check_apart(m, MACHINE_BACKBONE, MACHINE_OVERSUBSCRIPTION, error) &&
           check_apart(m, MACHINE_UPLINK_BANDWIDTH, MACHINE_OVERSUBSCRIPTION, error);
}

/* --nodes, unless it is meant as a number. With a topology.conf, one name may be a switch's. */
static const char *node_list(const machine_options *m)
{
    const char *typed = m->typed[MACHINE_NODES];

    return typed && (strchr(typed, '[') ||
                     (g_ascii_isalpha(*typed) && (m->topology_file || strchr(typed, ','))))
               ? typed
               : NULL;
}

static bool read_tree(machine_options *m, cluster_spec *spec, GError **error)
{
    spec->tree = m->tree = switch_tree_read(m->topology_file, node_list(m), error);
    if (!m->tree)
        return false;
    if (spec->nodes && spec->nodes != m->tree->hosts)
        return fault_at(error, m->topology_file, 0,
                        "has %s, not %s; leave out --nodes, or give it a list of those to keep",
                        format_plural(m->tree->hosts, "node").text, format_count(spec->nodes).text);
    spec->nodes = m->tree->hosts;
    spec->topology = switch_at(m->tree, m->tree->top)->level > 0 ? SHAPE_FAT_TREE : SHAPE_SWITCH;
    return true;
}

static bool read_hosts(machine_options *m, cluster_spec *spec, GError **error)
{
    if (m->topology_file)
        return read_tree(m, spec, error);
    if (!node_list(m))
        return true;
    if (spec->topology == SHAPE_TORUS || spec->topology == SHAPE_DRAGONFLY)
        return fault_set(error, FAULT_INPUT,
                         "SimGrid numbers the nodes of a %s itself; give --nodes their number",
                         shape_name(spec->topology));

    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    spec->hosts = m->hosts = g_ptr_array_new_with_free_func(g_free);
    if (!hostlist_expand(node_list(m), m->hosts, "--nodes", 0, error))
        return false;
    for (guint i = 0; i < m->hosts->len; i++) {
        char *name = m->hosts->pdata[i];

        if (!check_host_name(name, "--nodes", 0, error))
            return false;
        if (!g_hash_table_add(seen, name))
            return fault_set(error, FAULT_INPUT, "--nodes names '%s' twice; remove one", name);
    }
    spec->nodes = (int)m->hosts->len;
    return true;
}

static bool read_network(machine_options *m, cluster_spec *spec, GError **error)
{
    if (!m->typed[MACHINE_NETWORK])
        return true;

    m->preset = network_find(m->typed[MACHINE_NETWORK]);
    if (m->preset) {
        spec->bandwidth = m->preset->bandwidth;
        spec->latency = m->preset->latency;
        return true;
    }

    g_autoptr(GString) names = g_string_new("one of ");
    for (const network_preset *preset = network_presets; preset->name; preset++)
        g_string_append_printf(names, "%s%s", preset->name, preset[1].name ? ", " : "");
    return refuse(m, MACHINE_NETWORK, names->str, error);
}

static bool read_counts(const machine_options *m, cluster_spec *spec, GError **error)
{
    int *const counts[MACHINE_OPTIONS] = {[MACHINE_NODES] = &spec->nodes,
                                          [MACHINE_CORES] = &spec->cores,
                                          [MACHINE_NICS] = &spec->nics,
                                          [MACHINE_NODES_PER_SWITCH] = &spec->nodes_per_switch,
                                          [MACHINE_GROUPS] = &spec->groups};

    for (machine_option i = 0; i < MACHINE_OPTIONS; i++) {
        int64_t value;
        if (!counts[i] || !m->typed[i] || (i == MACHINE_NODES && node_list(m)))
            continue;
        if (!option_integer(m->typed[i], option_table[i].name, 1, PLATFORM_MAX_HOSTS, &value,
                            error))
            return false;
        *counts[i] = (int)value;
    }
    return true;
}

static bool read_gpus(const machine_options *m, cluster_spec *spec, GError **error)
{
    const char *name = m->typed[MACHINE_GPU], *link = m->typed[MACHINE_GPU_LINK];
    const gpu_preset *kind = name ? gpu_find(name) : m->gpus.kind;
    int64_t count = m->gpus.count;

    if (!option_integer(m->typed[MACHINE_GPUS], "--gpus", 1, MAX_GPUS, &count, error))
        return false;
    if (!count && !name && !link && !spec->rail_optimized)
        return true;
    if (name && !kind)
        return refuse(m, MACHINE_GPU, "one of v100, a100, h100, b200", error);
    if (link && !among(link, "nvlink pcie"))
        return refuse(m, MACHINE_GPU_LINK, "nvlink or pcie", error);
    if (!count || !kind)
        return option_required(
            NULL, count ? "--gpu NAME, the nearest of v100, a100, h100 and b200," : "--gpus N",
            error);
    if (m->typed[MACHINE_CORES] && spec->cores != count)
        return fault_set(error, FAULT_INPUT,
                         "a node with GPUs has one rank for each of them; leave out --cores");
    if (m->typed[MACHINE_MEMORY_BANDWIDTH])
        return fault_set(
            error, FAULT_INPUT,
            "each GPU has its own memory, as --gpu says; leave out --memory-bandwidth");
    cluster_spec_set_gpus(spec, kind, (int)count,
                          link ? among(link, "nvlink") : !m->gpus.lack_nvlink);
    return true;
}

static bool read_quantities(const machine_options *m, cluster_spec *spec, GError **error)
{
    const struct {
        double *value;
        unit_kind kind;
    } quantities[MACHINE_OPTIONS] = {
        [MACHINE_SPEED] = {&spec->speed, UNIT_SPEED},
        [MACHINE_BANDWIDTH] = {&spec->bandwidth, UNIT_BANDWIDTH},
        [MACHINE_LATENCY] = {&spec->latency, UNIT_TIME},
        [MACHINE_HOP_LATENCY] = {&spec->hop_latency, UNIT_TIME},
        [MACHINE_FAR_LATENCY] = {&spec->far_latency, UNIT_TIME},
        [MACHINE_BACKBONE] = {&spec->backbone, UNIT_BANDWIDTH},
        [MACHINE_NODE_BANDWIDTH] = {&spec->node_bandwidth, UNIT_BANDWIDTH},
        [MACHINE_NODE_LATENCY] = {&spec->node_latency, UNIT_TIME},
        [MACHINE_MEMORY_BANDWIDTH] = {&spec->memory_bandwidth, UNIT_BANDWIDTH}};

    for (machine_option i = 0; i < MACHINE_OPTIONS; i++) {
        double *value = quantities[i].value;
        unit_kind kind = quantities[i].kind;
        bool may_be_zero =
            kind == UNIT_TIME && i != MACHINE_FAR_LATENCY && i != MACHINE_HOP_LATENCY;

        if (value && m->typed[i] &&
            (!unit_parse_typed(kind, m->typed[i], value) || *value < 0 ||
             (*value == 0 && !may_be_zero)))
            return refuse(m, i, unit_example(kind), error);
    }
    return true;
}

/* A small number without a unit is more likely gigabytes, or Slurm's megabytes, than bytes. */
static bool read_memory(const machine_options *m, cluster_spec *spec, GError **error)
{
    const char *text = m->typed[MACHINE_MEMORY];
    size_t length = text ? strlen(text) : 0;

    return !text ||
           (size_parse(text, length, &spec->memory_size) &&
            spec->memory_size > (g_ascii_isdigit(text[length - 1]) ? 64 << 20 : 0)) ||
           refuse(m, MACHINE_MEMORY, "a size with its unit, such as 256GiB", error);
}

static bool ratio_parse(const char *text, double *ratio)
{
    g_auto(GStrv) sides = g_strsplit(text, ":", 2);
    double down = 0, up = 1;

    if (!sides[0] || !number_parse(sides[0], &down) || (sides[1] && !number_parse(sides[1], &up)) ||
        up <= 0 || down < up || down / up > PLATFORM_MAX_HOSTS)
        return false;
    *ratio = down / up;
    return true;
}

/* A ratio or a bandwidth for each level of a site's tree, from the leaves up. */
static bool read_levels(const machine_options *m, machine_option which, double *values,
                        GError **error)
{
    if (!m->typed[which])
        return true;

    g_auto(GStrv) items = split_at_commas(m->typed[which]);
    int levels = switch_at(m->tree, m->tree->top)->level;
    bool ratios = which == MACHINE_OVERSUBSCRIPTION;

    if ((int)g_strv_length(items) > MAX(levels, 1))
        return fault_set(error, FAULT_INPUT,
                         "%s '%s' has a value for %u levels, but the tree has uplinks at %s; "
                         "shorten the list",
                         option_table[which].name, m->typed[which], g_strv_length(items),
                         format_plural(levels, "level").text);
    for (int i = 0; items[i]; i++)
        if (ratios ? !ratio_parse(items[i], &values[i])
                   : !unit_parse_typed(UNIT_BANDWIDTH, items[i], &values[i]) || values[i] <= 0)
            return refuse(m, which, ratios ? RATIO_EXAMPLE : unit_example(UNIT_BANDWIDTH), error);
    return true;
}

static bool read_oversubscription(const machine_options *m, cluster_spec *spec, GError **error)
{
    const char *text = m->typed[MACHINE_OVERSUBSCRIPTION];

    if (m->tree)
        return read_levels(m, MACHINE_OVERSUBSCRIPTION, spec->uplink_oversubscription, error) &&
               read_levels(m, MACHINE_UPLINK_BANDWIDTH, spec->uplink_bandwidth, error);
    return !text || ratio_parse(text, &spec->oversubscription) ||
           refuse(m, MACHINE_OVERSUBSCRIPTION, RATIO_EXAMPLE, error);
}

static bool read_dimensions(const machine_options *m, cluster_spec *spec, GError **error)
{
    g_autofree char *text = g_strdup(m->typed[MACHINE_DIMENSIONS]);

    return !text ||
           (shape_parse(SHAPE_TORUS, g_strdelimit(text, "xX", ','), &spec->dimensions) &&
            spec->dimensions.levels <= COLLSIM_MAX_DIMENSIONS) ||
           refuse(m, MACHINE_DIMENSIONS, "up to 8 lengths, such as 8x8x16", error);
}

bool machine_options_read(machine_options *m, cluster_spec *spec, GError **error)
{
    return read_topology(m, spec, error) && read_network(m, spec, error) &&
           read_counts(m, spec, error) && read_hosts(m, spec, error) && read_gpus(m, spec, error) &&
           read_quantities(m, spec, error) && read_memory(m, spec, error) &&
           read_oversubscription(m, spec, error) && read_dimensions(m, spec, error);
}

bool machine_options_check_nodes(const machine_options *m, GError **error)
{
    return m->tree || m->typed[MACHINE_DIMENSIONS] ||
           option_required(m->typed[MACHINE_NODES], "--nodes N", error);
}

static bool check_output(const char *path, GError **error)
{
    return !path || strcmp(path, "-") == 0 || reserve_output(path, error);
}

bool machine_options_check_outputs(const machine_options *m, const char *output, GError **error)
{
    g_autofree char *xml = g_canonicalize_filename(output, NULL);
    g_autofree char *hosts = m->hostfile ? g_canonicalize_filename(m->hostfile, NULL) : NULL;

    if (g_strcmp0(hosts, xml) == 0)
        return fault_set(error, FAULT_INPUT, "the hostfile needs a file of its own");
    return check_output(output, error) && check_output(m->hostfile, error);
}

char *machine_options_to_text(const machine_options *m, const char *command)
{
    GString *text = g_string_new(command);

    for (machine_option i = 0; i < MACHINE_OPTIONS; i++) {
        const char *value = m->typed[i];
        if (!value)
            continue;

        g_autofree char *word = shell_word(value);
        g_string_append_printf(text, " %s %s", option_table[i].name, word);
    }
    return g_string_free(text, FALSE);
}
