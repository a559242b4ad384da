/* Proofs of users' algorithms, made in isolation before anything else is done with them. */
#ifndef STUDY_PLUGIN_VERIFY_H
#define STUDY_PLUGIN_VERIFY_H

#include "study/candidates.h"
#include "study/result/fields.h"
#include "trace/trace.h"
#include "verify/test_case.h"

/* A row as in checking.h, for these numbers of ranks. A failure is shown with the fewest ranks that
 * fail, even if those were not asked for. What the plugin prints becomes a note. */
json_t *plugin_verify_row(string_list *notes, const choice *asked, bool vary, const json_t *counts);

/* Unless it is built in, proves an algorithm at the usual numbers of ranks and for each test_case
 * in `calls`. Fails with a counter-example. Calls that are too large are noted, and counted in
 * `*skipped` unless that is NULL. */
bool plugin_verify(string_list *notes, const choice *asked, const GArray *calls, int64_t *skipped,
                   GError **error);

/* As plugin_verify, for the calls that a trace makes. */
bool plugin_verify_for_trace(string_list *notes, const choice *asked, trace *t, GError **error);

#endif
