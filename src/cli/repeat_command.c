#include "cli/repeat_command.h"

#include "base/format.h"

#include <stdbool.h>

static void add_word(GString *command, const char *word)
{
    g_autofree char *quoted = shell_word(word);

    g_string_append_printf(command, " %s", quoted);
}

static void add_words(GString *command, char **words)
{
    for (; *words; words++)
        add_word(command, *words);
}

static void add_option(GString *command, const GOptionEntry *e, const char *value)
{
    if (e->short_name)
        g_string_append_printf(command, " -%c", e->short_name);
    else
        g_string_append_printf(command, " --%s", e->long_name);
    if (value)
        add_word(command, value);
}

static void add_entry(GString *command, const GOptionEntry *e)
{
    if (e->arg == G_OPTION_ARG_NONE && *(gboolean *)e->arg_data)
        add_option(command, e, NULL);
    else if (e->arg == G_OPTION_ARG_FILENAME && *(char **)e->arg_data)
        add_option(command, e, *(char **)e->arg_data);
    else if (e->arg == G_OPTION_ARG_FILENAME_ARRAY)
        for (char **value = *(char ***)e->arg_data; value && *value; value++)
            add_option(command, e, *value);
}

static bool affects_result(const GOptionEntry *e)
{
    static const char *const irrelevant[] = {"jobs",   "no-cache", "sbatch",         "json",
                                             "csv",    "report",   "chart",          "output",
                                             "record", "timeline", "write-hostfile", NULL};

    return !g_strv_contains(irrelevant, e->long_name) && !g_str_has_prefix(e->long_name, "slurm");
}

char *repeat_command(const GOptionEntry *entries, char **arguments, const char *synopsis)
{
    GString *command = g_string_new(g_get_prgname());
    const char *output = strstr(synopsis, "-o ");
    bool arguments_last = strstr(synopsis, "-- ");

    for (char **argument = arguments; *argument; argument++)
        arguments_last = arguments_last || **argument == '-';
    if (!arguments_last)
        add_words(command, arguments);
    for (const GOptionEntry *e = entries; e->long_name; e++)
        if (affects_result(e))
            add_entry(command, e);
    if (output && (output == synopsis || output[-1] == ' '))
        g_string_append_printf(command, " %.*s", (int)(3 + strcspn(output + 3, " ")), output);
    if (arguments_last) {
        add_word(command, "--");
        add_words(command, arguments);
    }
    return g_string_free(command, FALSE);
}
