/* The lines that nccl-tests printed, out of a job's output.
 *
 * A row is printed in pieces while its calls run, so NCCL's messages and other ranks' output may
 * land inside it:
 *
 *        8     2   float   sum   -1node7:311:311 [0] NCCL INFO Connected all rings
 *     40.0  0.00    0.00     0
 */
#ifndef CALIBRATE_NCCL_LINES_H
#define CALIBRATE_NCCL_LINES_H

#include "calibrate/source.h"

/* A row's size, count and type. */
#define NCCL_ROW_START                                                                             \
    "(?<![^\\s:>\\]])(\\d{1,15})\\s+(\\d{1,15})\\s+"                                               \
    "(u?int\\d*|char|half|b?float\\d*|double|f8e\\dm\\d|fp8\\w*|bf16)\\b"

typedef struct {
    string text;      /* may start with a launcher's label */
    int number;       /* of its first piece */
    bool joined;      /* from several pieces */
    const char *host; /* interned, if the text is a message of NCCL's; or else NULL */
} nccl_line;
PLAIN_LIST(nccl_line_list, nccl_line)

nccl_line_list nccl_lines(const source *s);

#endif
