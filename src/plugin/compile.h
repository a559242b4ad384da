/* From a user's C file to a shared object. */
#ifndef PLUGIN_COMPILE_H
#define PLUGIN_COMPILE_H

#include "base/error.h"

/* The object's one export: where its pointers to descriptors begin, and where they end. */
#define PLUGIN_BOUNDS "collsim_plugin_bounds"

/* Compiles with $CC, or else cc. `*warnings` gets the compiler's messages. */
GBytes *plugin_compile(const char *path, char **warnings, GError **error);

#endif
