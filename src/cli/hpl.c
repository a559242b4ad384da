/* collsim hpl */
#include "study/grid/hpl.h"
#include "base/diagnostics.h"
#include "base/files.h"
#include "cli/commands.h"
#include "cli/grid_options.h"
#include "cli/output.h"
#include "cli/views/views.h"

#define CSV_COLUMNS                                                                                \
    "n,nb,p,q,bcast,depth,swap,seconds,gflops,pmap,pfact,rfact,nbmin,ndiv,"                        \
    "simulated,residual,status,platform,reason,node_bytes"

static bool write_winner(const hpl_dat *dat, const grid_row *best, const char *path, GError **error)
{
    if (best->status != ROW_OK)
        return fault_set(error, FAULT_INPUT, "no run has a time, so %s is not written", path);
    if (!hpl_dat_write(dat, best->hpl, *best->gflops, path, error))
        return false;
    diagnose("note", "wrote the best run's settings to %s", path);
    return true;
}

bool command_hpl(char **words, GError **error)
{
    static const usage help = {
        "[HPL.dat] -p PLATFORM",
        "Predicts HPL's time and Gflop/s for every combination of settings, and ranks them. Give "
        "the settings in an HPL.dat, as options, or both, in which case the options win. Each of "
        "these options takes a list. Each rank runs on one core.",
        "collsim hpl -p dahu --n 50000 --nb 128,256 --grid 64 -o HPL.dat",
        0,
        1,
        TAKES_STUDY,
    };
    static const char *const broadcasts[] = {"1ring", "1ringM", "2ring", "2ringM",
                                             "long",  "longM",  NULL};
    static const char *const swaps[] = {"binary-exchange", "spread-roll", "mix", NULL};
    grid_flags flags = {0};
    hpl_dat dat = hpl_dat_defaults();
    double_list fills = {0};
    char *bcast = NULL, *depth = NULL, *swap = NULL, *winner = NULL;
    gboolean full = FALSE, as_hpl = FALSE;
    const GOptionEntry own[] = {
        GRID_OPTIONS(flags, "50000,100000, or a share of memory: 80% or max"),
        {"bcast", 0, 0, G_OPTION_ARG_FILENAME, &bcast,
         "Panel broadcasts: 1ring, 1ringM, 2ring, 2ringM, long, longM, 0 to 5, or all", "BCAST"},
        {"depth", 0, 0, G_OPTION_ARG_FILENAME, &depth, "Look-ahead depths, such as 0,1", "DEPTH"},
        {"swap", 0, 0, G_OPTION_ARG_FILENAME, &swap,
         "Row swaps: binary-exchange, spread-roll, mix, 0 to 2, or all", "SWAP"},
        {"full", 0, 0, G_OPTION_ARG_NONE, &full,
         "Simulate every message, instead of sampling long runs", NULL},
        {"hpl-output", 0, 0, G_OPTION_ARG_NONE, &as_hpl, "Print the results as HPL does", NULL},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &winner, "Write the best run's HPL.dat", "FILE"},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(options) o = {0};

    if (!options_parse(&o, &help, own, words, error) || !reserve_output(winner, error) ||
        (o.count && !hpl_dat_read(&dat, o.arguments[0], error)) ||
        !grid_flags_apply(&flags, &dat, &fills, error) ||
        !setting_parse(&dat, DAT_BCAST, bcast, broadcasts, error) ||
        !setting_parse(&dat, DAT_DEPTH, depth, NULL, error) ||
        !setting_parse(&dat, DAT_SWAP, swap, swaps, error))
        return false;
    if (as_hpl && (o.json || o.csv))
        return fault_set(error, FAULT_INPUT, "choose one of --hpl-output, --json and --csv");

    hpl_question question = {dat, o.count ? o.arguments[0] : NULL, flags.execute, full, fills};
    const grid_result *result = study_hpl(&question, &o.setup, error);
    return result &&
           output_record(grid_result_type(), result, as_hpl ? view_hpl_lines : view_grids,
                         CSV_COLUMNS, &o, error) &&
           no_run_failed(result, error) &&
           (!winner || write_winner(&dat, result->results.at, winner, error));
}
