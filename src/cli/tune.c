/* collsim tune */
#include "study/tune/tune.h"
#include "base/interrupts.h"
#include "cli/commands.h"
#include "cli/export.h"
#include "cli/output.h"
#include "cli/series.h"
#include "cli/views/views.h"
#include "study/candidates.h"
#include "study/timed_call.h"

#include <math.h>

#define DEFAULT_TOLERANCE 0.01
#define CSV_COLUMNS                                                                                \
    "collective,algorithm,ranks,ranks_per_node,bytes,seconds,best,best_seconds,"                   \
    "openmpi_seconds,mpich_seconds,gain_over_openmpi,gain_over_mpich,platform,simulated"

/* Blanks or commas separate them. */
static bool read_collectives(const options *o, tuning *q, GError **error)
{
    for (int i = 0; i < COLLSIM_COLLECTIVES; i++)
        q->wanted[i] = o->count == 0;
    for (int i = 0; i < o->count; i++) {
        g_auto(GStrv) names = split_at_commas(o->arguments[i]);

        for (char **name = names; *name; name++) {
            collsim_collective collective;
            if (!argument_collective(g_strstrip(*name), &collective, error))
                return false;
            q->wanted[collective] = true;
        }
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

static bool read_counts(const char *ranks, const char *nodes, tuning *q, GError **error)
{
    if (ranks && nodes)
        return fault_set(error, FAULT_INPUT, "-n and --nodes exclude each other");
    q->by_nodes = nodes;
    if (nodes)
        return nodes_parse(nodes, &q->counts, error);
    return option_required(ranks, "--nodes NODES or -n RANKS", error) &&
           ranks_parse(ranks, &q->counts, error);
}

static bool read_algorithms(const char *text, const options *o, tuning *q, GError **error)
{
    collsim_collective collective;
    candidate_list named;

    if (!text)
        return true;
    if (o->count != 1 || strchr(o->arguments[0], ','))
        return fault_set(
            error, FAULT_INPUT,
            "-a names the algorithms of one collective, so name exactly one collective");
    if (!argument_collective(o->arguments[0], &collective, error) ||
        !candidates_parse(collective, text, &named, error))
        return false;
    FOR_EACH (c, named) {
        string missing = target_missing_option(&q->target, &c->choice);

        if (!target_offers(&q->target, &c->choice))
            return fault_set(error, FAULT_INPUT,
                             "a file for %s cannot name %s%s; leave it out of -a, or change --for",
                             library_names[q->target.library], c->label,
                             missing ? keep_printf(" without %s", missing) : "");
        if (choice_needs_integers(&c->choice))
            return fault_set(error, FAULT_INPUT,
                             "rules are for any data, but %s needs %s; leave it out of -a",
                             c->label, need_text(COLLSIM_NEEDS_INTEGERS));
        APPEND(q->algorithms, c->choice);
    }
    return true;
}

static tune_result *tune_and_export(const options *o, const export_options *e, tuning *q,
                                    GError **error)
{
    g_auto(rules) found = {0};
    tune_result *r = study_tune(q, &o->setup, &found, error);
    if (!r)
        return NULL;

    string origin = keep_printf("For %s, by collsim tune.\nTuned with %s.",
                                r->header.platform->name, r->settings.layout);
    if (r->interrupted)
        origin = keep_printf("%s\nInterrupted, so it covers only %s.", origin, r->interrupted);
    return export_found(e, &q->target, &found, origin, &r->header.notes, &r->export, error) ? r
                                                                                            : NULL;
}

/* Interrupts are blocked, so that one ends the search but not the writing of what is settled. */
static bool deliver(const options *o, const export_options *e, tuning *q, GError **error)
{
    sigset_t before = interrupts_block();
    const tune_result *r = tune_and_export(o, e, q, error);

    if (!interrupts_pending())
        interrupts_unblock(before);
    if (!r || !output_record(tune_result_type(), r, view_tune, CSV_COLUMNS, o, error))
        return false;
    if (r->interrupted)
        return fault_set(error, FAULT_INTERRUPTED, "interrupted; the rules cover only %s",
                         r->interrupted);
    return !r->search.failed ||
           fault_set(error, FAULT_RUN,
                     "%d of the simulations failed; the rules choose among the others",
                     r->search.failed);
}

bool command_tune(char **words, GError **error)
{
    static const usage help = {
        "[COLLECTIVE...] -p PLATFORM --nodes NODES [-o FILE]",
        "Finds the fastest algorithm for each collective, rank count and message size, and writes "
        "the choices as rules for Open MPI, MPICH or collsim. It tunes all collectives unless you "
        "name some. A rule replaces the library's default only where it gains more than the "
        "model's error. Each core gets one rank, unless --ranks-per-node or a hostfile's slots say "
        "otherwise. Between rank counts that are powers of two, it also tries some that are not.",
        "collsim tune allreduce bcast -p fat-tree --nodes 1..2 --for openmpi -o openmpi.rules",
        0,
        G_MAXINT,
        TAKES_STUDY,
    };
    const GOptionArg text = G_OPTION_ARG_FILENAME, flag = G_OPTION_ARG_NONE;
    char *nodes = NULL, *ranks = NULL, *sizes = NULL, *algorithms = NULL;
    char *tolerance = NULL, *model_error = NULL;
    gboolean exhaustive = FALSE, full = FALSE, force = FALSE;
    export_options e = {0};
    const GOptionEntry own[] = {
        {"nodes", 0, 0, text, &nodes, "Node counts, such as 8 or 2,6,16 or 1..64; a range doubles",
         "NODES"},
        {"ranks", 'n', 0, text, &ranks, "Rank counts, instead of --nodes", "RANKS"},
        {"sizes", 's', 0, text, &sizes,
         "Message sizes (default: 4..64MiB:x4, or 4..1MiB:x4 if per rank)", "SIZES"},
        {"algorithms", 'a', 0, text, &algorithms, "Try only these algorithms (default: all)",
         "ALGORITHMS"},
        EXPORT_OPTIONS(e),
        {"model-error", 0, 0, text, &model_error,
         "Least gain for a rule, such as 10% (default: the platform's error)", "FRACTION"},
        {"tolerance", 0, 0, text, &tolerance,
         "How much slower a choice may be if it saves a rule (default: 1%)", "PERCENT"},
        {"exhaustive", 0, 0, flag, &exhaustive, "Also simulate the algorithms that cannot win",
         NULL},
        {"full", 0, 0, flag, &full, "Simulate every message, instead of sampling large cases",
         NULL},
        {"force", 0, 0, flag, &force,
         "Try simulations that seem too large for this computer's memory", NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(options) o = {0};
    tuning q = {0};
    double fraction;

    if (!options_parse(&o, &help, own, words, error) || !read_collectives(&o, &q, error) ||
        !read_counts(ranks, nodes, &q, error) || (sizes && !sizes_parse(sizes, &q.sizes, error)) ||
        !read_tolerance(tolerance, &q.tolerance, error) ||
        !option_fraction(model_error, "--model-error", false, &fraction, error) ||
        !export_options_read(&e, &o, &q.target, error) ||
        !read_algorithms(algorithms, &o, &q, error))
        return false;
    q.model_error = model_error ? &fraction : NULL;
    q.exhaustive = exhaustive;
    q.full = full;
    o.setup.pool.force = force;
    return deliver(&o, &e, &q, error);
}
