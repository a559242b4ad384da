/* The worker's answer to a cell: a job_result, as one line on standard output. A cell has a process
 * of its own, so answering ends it and nothing needs to be freed. */
#ifndef SIM_REPLY_H
#define SIM_REPLY_H

#include "base/error.h"
#include "job/jobs.h"

_Noreturn void reply_ok(job_result result);
_Noreturn void reply_fault(fault code, const char *format, ...) G_GNUC_PRINTF(2, 3);
_Noreturn void reply_problem(const problem *why);

/* These answer without ending the process. */
void reply_write_fault(fault code, const char *format, ...) G_GNUC_PRINTF(2, 3);
void reply_write(job_result result);
void reply_write_line(const char *line, size_t length);

/* Sends answers to this file from now on. */
void reply_redirect(int file);

#endif
