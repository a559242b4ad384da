/* What the columns of a table of sizes and times hold, by its heading. */
#ifndef CALIBRATE_TABLE_H
#define CALIBRATE_TABLE_H

#include "base/record.h"

#define COLLECTIVE_NAME "bcast|broadcast|reduce|gather|scatter|all.?to.?all|barrier"

typedef struct {
    enum {
        TABLE_UNKNOWN,
        TABLE_TIMES,
        TABLE_RATES
    } kind;
    int size_column; /* -1 in a barrier's */
    int value_column;
    int named;         /* columns in a heading that only blanks separate, or 0 */
    int width;         /* of its rows so far, or 0 */
    char size_unit[4]; /* as "KiB", if the heading has one */
    double unit;       /* in seconds or bytes per second; 0 while unknown */
    double legs;       /* in one time: 2 for a round trip */
    bool mean;         /* a collective's times are the mean over the ranks */
    bool perftest;     /* its heading is perftest's, which always uses the NIC */
    int ranks_column;  /* or -1 */
    bool counts_nodes; /* that column does */
    string unclear;    /* why its rows cannot be read, or NULL */
} table;

extern const table untitled;

table times_in(int column, double unit);

/* Of the kind TABLE_UNKNOWN if no name is that of a time or a rate. */
table table_under(char **names);

/* Replaces the table, if the line is a heading. `title` is the line above it. */
void read_heading(const char *line, const char *title, table *t);

/* The same for OSU's and IMB's collectives. It takes the maximum over the ranks if there is one,
 * unless the mean is wanted. */
void read_collective_heading(const char *line, bool wants_mean, table *t);

#endif
