/* Users' own algorithms, added to the catalogue of this process.
 *
 * A plugin is known by its compiled code, which a cell carries. So whatever went into it, headers
 * included, is part of the cell's key, and a worker on another node needs no compiler or file.
 */
#ifndef PLUGIN_PLUGIN_H
#define PLUGIN_PLUGIN_H

#include "base/error.h"
#include "base/record.h"
#include "collsim/schedule.h"

RECORD(plugin_code, FIELD(string, path) FIELD(string, base64))
RECORD(plugin_digest, FIELD(string, path) FIELD(string, digest))

/* Compiles a C file and adds its algorithms, once loading it has proved harmless in a child.
 * `*warnings` gets what the compiler said, which may be nothing. */
bool plugin_add(const char *path, char **warnings, GError **error);

/* The file that defines an algorithm; NULL for a built-in one. */
const char *plugin_of(const collsim_algorithm *algorithm);

/* All plugins, for a worker and for a result. */
plugin_code_list plugins_pack(void);
plugin_digest_list plugins_describe(void);

/* Adds the algorithms that another process has packed. */
bool plugins_unpack(plugin_code_list packed, GError **error);

#endif
