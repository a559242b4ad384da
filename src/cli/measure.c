/* collsim measure */
#include "base/install_paths.h"
#include "cli/commands.h"
#include "cli/options.h"
#include "cli/series.h"
#include "schedule/catalogue.h"
#include "schedule/collective.h"

#include <errno.h>
#include <unistd.h>

/* Together, these reveal the cost of a call, of page faults and of cache misses. */
#define DEFAULT_ALGORITHMS                                                                         \
    "allreduce=recursive_doubling,allreduce=ring,allgather=ring,scatter=linear"
#define DEFAULT_SIZES "16..32MiB:x8"
#define QUICK_SIZES "16..512KiB:x32"

static bool add_sizes(GStrvBuilder *arguments, const char *text, GError **error)
{
    int64_t_list sizes;
    string_list words = {0};

    if (!sizes_parse(text, &sizes, error))
        return false;
    FOR_EACH (bytes, sizes)
        APPEND(words, keep_printf("%" G_GINT64_FORMAT, *bytes));
    g_strv_builder_add(arguments, join_strings(words, ","));
    return true;
}

/* In "allreduce=ring,swing", an item without a collective takes that of the item before. */
static bool add_algorithms(GStrvBuilder *arguments, const char *text, GError **error)
{
    g_auto(GStrv) items = g_strsplit(text, ",", -1);
    collsim_collective collective = COLLSIM_BARRIER;

    for (char **item = items; *item; item++) {
        const char *algorithm = g_strstrip(*item);
        size_t length = strcspn(algorithm, "=:");
        choice chosen;
        problem why;

        if (algorithm[length] == '=') {
            if (!collective_parse(algorithm, length, &collective, &why))
                return fault_from(error, &why);
            algorithm += length + 1;
        } else if (item == items) {
            return fault_set(error, FAULT_INPUT,
                             "'%s' names no collective; write -a allreduce=ring,rabenseifner",
                             algorithm);
        }
        if (!choice_parse(collective, algorithm, &chosen, &why))
            return fault_from(error, &why);

        g_autofree char *use =
            g_strconcat(collective_name(collective), "=", choice_to_text(&chosen).text, NULL);
        g_strv_builder_add(arguments, use);
    }
    return true;
}

static bool exec_helper(const char *helper, GStrvBuilder *arguments, GError **error)
{
    g_auto(GStrv) argv = g_strv_builder_end(arguments);

    if (!g_file_test(helper, G_FILE_TEST_EXISTS))
        return fault_set(error, FAULT_INPUT,
                         "this collsim was built without a real MPI; install one, and build again "
                         "with -Dmpi=enabled");
    execv(helper, argv);
    return fault_set(error, FAULT_RUN, "cannot start %s: %s", helper, g_strerror(errno));
}

bool command_measure(char **words, GError **error)
{
    static const usage help = {
        "-o FILE",
        "Runs the benchmarks that 'collsim calibrate' needs on a real machine, in about a minute. "
        "Start it with mpirun on two nodes or more. Put a rank on every core, so that it can also "
        "measure the memory and NICs that ranks share.",
        "mpirun -np 128 --map-by ppr:64:node collsim measure -o ours.csv", .max_arguments = 0};
    char *output = NULL, *algorithms = NULL, *sizes = NULL;
    gboolean quick = FALSE, no_probes = FALSE;
    const GOptionEntry own[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "Where to write the CSV", "FILE"},
        {"algorithms", 'a', 0, G_OPTION_ARG_FILENAME, &algorithms,
         "What to time, as in allreduce=ring,bcast=binomial (default: four for calibration)",
         "LIST"},
        {"sizes", 's', 0, G_OPTION_ARG_FILENAME, &sizes,
         "Sizes of the collectives (default: " DEFAULT_SIZES ")", "SIZES"},
        {"no-probes", 0, 0, G_OPTION_ARG_NONE, &no_probes,
         "Time only the collectives, without ping-pongs and the like", NULL},
        {"quick", 0, 0, G_OPTION_ARG_NONE, &quick, "Use few sizes and repetitions, to try it out",
         NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    g_autofree char *helper = helper_path("measure", "collsim-measure");
    g_auto(options) o = {0};

    if (!options_parse(&o, &help, own, words, error) || !option_required(output, "-o FILE", error))
        return false;
    g_strv_builder_add_many(arguments, helper, output, quick ? "quick" : "full",
                            no_probes ? "no-probes" : "probes", NULL);

    const char *default_sizes = quick ? QUICK_SIZES : DEFAULT_SIZES;
    return add_sizes(arguments, sizes ? sizes : default_sizes, error) &&
           add_algorithms(arguments, algorithms ? algorithms : DEFAULT_ALGORITHMS, error) &&
           exec_helper(helper, arguments, error);
}
