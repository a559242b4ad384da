#include "base/config.h"
#include "base/interrupts.h"
#include "base/lookalikes.h"
#include "base/words.h"
#include "cli/commands.h"
#include "cli/terminal.h"

#include <errno.h>
#include <jansson.h>
#include <stdio.h>

static const command top_commands[] = {
    {"compare", "time a collective's algorithms on a platform, and find the fastest",
     command_compare},
    {"tune", "find the best algorithms for a machine, as rules for Open MPI, MPICH or collsim",
     command_tune},
    {"list", "list the algorithms, with their parameters, restrictions and costs", command_list},
    {"explain", "show an algorithm round by round, and where its time comes from", command_explain},
    {"check", "prove that algorithms deliver the right data and cannot deadlock", command_check},
    {"record", "record a trace of a program's MPI calls on a real MPI", command_record},
    {"replay", "predict a recorded program's time on a platform, with any algorithms",
     command_replay},
    {"trace", "summarise, check or convert a trace", command_trace},
    {"cc", "compile an MPI program in C for 'collsim run'", command_cc},
    {"c++", "compile one in C++", command_cxx},
    {"fc", "compile one in Fortran", command_fc},
    {"run", "run a program on a simulated machine, with one rank count or several", command_run},
    {"hpl", "predict HPL's Gflop/s for every choice in an HPL.dat, and find the best", command_hpl},
    {"matmul", "compare SUMMA and Cannon over process grids, block sizes and broadcasts",
     command_matmul},
    {"platform", "list, describe, write or upgrade platforms, the files that describe machines",
     command_platform},
    {"measure", "run the benchmarks that 'collsim calibrate' needs on a real machine",
     command_measure},
    {"calibrate", "write a platform that fits benchmarks of a real machine", command_calibrate},
    {"validate", "compare a platform's predictions with measurements", command_validate},
    {"report", "make a page or a chart from a saved result, or compare two results",
     command_report},
    {0},
};

static void list_commands(const char *caller, const command *commands)
{
    printf("Usage:\n  %s COMMAND [OPTION...]\n\n", caller);
    if (commands == top_commands) {
        say("collsim predicts how long MPI collectives and programs take on a machine that you "
            "describe, and which algorithms and process grids are fastest there.");
        putchar('\n');
    }
    puts("Commands:");
    for (const command *c = commands; c->name; c++)
        printf("  %-10s %s\n", c->name, c->summary);
    printf("\n'%s COMMAND --help' gives a command's options and an example.\n", caller);
}

bool dispatch(const char *caller, const command *commands, char **words, GError **error)
{
    const char *name = words[1];

    if (!name)
        return fault_set(error, FAULT_INPUT, "a command is missing; '%s --help' lists them",
                         caller);
    if (strcmp(name, "help") == 0 && words[2]) {
        g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
        g_strv_builder_addv(builder, (const char **)words + 1);
        g_strv_builder_add(builder, "--help");

        g_auto(GStrv) asked = g_strv_builder_end(builder);
        return dispatch(caller, commands, asked, error);
    }
    if (g_strv_contains((const char *const[]){"--help", "-h", "help", NULL}, name)) {
        list_commands(caller, commands);
        return true;
    }

    nearest_name nearest = {.typed = name};
    for (const command *c = commands; c->name; c++) {
        if (spells(name, strlen(name), c->name)) {
            g_autofree char *whole = g_strjoin(" ", caller, c->name, NULL);
            g_set_prgname(whole);
            return c->run(words + 1, error);
        }
        nearest_offer(&nearest, c->name);
    }
    if (nearest.best)
        return fault_set(error, FAULT_INPUT, "there is no command '%s'; did you mean %s?", name,
                         nearest.best);
    return fault_set(error, FAULT_INPUT, "there is no command '%s'; '%s --help' lists them", name,
                     caller);
}

/* collsim-cc, collsim-c++ and collsim-fc are links to this program, for build systems that want a
 * compiler to be one word. */
static command_function *compiler_called(const char *path)
{
    g_autofree char *name = g_path_get_basename(path);

    return strcmp(name, "collsim-cc") == 0    ? command_cc
           : strcmp(name, "collsim-c++") == 0 ? command_cxx
           : strcmp(name, "collsim-fc") == 0  ? command_fc
                                              : NULL;
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    command_function *compiler = compiler_called(argv[0]);

    interrupts_handle();
    json_set_alloc_funcs(g_malloc, g_free); /* or Jansson would drop what it has no memory for */
    if (compiler)
        compiler(argv, &error);
    else if (argc == 2 && strcmp(argv[1], "--version") == 0)
        puts("collsim " COLLSIM_VERSION " (SimGrid " SIMGRID_RELEASE ")");
    else
        dispatch("collsim", top_commands, argv, &error);

    /* EPIPE is no error: the reader, such as head, has stopped early. */
    if ((fflush(stdout) != 0 || ferror(stdout)) && errno != EPIPE && !error)
        fault_set(&error, FAULT_RUN, "cannot write the result: %s", g_strerror(errno));
    if (!error)
        return 0;

    int status = error->domain == COLLSIM_ERROR ? error->code : FAULT_INPUT;
    g_autofree char *hint = lookalike_hint_for_message(status == FAULT_INPUT ? error->message : "");
    diagnose("error", "%s%s", error->message, hint);
    return status;
}
