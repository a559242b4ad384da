/* Timelines in Chrome's trace event format, which Perfetto opens. */
#ifndef STUDY_WHY_CHROME_TRACE_H
#define STUDY_WHY_CHROME_TRACE_H

#include "study/why/why.h"

/* Each entry becomes a process, and each of its ranks a thread. */
bool chrome_trace_write(why_entry_list entries, const char *path, GError **error);

#endif
