#include "cli/parser.h"

#include "base/words.h"
#include "cli/terminal.h"

#include <errno.h>
#include <stdio.h>

static _Noreturn void show_help(GOptionContext *context, const usage *u)
{
    g_option_context_set_summary(context, wrap_text(u->summary));
    g_option_context_set_description(context, g_strconcat("Example:\n  ", u->example, NULL));
    fputs(g_option_context_get_help(context, TRUE, NULL), stdout);
    exit(fflush(stdout) == 0 || errno == EPIPE ? 0 : FAULT_RUN);
}

/* The option that "--name=value" was probably meant to be: a close spelling, or else a longer name
 * that ends with it, as --write-hostfile does with --hostfile. NULL if there is none. */
static const char *suggest_option(const char *typed, const GOptionEntry *entries)
{
    g_autofree char *dashed = g_strndup(typed + 1, strcspn(typed + 1, "="));
    nearest_name nearest = {.typed = dashed + 1};
    const char *longer = NULL;

    for (const GOptionEntry *e = entries; e->long_name; e++) {
        nearest_offer(&nearest, e->long_name);
        if (g_str_has_suffix(e->long_name, dashed))
            longer = e->long_name;
    }
    return nearest.best ? nearest.best : longer;
}

static bool bad_option(const GError *cause, const GOptionEntry *entries, GError **error)
{
    const char *typed = strstr(cause->message, "--");
    bool unknown = typed && cause->code == G_OPTION_ERROR_UNKNOWN_OPTION;
    const char *meant = unknown ? suggest_option(typed, entries) : NULL;
    char first = g_ascii_tolower(cause->message[0]);

    if (meant)
        return fault_set(error, FAULT_INPUT, "%c%s; did you mean --%s?", first, cause->message + 1,
                         meant);
    return fault_set(error, FAULT_INPUT, "%c%s; see '%s --help'", first, cause->message + 1,
                     g_get_prgname());
}

static bool check_argument_count(char **arguments, const usage *u, GError **error)
{
    int count = (int)g_strv_length(arguments);

    if (count > u->max_arguments)
        return fault_set(error, FAULT_INPUT, "'%s' is one argument too many; usage: %s %s",
                         arguments[u->max_arguments], g_get_prgname(), u->arguments);
    return count >= u->min_arguments ||
           fault_set(error, FAULT_INPUT, "an argument is missing; usage: %s %s", g_get_prgname(),
                     u->arguments);
}

/* Whether the word is an option that takes a value: "--jobs", "-j" or "-j8". */
static bool takes_value(const char *word, const GOptionEntry *entries)
{
    for (const GOptionEntry *e = entries; word[0] == '-' && word[1] && e->long_name; e++)
        if (word[1] == '-' ? strcmp(word + 2, e->long_name) == 0 : word[1] == e->short_name)
            return e->arg != G_OPTION_ARG_NONE;
    return false;
}

/* Splits "-j8" into "-j" and "8". GOption, unlike getopt, would read it as two options. */
static GStrv split_attached_values(char **words, const GOptionEntry *entries)
{
    g_autoptr(GStrvBuilder) split = g_strv_builder_new();

    for (; *words && strcmp(*words, "--") != 0; words++) {
        const char *word = *words;

        if (!takes_value(word, entries))
            g_strv_builder_add(split, word);
        else if (word[1] != '-' && word[2])
            g_strv_builder_add_many(split, (const char[]){'-', word[1], '\0'}, word + 2, NULL);
        else
            g_strv_builder_add_many(split, word, words[1] ? *++words : NULL, NULL);
    }
    g_strv_builder_addv(split, (const char **)words);
    return g_strv_builder_end(split);
}

static GPtrArray *collect_values(const GOptionEntry *entries)
{
    GPtrArray *values = g_ptr_array_new_with_free_func(g_free);

    for (const GOptionEntry *e = entries; e->long_name; e++) {
        if (e->arg == G_OPTION_ARG_NONE)
            continue;

        void *value = *(void **)e->arg_data;
        g_ptr_array_add(values, value);
        for (char **item = value; e->arg == G_OPTION_ARG_FILENAME_ARRAY && item && *item; item++)
            g_ptr_array_add(values, *item);
    }
    return values;
}

bool command_line_parse(command_line *line, const usage *u, const GOptionEntry *entries,
                        char **words, GError **error)
{
    g_autoptr(GOptionContext) context = g_option_context_new(u->arguments);
    g_auto(GStrv) split = split_attached_values(words, entries);
    g_autoptr(GError) cause = NULL;
    gboolean help = FALSE;
    const GOptionEntry common[] = {
        {"help", 'h', 0, G_OPTION_ARG_NONE, &help, "Show this help", NULL},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &line->arguments, NULL, NULL},
        G_OPTION_ENTRY_NULL,
    };

    /* GOption's own --help prints '?' for all but ASCII, unless the program sets a locale. */
    g_option_context_set_help_enabled(context, FALSE);
    g_option_context_add_main_entries(context, entries, NULL);
    g_option_context_add_main_entries(context, common, NULL);
    if (!g_option_context_parse_strv(context, &split, &cause))
        return bad_option(cause, entries, error);
    if (help)
        show_help(context, u);
    line->values = collect_values(entries);
    if (!line->arguments)
        line->arguments = g_new0(char *, 1);
    return check_argument_count(line->arguments, u, error);
}

void command_line_clear(command_line *line)
{
    g_clear_pointer(&line->arguments, g_strfreev);
    g_clear_pointer(&line->values, g_ptr_array_unref);
}
