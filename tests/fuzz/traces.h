#ifndef FUZZ_TRACES_H
#define FUZZ_TRACES_H

#include "base/error.h"

/* Reads a trace as `collsim trace info` does. Even if its messages do not pair up, it must convert
 * to collsim's format and be read again with the same calls and amounts. */
bool fuzz_trace(const char *path, GError **error);

#endif
