/* collsim list */
#include "base/words.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/table.h"
#include "cli/terminal.h"
#include "study/listing.h"

static char *parameter_text(const json_t *parameter, const char *key)
{
    int64_t value = integer_field(parameter, key);

    if (json_is_true(json_object_get(parameter, "bytes")))
        return g_strdup(size_spell(value).text);
    return g_strdup_printf("%" G_GINT64_FORMAT, value);
}

static void print_details(const json_t *row)
{
    g_autofree char *needs = join_texts(json_object_get(row, "restrictions"), "; ");
    const json_t *parameter;
    size_t i;

    heading("%s %s", text_field(row, "collective"), text_field(row, "algorithm"));
    if (*text_field(row, "summary"))
        say("  %s", text_field(row, "summary"));
    if (text_field(row, "plugin"))
        say("  from: %s", text_field(row, "plugin"));
    if (text_field(row, "same_as"))
        say("  same as: %s", text_field(row, "same_as"));
    if (text_field(row, "formula"))
        say("  cost: %s, in %s messages", text_field(row, "formula"),
            text_field(json_object_get(row, "cost"), "messages"));
    if (*needs)
        say("  needs: %s", needs);
    json_array_foreach (json_object_get(row, "parameters"), i, parameter) {
        g_autofree char *initial = parameter_text(parameter, "default");
        g_autofree char *min = parameter_text(parameter, "min");
        g_autofree char *max = parameter_text(parameter, "max");
        const char *summary = text_field(parameter, "summary");
        say("  %s=%s (%s to %s)%s%s", text_field(parameter, "name"), initial, min, max,
            summary ? ": " : "", summary ? summary : "");
    }
    if (text_field(row, "source"))
        say("  source: %s", text_field(row, "source"));
}

static void print_one_collective(const json_t *result)
{
    const json_t *row;
    size_t i;

    json_array_foreach (json_object_get(result, "results"), i, row)
        print_details(row);
    heading("Symbols");
    say("  α per message, β per byte sent, γ per byte reduced; p ranks, n bytes, lg = ceil(log2 "
        "p), "
        "q the largest power of two up to p, s segments, m nodes, c ranks on a node");
}

static void print_overview(const json_t *result)
{
    const json_t *rows = json_object_get(result, "results"), *row;
    table *t = NULL;
    size_t i;

    json_array_foreach (rows, i, row) {
        if (!t) {
            heading("%s", text_field(row, "collective"));
            t = table_new("algorithm|what it does");
        }
        table_cell(t, "%s", text_field(row, "algorithm"));
        if (text_field(row, "plugin"))
            table_cell(t, "[%s] %s", text_field(row, "plugin"), text_field(row, "summary"));
        else
            table_cell(t, "%s", text_field(row, "summary"));
        if (!same_field(row, json_array_get(rows, i + 1), "collective"))
            table_print(g_steal_pointer(&t));
    }
    say("%s", "");
    say("'collsim list COLLECTIVE' gives parameters, restrictions, costs and sources.");
}

bool command_list(char **words, GError **error)
{
    static const usage help = {
        "[COLLECTIVE]",
        "Lists the algorithms; for one collective, with their parameters, restrictions and costs.",
        "collsim list allreduce",
        .max_arguments = 1,
        .takes = TAKES_FORMATS | TAKES_REPORT | TAKES_PLUGINS,
    };
    g_auto(options) o = {0};
    collsim_collective collective;

    if (!options_parse(&o, &help, NULL, words, error) ||
        (o.count && !argument_collective(o.arguments[0], &collective, error)))
        return false;

    g_autoptr(json_t) result = study_listing(o.count ? &collective : NULL);
    presentation how = {o.count ? print_one_collective : print_overview,
                        "collective,algorithm,summary,same_as,formula,restrictions,source"};
    return output_result(result, &o, &how, error);
}
