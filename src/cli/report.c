/* collsim report */
#include "study/result/report.h"
#include "cli/commands.h"
#include "cli/options.h"
#include "study/result/change.h"
#include "study/result/saved.h"

bool command_report(char **words, GError **error)
{
    static const usage help = {
        "RESULT.json [LATER.json] -o REPORT.html",
        "Makes a page or a chart from a result that was saved with --json. Given two results, it "
        "shows what changed from the first to the second.",
        "collsim report allreduce.json -o allreduce.html",
        .min_arguments = 1,
        .max_arguments = 2,
    };
    g_auto(options) o = {0};
    const GOptionEntry own[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &o.report,
         "The page (.html) or chart (.svg, .png or .pdf) to write", "FILE"},
        {"chart", 0, 0, G_OPTION_ARG_FILENAME, &o.chart, CHART_HELP, "NAME"},
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(json_t) first = NULL;
    g_autoptr(json_t) second = NULL;

    if (!options_parse(&o, &help, own, words, error) ||
        !option_required(o.report, "-o FILE", error) ||
        !(first = saved_load(o.arguments[0], error)) ||
        (o.count == 2 && !(second = saved_load(o.arguments[1], error))))
        return false;

    g_autoptr(json_t) result = second
                                   ? study_change((saved){o.arguments[0], first},
                                                  (saved){o.arguments[1], second}, o.command, error)
                                   : json_incref(first);
    return result && report_write(result, o.report, o.chart, error);
}
