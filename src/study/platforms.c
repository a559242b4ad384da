#include "study/platforms.h"

#include "base/format.h"
#include "platform/keys.h"
#include "study/in_force.h"

enum {
    MAX_ROUTES = 1 << 16
};

static platform_row summarise(const platform *p)
{
    platform_row row = {keep_string(p->name),
                        keep_string(p->path),
                        (int)p->hosts->len,
                        .basis = keep_string(platform_setting(p, BASIS_PROPERTY)),
                        .description = keep_string(platform_setting(p, DESCRIPTION_PROPERTY)),
                        .source = keep_string(platform_setting(p, SOURCE_PROPERTY)),
                        .command = keep_string(platform_setting(p, COMMAND_PROPERTY)),
                        .assumed = keep_string(platform_setting(p, ASSUMED_PROPERTY))};

    for (guint i = 0; i < p->hosts->len; i++)
        row.cores += platform_host_at(p, i)->cores;
    return row;
}

platform_result *study_shipped_platforms(GError **error)
{
    platform_result result = {.header = result_header_new("platform", NULL)};
    g_auto(GStrv) names = platform_shipped();

    for (char **name = names; *name; name++) {
        g_autoptr(platform) p = platform_load_shipped(*name, error);
        if (!p)
            return NULL;
        APPEND(result.results, summarise(p));
    }
    return KEEP(platform_result, result);
}

static double *limit_of(double rate)
{
    return rate > 0 ? KEEP(double, rate) : NULL;
}

static node_figures *figures_of_node(const figures_in_force *f, int cores)
{
    const machine_model *m = &f->model;
    node_model node = node_with_cores(f, cores);

    if (!node.detailed)
        return NULL;
    return KEEP(node_figures,
                {node.memory_bandwidth, node.cache_bandwidth, node.cache_size,
                 limit_of(m->nic_rate), limit_of(m->duplex_rate), limit_of(m->message_rate),
                 limit_of(curve_at(&m->flow_rate, INT64_MAX)),
                 node.gpus ? KEEP(int, node.rails) : NULL});
}

static host_kind_list host_kinds(const figures_in_force *f)
{
    const platform *p = f->platform;
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal); /* in kinds, plus 1 */
    host_kind_list kinds = {0};

    for (guint i = 0; i < p->hosts->len; i++) {
        const platform_host *host = platform_host_at(p, i);
        string key = keep_printf("%d %a", host->cores, host->speed);
        size_t place = GPOINTER_TO_SIZE(g_hash_table_lookup(places, key));
        host_kind *kind = place ? &kinds.at[place - 1]
                                : APPEND(kinds, {0, host->cores, host->speed, .first = host->name,
                                                 .node = figures_of_node(f, host->cores)});

        g_hash_table_insert(places, (char *)key, GSIZE_TO_POINTER(kind - kinds.at + 1));
        kind->hosts++;
        kind->last = host->name;
    }
    return kinds;
}

static network_part_list parts_of(const platform *p)
{
    network_part_list parts = {0};

    for (guint i = 0; i < p->parts->len; i++) {
        const platform_part *part = &g_array_index(p->parts, platform_part, i);
        network_part *added =
            APPEND(parts, {part->id, part->depth, part->hosts, .routing = part->routing});
        shape_kind kind = part->shape.kind;

        if (part->above)
            added->uplink =
                KEEP(part_uplink, {part->above, part->uplink_bandwidth, part->uplink_latency});
        if (!part->routing)
            added->cluster =
                KEEP(cluster_network,
                     {kind, shape_is_flat(kind) ? NULL : keep_block(shape_to_text(&part->shape)),
                      part->bandwidth, part->latency,
                      kind == SHAPE_BACKBONE ? KEEP(double, part->backbone) : NULL});
    }
    return parts;
}

static platform_parameter in_force(const platform *p, string name, string standard, string meaning)
{
    const char *value = platform_setting(p, name);

    return (platform_parameter){name, value ? value : standard, value ? "platform" : "default",
                                .meaning = meaning};
}

static void add_parameters(platform_details *details, const figures_in_force *f)
{
    const platform *p = f->platform;

    for (const machine_parameter *q = machine_parameters; q->name; q++) {
        platform_parameter row = in_force(p, q->name, q->standard, q->meaning);

        row.value = value_in_force(f, q);
        row.unit = q->unit;
        row.default_ = q->standard;
        row.range = keep_string(parameter_range(q).text);
        APPEND(*(parameter_is_property(q) ? &details->local_work : &details->settings), row);
    }
    for (const setting_key *key = machine_keys; key->name; key++)
        APPEND(details->settings, in_force(p, key->name, key->standard, key->meaning));
}

static bool ever_costs(curve c)
{
    for (int i = 0; i < c.length; i++)
        if (c.ranges[i].constant > 0 || c.ranges[i].slope > 0)
            return true;
    return false;
}

static void add_node_misses(string_list *sentences, const machine_model *m)
{
    APPEND(*sentences,
           m->gpus ? "Each GPU's own link and NIC, and the costs of NCCL's protocols."
                   : "The memory and caches that a node's messages, copies and reductions share.");
    APPEND(*sentences, "The cost of messages inside a node. SMPI sends them over the host's "
                       "loopback link, as if over the network.");
    APPEND(*sentences, "The CPU time of each message, and that eager messages and handshakes start "
                       "before the receive is posted.");
    if (m->message_rate > 0)
        APPEND(*sentences, "The NICs' message rate.");
    if (m->nic_rate > 0 || m->duplex_rate > 0)
        APPEND(*sentences, "The NICs' rates, where the links allow more.");
    if (ever_costs(m->flow_rate))
        APPEND(*sentences,
               "The limit on one rank's rate. Under SMPI, one rank can fill its node's links.");
    if (m->near_latency > 0)
        APPEND(*sentences, "That a further switch adds less latency than the first.");
}

static string_list stock_misses(const figures_in_force *f)
{
    const platform *p = f->platform;
    const machine_model *m = &f->model;
    string_list sentences = {0};

    if (f->node.detailed)
        add_node_misses(&sentences, m);
    for (const machine_parameter *q = machine_parameters; q->name; q++)
        if (q->stock_misses && ever_costs(parameter_curve(q, m)))
            APPEND(sentences, q->stock_misses);
    if (p->dimensions)
        APPEND(sentences, "The torus's dimensions, which only collsim's "
                          "algorithms read. Routes are the same.");
    if (p->notices->len)
        APPEND(sentences, "The changes that collsim made in memory; 'collsim "
                          "platform upgrade' saves those that SimGrid needs.");
    return sentences;
}

/* SimGrid gives up at a missing route in some zones, which is no reason to show nothing. */
static bool add_routes(platform_details *details, string_list *notes, const setup *s,
                       GError **error)
{
    const platform *p = s->platforms->pdata[0];
    int hosts = (int)MIN(p->hosts->len, MAX_ROUTES);
    setup spread = *s;

    spread.placement.ranks_per_node = 1;

    g_autoptr(machine) m = machine_new(&spread, p, hosts, error);
    if (!m)
        return false;

    g_autoptr(GPtrArray) cells = cells_new();
    g_autoptr(GError) cause = NULL;
    const cell *c = cells_add(cells, m, (job_spec){.routes = true}, hosts);
    if (!pool_run(cells, &s->pool, &cause) &&
        (cause->code != FAULT_INPUT || !strstr(cause->message, "route"))) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return false;
    }

    if (c->result.routes)
        details->routes = *c->result.routes;
    if (!c->result.routes)
        note_add(notes, "no routes are shown: %s", cause ? cause->message : c->result.reason);
    else if (hosts < (int)p->hosts->len)
        note_add(notes, "the routes are among the first %s hosts", format_count(hosts).text);
    return true;
}

platform_result *study_platform(const setup *s, GError **error)
{
    const platform *p = s->platforms->pdata[0];
    platform_result *result = KEEP(platform_result, {.header = result_header_new("platform", s)});
    platform_row *row = APPEND(result->results, summarise(p));
    g_autofree figures_in_force *f = figures_of(p);

    row->details =
        KEEP(platform_details, {host_kinds(f), parts_of(p), .stock_misses = stock_misses(f)});
    add_parameters(row->details, f);
    return add_routes(row->details, &result->header.notes, s, error) ? result : NULL;
}
