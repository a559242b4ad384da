#include "study/run/trace_target.h"

#include "base/files.h"
#include "base/overwrite.h"
#include "mpi/pmpi/folder.h"

#include <zlib.h>

bool protect_program_inputs(char **words, GError **error)
{
    for (; *words; words++) {
        const char *equals = strchr(*words, '='); /* as in --input=FILE */

        if (!protect_input(*words, error) || (equals && !protect_input(equals + 1, error)))
            return false;
    }
    return protect_input("/dev/stdin", error);
}

static bool is_packed_trace(const char *path)
{
    gzFile file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? gzopen(path, "rbe") : NULL;
    char start[sizeof TRACE_START] = "";

    if (file) {
        gzread(file, start, sizeof start - 1);
        gzclose(file);
    }
    return strcmp(start, TRACE_START) == 0;
}

bool trace_target_check(const char *path, GError **error)
{
    problem why;

    if (!*path || g_str_has_suffix(path, "/"))
        return fault_set(error, FAULT_INPUT, "a trace is one file, but '%s' is not a file's name",
                         path);
    if (!g_file_test(path, G_FILE_TEST_IS_DIR) && !check_writable(path, error))
        return false;
    return folder_may_replace(path, &why) || is_packed_trace(path) || fault_from(error, &why);
}
