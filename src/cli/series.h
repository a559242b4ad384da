/* Lists of numbers on the command line: "64", "6,7,16", "4..256", "8..16MiB:x8". */
#ifndef CLI_SERIES_H
#define CLI_SERIES_H

#include "base/error.h"

enum {
    MAX_RANKS = 1 << 22
};

#define MAX_SIZE (INT64_C(1) << 40)

/* Each returns an array of int64_t, ascending and without repeats. A range doubles, unless it ends
 * in ":xFACTOR" or ":+STEP", and stops at or before its end. */
GArray *ranks_parse(const char *text, GError **error);
GArray *sizes_parse(const char *text, GError **error);

#endif
