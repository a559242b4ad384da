/* collsim run and collsim record: both start a program, whose standard output stays its own. */
#include "study/run/run.h"
#include "base/children.h"
#include "base/format.h"
#include "base/install_paths.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/series.h"
#include "cli/table.h"
#include "cli/terminal.h"
#include "mpi/pmpi/outcome.h"
#include "study/result/untyped.h"
#include "study/run/recording.h"

#include <limits.h>
#include <sys/wait.h>
#include <unistd.h>

static void print_trace(const json_t *result)
{
    const json_t *recorded = json_object_get(result, "trace");

    if (recorded)
        say("Recorded %s events of %s ranks in %s.",
            format_count(integer_field(recorded, "events")).text,
            format_count(integer_field(recorded, "ranks")).text, text_field(recorded, "path"));
}

static void print_run(const json_t *result)
{
    const json_t *row = json_array_get(json_object_get(result, "results"), 0), *served;
    const json_t *algorithms = json_object_get(row, "algorithms");
    size_t i;

    heading("%s of simulated time on %s ranks of %s",
            format_seconds(number_field(row, "seconds")).text,
            format_count(integer_field(row, "ranks")).text, text_field(row, "platform"));
    if (json_array_size(algorithms) > 0) {
        table *t = table_new("call|collective|algorithm|>calls");

        json_array_foreach (algorithms, i, served) {
            table_cell(t, "%s", text_field(served, "routine"));
            table_cell(t, "%s", text_field(served, "collective"));
            table_cell(t, "%s%s", text_field(served, "algorithm"),
                       text_field(served, "refusal") ? " (fallback to auto)" : "");
            table_cell(t, "%s", format_count(integer_field(served, "calls")).text);
        }
        table_print(t);
    }
    print_trace(result);
}

/* Standard output is the program's, unless JSON or CSV is asked for. */
static int program_output(const options *o)
{
    return o->json || o->csv ? STDERR_FILENO : -1;
}

static bool present(const json_t *result, const options *o, const presentation *how, GError **error)
{
    if (program_output(o) < 0)
        dup2(STDERR_FILENO, STDOUT_FILENO);
    return output_result(result, o, how, error);
}

static bool ask(run_question *q, const options *o, const char *ranks, GError **error)
{
    int64_t count = 0;

    if (!option_required(ranks, "-n RANKS", error) ||
        !option_integer(ranks, "-n", 1, MAX_RANKS, &count, error))
        return false;
    q->words = o->arguments;
    q->ranks = (int)count;
    q->output = program_output(o);
    return o->setup.platforms->len == 1 ||
           fault_set(error, FAULT_INPUT,
                     "a program runs on one platform; --record it, and replay the trace on many");
}

bool command_run(char **words, GError **error)
{
    static const usage help = {
        "-p PLATFORM -n RANKS -- PROGRAM [ARGUMENT...]",
        "Runs a program that 'collsim cc' has built on a simulated machine, with its collectives "
        "run by collsim's algorithms. The summary goes to standard error; with --json or --csv, "
        "the program's own output goes there instead.",
        "collsim run -p fat-tree -n 16 --use allreduce=ring --record cg.trace -- ./cg 100",
        1,
        INT_MAX,
        TAKES_FORMATS | TAKES_REPORT | TAKES_PLATFORM | TAKES_PLACEMENT,
    };
    static const presentation how = {print_run,
                                     "program,seconds,platform,ranks,ranks_per_node,exit_status"};
    const GOptionArg text = G_OPTION_ARG_FILENAME;
    char **uses = NULL;
    char *ranks = NULL, *rules_file = NULL, *path = NULL;
    gboolean measure_cpu = FALSE;
    const GOptionEntry own[] = {
        {"ranks", 'n', 0, text, &ranks, "How many ranks", "RANKS"},
        {"use", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &uses,
         "Run a collective by this algorithm (default: auto)", "COLLECTIVE=ALGORITHM"},
        {"rules", 0, 0, text, &rules_file, "Choose algorithms by these rules", "FILE"},
        {"record", 0, 0, text, &path, "Record the program's trace", "TRACE"},
        {"measure-cpu", 0, 0, G_OPTION_ARG_NONE, &measure_cpu,
         "Add the CPU time that the program takes here", NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(options) o = {0};
    g_auto(rules) checked = {0};
    selection chosen;

    if (!options_parse(&o, &help, own, words, error) ||
        !option_choices(uses, rules_file, &chosen, &checked, error))
        return false;

    g_autofree char *use = uses ? g_strjoinv(",", uses) : NULL;
    run_question q = {.use = use, rules_file, path, measure_cpu};
    g_autoptr(json_t) result = ask(&q, &o, ranks, error) ? study_run(&q, &o.setup, error) : NULL;
    if (result)
        present(result, &o, &how, *error ? NULL : error);
    return !*error;
}

static void prepend(const char *variable, const char *entry)
{
    const char *others = g_getenv(variable);
    g_autofree char *all = g_strconcat(entry, others && *others ? ":" : NULL, others, NULL);

    g_setenv(variable, all, TRUE);
}

static bool preload_interposer(GError **error)
{
    g_autofree char *library = helper_path("mpi/pmpi", MPI_INTERPOSER);
    g_autofree char *folder = g_path_get_dirname(library);

    if (!g_file_test(library, G_FILE_TEST_EXISTS))
        return fault_set(error, FAULT_INPUT,
                         "this collsim was built without a real MPI; install one, such as "
                         "libopenmpi-dev, and build collsim again");
    /* LD_PRELOAD is split at blanks, and the search path is not. */
    if (strchr(folder, ' '))
        prepend("LD_LIBRARY_PATH", folder);
    prepend("LD_PRELOAD", strchr(folder, ' ') ? MPI_INTERPOSER : library);
    return true;
}

static bool run_for_real(const options *o, GError **error)
{
    const int streams[] = {-1, program_output(o), -1};
    GPid child = child_start((const char *const *)o->arguments, streams, error);

    if (!child) {
        (*error)->code = FAULT_INPUT;
        return false;
    }
    child_grant_grace(child);

    int status = child_wait(child);
    if (WIFSIGNALED(status))
        return fault_set(error, FAULT_RUN, "%s was killed: %s", o->arguments[0],
                         g_strsignal(WTERMSIG(status)));
    return status == 0 || fault_set(error, WEXITSTATUS(status), "%s ended with status %d",
                                    o->arguments[0], WEXITSTATUS(status));
}

bool command_record(char **words, GError **error)
{
    static const usage help = {
        "-o TRACE -- mpirun -np N PROGRAM [ARGUMENT...]",
        "Records the trace of a program on a real MPI, without recompiling it. Its collectives "
        "stay the MPI's own, unless COLLSIM_USE or COLLSIM_RULES is set.",
        "collsim record -o cg.trace -- mpirun -np 4 ./cg 100",
        1,
        INT_MAX,
        TAKES_FORMATS,
    };
    static const presentation how = {print_trace, "path,ranks,events,frozen"};
    char *path = NULL;
    const GOptionEntry own[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &path, "The trace to write; .gz compresses it",
         "TRACE"},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(options) o = {0};
    g_autoptr(json_t) result = result_new("record", NULL);

    if (!options_parse(&o, &help, own, words, error) || !option_required(path, "-o TRACE", error) ||
        !recording_begin(path, error) || !preload_interposer(error))
        return false;
    if (!run_for_real(&o, error)) {
        recording_abandon(path, error);
        return false;
    }
    if (!recording_finish(path, result, error))
        return false;
    result_add(result, json_incref(json_object_get(result, "trace")));
    return present(result, &o, &how, error);
}
