/* collsim replay */
#include "study/replay/replay.h"
#include "cli/commands.h"
#include "cli/export.h"
#include "cli/output.h"
#include "cli/views/views.h"

#define CSV_COLUMNS                                                                                \
    "label,seconds,platform,ranks,ranks_per_node,computation_difference,communication_difference," \
    "computation_seconds,communication_seconds"

/* This command's own options, as they were typed. */
typedef struct {
    char **uses, **what_ifs;
    char *rules, *compared, *algorithms, *scale, *model_error, *ranks;
    export_options export;
    gboolean all, optimize;
} typed;

static bool no_rank_count(const typed *t, GError **error)
{
    return !t->ranks ||
           fault_set(error, FAULT_INPUT,
                     "-n: a trace has only the ranks that were recorded; record the program on as "
                     "many as you need, with 'collsim record' or 'collsim run --record'");
}

static bool read_candidates(const typed *t, candidate_list *candidates, GError **error)
{
    collsim_collective collective;

    if (!t->compared)
        return !t->algorithms ||
               fault_set(error, FAULT_INPUT,
                         "-a names the algorithms to compare; add --compare COLLECTIVE, or replay "
                         "with one of them by --use COLLECTIVE=ALGORITHM");
    return argument_collective(t->compared, &collective, error) &&
           candidates_parse(collective, t->algorithms, candidates, error);
}

static bool read_target(const typed *t, const options *o, target *aim, GError **error)
{
    const export_options *e = &t->export;

    if (!t->optimize && t->model_error)
        return fault_set(error, FAULT_INPUT,
                         "--model-error is the least gain that a rule must bring; add --optimize");
    if (!t->optimize)
        return (!e->path && !e->library && !e->commutative && !e->same_datatypes) ||
               fault_set(error, FAULT_INPUT,
                         "-o and its options write the best rules; add --optimize to find them");
    if (!export_options_read(e, o, aim, error))
        return false;
    return aim->library == FOR_COLLSIM || (!t->uses && !t->rules) ||
           fault_set(error, FAULT_INPUT,
                     "--for %s starts from that library's own choices; leave out --use and --rules",
                     library_names[aim->library]);
}

static bool no_candidate_failed(untimed_candidate_list failed, GError **error)
{
    return !failed.count ||
           fault_set(error, FAULT_RUN, "%s failed: %s", failed.at->label, failed.at->reason);
}

bool command_replay(char **words, GError **error)
{
    static const usage help = {
        "TRACE -p PLATFORM",
        "Replays a program's trace on a simulated machine. It says how long the program takes, "
        "where the time goes, and what other algorithms or another machine would change. TRACE is "
        "a trace file, an index of such files, or a folder.\n\n"
        "CHANGES are latency=, bandwidth= or speed= with a factor, placement=, ranks-per-node= or "
        "seed=, separated by commas. In --what-if, a value may be a list such as 1,3,10, or a "
        "range such as 2..8, which doubles.",
        "collsim replay traces/transpose.trace -p fat-tree --compare alltoall",
        1,
        1,
        TAKES_STUDY | TAKES_PLUGINS | TAKES_WHY | TAKES_READING,
    };
    const GOptionArg text = G_OPTION_ARG_FILENAME, texts = G_OPTION_ARG_FILENAME_ARRAY;
    typed t = {0};
    const GOptionEntry own[] = {
        {"use", 0, 0, texts, &t.uses,
         "Choose an algorithm (default: auto); or for all, as in openmpi5/default",
         "COLLECTIVE=ALGORITHM"},
        {"rules", 0, 0, text, &t.rules, "Choose the algorithms by the rules in this file", "FILE"},
        {"compare", 0, 0, text, &t.compared,
         "Replay with each algorithm of this collective in turn", "COLLECTIVE"},
        {"algorithms", 'a', 0, text, &t.algorithms,
         "Compare only these, as in ring,pipeline:segment=4KiB..64KiB", "ALGORITHMS"},
        {"all", 0, 0, G_OPTION_ARG_NONE, &t.all, "Show every algorithm, and a row for each rank",
         NULL},
        {"optimize", 0, 0, G_OPTION_ARG_NONE, &t.optimize,
         "Search for the best algorithm for each kind of call", NULL},
        EXPORT_OPTIONS(t.export),
        {"model-error", 0, 0, text, &t.model_error,
         "The least gain worth a rule (default: the platform's error)", "FRACTION"},
        {"scale", 0, 0, text, &t.scale,
         "Change the machine in every replay, as in speed=4,latency=0.5", "CHANGES"},
        {"what-if", 0, 0, texts, &t.what_ifs, "Also replay on a changed machine; may be repeated",
         "CHANGES"},
        {"ranks", 'n', G_OPTION_FLAG_HIDDEN, text, &t.ranks, NULL, NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(options) o = {0};
    g_auto(rules) given = {0};
    g_auto(rules) best = {0};
    replay_question q = {0};
    double model_error;

    if (!options_parse(&o, &help, own, words, error) || !no_rank_count(&t, error) ||
        !option_choices(t.uses, t.rules, &q.use, &given, error) ||
        !read_candidates(&t, &q.candidates, error) || !read_target(&t, &o, &q.target, error) ||
        !option_fraction(t.model_error, "--model-error", false, &model_error, error) ||
        !what_ifs_parse(t.what_ifs, &q.what_ifs, error) ||
        (t.scale && !scale_apply(&o.setup, t.scale, error)))
        return false;
    q.path = o.arguments[0];
    q.reading = o.reading;
    q.rules = given;
    q.algorithms = keep_string(t.algorithms);
    q.model_error = t.model_error ? &model_error : NULL;
    q.optimized = t.optimize ? &best : NULL;

    replay_result *result = study_replay(&q, &o.setup, error);
    string origin = keep_printf("For %s on %s, by collsim replay --optimize.", q.path,
                                ((platform *)o.setup.platforms->pdata[0])->name);
    return result &&
           export_found(&t.export, &q.target, &best, origin, &result->header.notes, &result->export,
                        error) &&
           output_record(replay_result_type(), result, t.all ? view_replay_all : view_replay,
                         CSV_COLUMNS, &o, error) &&
           no_candidate_failed(result->failed, error);
}
