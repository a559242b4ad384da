/* collsim run and collsim record: both start a program, whose standard output stays its own. */
#include "study/run/run.h"
#include "base/children.h"
#include "base/install_paths.h"
#include "base/overwrite.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/series.h"
#include "cli/views/views.h"
#include "mpi/pmpi/outcome.h"
#include "study/run/recording.h"
#include "study/run/series.h"
#include "study/run/trace_target.h"

#include <limits.h>
#include <sys/wait.h>
#include <unistd.h>

#define RUN_COLUMNS                                                                                \
    "program,seconds,platform,ranks,ranks_per_node,exit_status,computation,computation_seconds,"   \
    "communication_seconds"
#define RECORD_COLUMNS "path,ranks,events,frozen"

/* Standard output is the program's, unless JSON or CSV is asked for. */
static int program_output(const options *o)
{
    return o->json || o->csv ? STDERR_FILENO : -1;
}

static void send_summary_to_stderr(const options *o)
{
    if (program_output(o) < 0)
        dup2(STDERR_FILENO, STDOUT_FILENO);
}

static bool run_once(run_question *q, int ranks, const options *o, GError **error)
{
    q->ranks = ranks;
    q->output = program_output(o);
    if (q->trace && !protect_output(q->trace, error))
        return false;

    const run_result *result = study_run(q, o->setup.platforms->pdata[0], &o->setup, error);
    if (!result)
        return false;
    send_summary_to_stderr(o);
    output_record(run_result_type(), result, view_run, RUN_COLUMNS, o, *error ? NULL : error);
    return !*error;
}

static string series_columns(const run_result *result)
{
    string_list columns = {0};

    APPEND(columns, RUN_COLUMNS);
    if (result->scaling)
        APPEND(columns, "efficiency,strong_efficiency,weak_efficiency,base_ranks,work");
    if (result->results.at->difference)
        APPEND(columns, "computation_difference,communication_difference");
    FOR_EACH (part, *result->results.at->shares)
        APPEND(columns, keep_printf("shares.%s", part->key));
    return join_strings(columns, ",");
}

/* The result of several runs is what the user asks for, so it has standard output. */
static bool run_series(run_question *q, int64_t_list ranks, scaling_kind stated, const options *o,
                       GError **error)
{
    q->output = STDERR_FILENO;

    const run_result *result = study_series(q, ranks, stated, &o->setup, error);
    if (result)
        output_record(run_result_type(), result, view_series, series_columns(result), o,
                      *error ? NULL : error);
    return !*error;
}

static bool run_all(run_question *q, const char *ranks, const char *scaling, const options *o,
                    GError **error)
{
    static const char *const kinds[] = {
        [SCALING_UNKNOWN] = "auto", [SCALING_STRONG] = "strong", [SCALING_WEAK] = "weak", NULL};
    int64_t_list counts;
    int stated = SCALING_UNKNOWN;

    if (!option_required(ranks, "-n RANKS", error) || !ranks_parse(ranks, &counts, error) ||
        !option_keyword(scaling, "--scaling", kinds, &stated, error) ||
        !protect_program_inputs(o->arguments, error))
        return false;
    if (scaling && counts.count == 1)
        return fault_set(error, FAULT_INPUT, "--scaling needs several rank counts, as in -n 8,64");
    q->words = o->arguments;
    q->input = -1;
    return counts.count == 1 && o->setup.platforms->len == 1
               ? run_once(q, (int)*counts.at, o, error)
               : run_series(q, counts, stated, o, error);
}

static bool read_computation(computation_options *c, const char *threads, GError **error)
{
    int64_t count = 0;

    if (threads && !option_integer(threads, "--threads", 1, MAX_THREADS, &count, error))
        return false;
    c->threads = (int)count;
    return !c->no_compute || !c->measure_cpu ||
           fault_set(error, FAULT_INPUT,
                     "--no-compute leaves out what --measure-cpu counts; give one of them");
}

bool command_run(char **words, GError **error)
{
    static const usage help = {
        "-p PLATFORM -n RANKS -- PROGRAM [ARGUMENT...]",
        "Runs an MPI program on a simulated machine, and says how long it would take there. Build "
        "the program with 'collsim cc', 'collsim c++' or 'collsim fc' first. Several rank counts "
        "give a scaling curve, and several platforms a comparison. In a single run the program has "
        "standard output, and the summary goes to standard error. With several runs, --json or "
        "--csv, it is the other way round.",
        "collsim run -p fat-tree -n 16 --use allreduce=ring --record cg.trace -- ./cg 100",
        1,
        INT_MAX,
        TAKES_FORMATS | TAKES_REPORT | TAKES_PLATFORM | TAKES_PLACEMENT,
    };
    const GOptionArg text = G_OPTION_ARG_FILENAME;
    char **uses = NULL;
    char *ranks = NULL, *scaling = NULL, *rules_file = NULL, *path = NULL, *threads = NULL;
    gboolean no_compute = FALSE, measure_cpu = FALSE;
    const GOptionEntry own[] = {
        {"ranks", 'n', 0, text, &ranks, "Rank counts, such as 64 or 8,27,64 or 4..256", "RANKS"},
        {"scaling", 0, 0, text, &scaling,
         "The problem stays the same, or grows with the ranks (default: detect)", "strong|weak"},
        {"use", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &uses,
         "Choose an algorithm (default: auto); or for all, as in openmpi5/default",
         "COLLECTIVE=ALGORITHM"},
        {"rules", 0, 0, text, &rules_file, "Choose algorithms by these rules", "FILE"},
        {"record", 0, 0, text, &path, "Record the program's trace", "TRACE"},
        {"threads", 0, 0, text, &threads, "Cores and OpenMP threads for each rank (default: 1)",
         "N"},
        {"no-compute", 0, 0, G_OPTION_ARG_NONE, &no_compute,
         "Count only communication, so that the time repeats exactly", NULL},
        {"measure-cpu", 0, 0, G_OPTION_ARG_NONE, &measure_cpu,
         "Count CPU time even if the program declares its computation", NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(options) o = {0};
    g_auto(rules) checked = {0};
    selection chosen;

    if (!options_parse(&o, &help, own, words, error) ||
        !option_choices(uses, rules_file, &chosen, &checked, error))
        return false;

    g_autofree char *use = uses ? g_strjoinv(",", uses) : NULL;
    run_question q = {
        .use = use, rules_file, path, .computation = {no_compute, .measure_cpu = measure_cpu}};
    return read_computation(&q.computation, threads, error) &&
           run_all(&q, ranks, scaling, &o, error);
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
        "Runs a program on a real MPI, and writes its MPI calls and computing times to a trace for "
        "'collsim replay'. The program needs no recompiling. It uses the MPI's own collectives, "
        "unless COLLSIM_USE or COLLSIM_RULES chooses collsim's.",
        "collsim record -o cg.trace -- mpirun -np 4 ./cg 100",
        1,
        INT_MAX,
        TAKES_FORMATS,
    };
    char *path = NULL;
    const GOptionEntry own[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &path,
         "The trace to write; it is compressed if the name ends in .gz", "TRACE"},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(options) o = {0};
    record_result result = {.header = result_header_new("record", NULL)};

    if (!options_parse(&o, &help, own, words, error) || !option_required(path, "-o TRACE", error) ||
        !protect_program_inputs(o.arguments, error) || !recording_begin(path, error) ||
        !preload_interposer(error))
        return false;
    if (!run_for_real(&o, error)) {
        recording_abandon(path, error);
        return false;
    }
    if (!recording_finish(path, &result.trace, &result.header.notes, error))
        return false;
    APPEND(result.results, *result.trace);
    send_summary_to_stderr(&o);
    return output_record(record_result_type(), &result, view_record, RECORD_COLUMNS, &o, error);
}
