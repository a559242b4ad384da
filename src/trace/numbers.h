/* The numbers of a trace. There are millions, so the common spellings have a fast path. */
#ifndef TRACE_NUMBERS_H
#define TRACE_NUMBERS_H

#include <stdbool.h>
#include <stdint.h>

/* Each reads a number at the start of `text`, and returns where it ends, or NULL. */
const char *scan_integer(const char *text, int64_t *value); /* with a sign, up to 18 digits */
const char *scan_real(const char *text, double *value);     /* decimal, finite, not negative */

/* Whether all of `text` is an integer from `min` to `max`. */
bool parse_int(const char *text, int min, int max, int *value);

#endif
