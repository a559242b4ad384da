/* collsim cc, c++ and fc: the compilers, with what SMPI and the interposer need. */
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

typedef struct {
    const char *command, *name, *compiler, *variable, *example;
    const char *suffixes; /* of its sources, as a regular expression */
} language;

static const language C = {"cc", "C", "cc", "CC", "-o cg examples/cg.c", "\\.c$"};
static const language CXX = {
    "c++", "C++", "c++", "CXX", "-fopenmp -o app app.cpp", "\\.(cc|cpp|cxx|c\\+\\+|C|CPP)$"};
static const language FORTRAN = {"fc",
                                 "Fortran",
                                 "gfortran",
                                 "FC",
                                 "-o heat examples/heat.f90",
                                 "(?i)\\.f(or|tn|pp|9[05]|0[38])?$"};

static void show_help(const language *l)
{
    printf("Usage:\n  collsim %s [COMPILER OPTION...] FILE...\n\n", l->command);
    say("Compiles and links an MPI program in %s for 'collsim run' or smpirun. The source needs no "
        "changes, and its collectives then run by collsim's algorithms. It takes the options of "
        "%s. For Make or CMake, use the one word collsim-%s as %s. With -show, it prints the "
        "compiler's command instead of running it.",
        l->name, l->compiler, l->command, l->variable);
    printf("\nExample:\n  collsim %s -O2 %s\n", l->command, l->example);
}

static bool has(char **arguments, const char *option)
{
    return g_strv_contains((const char *const *)arguments, option);
}

static bool is_source(const char *argument, const language *l)
{
    return *argument != '-' && g_regex_match_simple(l->suffixes, argument, G_REGEX_RAW, 0);
}

/* Each of GCC's drivers compiles a file in the language that its name says. */
static bool involves(const language *l, const language *driver, char **arguments)
{
    for (; *arguments; arguments++)
        if (is_source(*arguments, l))
            return true;
    return l == driver;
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

/* Ours and SMPI's come first, before those of any real MPI that the program's options name. */
static void add_mpi_headers(GStrvBuilder *command_line)
{
    g_autofree char *header = helper_path("mpi/smpi", "mpi.h");
    g_autofree char *folder = g_path_get_dirname(header);

    g_strv_builder_add_many(command_line, "-I", folder, "-I" SMPI_HEADERS, NULL);
}

static void add_support(GStrvBuilder *command_line)
{
    g_autofree char *archive = helper_path("mpi/smpi", "libcollsim-program.a");
    g_strv_builder_add(command_line, archive);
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
    add_support(command_line); /* CMake keeps a library's first place, and it needs these two */
    g_strv_builder_add_many(command_line, wrapping, "-Xlinker", "-rpath", "-Xlinker", folder,
                            "-Wl,--push-state,--no-as-needed", library, SIMGRID_LIBRARY,
                            "-Wl,--pop-state", NULL);
    return true;
}

/* SMPI loads a copy of the program for each rank, and looks up its main(). GCC's "unique" symbols,
 * such as a template's static variables, would be one for all the copies. */
static void add_compiling(GStrvBuilder *command_line, const language *driver, char **arguments)
{
    g_autofree char *headers = headers_path();

    g_strv_builder_add_many(command_line, "-I", headers, "-fPIC", "-fno-semantic-interposition",
                            "-fvisibility=default", NULL);
    if (involves(&CXX, driver, arguments))
        g_strv_builder_add(command_line, "-fno-gnu-unique");
    if (driver == &FORTRAN) /* mpif.h declares no interfaces */
        g_strv_builder_add(command_line, "-fallow-argument-mismatch");
}

/* A program is a shared object that also has an executable's start-up code and interpreter, so
 * that the tools which a build makes for itself can be run. */
static void add_linking(GStrvBuilder *command_line, const language *driver, char **arguments)
{
    if (!has(arguments, "-shared"))
        g_strv_builder_add_many(command_line, "-pie",
                                "-Wl,-shared,-z,defs,--undefined=collsim_interpreter", NULL);
    add_support(command_line);
    if (driver != &CXX && involves(&CXX, driver, arguments))
        g_strv_builder_add(command_line, "-lstdc++");
    if (involves(&FORTRAN, driver, arguments) || has(arguments, "-lgfortran"))
        g_strv_builder_add(command_line, "-lgfortran"); /* after the archive, which needs it */
    g_strv_builder_add(command_line, "-lm");
}

static GStrv command_line_for(const language *driver, char **arguments, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    bool links = will_link(arguments);

    g_strv_builder_add(builder, driver->compiler);
    add_mpi_headers(builder);
    if (links && !add_interposer(builder, error))
        return NULL;
    for (char **word = arguments; *word; word++)
        if (strcmp(*word, "-show") != 0)
            g_strv_builder_add(builder, *word);
    add_compiling(builder, driver, arguments);
    if (links && has(arguments, "-x"))
        g_strv_builder_add_many(builder, "-x", "none", NULL);
    if (links)
        add_linking(builder, driver, arguments);
    return g_strv_builder_end(builder);
}

static void print_command(char **command_line)
{
    for (; *command_line; command_line++) {
        g_autofree char *word = shell_word(*command_line);
        printf("%s%c", word, command_line[1] ? ' ' : '\n');
    }
}

static bool check_fortran_module(GError **error)
{
    g_autofree char *module = helper_path("mpi/smpi", "mpi.mod");

    return g_file_test(module, G_FILE_TEST_EXISTS) ||
           fault_set(error, FAULT_INPUT,
                     "this collsim was built without a Fortran compiler; install gfortran, and "
                     "build collsim again in a new folder");
}

static const char *source_with_mpi_f08(char **arguments)
{
    for (; *arguments; arguments++) {
        g_autofree char *text = NULL;

        if (is_source(*arguments, &FORTRAN) && g_file_get_contents(*arguments, &text, NULL, NULL) &&
            g_regex_match_simple("(?im)^[^!\n]*\\buse\\b[^!\n]*\\bmpi_f08\\b", text, G_REGEX_RAW,
                                 0))
            return *arguments;
    }
    return NULL;
}

/* The compiler is tried, since the preprocessor may leave the statement out. */
static bool compile_despite_mpi_f08(char **command_line, const char *source, GError **error)
{
    int status;

    if (!g_spawn_sync(NULL, command_line, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_CHILD_INHERITS_STDIN,
                      NULL, NULL, NULL, NULL, &status, error))
        return false;
    return status == 0 ||
           fault_at(error, source, 0,
                    "uses mpi_f08, which SMPI does not have. Build the program with a real MPI's "
                    "mpif90, record it with 'collsim record', and replay the trace; or change it "
                    "to 'use mpi'");
}

static bool compile(const language *driver, char **words, GError **error)
{
    char **arguments = words + 1;

    if (!*arguments)
        return fault_set(error, FAULT_INPUT, "a file is missing; see 'collsim %s --help'",
                         driver->command);
    if (!arguments[1] && (has(arguments, "--help") || has(arguments, "-h"))) {
        show_help(driver);
        return true;
    }
    if (involves(&FORTRAN, driver, arguments) && !check_fortran_module(error))
        return false;

    g_auto(GStrv) command_line = command_line_for(driver, arguments, error);
    if (!command_line)
        return false;
    if (has(arguments, "-show")) {
        print_command(command_line);
        return true;
    }
    signal(SIGPIPE, SIG_DFL);

    const char *doubtful = source_with_mpi_f08(arguments);
    if (doubtful)
        return compile_despite_mpi_f08(command_line, doubtful, error);
    execvp(command_line[0], command_line);
    return fault_set(error, FAULT_RUN, "cannot start %s: %s", driver->compiler, g_strerror(errno));
}

bool command_cc(char **words, GError **error)
{
    return compile(&C, words, error);
}

bool command_cxx(char **words, GError **error)
{
    return compile(&CXX, words, error);
}

bool command_fc(char **words, GError **error)
{
    return compile(&FORTRAN, words, error);
}
