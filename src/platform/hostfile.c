#include "platform/hostfile.h"

#include "base/files.h"
#include "platform/names.h"

#include <string.h>

enum {
    MAX_BYTES = 64 << 20,
    MAX_SLOTS = 1 << 24
};

typedef struct {
    const char *path;
    int line;
    const platform *platform;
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
    const GArray *hosts = r->platform->hosts;
    g_autofree char *domain = g_strconcat(name, ".", NULL);
    nearest_name search = {.typed = name};
    const char *longer = NULL;

    for (guint i = 0; i < hosts->len && !longer; i++) {
        const char *host = g_array_index(hosts, platform_host, i).name;
        nearest_offer(&search, host);
        longer = g_str_has_prefix(host, domain) ? host : NULL;
    }
    search.best = longer ? longer : search.best;

    g_autofree char *hint = suggestion(&search);
    return fault_at(error, r->path, r->line, "%s has no host '%s'%s; its hosts run from %s to %s",
                    r->platform->name, name, hint, g_array_index(hosts, platform_host, 0).name,
                    g_array_index(hosts, platform_host, hosts->len - 1).name);
}

/* [USER@]HOST[:SLOTS], unless a host has just that name. */
static bool read_host(const reader *r, char *word, hostfile_line *line, GError **error)
{
    line->host = platform_find_host(r->platform, word);
    if (line->host >= 0)
        return true;

    char *colon = strrchr(word, ':');
    if (colon) {
        *colon = '\0';
        if (!read_count(r, colon + 1, &line->slots, error))
            return false;
    }

    const char *at = strchr(word, '@');
    line->host = platform_find_host(r->platform, word);
    if (line->host < 0 && at)
        line->host = platform_find_host(r->platform, at + 1);
    return line->host >= 0 || unknown_host(r, word, error);
}

static bool read_options(const reader *r, char *text, hostfile_line *line, GError **error)
{
    static const char *const separators = " \t=";
    char *rest;

    for (const char *key = strtok_r(text, separators, &rest); key;
         key = strtok_r(NULL, separators, &rest)) {
        const char *value = strtok_r(NULL, separators, &rest);
        int *count = among(key, "slots cpu count")                           ? &line->slots
                     : among(key, "max_slots slots_max max_count count_max") ? &line->max_slots
                                                                             : NULL;
        if (!count && !among(key, "port username user_name"))
            return fault_at(error, r->path, r->line,
                            "'%s' is not understood; write one host on a line, as host, host:4 or "
                            "host slots=4 max_slots=8",
                            key);
        if (count && !read_count(r, value ? value : "", count, error))
            return false;
    }
    if (line->max_slots >= 0 && line->slots > line->max_slots)
        return fault_at(error, r->path, r->line, "slots=%d is more than max_slots=%d; lower it",
                        line->slots, line->max_slots);
    if (line->slots < 0)
        line->slots = line->max_slots;
    return true;
}

static bool read_line(const reader *r, char *text, GArray *lines, GError **error)
{
    hostfile_line line = {.slots = -1, .max_slots = -1};
    char *rest;

    text[strcspn(text, "#")] = '\0';
    char *host = strtok_r(text, " \t", &rest);
    if (!host)
        return true;
    if (!read_host(r, host, &line, error) || !read_options(r, rest, &line, error))
        return false;
    g_array_append_val(lines, line);
    return true;
}

GArray *hostfile_read(const char *path, const platform *p, GError **error)
{
    g_autofree char *text = read_text(path, MAX_BYTES, error);
    if (!text)
        return NULL;

    g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(hostfile_line));
    reader r = {path, 1, p};
    for (char *rest = text; rest; r.line++)
        if (!read_line(&r, strsep(&rest, "\n"), lines, error))
            return NULL;
    if (lines->len == 0) {
        fault_at(error, path, 0, "names no host; write one on each line");
        return NULL;
    }
    return g_steal_pointer(&lines);
}

char *hostfile_text(const platform *p)
{
    GString *text = g_string_new(NULL);

    for (guint i = 0; i < p->hosts->len; i++)
        g_string_append_printf(text, "%s\n", g_array_index(p->hosts, platform_host, i).name);
    return g_string_free(text, FALSE);
}
