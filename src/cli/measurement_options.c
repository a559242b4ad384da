#include "cli/measurement_options.h"

#include "base/format.h"
#include "cli/series.h"
#include "cli/values.h"

static stated_value_list read_stated(char **texts)
{
    stated_value_list all = {0};

    for (; texts && *texts; texts++)
        stated_add(&all, *texts);
    return all;
}

bool read_job_options(stated_job *job, const job_options *typed, int64_t ranks_per_node,
                      GError **error)
{
    int64_t count = 0;

    if (!option_integer(typed->ranks, "--ranks", 2, MAX_RANKS, &count, error))
        return false;
    job->ranks = (int)count;
    job->ranks_per_node = (int)ranks_per_node;
    job->algorithms = read_stated(typed->algorithms);
    job->collectives = read_stated(typed->collectives);
    return !count || ranks_per_node <= count ||
           fault_set(error, FAULT_INPUT, "--ranks-per-node cannot be more than --ranks");
}

static void spell_option(GString *command, const char *option, const char *value)
{
    g_autofree char *word = value ? shell_word(value) : NULL;

    if (word)
        g_string_append_printf(command, " %s %s", option, word);
}

static void spell_stated(GString *command, const char *option, stated_value_list all)
{
    FOR_EACH (stated, all) {
        g_autofree char *name = stated->file ? g_path_get_basename(stated->file) : NULL;

        spell_option(command, option,
                     stated_to_text(&(stated_value){name, .value = stated->value}));
    }
}

void spell_measurement_options(GString *command, const measurements *m)
{
    g_string_append(command, m->between_nodes ? " --between-nodes" : "");
    g_string_append(command, m->allow_wrong ? " --allow-wrong" : "");
    spell_option(command, "--columns", m->columns);
    if (m->job.ranks)
        g_string_append_printf(command, " --ranks %d", m->job.ranks);
    if (m->job.ranks_per_node)
        g_string_append_printf(command, " --ranks-per-node %d", m->job.ranks_per_node);
    spell_stated(command, "--algorithm", m->job.algorithms);
    spell_stated(command, "--collective", m->job.collectives);
}
