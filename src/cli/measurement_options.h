/* The options of the commands that read measurements. */
#ifndef CLI_MEASUREMENT_OPTIONS_H
#define CLI_MEASUREMENT_OPTIONS_H

#include "calibrate/measurements.h"

/* What the user says of the benchmarks' job, as typed. */
typedef struct {
    char *ranks;
    char **algorithms, **collectives;
} job_options;

// clang-format off
/* GOptionEntry rows that fill a `measurements` and a `job_options`. */
#define MEASUREMENT_ENTRIES(into, typed)                                                           \
    {"ranks", 0, 0, G_OPTION_ARG_FILENAME, &(typed).ranks,                                         \
     "How many ranks a benchmark had, if its output does not say", "N"},                                    \
    {"algorithm", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &(typed).algorithms,                          \
     "What the collectives ran, in all files or in one (default: the library's choice)",           \
     "[FILE=]NAME"},                                                                               \
    {"collective", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &(typed).collectives,                        \
     "What nccl-tests timed, where a log does not tell", "[FILE=]NAME"},                           \
    {"allow-wrong", 0, 0, G_OPTION_ARG_NONE, &(into).allow_wrong,                                  \
     "Use logs of nccl-tests that failed their data check", NULL},                                 \
    {"columns", 0, 0, G_OPTION_ARG_FILENAME, &(into).columns,                                      \
     "Column names for a table without a heading, such as bytes,time_us", "NAMES"},                   \
    {"between-nodes", 0, 0, G_OPTION_ARG_NONE, &(into).between_nodes,                              \
     "The benchmarks ran between nodes, however fast they look", NULL}
// clang-format on

/* Also takes the value of --ranks-per-node, or 0. */
bool read_job_options(stated_job *job, const job_options *typed, int64_t ranks_per_node,
                      GError **error);

/* Appends the options that were given, as a shell would take them, with files by their names. */
void spell_measurement_options(GString *command, const measurements *m);

#endif
