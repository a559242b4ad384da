#include "base/install_paths.h"

#include "config.h"

#include <glib.h>

/* An installed tree may have been moved, so everything is found from the program's own path. */
static char *program_folder(void)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    return g_path_get_dirname(program ? program : ".");
}

/* Meson marks the top of a build tree; the programs lie a few folders below it. */
static char *build_tree(void)
{
    g_autofree char *folder = program_folder();

    for (int up = 0; up < 4; up++) {
        char *parent = g_path_get_dirname(folder);
        g_autofree char *mark = g_build_filename(parent, "meson-private", NULL);
        g_autofree char *ours = g_build_filename(parent, "src", "base", "config.h", NULL);

        g_free(folder);
        folder = parent;
        if (g_file_test(mark, G_FILE_TEST_IS_DIR) && g_file_test(ours, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&folder);
    }
    return NULL;
}

static char *installed(const char *from_bindir, const char *name)
{
    g_autofree char *bindir = program_folder();
    g_autofree char *relative = g_build_filename(from_bindir, name, NULL);
    return g_canonicalize_filename(relative, bindir);
}

char *data_path(const char *folder)
{
    g_autofree char *build = build_tree();
    return build ? g_build_filename(SOURCE_DIR, folder, NULL) : installed(BINDIR_TO_DATA, folder);
}

char *helper_path(const char *folder, const char *name)
{
    g_autofree char *build = build_tree();
    return build ? g_build_filename(build, "src", folder, name, NULL)
                 : installed(BINDIR_TO_LIBEXEC, name);
}

char *headers_path(void)
{
    g_autofree char *build = build_tree();
    return build ? g_build_filename(SOURCE_DIR, "src", "include", NULL)
                 : installed(BINDIR_TO_HEADERS, ".");
}
