/* The options of the commands that read measurements. */
#ifndef CLI_MEASUREMENT_OPTIONS_H
#define CLI_MEASUREMENT_OPTIONS_H

// clang-format off
/* GOptionEntry rows that fill in what the user says of a `measurements`. */
#define MEASUREMENT_ENTRIES(into)                                                                  \
    {"columns", 0, 0, G_OPTION_ARG_FILENAME, &(into).columns,                                      \
     "The heading of tables that have no clear one, as bytes,time_us", "NAMES"},                   \
    {"between-nodes", 0, 0, G_OPTION_ARG_NONE, &(into).between_nodes,                              \
     "A ping-pong as quick as shared memory did cross the network", NULL}
// clang-format on

#endif
