/* collsim list */
#include "base/words.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/table.h"
#include "cli/terminal.h"
#include "study/listing.h"

#define CSV_COLUMNS "collective,algorithm,summary,same_as,formula,restrictions,source"

static void print_details(const listed_algorithm *row)
{
    heading("%s %s", collective_name(row->collective), row->algorithm);
    if (*row->summary)
        say("  %s", row->summary);
    if (row->plugin)
        say("  from: %s", row->plugin);
    if (row->same_as)
        say("  same as: %s", row->same_as);
    if (row->cost)
        say("  cost: %s, in %s messages", row->formula, row->cost->messages);
    if (row->restrictions.count)
        say("  needs: %s", join_strings(row->restrictions, "; "));
    FOR_EACH (p, row->parameters) {
        size_text (*spell)(int64_t) = p->bytes ? size_to_text : count_to_text;
        string values = p->words ? keep_printf("%s (%s)", p->words->at[p->default_],
                                               join_strings(*p->words, ", "))
                                 : keep_printf("%s (%s to %s)", spell(p->default_).text,
                                               spell(p->min).text, spell(p->max).text);

        say("  %s=%s%s%s", p->name, values, p->summary ? ": " : "", p->summary ? p->summary : "");
    }
    if (row->source)
        say("  source: %s", row->source);
}

static void view_details(const void *result)
{
    FOR_EACH (row, ((const list_result *)result)->results)
        print_details(row);
    heading("Symbols");
    say("  α per message, β per byte sent, γ per byte reduced; p ranks, n bytes, lg = ceil(log2 "
        "p), q the largest power of two up to p, s segments, m nodes, c ranks on a node, r NICs in "
        "use on a node with GPUs");
}

static void view_overview(const void *result)
{
    listed_algorithm_list rows = ((const list_result *)result)->results;
    table *t = NULL;

    FOR_EACH (row, rows) {
        if (!t) {
            heading("%s", collective_name(row->collective));
            t = table_new("algorithm|what it does");
        }
        table_cells(t, row->algorithm,
                    row->plugin ? keep_printf("[%s] %s", row->plugin, row->summary) : row->summary);
        if (row + 1 == rows.at + rows.count || row[1].collective != row->collective)
            table_print(g_steal_pointer(&t));
    }
    say("%s", "");
    say("'collsim list COLLECTIVE' gives parameters, restrictions, costs and sources.");
}

bool command_list(char **words, GError **error)
{
    static const usage help = {
        "[COLLECTIVE]",
        "Lists the algorithms of all collectives. Name a collective to see its algorithms' "
        "parameters, restrictions, cost formulas and sources.",
        "collsim list allreduce",
        .max_arguments = 1,
        .takes = TAKES_FORMATS | TAKES_REPORT | TAKES_PLUGINS,
    };
    g_auto(options) o = {0};
    collsim_collective collective;

    if (!options_parse(&o, &help, NULL, words, error) ||
        (o.count && !argument_collective(o.arguments[0], &collective, error)))
        return false;

    list_result result = study_listing(o.count ? &collective : NULL);
    return output_record(list_result_type(), &result, o.count ? view_details : view_overview,
                         CSV_COLUMNS, &o, error);
}
