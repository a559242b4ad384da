/* Lists of numbers on the command line: "64", "6,7,16", "4..256", "8..16MiB:x8". */
#ifndef CLI_SERIES_H
#define CLI_SERIES_H

#include "base/error.h"
#include "base/record.h"
#include "platform/placement.h"

#define MAX_SIZE (INT64_C(1) << 40)

/* Each gives a list that is ascending and without repeats. study/sweep.h has the ranges. */
bool ranks_parse(const char *text, int64_t_list *counts, GError **error);
bool ranks_per_node_parse(const char *text, int64_t_list *counts, GError **error);
bool sizes_parse(const char *text, int64_t_list *sizes, GError **error);

/* Likewise, but a range also has its end: "1..6" is 1, 2, 4 and 6. */
bool nodes_parse(const char *text, int64_t_list *counts, GError **error);

#endif
