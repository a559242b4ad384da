#include "cli/parser.h"

#include "base/words.h"
#include "cli/terminal.h"

#include <errno.h>
#include <stdio.h>

static _Noreturn void show_help(const usage *u, const GOptionEntry *entries)
{
    printf("Usage:\n  %s %s [OPTION...]\n\n", g_get_prgname(), u->arguments);
    say("%s", u->summary);
    puts("\nOptions:");
    for (const GOptionEntry *e = entries; e->long_name; e++) {
        if (e->flags & G_OPTION_FLAG_HIDDEN)
            continue;

        const char letter[] = {'-', e->short_name, ',', ' ', '\0'};
        g_autofree char *spelling =
            g_strconcat(e->short_name ? letter : "", "--", e->long_name,
                        e->arg_description ? " " : NULL, e->arg_description, NULL);
        printf("  %-31s  %s\n", spelling, e->description);
    }
    printf("\nExample:\n  %s\n", u->example);
    exit(fflush(stdout) == 0 || errno == EPIPE ? 0 : FAULT_RUN);
}

/* GLib's message says which word it could not take; an unknown option gets the nearest name. */
static bool bad_option(const GError *cause, const GOptionEntry *entries, GError **error)
{
    const char *dashes = strstr(cause->message, "--");
    g_autofree char *name = dashes ? g_strndup(dashes + 2, strcspn(dashes + 2, "=")) : g_strdup("");
    nearest_name nearest = {.typed = name};

    for (const GOptionEntry *e = entries; dashes && e->long_name; e++)
        if (!(e->flags & G_OPTION_FLAG_HIDDEN))
            nearest_offer(&nearest, e->long_name);

    char first = g_ascii_tolower(cause->message[0]);
    if (cause->code == G_OPTION_ERROR_UNKNOWN_OPTION && nearest.best)
        return fault_set(error, FAULT_INPUT, "%c%s; did you mean --%s?", first, cause->message + 1,
                         nearest.best);
    return fault_set(error, FAULT_INPUT, "%c%s; see '%s --help'", first, cause->message + 1,
                     g_get_prgname());
}

static bool read_arguments(parsed *p, const usage *u, char **rest, GError **error)
{
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    bool ended = false;

    /* GLib leaves the first "--" in place if an option-like word follows it. */
    for (; *rest; rest++) {
        if (!ended && strcmp(*rest, "--") == 0)
            ended = true;
        else
            g_strv_builder_add(arguments, *rest);
    }
    p->arguments = g_strv_builder_end(arguments);

    int count = (int)g_strv_length(p->arguments);
    if (count > u->most)
        return fault_set(error, FAULT_INPUT, "'%s' is one argument too many; usage: %s %s",
                         p->arguments[u->most], g_get_prgname(), u->arguments);
    return count >= u->least ||
           fault_set(error, FAULT_INPUT, "an argument is missing; usage: %s %s", g_get_prgname(),
                     u->arguments);
}

/* The option with a value that a word starts with: "--jobs" exactly, or "-j" and anything. */
static const GOptionEntry *valued_option(const char *word, const GOptionEntry *entries)
{
    for (const GOptionEntry *e = entries; word[0] == '-' && word[1] && e->long_name; e++)
        if (word[1] == '-' ? strcmp(word + 2, e->long_name) == 0 : word[1] == e->short_name)
            return e->arg == G_OPTION_ARG_NONE ? NULL : e;
    return NULL;
}

/* GLib would read "-n64" as three options; it is given "-n" and "64". */
static GStrv part_joined_values(char **words, const GOptionEntry *entries)
{
    g_autoptr(GStrvBuilder) parted = g_strv_builder_new();

    for (; *words && strcmp(*words, "--") != 0; words++) {
        const char *word = *words;
        bool valued = valued_option(word, entries);

        if (valued && word[1] != '-' && word[2]) {
            g_strv_builder_add_many(parted, (const char[]){'-', word[1], '\0'}, word + 2, NULL);
            continue;
        }
        g_strv_builder_add(parted, word);
        if (valued && words[1])
            g_strv_builder_add(parted, *++words);
    }
    g_strv_builder_addv(parted, (const char **)words);
    return g_strv_builder_end(parted);
}

static void own_texts(parsed *p, const GOptionEntry *entries)
{
    p->texts = g_ptr_array_new_with_free_func(g_free);
    for (const GOptionEntry *e = entries; e->long_name; e++) {
        if (e->arg == G_OPTION_ARG_NONE)
            continue;

        void *value = *(void **)e->arg_data;
        g_ptr_array_add(p->texts, value);
        for (char **item = value; e->arg == G_OPTION_ARG_FILENAME_ARRAY && item && *item; item++)
            g_ptr_array_add(p->texts, *item);
    }
}

bool parse_words(parsed *p, const usage *u, GArray *entries, char **words, GError **error)
{
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_autoptr(GError) cause = NULL;
    static gboolean help;

    g_array_append_vals(
        entries, &(GOptionEntry){"help", 'h', 0, G_OPTION_ARG_NONE, &help, "Show this help", NULL},
        1);

    const GOptionEntry *all = &g_array_index(entries, GOptionEntry, 0);
    g_auto(GStrv) rest = part_joined_values(words, all);
    g_option_context_set_help_enabled(context, FALSE);
    g_option_context_add_main_entries(context, all, NULL);
    if (!g_option_context_parse_strv(context, &rest, &cause))
        return bad_option(cause, all, error);
    own_texts(p, all);
    if (help)
        show_help(u, all);
    return read_arguments(p, u, rest + 1, error);
}

void parsed_clear(parsed *p)
{
    g_clear_pointer(&p->arguments, g_strfreev);
    g_clear_pointer(&p->texts, g_ptr_array_unref);
}
