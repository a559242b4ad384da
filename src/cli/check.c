/* collsim check */
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/series.h"
#include "cli/table.h"
#include "cli/terminal.h"
#include "study/checking.h"

static void print_rows(const json_t *rows)
{
    table *t = table_new("collective|algorithm|status|>calls proved|>refused");
    const json_t *row;
    size_t i;

    json_array_foreach (rows, i, row) {
        table_cell(t, "%s", text_field(row, "collective"));
        table_cell(t, "%s", text_field(row, "algorithm"));
        table_cell(t, "%s", text_field(row, "status"));
        table_cell(t, "%" G_GINT64_FORMAT, integer_field(row, "proved"));
        table_cell(t, "%" G_GINT64_FORMAT, integer_field(row, "refused"));
    }
    table_print(t);
}

static void print_check(const json_t *result)
{
    const json_t *rows = json_object_get(result, "results"), *row;
    size_t i;

    print_rows(rows);
    json_array_foreach (rows, i, row) {
        if (field_is(row, "status", "ok"))
            continue;
        say("%s", "");
        say("%s %s: %s", text_field(row, "collective"), text_field(row, "algorithm"),
            text_field(row, "status"));
        if (text_field(row, "call"))
            say("  %s", text_field(row, "call"));
        say("  %s", text_field(row, "reason"));
    }
}

static bool all_passed(const json_t *result, GError **error)
{
    const json_t *rows = json_object_get(result, "results"), *row;
    size_t i, failed = 0;

    json_array_foreach (rows, i, row)
        failed += field_is(row, "status", "failed");
    return failed == 0 || fault_set(error, FAULT_RUN, "the check failed for %zu of %zu algorithms",
                                    failed, json_array_size(rows));
}

bool command_check(char **words, GError **error)
{
    static const usage help = {
        "[COLLECTIVE [ALGORITHM]]",
        "Proves, without simulating, that algorithms deliver the right data and cannot deadlock.",
        "collsim check allreduce ring -n 6,100",
        .max_arguments = 2,
        .takes = TAKES_FORMATS | TAKES_REPORT | TAKES_PLUGINS,
    };
    static const presentation how = {
        print_check, "collective,algorithm,status,proved,refused,skipped,ranks,call,reason"};
    char *ranks_text = NULL;
    const GOptionEntry own[] = {
        {"ranks", 'n', 0, G_OPTION_ARG_FILENAME, &ranks_text,
         "Numbers of ranks: 64, 6,7,16 or 4..256 (default: 1 to 64, and a few more)", "RANKS"},
        {0},
    };
    g_auto(options) o = {0};
    g_autoptr(GArray) ranks = NULL;
    collsim_collective collective;

    if (!options_parse(&o, &help, own, words, error) ||
        (o.count && !argument_collective(o.arguments[0], &collective, error)) ||
        (ranks_text && !(ranks = ranks_parse(ranks_text, error))))
        return false;

    g_autoptr(json_t) result = study_check(o.count ? &collective : NULL,
                                           o.count > 1 ? o.arguments[1] : NULL, ranks, error);
    return result && output_result(result, &o, &how, error) && all_passed(result, error);
}
