/* collsim platform show */
#include "base/format.h"
#include "cli/output.h"
#include "cli/platform_commands.h"
#include "cli/table.h"
#include "cli/terminal.h"
#include "model/curve.h"
#include "study/platforms.h"

enum {
    MAX_KINDS_SHOWN = 8,
    MAX_VALUE_WIDTH = 24
};

static void print_origin(const json_t *row)
{
    static const char *const fields[][2] = {{"description", ""},      {"path", "file: "},
                                            {"basis", "figures: "},   {"source", "source: "},
                                            {"assumed", "assumed: "}, {"command", "made by: "}};

    heading("%s", text_field(row, "name"));
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        if (text_field(row, fields[i][0]))
            say("  %s%s", fields[i][1], text_field(row, fields[i][0]));
}

static void print_hosts(const json_t *row)
{
    const json_t *kinds = json_object_get(row, "host_kinds"), *kind;
    size_t i;

    heading("Hosts: %s, with %s cores", format_count(integer_field(row, "hosts")).text,
            format_count(integer_field(row, "cores")).text);

    table *t = table_new(">hosts|>cores each|>speed of a core|first|last");
    json_array_foreach (kinds, i, kind) {
        if (i == MAX_KINDS_SHOWN)
            break;
        table_cell(t, "%s", format_count(integer_field(kind, "hosts")).text);
        table_cell(t, "%s", format_count(integer_field(kind, "cores")).text);
        table_cell(t, "%s", format_rate(number_field(kind, "flops"), "flop/s").text);
        table_cell(t, "%s", text_field(kind, "first"));
        table_cell(t, "%s", text_field(kind, "last"));
    }
    table_print(t);
    if (json_array_size(kinds) > MAX_KINDS_SHOWN)
        say("and %zu more kinds, which --json lists", json_array_size(kinds) - MAX_KINDS_SHOWN);
}

static void print_routes(const json_t *routes)
{
    const json_t *route;
    size_t i;

    if (json_array_size(routes) == 0)
        return;
    heading("Routes from %s, before the factors below",
            text_field(json_array_get(routes, 0), "from"));

    table *t = table_new("route|to|>links|>latency|>narrowest link");
    json_array_foreach (routes, i, route) {
        table_cell(t, "%s", text_field(route, "route"));
        table_cell(t, "%s", text_field(route, "to"));
        table_cell(t, "%zu", json_array_size(json_object_get(route, "links")));
        table_cell(t, "%s", format_seconds(number_field(route, "latency")).text);
        table_cell(t, "%s", format_rate(number_field(route, "bandwidth"), "B/s").text);
    }
    table_print(t);
}

/* A long curve is told by its extremes. */
static char *brief_value(const char *text)
{
    curve c;

    if (strlen(text) <= MAX_VALUE_WIDTH || !curve_parse(text, true, &c, NULL))
        return g_strdup(text);

    double least = c.ranges[0].constant, most = least;
    for (int i = 1; i < c.length; i++) {
        least = MIN(least, c.ranges[i].constant);
        most = MAX(most, c.ranges[i].constant);
    }
    return g_strdup_printf("%.3g to %.3g, by size", least, most);
}

static void print_settings(const char *title, const json_t *settings)
{
    table *t = table_new("setting|value|from|meaning");
    const json_t *setting;
    size_t i;

    heading("%s", title);
    json_array_foreach (settings, i, setting) {
        g_autofree char *value = brief_value(text_field(setting, "value"));
        const char *meaning = text_field(setting, "meaning");

        if (!meaning && field_is(setting, "from", "default"))
            continue;
        table_cell(t, "%s", text_field(setting, "name"));
        table_cell(t, "%s", value);
        table_cell(t, "%s", text_field(setting, "from"));
        table_cell(t, "%s", meaning ? meaning : "");
    }
    table_print(t);
}

static void print_platform(const json_t *result)
{
    const json_t *row = json_array_get(json_object_get(result, "results"), 0);
    const json_t *missed = json_object_get(row, "stock_misses"), *text;
    size_t i;

    print_origin(row);
    print_hosts(row);
    heading("Network");
    draw_parts(json_object_get(row, "parts"));
    print_routes(json_object_get(row, "routes"));
    print_settings("Settings in force", json_object_get(row, "settings"));
    print_settings("Local work", json_object_get(row, "local_work"));
    heading("What a stock program under plain smpirun would miss");
    json_array_foreach (missed, i, text)
        say("  %s", json_string_value(text));
    if (json_array_size(missed) == 0)
        say("  Nothing.");
}

bool platform_command_show(char **words, GError **error)
{
    static const usage help = {"PLATFORM",
                               "Explains a SimGrid XML file or a shipped platform: its hosts, "
                               "network, routes and settings.",
                               "collsim platform show fat-tree",
                               .min_arguments = 1,
                               .max_arguments = 1,
                               .takes = TAKES_FORMATS | TAKES_REPORT};
    static const presentation how = {print_platform, PLATFORM_COLUMNS};
    g_auto(options) o = {0};

    if (!options_parse(&o, &help, NULL, words, error))
        return false;

    platform *p = platform_load(o.arguments[0], error);
    if (!p)
        return false;
    print_platform_notes(p);
    o.setup.platforms = g_ptr_array_new_with_free_func((GDestroyNotify)platform_free);
    g_ptr_array_add(o.setup.platforms, p);

    g_autoptr(json_t) result = study_platform(&o.setup, error);
    return result && output_result(result, &o, &how, error);
}
