/* An entry has two lines: a checksum over its key and result, and the result. */
#include "job/cache.h"

#include "base/codec.h"
#include "base/files.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <time.h>
#include <utime.h>

enum {
    MAX_BYTES = 1 << 30,
    SWEEP_SECONDS = 24 * 3600,
    ABANDONED_SECONDS = 3600 /* the age of a temporary file that nobody is still writing */
};

typedef struct {
    char *path;
    time_t used;
    int64_t bytes;
} cache_file;

PLAIN_LIST(cache_file_list, cache_file)

cache cache_open(const char *simulator)
{
    const char *top =
        keep_block(g_build_filename(g_get_user_cache_dir(), "collsim", "cells-1", NULL));
    return (cache){top, keep_block(g_build_filename(top, simulator, NULL)), false};
}

static char *entry_for(const char *key, const char *result)
{
    g_autofree char *both = g_strconcat(key, result, NULL);
    g_autofree char *checksum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, both, -1);

    return g_strconcat(checksum, "\n", result, NULL);
}

bool cache_get(const cache *c, const char *key, job_result *result)
{
    g_autofree char *path = g_build_filename(c->folder, key, NULL);
    g_autofree char *entry = NULL;

    if (!g_file_get_contents(path, &entry, NULL, NULL) || !strchr(entry, '\n'))
        return false;

    const char *text = strchr(entry, '\n') + 1;
    g_autofree char *expected = entry_for(key, text);
    return strcmp(entry, expected) == 0 &&
           record_from_text(job_result_type(), text, strlen(text), result, NULL);
}

/* Lists a folder's entries, and removes its abandoned temporary files, whose names have a dot. */
static void list_files(const char *folder, cache_file_list *files)
{
    g_autoptr(GDir) names = g_dir_open(folder, 0, NULL);

    for (const char *name; names && (name = g_dir_read_name(names));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        GStatBuf file;

        if (g_lstat(path, &file) != 0)
            continue;
        if (S_ISDIR(file.st_mode)) {
            list_files(path, files);
            g_rmdir(path); /* if it is empty */
        } else if (!strchr(name, '.')) {
            APPEND(*files, {keep_block(g_steal_pointer(&path)), MAX(file.st_atime, file.st_mtime),
                            MAX(file.st_size, file.st_blocks * 512)});
        } else if (time(NULL) - file.st_mtime > ABANDONED_SECONDS) {
            g_unlink(path);
        }
    }
}

static int latest_first(const void *a, const void *b)
{
    const cache_file *x = a, *y = b;
    return (x->used < y->used) - (x->used > y->used);
}

static void sweep(const char *top)
{
    cache_file_list files = {0};
    int64_t bytes = 0;

    g_utime(top, NULL);
    list_files(top, &files);
    SORT(files, latest_first);
    FOR_EACH (file, files) {
        bytes += file->bytes;
        if (bytes > MAX_BYTES)
            g_unlink(file->path);
    }
}

/* The top folder's date is that of the last sweep. Making a new simulator's folder resets that date
 * too, so a sweep is due then as well. */
static bool sweep_is_due(const cache *c)
{
    GStatBuf top;

    return g_stat(c->top, &top) == 0 && (time(NULL) - top.st_mtime > SWEEP_SECONDS ||
                                         !g_file_test(c->folder, G_FILE_TEST_IS_DIR));
}

bool cache_put(cache *c, const char *key, const job_result *result, GError **error)
{
    g_autofree char *path = g_build_filename(c->folder, key, NULL);
    g_autofree char *text = record_to_line(job_result_type(), result);
    g_autofree char *entry = entry_for(key, text);

    if (!c->written && sweep_is_due(c))
        sweep(c->top);
    c->written = true;
    if (g_mkdir_with_parents(c->folder, 0700) != 0)
        return fault_at(error, c->folder, 0, "cannot be made: %s", g_strerror(errno));
    return write_whole(path, entry, strlen(entry), error);
}
