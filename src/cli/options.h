/* The options that commands share. They are defined here alone, so they mean the same. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "cli/parser.h"
#include "cli/values.h"
#include "study/cells/cell.h"
#include "trace/trace.h"

/* The shared options that a command takes. */
enum {
    TAKES_FORMATS = 1 << 0,   /* --json, --csv */
    TAKES_REPORT = 1 << 1,    /* --report, --chart */
    TAKES_PLATFORM = 1 << 2,  /* -p, which is then required */
    TAKES_PLACEMENT = 1 << 3, /* --ranks-per-node and its kin, --no-local-cost */
    TAKES_JOBS = 1 << 4,      /* -j, --no-cache, the limits, --slurm and its kin */
    TAKES_READING = 1 << 5,   /* --counts, --syntax */
    /* -p may be left out, and then setup.platforms is NULL */
    TAKES_NO_PLATFORM = 1 << 6,
    TAKES_WHY = 1 << 7, /* --why, --timeline */
    /* --plugin; its algorithms must be vetted (study/plugin_verify.h) before they are used */
    TAKES_PLUGINS = 1 << 8,
    TAKES_STUDY = TAKES_FORMATS | TAKES_REPORT | TAKES_PLATFORM | TAKES_PLACEMENT | TAKES_JOBS
};

#define CHART_HELP "The chart that a picture shows (default: the first)"

typedef struct {
    char **arguments;
    int count;
    gboolean json, csv;
    char *report, *chart;
    char *command; /* that asks the same question again */
    setup setup;   /* with the platforms loaded, and their notices and warnings told */
    trace_options reading;
    parsed words;
} options;

/* Reads a command's words, with its `own` options (or NULL) besides, as parse_words() does. The
 * texts of all of them last until options_clear(). */
bool options_parse(options *o, const usage *u, const GOptionEntry *own, char **words,
                   GError **error);
void options_clear(options *o);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(options, options_clear)

/* Fails if writing `output`, which may be NULL, would replace a platform or the hostfile. */
bool options_spare_inputs(const options *o, const char *output, GError **error);

/* Tells its notices and warnings. */
void tell_platform(const platform *p);

#endif
