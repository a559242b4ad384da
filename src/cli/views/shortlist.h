/* Which of many algorithms a table shows, and in what order. */
#ifndef CLI_VIEWS_SHORTLIST_H
#define CLI_VIEWS_SHORTLIST_H

#include "base/record.h"
#include "collsim/schedule.h"

/* An algorithm's result in one column of the table. */
typedef struct {
    double seconds;  /* INFINITY if it has none */
    string schedule; /* equal for algorithms that did the same; NULL if it has no time */
} showing;

PLAIN_LIST(showing_list, showing)

typedef struct {
    collsim_collective collective;
    string algorithm;
    size_t index; /* the caller's */
    showing_list columns;
    bool pinned; /* it is shown whatever its times */

    /* Set by shortlist(). */
    bool repeats; /* the schedules of the line above it */
    bool shown;
} shortlist_line;

PLAIN_LIST(shortlist_lines, shortlist_line)

/* Sorts the lines, fastest first in the last column, with each one's repeats right after it. Unless
 * `all` are wanted, it shows only the contenders, the defaults, plugins and pinned lines. */
void shortlist(shortlist_lines lines, bool all);

/* "ring", or "  = openmpi/ring" for one that repeats. */
string shortlist_name(const shortlist_line *line, string name);

/* Adds the remarks that explain '=', and say what is hidden. */
void shortlist_remark(shortlist_lines lines, string_list *remarks);

#endif
