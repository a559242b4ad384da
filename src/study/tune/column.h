/* One collective on one rank count: its points by ascending size, and the choice at each. */
#ifndef STUDY_TUNE_COLUMN_H
#define STUDY_TUNE_COLUMN_H

#include "study/tune/search.h"

typedef struct {
    const tuning *question;
    collsim_collective collective;
    const char *name;
    bool listed; /* see point_new */
    const machine *machine;
    interval ranks;        /* that get its rules */
    point_list grid;       /* the points that were asked for, */
    point_list midpoints;  /* those that locate crossovers, */
    point_list points;     /* and both, by size */
    choice_list finalists; /* each is the fastest at some point of the grid */
} column;

PLAIN_LIST(column_list, column)

/* The steps of tuning, in order, for a column whose fields up to `ranks` are set. Each asks for
 * times that the next needs. */

/* Makes the grid's points with all their candidates, and asks for the libraries' own choices. */
void column_start(column *c, search *s);

/* Asks for the times of each point's best at the other points, where it may be nearly as good. */
void column_time_finalists(column *c, search *s);

/* Chooses, within the tolerance, so that the choice seldom changes from one size to the next or
 * from the previous column, which may be NULL. */
void column_choose(column *c, const column *previous);

/* Adds a point between each two whose choices differ and that are far apart, with those two as its
 * candidates, and appends it to `added`. Repeat both steps until none is added. */
void column_bisect(column *c, point_list *added);
void column_choose_midpoints(column *c);

/* By ascending size. Sizes that are left to the library have a rule too. */
rule_list column_rules(const column *c);

#endif
