/* collsim compare */
#include "study/compare/compare.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/series.h"
#include "cli/views/views.h"
#include "schedule/collective.h"
#include "study/timed_call.h"

#include <math.h>

#define CSV_COLUMNS                                                                                \
    "collective,algorithm,ranks,ranks_per_node,bytes,seconds,status,platform,ran,reason"

enum {
    DEFAULT_DRAWS = 5,
    MAX_DRAWS = 1000,
    MAX_SKEW = 1000 /* seconds; much later, the clock's rounding would show in short times */
};

/* The command's own options as they were typed. */
typedef struct {
    char *ranks, *sizes, *algorithms, *root, *element, *skew, *draws, *model_error;
    char **what_ifs;
    gboolean all, full, force;
} typed;

static bool no_cell_failed(const compare_result *result, GError **error)
{
    FOR_EACH (row, result->results)
        if (row->status == ROW_FAILED)
            return fault_set(error, FAULT_RUN, "%s failed on %d ranks: %s", row->algorithm,
                             row->ranks, row->reason);
    return true;
}

static bool add_collective(comparison *q, const char *name, GError **error)
{
    collsim_collective collective;

    if (!argument_collective(name, &collective, error))
        return false;
    FOR_EACH (known, q->collectives)
        if (*known == collective)
            return collective != COLLSIM_REDUCE_SCATTER || q->block_form == is_block_form(name) ||
                   fault_set(error, FAULT_INPUT,
                             "reduce_scatter and reduce_scatter_block are one collective in the "
                             "results; compare them one at a time");
    q->block_form = q->block_form || is_block_form(name);
    APPEND(q->collectives, collective);
    return true;
}

static bool read_collectives(comparison *q, const char *list, GError **error)
{
    g_auto(GStrv) names = split_at_commas(list);

    for (char **name = names; *name; name++)
        if (!add_collective(q, g_strstrip(*name), error))
            return false;
    return true;
}

static bool read_calls(comparison *q, const char *collectives, const typed *t, GError **error)
{
    int64_t root = 0;

    if (!read_collectives(q, collectives, error) ||
        (t->sizes && !sizes_parse(t->sizes, &q->sizes, error)) ||
        !candidates_parse_several(q->collectives.at, q->collectives.count, t->algorithms,
                                  &q->candidates, error) ||
        !option_integer(t->root, "--root", 0, MAX_RANKS - 1, &root, error) ||
        !option_integer(t->element, "--element-size", 1, 1 << 30, &q->element_size, error))
        return false;
    FOR_EACH (collective, q->collectives)
        if (collective_of(*collective)->rooted)
            q->root = (int)root;
    q->algorithms = keep_string(t->algorithms);
    q->full = t->full;
    return true;
}

static bool read_machines(comparison *q, options *o, const typed *t, GError **error)
{
    q->ranks_per_node = o->ranks_per_node;
    if (q->ranks_per_node.count == 1)
        o->setup.placement.ranks_per_node = (int)q->ranks_per_node.at[0];
    if (!option_required(t->ranks, "-n RANKS", error) || !ranks_parse(t->ranks, &q->ranks, error) ||
        !what_ifs_parse(t->what_ifs, &q->what_ifs, error))
        return false;
    if (what_ifs_set(q->what_ifs, "speed"))
        return fault_set(error, FAULT_INPUT,
                         "--what-if: speed= scales a program's own computation, and a collective "
                         "has none; use it with 'collsim replay'");
    return q->ranks_per_node.count < 2 || !what_ifs_set(q->what_ifs, "ranks_per_node") ||
           fault_set(error, FAULT_INPUT,
                     "--ranks-per-node and --what-if both vary the ranks per node; put all the "
                     "values in one of them");
}

static const char *csv_columns(const compare_result *result)
{
    bool on_gpus = false;

    FOR_EACH (row, result->results)
        on_gpus = on_gpus || row->bus_bandwidth;
    return keep_printf(CSV_COLUMNS "%s,simulated%s", result->settings.late ? ",skewed_seconds" : "",
                       on_gpus ? ",bus_bandwidth" : "");
}

static bool read_skew(skew *late, const typed *t, GError **error)
{
    int64_t draws = DEFAULT_DRAWS;

    if (!t->skew)
        return !t->draws ||
               fault_set(error, FAULT_INPUT, "--draws is for late ranks; add --skew TIME");
    if (!option_seconds(t->skew, "--skew", &late->seconds, error) ||
        !option_integer(t->draws, "--draws", 1, MAX_DRAWS, &draws, error))
        return false;
    late->draws = (int)draws;
    return late->seconds <= MAX_SKEW ||
           fault_set(error, FAULT_INPUT, "--skew is at most %d s, not '%s'", MAX_SKEW, t->skew);
}

bool command_compare(char **words, GError **error)
{
    static const usage help = {
        "COLLECTIVE[,...] -p PLATFORM -n RANKS",
        "Times a collective's algorithms on a simulated machine, and says which is fastest at each "
        "size. A size is the whole vector for bcast, reduce, allreduce, scan and exscan, and one "
        "rank's block for the other collectives.\n\n"
        "To sweep a value, give a list such as 6,7,16, or a range such as 4..256, which doubles. "
        "4..256:x4 and 4..256:+4 take other steps. That works for -n, -s, --ranks-per-node, an "
        "algorithm's parameters and --what-if. Collectives and platforms take lists. Every "
        "combination is timed.\n\n"
        "CHANGES are latency= or bandwidth= with a factor, placement= or seed=, separated by "
        "commas, as in latency=2..8,bandwidth=0.5.",
        "collsim compare allreduce -p fat-tree -n 16,64 -s 8..16MiB:x8",
        1,
        1,
        TAKES_STUDY | TAKES_PLUGINS | TAKES_WHY | TAKES_NODE_SWEEP,
    };
    const GOptionArg text = G_OPTION_ARG_FILENAME;
    typed t = {0};
    const GOptionEntry own[] = {
        {"ranks", 'n', 0, text, &t.ranks, "How many ranks take part", "RANKS"},
        {"sizes", 's', 0, text, &t.sizes,
         "Sizes in bytes (default: a range that suits the machine)", "SIZES"},
        {"algorithms", 'a', 0, text, &t.algorithms,
         "Time only these, as in ring,pipeline:segment=4KiB..64KiB", "ALGORITHMS"},
        {"all", 0, 0, G_OPTION_ARG_NONE, &t.all,
         "Show every algorithm, not only the fastest and the defaults", NULL},
        {"what-if", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &t.what_ifs,
         "Also time a changed machine; may be repeated", "CHANGES"},
        {"root", 0, 0, text, &t.root, "The root of a rooted collective (default: 0)", "RANK"},
        {"element-size", 0, 0, text, &t.element, "Bytes in an element of a reduction (default: 4)",
         "BYTES"},
        {"skew", 0, 0, text, &t.skew, "Check the winner with ranks that arrive up to this late",
         "TIME"},
        {"draws", 0, 0, text, &t.draws, "How many random arrivals --skew tries (default: 5)", "N"},
        {"model-error", 0, 0, text, &t.model_error,
         "Count times this close as ties (default: the platform's error)", "FRACTION"},
        {"full", 0, 0, G_OPTION_ARG_NONE, &t.full, "Simulate every message, however many there are",
         NULL},
        {"force", 0, 0, G_OPTION_ARG_NONE, &t.force,
         "Try a simulation that seems not to fit in memory", NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(options) o = {0};
    comparison q = {.element_size = DEFAULT_ELEMENT_SIZE};
    double model_error;

    if (!options_parse(&o, &help, own, words, error) ||
        !read_calls(&q, o.arguments[0], &t, error) || !read_machines(&q, &o, &t, error) ||
        !read_skew(&q.skew, &t, error) ||
        !option_fraction(t.model_error, "--model-error", false, &model_error, error))
        return false;
    o.setup.pool.force = t.force;
    q.model_error = t.model_error ? &model_error : NULL;

    const compare_result *result = study_compare(&q, &o.setup, error);
    return result &&
           output_record(compare_result_type(), result, t.all ? view_compare_all : view_compare,
                         csv_columns(result), &o, error) &&
           no_cell_failed(result, error);
}
