/* Logs of nccl-tests. */
#ifndef CALIBRATE_NCCL_H
#define CALIBRATE_NCCL_H

#include "calibrate/source.h"

/* Whether the line shows that the output of nccl-tests follows. */
bool is_nccl_banner(const char *line);

/* Adds the rows of all the file's tests, and what they tell of the GPUs. */
bool read_nccl(source *s, GError **error);

#endif
