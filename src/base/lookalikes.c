#include "base/lookalikes.h"

#include "base/text.h"

#include <glib.h>
#include <stdbool.h>
#include <uniname.h>

enum {
    MAX_NAMED = 4,
    MAX_DISGUISED = 2 /* Greek or Cyrillic letters in a word; with more, it is a real word */
};

/* Symbols that our own messages use. They count as the user's only in a quoted word. */
#define OWN_SYMBOLS "µ×…→≥αβγ"

#define HINT_START " (this has "

static bool is_greek_or_cyrillic(gunichar c)
{
    GUnicodeScript script = g_unichar_get_script(c);

    return script == G_UNICODE_SCRIPT_GREEK || script == G_UNICODE_SCRIPT_CYRILLIC;
}

/* Whether the letters around `at` are a real Greek or Cyrillic word. */
static bool in_foreign_word(const char *text, const char *at)
{
    int letters = 0;

    while (at > text && g_unichar_isalpha(g_utf8_get_char(g_utf8_prev_char(at))))
        at = g_utf8_prev_char(at);
    for (; g_unichar_isalpha(g_utf8_get_char(at)); at = g_utf8_next_char(at), letters++)
        if (g_ascii_isalpha(*at))
            return false;
    return letters > MAX_DISGUISED;
}

/* A full-width letter or a ligature looks like ASCII. An accented letter or an ideograph does not.
 */
static bool is_lookalike(const char *text, const char *at)
{
    gunichar c = g_utf8_get_char(at), plain[G_UNICHAR_MAX_DECOMPOSITION_LENGTH];

    if (c < 0x80 || g_unichar_ismark(c) || g_str_has_prefix(at, STRAY_BYTE))
        return false;
    if (!g_unichar_isalpha(c))
        return true;
    if (is_greek_or_cyrillic(c))
        return !in_foreign_word(text, at);
    g_unichar_fully_decompose(c, FALSE, plain, G_N_ELEMENTS(plain));
    if (plain[0] != c)
        return false;
    g_unichar_fully_decompose(c, TRUE, plain, G_N_ELEMENTS(plain));
    return plain[0] != c;
}

static void append_name(GString *hint, gunichar c)
{
    char name[UNINAME_MAX];

    g_string_append_printf(hint, "U+%04X", c);
    if (unicode_character_name(c, name))
        g_string_append_printf(hint, " %s", name);
}

static char *hint_for(const char *text, const char *own_symbols)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_auto(GStrv) words = g_strsplit_set(valid, " \n", -1);
    g_autoptr(GHashTable) named = g_hash_table_new(NULL, NULL);
    g_autoptr(GString) names = g_string_new(NULL);

    for (char **word = words; *word; word++) {
        const char *exempt = strpbrk(*word, "'\"") ? "" : own_symbols;

        for (const char *at = *word; *at; at = g_utf8_next_char(at)) {
            gunichar c = g_utf8_get_char(at);

            if (g_hash_table_size(named) < MAX_NAMED && is_lookalike(*word, at) &&
                !g_utf8_strchr(exempt, -1, c) && g_hash_table_add(named, GUINT_TO_POINTER(c)))
                append_name(g_string_append(names, names->len ? " and " : ""), c);
        }
    }

    bool one = g_hash_table_size(named) == 1;
    return names->len ? g_strdup_printf(HINT_START "%s, which %s not ASCII; retype %s)", names->str,
                                        one ? "is" : "are", one ? "it" : "them")
                      : g_strdup("");
}

char *lookalike_hint(const char *text)
{
    return hint_for(text, "");
}

char *lookalike_hint_for_message(const char *message)
{
    g_autofree char *file = g_strndup(message, strcspn(message, ":"));
    bool exists = g_file_test(file, G_FILE_TEST_EXISTS);

    if (strstr(message, HINT_START "U+"))
        return g_strdup("");
    return hint_for(message + (exists ? strlen(file) : 0), OWN_SYMBOLS);
}
