/* An explain_result, for people. */
#ifndef CLI_VIEWS_EXPLAIN_H
#define CLI_VIEWS_EXPLAIN_H

#include "study/explain/explain.h"

/* The first leaves out what would be too much to read. */
void view_explain(const void *result);
void view_explain_all(const void *result);

/* The rounds alone. */
void view_rounds(const explain_result *result, bool all);

#endif
