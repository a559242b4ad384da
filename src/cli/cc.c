/* collsim cc: the C compiler, with what SMPI and the interposer need. */
#include "base/config.h"
#include "base/files.h"
#include "base/format.h"
#include "base/install_paths.h"
#include "cli/commands.h"
#include "cli/terminal.h"
#include "mpi/pmpi/outcome.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

enum {
    MAX_OPTIONS_FILE_BYTES = 1 << 20
};

static void show_help(void)
{
    puts("Usage:\n  collsim cc [COMPILER OPTION...] FILE...\n");
    say("Compiles and links an unchanged MPI program for 'collsim run' or smpirun, so that its "
        "collectives run by collsim's algorithms. It takes the options of cc, and may be a "
        "Makefile's CC. With -show it prints the command instead.");
    puts("\nExample:\n  collsim cc -O2 -o cg examples/cg.c");
}

/* Whether the compiler will link. Queries such as --version and -v have no input file. */
static bool will_link(char **arguments)
{
    static const char *const no_link[] = {"-c", "-S", "-E", "-M", "-MM", "-fsyntax-only", NULL};
    bool has_input = false;

    for (; *arguments; arguments++) {
        if (g_strv_contains(no_link, *arguments))
            return false;
        has_input |=
            **arguments != '-' || strcmp(*arguments, "-") == 0 || strcmp(*arguments, "-show") == 0;
    }
    return has_input;
}

/* SMPI's MPI_ symbols are weak, so --as-needed would drop the interposer. --wrap renames the MPI
 * calls, so that they reach the interposer even where the loader searches libsimgrid first. */
static bool add_interposer(GStrvBuilder *command_line, GError **error)
{
    g_autofree char *library = helper_path("mpi/pmpi", SMPI_INTERPOSER);
    g_autofree char *folder = g_path_get_dirname(library);
    g_autofree char *path = helper_path("mpi/pmpi", "wrap.options");
    g_autofree char *wraps = read_text(path, MAX_OPTIONS_FILE_BYTES, error);

    if (!wraps)
        return false;

    g_autofree char *wrapping =
        g_strconcat("-Wl,", g_strdelimit(g_strchomp(wraps), "\n", ','), NULL);
    g_strv_builder_add_many(command_line, "-shared", "-Wl,-z,defs", wrapping, "-Xlinker", "-rpath",
                            "-Xlinker", folder, "-Wl,--push-state,--no-as-needed", library,
                            SIMGRID_LIBRARY, "-Wl,--pop-state", NULL);
    return true;
}

static void print_command(char **command_line)
{
    for (; *command_line; command_line++) {
        g_autofree char *word = shell_word(*command_line);
        printf("%s%c", word, command_line[1] ? ' ' : '\n');
    }
}

bool command_cc(char **words, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autofree char *headers = headers_path();
    bool links = will_link(words + 1);

    if (!words[1])
        return fault_set(error, FAULT_INPUT, "a file is missing; see 'collsim cc --help'");
    if (!words[2] && (strcmp(words[1], "--help") == 0 || strcmp(words[1], "-h") == 0)) {
        show_help();
        return true;
    }
    g_strv_builder_add_many(builder, "cc", "-I" SMPI_HEADERS, "-include",
                            SMPI_HEADERS "/smpi_helpers.h", NULL);
    if (links && !add_interposer(builder, error))
        return false;
    for (char **word = words + 1; *word; word++)
        if (strcmp(*word, "-show") != 0)
            g_strv_builder_add(builder, *word);
    g_strv_builder_add_many(builder, "-I", headers, "-fPIC", links ? "-lm" : NULL, NULL);

    g_auto(GStrv) command_line = g_strv_builder_end(builder);
    if (g_strv_contains((const char *const *)words, "-show")) {
        print_command(command_line);
        return true;
    }
    signal(SIGPIPE, SIG_DFL);
    execvp(command_line[0], command_line);
    return fault_set(error, FAULT_RUN, "cannot start cc: %s", g_strerror(errno));
}
