/* Whether every message that a trace sends is also received. */
#ifndef TRACE_MATCHING_H
#define TRACE_MATCHING_H

#include "trace/trace.h"

/* Counts sends and receives by communicator, sender, receiver and tag, and fails, as bad input, if
 * some are left over however the wildcards are used. Only a replay checks their order. */
bool trace_check_messages(trace *t, GError **error);

#endif
