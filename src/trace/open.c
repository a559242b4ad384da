/* From the path that a user gives to the files of a trace and their format. */
#include "base/words.h"
#include "trace/lines.h"
#include "trace/numbers.h"
#include "trace/sources.h"

#include <dirent.h>
#include <errno.h>

typedef enum {
    HOLDS_NOTHING,
    HOLDS_OTHER,
    HOLDS_INDEX,
    HOLDS_SIMGRID,
    HOLDS_NATIVE,
    HOLDS_OTF2
} content;

typedef struct {
    trace_sources sources;
    content format;
    GPtrArray *skipped; /* names of a folder's other files */
} search;

/* An entry of an index is relative to the index, or else to the current folder. NULL: not there. */
static char *locate(const char *index, const char *entry)
{
    g_autofree char *folder = g_path_get_dirname(index);
    g_autofree char *beside = g_build_filename(folder, entry, NULL);

    if (!g_path_is_absolute(entry) && strcmp(folder, ".") != 0 &&
        g_file_test(beside, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&beside);
    return g_file_test(entry, G_FILE_TEST_EXISTS) ? g_strdup(entry) : NULL;
}

/* Judges a file by its first line. */
static bool detect_format(const char *path, content *holds, GError **error)
{
    g_autoptr(lines) in = lines_open(path, error);

    *holds = HOLDS_NOTHING;
    if (!in || !lines_next(in))
        return in && !in->failed;

    int64_t rank;
    const char *after_rank = scan_integer(in->text, &rank);
    g_autofree char *entry = locate(path, in->text);
    if (spells(in->text, strcspn(in->text, " \t"), "collsim-trace"))
        *holds = HOLDS_NATIVE;
    else if (entry)
        *holds = HOLDS_INDEX;
    else if (after_rank && g_ascii_isspace(*after_rank))
        *holds = HOLDS_SIMGRID;
    else
        *holds = HOLDS_OTHER;
    return true;
}

static bool read_index(search *s, GError **error)
{
    const char *path = s->sources.path;
    g_autoptr(lines) in = lines_open(path, error);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);

    if (!in)
        return false;
    s->format = HOLDS_SIMGRID;
    s->sources.first = 1;
    while (lines_next(in)) {
        char *file = locate(path, in->text);
        if (!file && s->sources.listed == 0)
            return lines_fail(
                in,
                "'%.200s' does not start a trace; expected 'collsim-trace 2', SimGrid's 'RANK "
                "ACTION ...', or the name of a file beside this one or in the current folder",
                in->text);
        if (!file)
            return lines_fail(in,
                              "there is no file '%.200s' beside the index or in the current "
                              "folder",
                              in->text);

        /* SimGrid's users list a shared file once for each rank. */
        if (g_hash_table_contains(seen, file)) {
            g_free(file);
        } else {
            g_hash_table_add(seen, file);
            g_ptr_array_add(s->sources.files, file);
        }
        if (++s->sources.listed > TRACE_MAX_RANKS)
            return lines_fail(in, "the index exceeds the limit of %d ranks", TRACE_MAX_RANKS);
    }
    return !in->failed;
}

static bool add_if_trace(search *s, const char *name, GError **error)
{
    g_autofree char *path = g_build_filename(s->sources.path, name, NULL);
    content holds;

    if (name[0] == '.' || g_file_test(path, G_FILE_TEST_IS_DIR))
        return true;
    if (!detect_format(path, &holds, error))
        return false;
    if (holds == HOLDS_INDEX)
        return true;
    if (holds == HOLDS_OTHER) {
        g_ptr_array_add(s->skipped, g_strdup(name));
        return true;
    }
    if (holds == HOLDS_NOTHING)
        return fault_at(error, path, 0,
                        "is empty, so the trace is cut short; record it again, or "
                        "remove the file if it is no part of the trace");
    if (s->format != HOLDS_NOTHING && holds != s->format)
        return fault_at(error, s->sources.path, 0, "holds traces of two formats; name one of them");
    s->format = holds;
    g_ptr_array_add(s->sources.files, g_steal_pointer(&path));
    return true;
}

static bool is_anchor(const char *name)
{
    return g_pattern_match_simple("*.otf2", name);
}

static bool read_folder(search *s, GError **error)
{
    struct dirent **entries;
    int count = scandir(s->sources.path, &entries, NULL, versionsort);
    bool good = true;

    if (count < 0)
        return fault_at(error, s->sources.path, 0, "cannot be read: %s", g_strerror(errno));
    for (int i = 0; i < count; i++) {
        if (is_anchor(entries[i]->d_name)) {
            s->format = HOLDS_OTF2;
            g_ptr_array_add(s->sources.files,
                            g_build_filename(s->sources.path, entries[i]->d_name, NULL));
        }
    }
    if (s->sources.files->len > 1)
        good = fault_at(error, s->sources.path, 0, "holds several OTF2 archives; name one of them");
    for (int i = 0; i < count; i++) {
        good = good && (s->format == HOLDS_OTF2 || add_if_trace(s, entries[i]->d_name, error));
        free(entries[i]);
    }
    free(entries);
    if (good && s->format == HOLDS_NOTHING)
        return fault_at(error, s->sources.path, 0,
                        "the folder holds no trace; name an index, or the folder with the ranks' "
                        "files");
    return good;
}

static bool find_sources(search *s, GError **error)
{
    const char *path = s->sources.path;

    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return read_folder(s, error);

    g_ptr_array_add(s->sources.files, g_strdup(path));
    if (is_anchor(path) && g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        s->format = HOLDS_OTF2;
        return true;
    }
    if (!detect_format(path, &s->format, error))
        return false;
    if (s->format == HOLDS_NOTHING)
        return fault_at(error, path, 0, "the trace is empty; record it again");
    return (s->format != HOLDS_INDEX && s->format != HOLDS_OTHER) || read_index(s, error);
}

static trace *read_sources(const search *s, const trace_options *options, GError **error)
{
    if (s->format == HOLDS_SIMGRID)
        return simgrid_read(&s->sources, options, error);

    trace *t = s->format == HOLDS_OTF2 ? otf2_read(&s->sources, options, error)
                                       : native_read(&s->sources, error);
    if (t && (options->counts != COUNTS_DETECT || options->syntax != SYNTAX_DETECT ||
              options->derived_size || options->answers[QUESTION_COMPLETION]))
        store_note(t,
                   "--counts, --syntax, --derived-size and --completion are for SimGrid's traces, "
                   "and change nothing here");
    return t;
}

trace *trace_open(const char *path, const trace_options *options, GError **error)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new_null_terminated(1, g_free, true);
    g_autoptr(GPtrArray) skipped = g_ptr_array_new_with_free_func(g_free);
    search s = {.sources = {.path = path, .files = files}, .skipped = skipped};

    if (!find_sources(&s, error))
        return NULL;

    g_autoptr(trace) t = read_sources(&s, options ? options : &(trace_options){0}, error);
    if (!t)
        return NULL;
    if (t->events == 0) {
        fault_at(error, path, 0, "the trace is empty: no rank computes or communicates");
        return NULL;
    }
    if (skipped->len)
        store_note(t, "files in %s that are not traces were skipped: %s%s", path,
                   (const char *)skipped->pdata[0], skipped->len > 1 ? " and others" : "");
    return store_seal(t, error) ? g_steal_pointer(&t) : NULL;
}
