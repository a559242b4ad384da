/* The worker's children, and the answers that it gives for one that crashes or exceeds a limit. */
#ifndef SIM_SUPERVISE_H
#define SIM_SUPERVISE_H

#include "job/protocol.h"

#include <glib.h>

/* SimGrid reads the platform from a file in memory, whose path must not appear in messages. */
typedef struct {
    const char *in_memory, *shown;
} platform_paths;

/* Runs the child that loads the platform and serves cells. Returns what it wrote to `output`. */
GBytes *supervise_server(void (*serve)(const void *unused, int output),
                         const platform_paths *paths);

/* Runs a cell within its limits; `run` gets the request. Exactly one whole answer goes to standard
 * output, whatever becomes of the child. */
void supervise_cell(void (*run)(const void *request, int output), const worker_request *request,
                    const platform_paths *paths);

#endif
