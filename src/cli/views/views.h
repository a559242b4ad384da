/* Results as tables for people. */
#ifndef CLI_VIEWS_VIEWS_H
#define CLI_VIEWS_VIEWS_H

#include "study/replay/program.h"
#include "study/why/why.h"

void view_calibrate(const void *result);   /* a calibrate_result */
void view_validate(const void *result);    /* an accuracy_result */
void view_compare(const void *result);     /* a compare_result */
void view_compare_all(const void *result); /* the same, with every algorithm */
void view_grids(const void *result);       /* a grid_result */
void view_hpl_lines(const void *result);   /* the same, as HPL prints it */
void view_replay(const void *result);      /* a replay_result */
void view_replay_all(const void *result);  /* the same, with every algorithm and rank */
void view_run(const void *result);         /* a run_result of one run */
void view_series(const void *result);      /* one of several */
void view_record(const void *result);      /* a record_result */
void view_tune(const void *result);        /* a tune_result */

/* The first line of an answer about a trace that lacks much of its program; else nothing. */
void view_unmodelled(const trace_facts *facts);

/* Prints nothing for NULL. */
void view_why(const why_entry_list *entries);

/* From now on, view_why also prints all that was observed in each run. */
void view_why_in_detail(void);

#endif
