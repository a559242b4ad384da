#include "sim/reply.h"

#include "base/codec.h"
#include "base/format.h"

#include <errno.h>
#include <unistd.h>

static int channel = STDOUT_FILENO;

void reply_redirect(int file)
{
    channel = file;
}

void reply_write_line(const char *line, size_t length)
{
    for (size_t written = 0; written < length;) {
        ssize_t n = write(channel, line + written, length - written);
        /* After a gap, answers would be taken for those of other cells. */
        if (n < 0 && errno != EINTR)
            _exit(0);
        written += MAX(n, 0);
    }
}

void reply_write(job_result result)
{
    g_autofree char *line = record_to_line(job_result_type(), &result);
    reply_write_line(line, strlen(line));
}

void reply_ok(job_result result)
{
    result.status = JOB_OK;
    reply_write(result);
    _exit(0);
}

void reply_write_fault(fault code, const char *format, ...)
{
    g_autofree char *reason = FORMAT_ARGUMENTS(format);

    reply_write((job_result){code == FAULT_INPUT ? JOB_BAD_INPUT : JOB_FAILED, .reason = reason});
}

void reply_fault(fault code, const char *format, ...)
{
    reply_write_fault(code, "%s", FORMAT_ARGUMENTS(format));
    _exit(0);
}

void reply_problem(const problem *why)
{
    reply_fault(why->kind == PROBLEM_INPUT ? FAULT_INPUT : FAULT_RUN, "%s", why->text);
}
