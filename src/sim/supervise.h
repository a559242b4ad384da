/* Work in a child process, for which the parent answers if it dies or passes a limit. */
#ifndef SIM_SUPERVISE_H
#define SIM_SUPERVISE_H

#include "job/protocol.h"

/* The platform's XML is in memory, under the first name; the user knows it by the second. */
typedef struct {
    const char *loaded, *known;
} platform_paths;

/* Runs a task that loads the platform and gives answers of its own. */
void supervise_server(void (*task)(void), const platform_paths *paths);

/* Runs a cell within its limits, with its plugins loaded. Exactly one whole answer goes
 * to standard output, whatever becomes of the child. */
void supervise_cell(void (*task)(const void *), const void *cell, cell_limits limits,
                    plugin_code_list packed, const platform_paths *paths);

#endif
