/* Errors of the layers that use GLib. The code is the command's exit status. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include "base/problem.h"

#include <glib.h>
#include <stdint.h>

#define COLLSIM_ERROR (g_quark_from_static_string("collsim-error"))

typedef enum {
    FAULT_RUN = 1,   /* a simulation or a check failed */
    FAULT_INPUT = 2, /* bad usage or bad input */
    FAULT_INTERRUPTED = 130
} fault;

/* Each sets the error and returns false, for the caller to return in turn. A message names the
 * cause and the way out, starts in lower case and has no full stop. */
bool fault_set(GError **error, fault code, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Bad input, as "FILE:LINE: message"; line 0 stands for the whole file. */
bool fault_at(GError **error, const char *file, int64_t line, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

bool fault_from(GError **error, const problem *why);

#endif
