#include "platform/hostfile.h"

#include "base/files.h"
#include "base/format.h"
#include "platform/hostlist.h"
#include "platform/names.h"

#include <string.h>

#define BLANKS " \t"
#define SLOTS_KEYS "slots cpu count"
#define MAX_SLOTS_KEYS "max_slots slots_max max_count count_max"
#define UNUSED_KEYS "port username user_name"

enum {
    MAX_BYTES = 64 << 20,
    MAX_ENTRIES = 1 << 24,
    MAX_SLOTS = 1 << 24
};

typedef struct {
    const char *path;
    int line;
    const platform *platform;
    GArray *lines;
} reader;

static bool read_count(const reader *r, const char *text, int *count, GError **error)
{
    guint64 value;

    if (!g_ascii_string_to_unsigned(text, 10, 0, MAX_SLOTS, &value, NULL))
        return fault_at(error, r->path, r->line,
                        "'%s' is not a number of slots; write a whole number, as in host:4 or "
                        "host slots=4",
                        text);
    *count = (int)value;
    return true;
}

static bool unknown_host(const reader *r, const char *name, GError **error)
{
    const platform *p = r->platform;
    g_autofree char *domain = g_strconcat(name, ".", NULL);
    nearest_name search = {.typed = name};
    const char *longer = NULL;

    for (guint i = 0; i < p->hosts->len && !longer; i++) {
        const char *host = platform_host_at(p, i)->name;
        nearest_offer(&search, host);
        longer = g_str_has_prefix(host, domain) ? host : NULL;
    }
    search.best = longer ? longer : search.best;

    g_autofree char *hint = suggestion(&search);
    return fault_at(error, r->path, r->line, "%s has no host '%s'%s; its hosts run from %s to %s",
                    p->name, name, hint, platform_host_at(p, 0)->name,
                    platform_host_at(p, p->hosts->len - 1)->name);
}

/* `line` is for each of the hosts that `name` stands for. */
static bool add_hosts(const reader *r, const char *name, hostfile_line line, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);

    if (platform_find_host(r->platform, name) >= 0)
        g_ptr_array_add(names, g_strdup(name));
    else if (!hostlist_expand(name, names, r->path, r->line, error))
        return false;
    if (names->len == 0)
        return unknown_host(r, name, error);
    if (r->lines->len + names->len > MAX_ENTRIES)
        return fault_at(
            error, r->path, r->line,
            "the file exceeds the limit of %s entries; give a host slots instead of repeating it",
            format_count(MAX_ENTRIES).text);
    for (guint i = 0; i < names->len; i++) {
        const char *host = names->pdata[i], *at = strchr(host, '@');

        line.host = platform_find_host(r->platform, host);
        if (line.host < 0 && at)
            line.host = platform_find_host(r->platform, at + 1);
        if (line.host < 0)
            return unknown_host(r, host, error);
        g_array_append_val(r->lines, line);
    }
    return true;
}

/* [USER@]HOSTS[:SLOTS], or with Slurm's *SLOTS, unless a host has just that name. */
static bool read_item(const reader *r, char *item, GError **error)
{
    hostfile_line line = {.slots = -1, .max_slots = -1};
    char *mark = NULL;

    for (char *c = item; *(c += hostlist_span(c, ":*")); c++)
        mark = c;
    if (mark && platform_find_host(r->platform, item) < 0) {
        *mark = '\0';
        if (!read_count(r, mark + 1, &line.slots, error))
            return false;
    }
    return add_hosts(r, item, line, error);
}

static bool read_options(const reader *r, char *text, hostfile_line *line, GError **error)
{
    static const char *const separators = BLANKS "=";
    char *rest;

    for (const char *key = strtok_r(text, separators, &rest); key;
         key = strtok_r(NULL, separators, &rest)) {
        const char *value = strtok_r(NULL, separators, &rest);
        int *count = among(key, SLOTS_KEYS)       ? &line->slots
                     : among(key, MAX_SLOTS_KEYS) ? &line->max_slots
                                                  : NULL;
        if (!count && !among(key, UNUSED_KEYS))
            return fault_at(
                error, r->path, r->line,
                "'%s' is not understood; write hosts as host, host:4, node[01-16,20]:4 or "
                "host slots=4 max_slots=8",
                key);
        if (count && !read_count(r, value ? value : "", count, error))
            return false;
    }
    return true;
}

/* Options hold for all the hosts of their line, from `first` on. */
static bool apply_options(const reader *r, guint first, hostfile_line options, GError **error)
{
    for (guint i = first; i < r->lines->len; i++) {
        hostfile_line *line = &g_array_index(r->lines, hostfile_line, i);

        line->max_slots = options.max_slots;
        if (options.slots >= 0)
            line->slots = options.slots;
        if (line->max_slots >= 0 && line->slots > line->max_slots)
            return fault_at(error, r->path, r->line, "slots=%d is more than max_slots=%d; lower it",
                            line->slots, line->max_slots);
        if (line->slots < 0)
            line->slots = line->max_slots;
    }
    return true;
}

/* After a line's first host, a word is an option unless it could be another host. */
static bool starts_options(const reader *r, const char *word, const char *rest)
{
    return rest[strspn(rest, BLANKS)] == '=' ||
           (platform_find_host(r->platform, word) < 0 &&
            (strchr(word, '=') || !word[strspn(word, G_CSET_DIGITS)] ||
             among(word, SLOTS_KEYS " " MAX_SLOTS_KEYS " " UNUSED_KEYS)));
}

static bool read_line(const reader *r, char *text, GError **error)
{
    hostfile_line options = {.slots = -1, .max_slots = -1};
    guint first = r->lines->len;

    text[strcspn(text, "#")] = '\0';
    while (*(text += strspn(text, BLANKS ","))) {
        size_t length = hostlist_span(text, BLANKS ",");
        g_autofree char *item = g_strndup(text, length);

        if (r->lines->len > first && starts_options(r, item, text + length))
            break;
        if (!read_item(r, item, error))
            return false;
        text += length;
    }
    return read_options(r, text, &options, error) && apply_options(r, first, options, error);
}

/* A list in place of a file's name, as in --hostfile "$SLURM_JOB_NODELIST". */
static bool is_host_list(const char *name, const platform *p)
{
    g_autofree char *first = g_strndup(name, strcspn(name, ":*"));

    return !g_file_test(name, G_FILE_TEST_EXISTS) && !strchr(name, '/') &&
           (strpbrk(name, "[,") || platform_find_host(p, first) >= 0);
}

GArray *hostfile_read(const char *path, const platform *p, GError **error)
{
    bool is_list = is_host_list(path, p);
    g_autofree char *text = is_list ? g_strdup(path) : read_text(path, MAX_BYTES, error);
    if (!text)
        return NULL;

    g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(hostfile_line));
    reader r = {is_list ? "--hostfile" : path, !is_list, p, lines};
    for (char *rest = text; rest; r.line++)
        if (!read_line(&r, strsep(&rest, "\n"), error))
            return NULL;
    if (lines->len == 0) {
        fault_at(error, r.path, 0, "names no host; write one on each line");
        return NULL;
    }
    return g_steal_pointer(&lines);
}

char *hostfile_text(const platform *p)
{
    GString *text = g_string_new(NULL);

    for (guint i = 0; i < p->hosts->len; i++)
        g_string_append_printf(text, p->gpus.count ? "%s:%d\n" : "%s\n",
                               platform_host_at(p, i)->name, p->gpus.count);
    return g_string_free(text, FALSE);
}
