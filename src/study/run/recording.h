/* A recording, from the ranks' files to one trace. It is made in TRACE.partial, so that no run
 * harms an earlier trace before its own is whole. An interrupt removes that folder. */
#ifndef STUDY_RUN_RECORDING_H
#define STUDY_RUN_RECORDING_H

#include "study/replay/program.h"

/* Its one row repeats the trace, for --csv. */
RESULT(record_result, FIELD(trace_facts_list, results) OPTIONAL(trace_facts, trace))

/* Checks that the trace can be written, and points the programs started from now on to it. */
bool recording_begin(const char *path, GError **error);

/* Writes the trace, and describes it. */
bool recording_finish(const char *path, trace_facts **facts, string_list *notes, GError **error);

/* After a failure: keeps what was recorded, and adds to the error where it is. */
void recording_abandon(const char *path, GError **error);

#endif
