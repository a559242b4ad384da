/* One collective on one rank count: its points by ascending size, and the choice at each. */
#ifndef STUDY_TUNE_COLUMN_H
#define STUDY_TUNE_COLUMN_H

#include "study/tune/search.h"

/* A rule that covers many sizes or rank counts may be slower than the default by this share at some
 * of them. Real times vary as much from one call to the next. */
#define MAX_LOSS 0.02

typedef enum {
    COLUMN_WAITING,
    COLUMN_SEARCHING, /* for the best at each point of the grid */
    COLUMN_CHOOSING,  /* among those, for few rules */
    COLUMN_REFINING,  /* between the points; from here on, it has rules */
    COLUMN_DONE
} column_stage;

typedef struct column {
    const tuning *question;
    collsim_collective collective;
    const char *name;
    bool listed; /* see point_new */
    const machine *machine;
    interval ranks;                /* that get its rules */
    const struct column *previous; /* with the next fewer ranks, or NULL */
    column_stage stage;
    double effort;         /* roughly, in messages; never less than the previous column's */
    double share;          /* of that effort, spent so far */
    point_list grid;       /* the points that were asked for */
    point_list points;     /* those and the midpoints that have their choice, by size */
    point_list midpoints;  /* that have none yet */
    choice_list finalists; /* each is the fastest at some point of the grid, and gains there */
} column;

PLAIN_LIST(column_list, column)

/* Makes the grid's points with all their candidates, and sets `effort`, in a column whose fields up
 * to `previous` are set. */
void column_plan(column *c, double min_gain);

/* Takes the results of the last round, and asks for what the next is to simulate. */
void column_advance(column *c, search *s);

/* By ascending size, without gaps. Sizes that are left to the default have a rule too. A choice
 * covers the sizes between two points only if it gains at both. */
rule_list column_rules(const column *c);

/* The target's own default; or for another library, that library's. */
choice column_default(const column *c, library whose);

#endif
