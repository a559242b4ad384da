/* collsim tune */
#include "study/tune/tune.h"
#include "cli/commands.h"
#include "cli/export.h"
#include "cli/output.h"
#include "cli/series.h"
#include "cli/views/views.h"
#include "study/timed_call.h"

#include <math.h>

#define DEFAULT_TOLERANCE 0.01
#define CSV_COLUMNS                                                                                \
    "collective,algorithm,ranks,ranks_per_node,bytes,seconds,best,best_seconds,"                   \
    "openmpi_seconds,mpich_seconds,gain_over_openmpi,gain_over_mpich,platform"

static bool read_collectives(const options *o, tuning *q, GError **error)
{
    for (int i = 0; i < COLLSIM_COLLECTIVES; i++)
        q->wanted[i] = o->count == 0;
    for (int i = 0; i < o->count; i++) {
        collsim_collective collective;
        if (!argument_collective(o->arguments[i], &collective, error))
            return false;
        q->wanted[collective] = true;
    }
    return true;
}

static bool read_tolerance(const char *text, double *tolerance, GError **error)
{
    *tolerance = DEFAULT_TOLERANCE;
    return option_fraction(text, "--tolerance", true, tolerance, error) &&
           (*tolerance <= 1 ||
            fault_set(error, FAULT_INPUT, "--tolerance is at most 100%%, not '%s'", text));
}

static bool deliver(const options *o, const export_options *e, const tuning *q, GError **error)
{
    g_auto(rules) found = {0};
    tune_result *result = study_tune(q, &o->setup, &found, error);
    string origin =
        keep_printf("For %s, by collsim tune.", ((platform *)o->setup.platforms->pdata[0])->name);

    return result && export_found(e, &q->target, &found, origin, &result->export, error) &&
           output_record(tune_result_type(), result, view_tune, CSV_COLUMNS, o, error) &&
           (!result->search.failed ||
            fault_set(error, FAULT_RUN,
                      "%d of the simulations failed; the rules choose among the others",
                      result->search.failed));
}

bool command_tune(char **words, GError **error)
{
    static const usage help = {
        "[COLLECTIVE...] -p PLATFORM -n RANKS [-o FILE]",
        "Finds the best algorithm and parameters for each collective (default: all) by ranks and "
        "size, and writes them as rules for collsim, Open MPI 4.1 or MPICH 4.0. Between rank "
        "counts that are powers of two, it also tries some that are not.",
        "collsim tune allreduce bcast -p fat-tree -n 16..64 --for openmpi -o openmpi.rules",
        0,
        G_MAXINT,
        TAKES_STUDY,
    };
    const GOptionArg text = G_OPTION_ARG_FILENAME, flag = G_OPTION_ARG_NONE;
    char *ranks = NULL, *sizes = NULL, *tolerance = NULL;
    gboolean exhaustive = FALSE, force = FALSE;
    export_options e = {0};
    const GOptionEntry own[] = {
        {"ranks", 'n', 0, text, &ranks, "64, or 6,7,16, or 4..256 (doubling)", "RANKS"},
        {"sizes", 's', 0, text, &sizes, "Default: 4..64MiB:x4, or 4..1MiB:x4 for blocks", "SIZES"},
        EXPORT_OPTIONS(e),
        {"tolerance", 0, 0, text, &tolerance, "Time given up for fewer rules (default: 1)",
         "PERCENT"},
        {"exhaustive", 0, 0, flag, &exhaustive, "Simulate every candidate to its end", NULL},
        {"force", 0, 0, flag, &force, "Also try candidates of over 5 million messages", NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(options) o = {0};
    tuning q = {0};

    if (!options_parse(&o, &help, own, words, error) || !read_collectives(&o, &q, error) ||
        !option_required(ranks, "-n RANKS", error) || !ranks_parse(ranks, &q.ranks, error) ||
        (sizes && !sizes_parse(sizes, &q.sizes, error)) ||
        !read_tolerance(tolerance, &q.tolerance, error) ||
        !export_options_read(&e, &o, &q.target, error))
        return false;
    q.exhaustive = exhaustive;
    q.max_messages = force ? INFINITY : DEFAULT_MAX_MESSAGES;
    return deliver(&o, &e, &q, error);
}
