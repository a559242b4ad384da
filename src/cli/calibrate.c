/* collsim calibrate */
#include "study/calibrate/calibrate.h"
#include "base/format.h"
#include "cli/measurement_options.h"
#include "cli/output.h"
#include "cli/platform_commands.h"
#include "cli/platform_options.h"
#include "cli/series.h"
#include "cli/views/views.h"
#include "study/calibrate/validate.h"

typedef struct {
    char *output, *source;
    job_options job;
    char *ranks_per_node;
    char **inside, **far;
    const machine_options *layout;
} own_options;

/* Reads the files, and spells them as the command's arguments without their folders. */
static bool read_files(measurements *m, const options *o, const own_options *own, GString *spelled,
                       GError **error)
{
    const struct {
        char **paths;
        const char *option;
        probe kind;
    } lists[] = {{o->arguments, "", PROBE_NEAR},
                 {own->inside, "--inside-node ", PROBE_INSIDE},
                 {own->far, "--far ", PROBE_FAR}};
    int64_t per_node = 0;

    if (!option_integer(own->ranks_per_node, "--ranks-per-node", 1, MAX_RANKS, &per_node, error) ||
        !read_job_options(&m->job, &own->job, per_node, error))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        for (char **path = lists[i].paths; path && *path; path++) {
            if (*path == own->layout->typed[MACHINE_TOPOLOGY])
                continue;

            g_autofree char *name = g_path_get_basename(*path);
            g_autofree char *word = shell_word(name);

            if (!measurements_read(m, *path, lists[i].kind, error))
                return false;
            g_string_append_printf(spelled, " %s%s", lists[i].option, word);
        }
    }
    if (spelled->len == 0)
        return option_required(NULL, "a file of measurements", error);
    spell_measurement_options(spelled, m);
    return measurements_settle(m, error);
}

/* Timings of NCCL are of a machine with GPUs, and its logs say which. */
static gpu_hints hints_of(const measurements *m)
{
    gpu_hints hints = {m->gpus.per_node, m->gpus.model ? gpu_for_device(m->gpus.model) : NULL,
                       m->gpus.nvlink == NVLINK_NO};

    FOR_EACH (t, m->timings)
        if (is_of_nccl(t))
            hints.count = MAX(hints.count, t->ranks_per_node);
    return hints;
}

static void take_given(calibration *q, const machine_options *layout)
{
    char *const *typed = layout->typed;

    q->given[FIT_LATENCY] = typed[MACHINE_LATENCY] || layout->preset;
    q->given[FIT_BANDWIDTH] = typed[MACHINE_BANDWIDTH] || layout->preset;
    q->nics_given = typed[MACHINE_NICS];
    q->given[FIT_SPEED] = typed[MACHINE_SPEED];
    q->given[FIT_FAR_LATENCY] = typed[MACHINE_FAR_LATENCY];
    q->given[FIT_NODE_LATENCY] = typed[MACHINE_NODE_LATENCY];
    q->given[FIT_NODE_BANDWIDTH] = typed[MACHINE_NODE_BANDWIDTH];
    q->given[fitted_as(PARAMETER(memory_bandwidth))] = typed[MACHINE_MEMORY_BANDWIDTH];
    FOR_EACH (t, q->measured->timings)
        if (!typed[MACHINE_CORES] && !q->cluster_spec->gpu)
            q->cluster_spec->cores = MAX(q->cluster_spec->cores, t->ranks_per_node);
}

static bool note_origin(cluster_spec *spec, const own_options *own, const char *files,
                        GError **error)
{
    wiring plan;
    if (!cluster_spec_wire(spec, &plan, error))
        return false;

    g_autofree char *start = g_strconcat("collsim calibrate", files, NULL);
    g_autofree char *typed = machine_options_to_text(own->layout, start);
    g_autofree char *summary = cluster_spec_summary(spec, &plan);
    cluster_spec_set(spec, DESCRIPTION_PROPERTY, summary);
    cluster_spec_set(spec, SOURCE_PROPERTY,
                     own->source ? own->source : "Fitted to the measurements in the command.");
    cluster_spec_set(spec, COMMAND_PROPERTY, typed);
    return true;
}

static bool check_usage(const options *o, const own_options *own, GError **error)
{
    const machine_options *layout = own->layout;

    if (!machine_options_check_nodes(layout, error))
        return false;
    if (!option_required(own->output, "-o PLATFORM.xml", error))
        return false;
    if ((o->json || o->csv) &&
        (strcmp(own->output, "-") == 0 || g_strcmp0(layout->hostfile, "-") == 0))
        return fault_set(error, FAULT_INPUT,
                         "--json and --csv use standard output, so the platform and the hostfile "
                         "need files; name them");
    return machine_options_check_outputs(layout, own->output, error);
}

bool command_calibrate(char **words, GError **error)
{
    static const usage help = {
        "FILE... --nodes N -o PLATFORM.xml",
        "Writes a platform whose figures are fitted to benchmarks of a real machine. It reads the "
        "output of OSU's benchmarks, IMB, nccl-tests, STREAM, perftest, NetPIPE and 'collsim "
        "measure', a table of bytes and one-way times, or a CSV of collective timings. Describe "
        "the rest of the machine with the options, as for 'collsim platform new'.",
        "collsim calibrate osu_latency.out osu_bw.out --nodes 64 -o ours.xml --report fit.png",
        0,
        G_MAXINT,
        TAKES_FORMATS | TAKES_REPORT | TAKES_JOBS,
    };
    g_auto(machine_options) layout = {0};
    measurements measured = {0};
    own_options own = {.layout = &layout};
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &own.output, "Where to write the platform",
         "FILE"},
        {"inside-node", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &own.inside,
         "A benchmark whose ranks were all on one node", "FILE"},
        {"far", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &own.far,
         "A ping-pong between nodes on two different leaf switches", "FILE"},
        {"source", 0, 0, G_OPTION_ARG_FILENAME, &own.source,
         "Who measured what, to be kept in the platform", "TEXT"},
        MEASUREMENT_ENTRIES(measured, own.job),
        {"ranks-per-node", 0, 0, G_OPTION_ARG_FILENAME, &own.ranks_per_node,
         "How many of a benchmark's ranks shared a node", "N"},
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GString) files = g_string_new(NULL);
    g_auto(options) o = {0};
    g_auto(cluster_spec) spec = {0};
    calibration q = {&measured, .cluster_spec = &spec};

    cluster_spec_init(&spec);
    if (!options_parse(&o, &help, machine_options_entries(&layout, entries), words, error) ||
        !machine_options_find_topology(&layout, o.arguments, error))
        return false;
    measured.on_gpus = layout.typed[MACHINE_GPUS] || layout.typed[MACHINE_GPU];
    if (!read_files(&measured, &o, &own, files, error))
        return false;
    layout.gpus = hints_of(&measured);
    if (!machine_options_read(&layout, &spec, error) || !check_usage(&o, &own, error))
        return false;
    take_given(&q, &layout);

    const calibrate_result *result = study_calibrate(&q, &o.setup, error);
    return result && note_origin(&spec, &own, files->str, error) &&
           write_platform(&spec, own.output, layout.hostfile, error) &&
           output_record(calibrate_result_type(), result,
                         strcmp(own.output, "-") == 0 ? NULL : view_calibrate,
                         validation_columns(&result->accuracy), &o, error);
}
