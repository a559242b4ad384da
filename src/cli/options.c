#include "cli/options.h"

#include "base/children.h"
#include "base/files.h"
#include "base/words.h"
#include "cli/reading_options.h"
#include "cli/repeat_command.h"
#include "cli/series.h"
#include "cli/terminal.h"
#include "cli/views/views.h"
#include "job/slurm.h"
#include "plugin/plugin.h"
#include "study/result/report.h"

/* The shared options as they were typed. */
typedef struct {
    char **platforms, **plugins;
    char *ranks_per_node, *placement, *seed, *jobs, *time_limit, *memory_limit;
    reading_values reading;
    gboolean oversubscribe, no_local_cost, no_cache, slurm, why_details;
} option_values;

static void add_shared_options(GArray *entries, unsigned takes, options *o, option_values *t)
{
    const GOptionArg text = G_OPTION_ARG_FILENAME, flag = G_OPTION_ARG_NONE;
    const struct {
        unsigned group;
        GOptionEntry entry;
    } shared[] = {
        {TAKES_PLATFORM,
         {"platform", 'p', 0, G_OPTION_ARG_FILENAME_ARRAY, &t->platforms,
          "A name from 'platform list', a SimGrid XML file, or a list of them", "PLATFORM"}},
        {TAKES_PLUGINS,
         {"plugin", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &t->plugins,
          "Add the algorithms of this C file; may be repeated", "FILE.c"}},
        {TAKES_PLACEMENT,
         {"ranks-per-node", 0, 0, text, &t->ranks_per_node,
          "Ranks on each node (default: as few as fit; all GPUs; in tune, all cores)", "N"}},
        {TAKES_PLACEMENT,
         {"hostfile", 0, 0, text, &o->setup.placement.hostfile,
          "Nodes to use: a hostfile, or a list such as node[01-16]", "FILE"}},
        {TAKES_PLACEMENT,
         {"placement", 0, 0, text, &t->placement, "How ranks are mapped to nodes (default: block)",
          "block|cyclic|random"}},
        {TAKES_PLACEMENT,
         {"seed", 0, 0, text, &t->seed, "Seed for all that is drawn at random (default: 1)", "N"}},
        {TAKES_PLACEMENT,
         {"oversubscribe", 0, 0, flag, &t->oversubscribe, "Allow more ranks than cores", NULL}},
        {TAKES_PLACEMENT,
         {"no-local-cost", 0, 0, flag, &t->no_local_cost,
          "Model only the network, as plain smpirun does", NULL}},
        {TAKES_WHY,
         {"why", 0, 0, flag, &o->setup.why,
          "Also say what the time is spent on, and what would shorten it", NULL}},
        {TAKES_WHY,
         {"why-details", 0, 0, flag, &t->why_details,
          "As --why, with the critical path, a timeline and the traffic", NULL}},
        {TAKES_WHY,
         {"timeline", 0, 0, text, &o->setup.timeline,
          "Also write what each rank does when, as JSON for Perfetto", "FILE"}},
        {TAKES_FORMATS, {"json", 0, 0, flag, &o->json, "Print JSON instead of the table", NULL}},
        {TAKES_FORMATS, {"csv", 0, 0, flag, &o->csv, "Print CSV instead of the table", NULL}},
        {TAKES_REPORT,
         {"report", 0, 0, text, &o->report,
          "Also write a page (.html) or a chart (.svg, .png or .pdf)", "FILE"}},
        {TAKES_REPORT, {"chart", 0, 0, text, &o->chart, CHART_HELP, "NAME"}},
        {TAKES_JOBS,
         {"jobs", 'j', 0, text, &t->jobs,
          "Simulations at once (default: all cores, or 32 with --slurm)", "N"}},
        {TAKES_JOBS,
         {"no-cache", 0, 0, flag, &t->no_cache, "Neither read nor write the cache of results",
          NULL}},
        {TAKES_JOBS,
         {"time-limit", 0, 0, text, &t->time_limit,
          "Stop a simulation after this long, such as 30s or 10min", "TIME"}},
        {TAKES_JOBS,
         {"memory-limit", 0, 0, text, &t->memory_limit,
          "Stop a simulation that needs more memory, such as 4GiB", "SIZE"}},
        {TAKES_JOBS,
         {"slurm", 0, 0, flag, &t->slurm, "Run the simulations as a Slurm job array", NULL}},
        {TAKES_JOBS,
         {"sbatch", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &o->setup.pool.slurm.options,
          "Pass options to sbatch, as in --sbatch='-p short --mem=4G'", "OPTIONS"}},
        {TAKES_JOBS,
         {"slurm-folder", 0, 0, text, &o->setup.pool.slurm.folder,
          "A folder that Slurm's nodes share (default: the current one)", "FOLDER"}},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(shared); i++)
        if (takes & shared[i].group)
            g_array_append_val(entries, shared[i].entry);
    if (takes & TAKES_READING)
        reading_options_add(entries, &t->reading);
}

void print_platform_notes(const platform *p)
{
    for (unsigned i = 0; i < p->notices->len; i++)
        diagnose("note", "%s", (const char *)p->notices->pdata[i]);
    for (unsigned i = 0; i < p->warnings->len; i++)
        diagnose("warning", "%s", (const char *)p->warnings->pdata[i]);
}

static bool load_platform(setup *s, const char *name, GError **error)
{
    for (unsigned i = 0; i < s->platforms->len; i++)
        if (strcmp(((platform *)s->platforms->pdata[i])->name, name) == 0)
            return true;

    platform *p = platform_load(name, error);
    if (!p)
        return false;
    g_ptr_array_add(s->platforms, p);
    print_platform_notes(p);
    return true;
}

/* A comma separates platforms, unless it is in the name of a file. */
static bool load_platforms(setup *s, char **lists, GError **error)
{
    s->platforms = g_ptr_array_new_with_free_func((GDestroyNotify)platform_free);
    for (; lists && *lists; lists++) {
        g_auto(GStrv) names = g_strsplit(*lists, ",", g_file_test(*lists, G_FILE_TEST_EXISTS));
        for (char **name = names; *name; name++)
            if (**name && !load_platform(s, *name, error))
                return false;
    }
    return option_required(s->platforms->len ? s->platforms : NULL, "-p PLATFORM", error);
}

static bool read_worker_options(setup *s, const option_values *t, GError **error)
{
    int64_t jobs = t->slurm ? DEFAULT_SLURM_TASKS : g_get_num_processors();
    const char *memory = t->memory_limit;

    if (!option_integer(t->jobs, "--jobs", 1, MAX_CHILDREN, &jobs, error) ||
        !option_seconds(t->time_limit, "--time-limit", &s->pool.limits.seconds, error))
        return false;
    if (memory && (!size_parse(memory, strlen(memory), &s->pool.limits.bytes) ||
                   s->pool.limits.bytes < 1 << 20))
        return fault_set(error, FAULT_INPUT,
                         "--memory-limit takes a size from 1MiB, such as 4GiB, not '%s'", memory);
    s->pool.jobs = (int)jobs;
    s->pool.cache = !t->no_cache;
    s->pool.slurm.wanted = t->slurm;
    if (t->slurm)
        return slurm_check(&s->pool.slurm, error);
    return (!s->pool.slurm.options && !s->pool.slurm.folder) ||
           fault_set(error, FAULT_INPUT, "--sbatch and --slurm-folder need --slurm");
}

static bool read_shared_options(options *o, const option_values *t, GError **error)
{
    int64_t per_node = 0, seed = 1;
    int order = PLACE_BLOCK;

    if (!option_integer(t->ranks_per_node, "--ranks-per-node", 1, MAX_RANKS, &per_node, error) ||
        !option_integer(t->seed, "--seed", 0, UINT32_MAX, &seed, error) ||
        !read_worker_options(&o->setup, t, error) ||
        !option_keyword(t->placement, "--placement", placement_orders, &order, error) ||
        !reading_options_read(&t->reading, &o->reading, error))
        return false;
    if (o->json && o->csv)
        return fault_set(error, FAULT_INPUT, "--json and --csv exclude each other");

    o->setup.placement.ranks_per_node = (int)per_node;
    o->setup.placement.order = order;
    o->setup.placement.seed = (uint32_t)seed;
    o->setup.placement.oversubscribe = t->oversubscribe;
    o->setup.scales = (scales){1, 1, 1};
    o->setup.local_cost = !t->no_local_cost;
    if (t->why_details) {
        o->setup.why = true;
        view_why_in_detail();
    }
    if (o->setup.why && o->csv && !o->report)
        return fault_set(error, FAULT_INPUT, "CSV has no place for --why; use --json or --report");
    if (!reserve_output(o->setup.timeline, error))
        return false;
    if (o->chart && !o->report)
        return fault_set(error, FAULT_INPUT,
                         "--chart needs a picture to write; add one, as in --report chart.png");
    return !o->report || report_check(o->report, o->chart, error);
}

static bool load_plugins(char **paths, GError **error)
{
    for (; paths && *paths; paths++) {
        g_autofree char *warnings = NULL;
        if (!plugin_add(*paths, &warnings, error))
            return false;
        if (*warnings)
            diagnose("warning", "the compiler says:\n%s", warnings);
    }
    return true;
}

bool options_parse(options *o, const usage *u, const GOptionEntry *own, char **words,
                   GError **error)
{
    g_autoptr(GArray) entries = g_array_new(TRUE, TRUE, sizeof(GOptionEntry));
    option_values t = {0};

    for (; own && own->long_name; own++)
        g_array_append_val(entries, *own);
    add_shared_options(entries, u->takes, o, &t);

    const GOptionEntry *all = &g_array_index(entries, GOptionEntry, 0);
    if (!command_line_parse(&o->line, u, all, words, error))
        return false;
    o->arguments = o->line.arguments;
    o->count = (int)g_strv_length(o->arguments);
    o->command = repeat_command(all, o->arguments, u->arguments);
    if (u->takes & TAKES_NODE_SWEEP && t.ranks_per_node &&
        !ranks_per_node_parse(g_steal_pointer(&t.ranks_per_node), &o->ranks_per_node, error))
        return false;
    if (!read_shared_options(o, &t, error) || !load_plugins(t.plugins, error))
        return false;

    bool needs_platform = u->takes & TAKES_PLATFORM && !(u->takes & TAKES_NO_PLATFORM);
    return (!needs_platform && !t.platforms) || load_platforms(&o->setup, t.platforms, error);
}

void options_clear(options *o)
{
    command_line_clear(&o->line);
    g_free(o->command);
    g_clear_pointer(&o->setup.platforms, g_ptr_array_unref);
}
