/* The worker's answer to a cell: one line of JSON on standard output, whose "status" is "ok",
 * "failed", "bad-input" or "killed"; all but the first come with a "reason". A cell has a process
 * of its own, so answering ends it and nothing needs to be freed.
 */
#ifndef SIM_REPLY_H
#define SIM_REPLY_H

#include "base/error.h"

#include <jansson.h>

_Noreturn void reply_ok(json_t *result);
_Noreturn void reply_fault(fault code, const char *format, ...) G_GNUC_PRINTF(2, 3);
_Noreturn void reply_problem(const problem *why);

/* As json_unpack(), for a part of a cell; answers with a fault if it is not so. */
void require_fields(const json_t *value, const char *format, ...);

/* These answer without ending the process. */
void reply_write_fault(fault code, const char *format, ...) G_GNUC_PRINTF(2, 3);
void reply_write_killed(void);
void reply_write_line(const char *line, size_t length);

/* Sends answers to this file from now on. */
void reply_redirect(int file);

#endif
