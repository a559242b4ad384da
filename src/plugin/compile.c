#include "plugin/compile.h"

#include "base/children.h"
#include "base/install_paths.h"
#include "base/interrupts.h"
#include "base/overwrite.h"

#include <glib/gstdio.h>

/* Compiled with the user's file, to export the bounds of its descriptors' section. The symbols are
 * weak, since a file without descriptors has no such section. */
static const char bounds[] =
    "extern const void *const __start_collsim_algorithms[]\n"
    "    __attribute__((weak, visibility(\"hidden\")));\n"
    "extern const void *const __stop_collsim_algorithms[]\n"
    "    __attribute__((weak, visibility(\"hidden\")));\n"
    "__attribute__((visibility(\"default\"))) const void *const " PLUGIN_BOUNDS "[] = {\n"
    "    __start_collsim_algorithms, __stop_collsim_algorithms};\n";

static char **compiler_command(const char *path, const char *object, GError **error)
{
    const char *named = g_getenv("CC");
    g_auto(GStrv) compiler = NULL;

    if (!g_shell_parse_argv(named && *named ? named : "cc", NULL, &compiler, NULL)) {
        fault_set(error, FAULT_INPUT, "$CC is not a valid command: '%s'", named);
        return NULL;
    }

    /* A compiler would take a name that starts with - or @ for options. */
    g_autofree char *source = g_strconcat(strchr("-@", *path) ? "./" : "", path, NULL);
    g_autofree char *headers = headers_path();
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_addv(words, (const char **)compiler);
    g_strv_builder_add_many(words, "-std=gnu11", "-O1", "-Wall",
                            "-Werror=implicit-function-declaration", "-fPIC", "-fvisibility=hidden",
                            "-shared", "-s", "-I", headers, "-o", object, "-x", "c", source, "-",
                            "-lm", NULL);
    return g_strv_builder_end(words);
}

static bool compile_to(const char *path, const char *object, char **warnings, GError **error)
{
    g_auto(GStrv) argv = compiler_command(path, object, error);
    g_auto(child_result) done = {0};
    g_autoptr(GError) cause = NULL;

    if (!argv)
        return false;
    if (!child_run((const char *const *)argv, bounds, &done, &cause))
        return fault_at(error, path, 0, "cannot start the C compiler '%s'; install it, or set $CC",
                        argv[0]);
    if (done.status != 0 || !g_file_test(object, G_FILE_TEST_IS_REGULAR))
        return fault_at(error, path, 0, "does not compile with %s:\n%s", argv[0], done.messages);
    *warnings = g_steal_pointer(&done.messages);
    return true;
}

static GBytes *compile_in_tmpdir(const char *path, char **warnings, GError **error)
{
    g_autofree char *folder = g_dir_make_tmp("collsim-XXXXXX", error);
    if (!folder)
        return NULL;

    g_autofree char *object = g_build_filename(folder, "plugin.so", NULL);
    char *code = NULL;
    gsize length = 0;
    bool compiled = compile_to(path, object, warnings, error) &&
                    g_file_get_contents(object, &code, &length, error);
    g_unlink(object);
    g_rmdir(folder);
    return compiled ? g_bytes_new_take(code, length) : NULL;
}

GBytes *plugin_compile(const char *path, char **warnings, GError **error)
{
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        fault_at(error, path, 0, "%s; --plugin takes a C file",
                 g_file_test(path, G_FILE_TEST_EXISTS) ? "not a file" : "no such file");
        return NULL;
    }
    if (!protect_input(path, error))
        return NULL;

    /* Ctrl-C is put off until the compiler ends. It is quick, and would leave temporary files if
     * killed. */
    sigset_t before = interrupts_block();
    GBytes *code = compile_in_tmpdir(path, warnings, error);
    interrupts_unblock(before);
    return code;
}
