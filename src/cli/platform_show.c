/* collsim platform show */
#include "base/format.h"
#include "cli/output.h"
#include "cli/platform_commands.h"
#include "cli/table.h"
#include "cli/terminal.h"
#include "model/parameters.h"

enum {
    MAX_KINDS_SHOWN = 8,
    MAX_VALUE_WIDTH = 24
};

static void print_origin(const platform_row *row)
{
    const string lines[][2] = {{"file: ", row->path},
                               {"figures: ", row->basis},
                               {"source: ", row->source},
                               {"assumed: ", row->assumed},
                               {"made by: ", row->command}};

    if (row->description)
        heading("%s: %s", row->name, row->description);
    else
        heading("%s: %s with %s in all", row->name, format_plural(row->hosts, "host").text,
                format_plural(row->cores, "core").text);
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++)
        if (lines[i][1])
            say("  %s%s", lines[i][0], lines[i][1]);
}

static void print_hosts(const platform_row *row, bool gpus)
{
    host_kind_list kinds = row->details->host_kinds;
    table *t = table_new(gpus ? ">hosts|>GPUs each|>speed of a GPU|first|last"
                              : ">hosts|>cores each|>speed of a core|first|last");

    heading("Hosts: %s, with %s %s", format_count(row->hosts).text, format_count(row->cores).text,
            gpus ? "GPUs" : "cores");
    FOR_EACH (kind, kinds)
        if (kind - kinds.at < MAX_KINDS_SHOWN)
            table_cells(t, format_count(kind->hosts).text, format_count(kind->cores).text,
                        format_rate(kind->flops, "flop/s").text, kind->first, kind->last);
    table_print(t);
    if (kinds.count > MAX_KINDS_SHOWN)
        say("and %zu more kinds, which --json lists", kinds.count - MAX_KINDS_SHOWN);
}

static string rate_or(const double *rate, const char *unit, string otherwise)
{
    return rate ? keep_string(format_rate(*rate, unit).text) : otherwise;
}

static void print_node(const host_kind *kind)
{
    const node_figures *node = kind->node;
    table *t = table_new("part|>figure|shared by");

    heading("A node of %d core%s", kind->cores, kind->cores == 1 ? "" : "s");
    table_cells(t, "memory", format_rate(node->memory_bandwidth, "B/s").text,
                "all reads and writes of the node's ranks and NICs");
    table_cells(t, "caches", format_rate(node->cache_bandwidth, "B/s").text,
                keep_printf("the same, while their data fit in %s",
                            format_bytes((int64_t)node->cache_size).text));
    table_cells(t, "NICs", rate_or(node->nic_rate, "B/s", "that of the links"),
                "the node's ranks, in each direction");
    if (node->duplex_rate)
        table_cells(t, "NICs", rate_or(node->duplex_rate, "B/s", NULL),
                    "the node's ranks, in both directions together");
    table_cells(t, "message rate", rate_or(node->message_rate, "/s", "no limit"),
                "the node's ranks, in each direction");
    table_cells(t, "flow limit", rate_or(node->flow_rate, "B/s", "none"),
                "one rank's messages, in each direction");
    table_print(t);
}

static void print_gpu_node(const host_kind *kind)
{
    const node_figures *node = kind->node;
    int rails = *node->rails;
    table *t = table_new("part|>figure|shared by");

    heading("A node of %s and %s", format_plural(kind->cores, "GPU").text,
            format_plural(rails, "NIC").text);
    table_cells(t, "each NIC",
                node->nic_rate ? format_rate(*node->nic_rate / rails, "B/s").text : "the links'",
                "the GPUs nearest to it, in each direction");
    table_cells(t, "its message rate",
                node->message_rate ? format_rate(*node->message_rate / rails, "/s").text
                                   : "no limit",
                "the same");
    table_print(t);
}

/* Kinds that differ only in speed have the same node. */
static void print_nodes(host_kind_list kinds)
{
    g_autoptr(GHashTable) shown = g_hash_table_new(NULL, NULL);

    FOR_EACH (kind, kinds)
        if (kind->node && kind - kinds.at < MAX_KINDS_SHOWN &&
            g_hash_table_add(shown, GINT_TO_POINTER(kind->cores)))
            (kind->node->rails ? print_gpu_node : print_node)(kind);
}

static void print_routes(host_route_list routes)
{
    table *t = table_new("route|to|>latency|>bandwidth|>links|>links' latency|>slowest link");

    heading("One message from %s on an idle network, and the links that it crosses",
            routes.at->from);
    FOR_EACH (r, routes)
        table_cells(t, r->route, r->to, format_seconds(*r->message_latency).text,
                    rate_or(r->message_bandwidth, "B/s", ""), keep_printf("%zu", r->links.count),
                    r->links.count ? format_seconds(r->latency).text : "",
                    r->links.count ? format_rate(r->bandwidth, "B/s").text : "");
    table_print(t);
}

/* A long curve is shown by its extremes. */
static string brief_value(string text)
{
    curve c;

    if (strlen(text) <= MAX_VALUE_WIDTH || !curve_parse(text, true, &c, NULL))
        return text;

    double lowest = c.ranges[0].constant, highest = lowest;
    for (int i = 1; i < c.length; i++) {
        lowest = MIN(lowest, c.ranges[i].constant);
        highest = MAX(highest, c.ranges[i].constant);
    }
    return keep_printf("%.3g to %.3g, by size", lowest, highest);
}

static bool is_of_gpus(const platform_parameter *s)
{
    const machine_parameter *p = parameter_named(s->name);

    return p && parameter_is_of_gpus(p);
}

static void print_settings(const char *title, platform_parameter_list settings, bool gpus)
{
    table *t = table_new("setting|value|from|meaning");

    heading("%s", title);
    FOR_EACH (s, settings)
        if ((s->meaning && (gpus || !is_of_gpus(s))) || strcmp(s->from, "default") != 0)
            table_cells(t, s->name, brief_value(s->value), s->from, s->meaning);
    table_print(t);
}

static void view_platform(const void *result)
{
    const platform_row *row = ((const platform_result *)result)->results.at;
    const platform_details *details = row->details;
    bool gpus = details->host_kinds.count && details->host_kinds.at->node &&
                details->host_kinds.at->node->rails;

    print_origin(row);
    print_hosts(row, gpus);
    heading("Network");
    draw_parts(details->parts);
    if (details->routes.count)
        print_routes(details->routes);
    print_nodes(details->host_kinds);
    print_settings("SimGrid's settings", details->settings, gpus);
    print_settings("collsim's parameters of the node", details->local_work, gpus);
    heading("What plain smpirun leaves out on this platform");
    FOR_EACH (sentence, details->stock_misses)
        say("  %s", *sentence);
    if (details->stock_misses.count == 0)
        say("  Nothing.");
}

bool platform_command_show(char **words, GError **error)
{
    static const usage help = {
        "PLATFORM",
        "Describes a platform: its nodes, network, typical routes and settings. PLATFORM is a "
        "SimGrid XML file, or a name from 'collsim platform list'.",
        "collsim platform show fat-tree",
        .min_arguments = 1,
        .max_arguments = 1,
        .takes = TAKES_FORMATS | TAKES_REPORT};
    g_auto(options) o = {0};

    if (!options_parse(&o, &help, NULL, words, error))
        return false;

    platform *p = platform_load(o.arguments[0], error);
    if (!p)
        return false;
    print_platform_notes(p);
    o.setup.platforms = g_ptr_array_new_with_free_func((GDestroyNotify)platform_free);
    g_ptr_array_add(o.setup.platforms, p);

    const platform_result *result = study_platform(&o.setup, error);
    return result && output_record(platform_result_type(), result, view_platform, PLATFORM_COLUMNS,
                                   &o, error);
}
