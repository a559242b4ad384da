/* collsim check */
#include "base/format.h"
#include "base/words.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/series.h"
#include "cli/table.h"
#include "cli/terminal.h"
#include "study/checking.h"

#define CSV_COLUMNS "collective,algorithm,status,proved,refused,skipped,ranks,call,reason"

static void print_verdict(check_row_list rows)
{
    const check_row *first_failed = NULL;
    int64_t failed = 0, proved = 0;

    FOR_EACH (row, rows) {
        proved += row->status == ROW_OK;
        if (row->status == ROW_FAILED && failed++ == 0)
            first_failed = row;
    }
    if (first_failed)
        heading("%s by %s fails the check%s.", collective_name(first_failed->collective),
                first_failed->algorithm,
                failed > 1 ? keep_printf(", as %s %s", failed > 2 ? "do" : "does",
                                         format_plural(failed - 1, "other").text)
                           : "");
    else if (rows.count == 1)
        heading("%s by %s %s.", collective_name(rows.at->collective), rows.at->algorithm,
                proved ? "delivers the right data without deadlock in every call that was tried"
                       : "could not be proved");
    else
        heading("%s of %s deliver the right data without deadlock in every call that was tried.",
                format_count(proved).text, format_plural((int64_t)rows.count, "algorithm").text);
}

static void view_check(const void *result)
{
    check_row_list rows = ((const check_result *)result)->results;
    table *t = table_new("collective|algorithm|status|>calls proved|>refused");
    bool refuses = false;

    print_verdict(rows);
    FOR_EACH (row, rows) {
        table_cells(t, collective_name(row->collective), row->algorithm,
                    row_status_name(row->status), count_to_text(row->proved).text,
                    count_to_text(row->refused).text);
        refuses |= row->refused > 0;
    }
    table_print(t);
    if (refuses)
        say("  An algorithm refuses calls outside its restrictions, which 'collsim list' gives. "
            "That is no fault.");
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
        "Proves that algorithms deliver the right data and cannot deadlock, for a range of rank "
        "counts, sizes and roots. It checks all algorithms unless you name some, and needs no "
        "platform.",
        "collsim check allreduce ring -n 6,100",
        .max_arguments = 2,
        .takes = TAKES_FORMATS | TAKES_REPORT | TAKES_PLUGINS,
    };
    char *ranks_text = NULL;
    const GOptionEntry own[] = {
        {"ranks", 'n', 0, G_OPTION_ARG_FILENAME, &ranks_text,
         "Rank counts, such as 6,7,16 or 4..256 (default: 1 to 64, and a few more)", "RANKS"},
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
