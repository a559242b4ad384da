/* Results as tables for people. */
#ifndef CLI_VIEWS_VIEWS_H
#define CLI_VIEWS_VIEWS_H

#include "study/why/why.h"

#include <jansson.h>

void view_calibrate(const void *result); /* a calibrate_result */
void view_validate(const void *result);  /* an accuracy_result */
void view_compare(const void *result);   /* a compare_result */
void view_hpl(const json_t *result);
void view_hpl_lines(const json_t *result); /* as HPL prints them */
void view_matmul(const json_t *result);
void view_replay(const json_t *result);
void view_tune(const json_t *result);

/* Prints nothing for NULL. */
void view_why(const why_entry_list *entries);

#endif
