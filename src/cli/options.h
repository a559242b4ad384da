/* The options that several commands share, defined once so that they mean the same in each. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "cli/parser.h"
#include "cli/values.h"
#include "study/setup.h"
#include "trace/trace.h"

/* The shared options that a command takes. */
enum {
    TAKES_FORMATS = 1 << 0,   /* --json, --csv */
    TAKES_REPORT = 1 << 1,    /* --report, --chart */
    TAKES_PLATFORM = 1 << 2,  /* -p, which is then required */
    TAKES_PLACEMENT = 1 << 3, /* --ranks-per-node, --hostfile, --placement and so on */
    TAKES_JOBS = 1 << 4,      /* -j, --no-cache, the limits and the Slurm options */
    TAKES_READING = 1 << 5,   /* --counts, --syntax and the others of trace_options */
    /* -p may be left out, and then setup.platforms is NULL */
    TAKES_NO_PLATFORM = 1 << 6,
    TAKES_WHY = 1 << 7, /* --why, --why-details, --timeline */
    /* --plugin; its algorithms must be verified (study/plugin_verify.h) before they are used */
    TAKES_PLUGINS = 1 << 8,
    /* --ranks-per-node may be a list, which is then in `ranks_per_node`, and not in the setup */
    TAKES_NODE_SWEEP = 1 << 9,
    TAKES_STUDY = TAKES_FORMATS | TAKES_REPORT | TAKES_PLATFORM | TAKES_PLACEMENT | TAKES_JOBS
};

#define CHART_HELP "Which chart goes into a .svg, .png or .pdf (default: the first)"

typedef struct {
    char **arguments;
    int count;
    gboolean json, csv;
    char *report, *chart;
    char *command; /* a command line that repeats this one */
    setup setup;   /* with the platforms loaded, and their notes and warnings printed */
    int64_t_list ranks_per_node;
    trace_options reading;
    command_line line;
} options;

/* Reads a command's words, with its `own` options (or NULL) besides, as command_line_parse() does.
 * Their values last until options_clear(). */
bool options_parse(options *o, const usage *u, const GOptionEntry *own, char **words,
                   GError **error);
void options_clear(options *o);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(options, options_clear)

/* Prints a platform's notes and warnings on standard error. */
void print_platform_notes(const platform *p);

#endif
