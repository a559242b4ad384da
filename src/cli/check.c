/* collsim check */
#include "base/words.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/series.h"
#include "cli/table.h"
#include "cli/terminal.h"
#include "study/checking.h"

#define CSV_COLUMNS "collective,algorithm,status,proved,refused,skipped,ranks,call,reason"

static void view_check(const void *result)
{
    check_row_list rows = ((const check_result *)result)->results;
    table *t = table_new("collective|algorithm|status|>calls proved|>refused");

    FOR_EACH (row, rows)
        table_cells(t, collective_name(row->collective), row->algorithm,
                    row_status_name(row->status), count_to_text(row->proved).text,
                    count_to_text(row->refused).text);
    table_print(t);
    FOR_EACH (row, rows) {
        if (row->status == ROW_OK)
            continue;
        say("%s", "");
        say("%s %s: %s", collective_name(row->collective), row->algorithm,
            row_status_name(row->status));
        if (row->call)
            say("  %s", row->call);
        say("  %s", row->reason);
    }
}

static bool all_passed(check_row_list rows, GError **error)
{
    size_t failed = 0;

    FOR_EACH (row, rows)
        failed += row->status == ROW_FAILED;
    return failed == 0 || fault_set(error, FAULT_RUN, "the check failed for %zu of %zu algorithms",
                                    failed, rows.count);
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
    char *ranks_text = NULL;
    const GOptionEntry own[] = {
        {"ranks", 'n', 0, G_OPTION_ARG_FILENAME, &ranks_text,
         "Numbers of ranks: 64, 6,7,16 or 4..256 (default: 1 to 64, and a few more)", "RANKS"},
        {0},
    };
    g_auto(options) o = {0};
    int64_t_list ranks = {0};
    collsim_collective collective;

    if (!options_parse(&o, &help, own, words, error) ||
        (o.count && !argument_collective(o.arguments[0], &collective, error)) ||
        (ranks_text && !ranks_parse(ranks_text, &ranks, error)))
        return false;

    const check_result *result = study_check(o.count ? &collective : NULL,
                                             o.count > 1 ? o.arguments[1] : NULL, ranks, error);
    return result &&
           output_record(check_result_type(), result, view_check, CSV_COLUMNS, &o, error) &&
           all_passed(result->results, error);
}
