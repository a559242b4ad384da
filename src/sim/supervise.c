#include "sim/supervise.h"

#include "base/format.h"
#include "plugin/isolate.h"
#include "sim/reply.h"

#include <errno.h>
#include <signal.h>

/* What SimGrid printed before it died, on one line and without the backtrace. */
static char *crash_message(const child_result *ended, const platform_paths *paths)
{
    g_auto(GStrv) parts =
        g_regex_split_simple("Current backtrace|Backtrace|\\(backtrace", ended->messages, 0, 0);
    GString *text = g_string_new(parts[0] ? g_strchomp(g_strdelimit(parts[0], "\n", ' ')) : "");

    g_string_replace(text, paths->in_memory, paths->shown, 0);
    if (!text->len)
        g_string_assign(text, ended->signal ? g_strsignal(ended->signal) : "no reason given");
    return g_string_free(text, FALSE);
}

static void report_crash(const child_result *ended, const platform_paths *paths, bool loading)
{
    g_autofree char *said = crash_message(ended, paths);

    if (ended->signal == SIGKILL || ended->signal == SIGTERM)
        reply_write((job_result){
            JOB_KILLED, .reason = "the simulation was killed, probably for lack of memory"});
    else if (strstr(said, "bad_alloc") || strstr(said, "failed to allocate") ||
             strstr(said, strerror(ENOMEM)))
        reply_write_fault(FAULT_RUN, "%s: out of memory; use a smaller platform or fewer ranks",
                          paths->shown);
    else if (loading || strstr(said, "route") || strstr(said, "no connecting path"))
        reply_write_fault(FAULT_INPUT, "%s: SimGrid cannot use this platform: %s", paths->shown,
                          said);
    else
        reply_write_fault(FAULT_RUN, "the simulation stopped: %s", said);
}

GBytes *supervise_server(void (*serve)(const void *, int), const platform_paths *paths)
{
    const child_task server = {serve, .keeps_stdin_and_stdout = true};
    g_auto(child_result) ended = {0};
    GError *error = NULL;

    if (!child_call(&server, &ended, &error))
        reply_fault(FAULT_RUN, "%s", error->message);
    if (ended.status != 0)
        report_crash(&ended, paths, true);
    return g_steal_pointer(&ended.output);
}

void supervise_cell(void (*run)(const void *, int), const worker_request *request,
                    const platform_paths *paths)
{
    const cell_limits limits = request->limits;
    const child_task child = {run, request, .max_seconds = limits.seconds,
                              .max_bytes = limits.bytes};
    g_auto(child_result) ended = {0};
    plugin_failure failure = {0};
    GError *error = NULL;
    gsize length;

    if (!(request->job.plugins.count ? plugin_call(child, false, &ended, &failure, &error)
                                     : child_call(&child, &ended, &error)))
        reply_fault(FAULT_RUN, "%s", error->message);

    const char *answer = g_bytes_get_data(ended.output, &length);
    if (ended.limit == OVER_MEMORY_LIMIT)
        reply_write_fault(FAULT_RUN, "it needs more memory than the --memory-limit of %s",
                          format_bytes(limits.bytes).text);
    else if (ended.limit == OVER_TIME_LIMIT)
        reply_write_fault(FAULT_RUN, "it takes longer than the --time-limit of %s",
                          format_seconds(limits.seconds).text);
    else if (ended.status == 0 && length && answer[length - 1] == '\n')
        reply_write_line(answer, length);
    else if (failure.in_plugin)
        reply_write_fault(FAULT_RUN, "%s: %s: %s", failure.algorithm.text, failure.call.text,
                          failure.cause);
    else
        report_crash(&ended, paths, false);
}
