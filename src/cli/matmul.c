/* collsim matmul */
#include "study/grid/matmul.h"
#include "cli/commands.h"
#include "cli/grid_options.h"
#include "cli/output.h"
#include "cli/views/views.h"

#define CSV_COLUMNS                                                                                \
    "algorithm,n,nb,p,q,bcast,seconds,gflops,pmap,residual,status,platform,reason,node_bytes"
#define DEFAULT_BROADCASTS "binomial,scatter_allgather,hpl_1ring"

bool command_matmul(char **words, GError **error)
{
    static const usage help = {
        "-p PLATFORM --n N --grid PxQ",
        "Predicts the time to multiply two N x N matrices, and ranks the ways to do it. It tries "
        "SUMMA with each broadcast and, on square grids, Cannon's algorithm. --n, --nb, --grid and "
        "--bcast take lists.",
        "collsim matmul -p fat-tree --n 16384 --nb 128,512 --grid 64 --bcast binomial,hpl_1ring",
        0,
        0,
        TAKES_STUDY,
    };
    grid_flags flags = {0};
    matmul_question q = {.sizes = hpl_dat_defaults()};
    char *bcast = NULL;
    const GOptionEntry own[] = {
        GRID_OPTIONS(flags, "8192,16384"),
        {"bcast", 0, 0, G_OPTION_ARG_FILENAME, &bcast,
         "SUMMA's broadcasts (default: " DEFAULT_BROADCASTS ")", "ALGORITHMS"},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(options) o = {0};

    if (!options_parse(&o, &help, own, words, error) ||
        !grid_flags_apply(&flags, &q.sizes, NULL, error) ||
        !candidates_parse(COLLSIM_BCAST, bcast ? bcast : DEFAULT_BROADCASTS, &q.broadcasts, error))
        return false;
    q.execute = flags.execute;

    const grid_result *result = study_matmul(&q, &o.setup, error);
    return result &&
           output_record(grid_result_type(), result, view_grids, CSV_COLUMNS, &o, error) &&
           no_run_failed(result, error);
}
