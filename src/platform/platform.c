#include "platform/platform.h"

#include "base/files.h"
#include "base/format.h"
#include "base/install_paths.h"
#include "base/text.h"
#include "platform/names.h"
#include "platform/reading.h"
#include "platform/topology_conf.h"

#include <string.h>

char *platform_keep(platform *p, const char *text)
{
    return text ? g_string_chunk_insert(p->strings, text) : NULL;
}

static platform *platform_new(const char *name, const char *path)
{
    platform *p = g_new0(platform, 1);

    p->strings = g_string_chunk_new(4096);
    p->name = platform_keep(p, name);
    p->path = platform_keep(p, path);
    p->hosts = g_array_new(FALSE, FALSE, sizeof(platform_host));
    p->parts = g_array_new(FALSE, FALSE, sizeof(platform_part));
    p->settings = g_tree_new((GCompareFunc)strcmp);
    p->notices = g_ptr_array_new_with_free_func(g_free);
    p->warnings = g_ptr_array_new_with_free_func(g_free);
    return p;
}

void platform_free(platform *p)
{
    if (!p)
        return;
    g_array_unref(p->hosts);
    g_array_unref(p->parts);
    g_tree_unref(p->settings);
    g_ptr_array_unref(p->notices);
    g_ptr_array_unref(p->warnings);
    g_string_chunk_free(p->strings);
    g_free(p->xml);
    g_free(p);
}

static void give_notices(reading *r)
{
    static const char *const headings[CHANGE_KINDS] = {
        [CHANGE_FORMAT] = "upgraded",
        [CHANGE_RENAMED] = "renamed settings",
        [CHANGE_RETIRED] = "dropped what SimGrid 3.32 does not have",
        [CHANGE_CURVE] = "rewrote values by size",
        [CHANGE_UNUSED] = "ignored what does not describe the machine"};

    for (change_kind kind = 0; kind < CHANGE_KINDS; kind++) {
        if (r->changes[kind]->len == 0)
            continue;
        g_ptr_array_add(r->changes[kind], NULL);

        g_autofree char *list = g_strjoinv(", ", (char **)r->changes[kind]->pdata);
        g_ptr_array_add(r->platform->notices,
                        g_strdup_printf("%s: %s%s: %s", r->doc->path, headings[kind],
                                        r->for_saving || kind ? "" : " in memory", list));
    }
}

static bool read_into(platform *p, const char *text, bool for_saving, GError **error)
{
    g_autoptr(document) doc = document_parse(text, p->path, error);
    if (!doc)
        return false;

    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_SHA256);
    g_autoptr(GPtrArray) folders = g_ptr_array_new();
    reading r = {
        .doc = doc, .platform = p, .for_saving = for_saving, .folders = folders, .digest = digest};
    for (change_kind kind = 0; kind < CHANGE_KINDS; kind++)
        r.changes[kind] = g_ptr_array_new_with_free_func(g_free);

    bool good = upgrade_format(&r, error) && check_grammar(&r, error) && check_values(&r, error) &&
                read_settings(&r, error) && read_inventory(&r, error) &&
                read_properties(&r, error) && read_insides(&r, error) && read_profiles(&r, error);
    if (good) {
        give_notices(&r);
        p->xml = document_write(doc, !for_saving);
        g_checksum_update(digest, (const guchar *)p->xml, -1);
        p->digest = platform_keep(p, g_checksum_get_string(digest));
    }
    for (change_kind kind = 0; kind < CHANGE_KINDS; kind++)
        g_ptr_array_unref(r.changes[kind]);
    return good;
}

static int by_name(const void *a, const void *b)
{
    return natural_compare(*(char *const *)a, *(char *const *)b);
}

GStrv platform_shipped(void)
{
    g_autofree char *path = data_path("platforms");
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    GPtrArray *names = g_ptr_array_new();

    for (const char *file; folder && (file = g_dir_read_name(folder));)
        if (g_str_has_suffix(file, ".xml"))
            g_ptr_array_add(names, g_strndup(file, strlen(file) - strlen(".xml")));
    g_ptr_array_sort(names, by_name);
    g_ptr_array_add(names, NULL);
    return (GStrv)g_ptr_array_free(names, FALSE);
}

static char *shipped_path(const char *name)
{
    g_autofree char *folder = data_path("platforms");

    return g_strdup_printf("%s/%s.xml", folder, name);
}

/* A file of that name comes first; a folder does not hide a shipped platform. */
static char *locate(const char *name, GError **error)
{
    bool exists = g_file_test(name, G_FILE_TEST_EXISTS);
    if (exists && !g_file_test(name, G_FILE_TEST_IS_DIR))
        return g_strdup(name);

    g_auto(GStrv) shipped = platform_shipped();
    nearest_name search = {.typed = name};
    for (char **known = shipped; *known; known++) {
        if (spells(name, strlen(name), *known))
            return shipped_path(*known);
        nearest_offer(&search, *known);
    }
    if (exists || strchr(name, '/'))
        return g_strdup(name);

    g_autofree char *hint = suggestion(&search);
    fault_set(
        error, FAULT_INPUT,
        "'%s' is neither a file nor a shipped platform%s; `collsim platform list` names those",
        name, hint);
    return NULL;
}

/* Takes over the path, which is NULL after an error. */
static platform *load(const char *name, char *found, bool for_saving, GError **error)
{
    g_autofree char *path = found;
    g_autofree char *text = path ? read_verbatim(path, PLATFORM_MAX_BYTES, error) : NULL;
    if (!text)
        return NULL;
    if (is_slurm_topology(text_normalise(text))) {
        g_autofree char *word = shell_word(path);

        fault_at(error, path, 0,
                 "is Slurm's topology, which gives no bandwidths or latencies; make a platform "
                 "from it, as in: collsim platform new %s --network hdr --cores 64 -o site.xml",
                 word);
        return NULL;
    }

    g_autoptr(platform) p = platform_new(name, path);
    return read_into(p, text, for_saving, error) ? g_steal_pointer(&p) : NULL;
}

platform *platform_load(const char *name, GError **error)
{
    return load(name, locate(name, error), false, error);
}

platform *platform_load_shipped(const char *name, GError **error)
{
    return load(name, shipped_path(name), false, error);
}

platform *platform_upgrade(const char *name, GError **error)
{
    return load(name, locate(name, error), true, error);
}

platform *platform_parse(const char *text, const char *path, GError **error)
{
    g_autoptr(platform) p = platform_new(path, path);

    return read_into(p, text, false, error) ? g_steal_pointer(&p) : NULL;
}
