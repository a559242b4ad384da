/* Users' own algorithms, added to the catalogue of this process.
 *
 * A plugin is known by its compiled code, which a cell carries. So whatever went into it, headers
 * included, is part of the cell's key, and a worker on another node needs no compiler or file.
 */
#ifndef PLUGIN_PLUGIN_H
#define PLUGIN_PLUGIN_H

#include "base/error.h"
#include "collsim/schedule.h"

#include <jansson.h>

/* Compiles a C file and adds its algorithms, once loading it has proved harmless in a child.
 * `*warnings` gets what the compiler said, which may be nothing. */
bool plugin_add(const char *path, char **warnings, GError **error);

/* The file that defines an algorithm; NULL for a built-in one. */
const char *plugin_of(const collsim_algorithm *algorithm);

/* All plugins as an array of {"path", "code"}, or of {"path", "digest"}; NULL if there are none. */
json_t *plugins_pack(void);
json_t *plugins_describe(void);

/* Adds the algorithms that another process has packed. */
bool plugins_unpack(const json_t *packed, GError **error);

#endif
