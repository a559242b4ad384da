#include "plugin/isolate.h"

#include "base/arith.h"
#include "base/codec.h"
#include "base/format.h"
#include "schedule/schedule.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <unistd.h>

/* The limits of one build: one rank's schedule, which usually takes microseconds and kilobytes. */
enum {
    MAX_CPU_SECONDS = 2,
    MAX_SECONDS = 15,
    MAX_MEBIBYTES = 512
};

typedef enum {
    OVERRUN_NONE,
    OVERRUN_CPU,
    OVERRUN_TIME,
    OVERRUN_MEMORY
} overrun;

/* A build that has grown by this much may be slow from page faults, so its CPU time is not taken
 * for an endless loop. */
#define GROWING_BYTES (64 * MIB)

/* The limit of a whole isolate(). The largest proofs take about half of it. */
#define MAX_ISOLATED_BYTES (3 * GIB)

#define MAX_PRINTED_BYTES 600

/* In memory that parent and child share, for the length of a plugin_call(). */
struct progress {
    /* Written by the child. */
    atomic_uint_fast64_t build; /* rises with each build; odd while a plugin's code runs */
    test_case call;
    int rank;
    choice chosen;
    choice_text algorithm;

    /* Written by the parent. */
    uint64_t timed_build;
    child_usage at_start;
    overrun overrun;
};

static struct progress *progress;

static void begin_build(void)
{
    progress->build += 1 + progress->build % 2;
}

static void note_build(const collsim_schedule *s)
{
    if (!s || !catalogue_was_added(s->ran.algorithm)) {
        progress->build += progress->build % 2;
        return;
    }
    if (!choice_equal(&progress->chosen, &s->ran)) {
        progress->chosen = s->ran;
        progress->algorithm = choice_to_text(&s->ran);
    }
    progress->rank = s->call.rank;
    progress->call = test_case_like(&s->call);
    begin_build();
}

static overrun overrun_between(child_usage start, child_usage now)
{
    int64_t grown = now.bytes - start.bytes;

    if (grown > MAX_MEBIBYTES * MIB)
        return OVERRUN_MEMORY;
    if (now.cpu_seconds - start.cpu_seconds > MAX_CPU_SECONDS && grown < GROWING_BYTES)
        return OVERRUN_CPU;
    return now.seconds - start.seconds > MAX_SECONDS ? OVERRUN_TIME : OVERRUN_NONE;
}

static bool watchdog(child_usage used)
{
    uint64_t build = progress->build;

    if (build != progress->timed_build) {
        progress->timed_build = build;
        progress->at_start = used;
    } else if (build % 2) {
        progress->overrun = overrun_between(progress->at_start, used);
    }
    return progress->overrun;
}

static const char *hint_for(int signal_number)
{
    switch (signal_number) {
    case SIGSEGV:
    case SIGBUS:
        return "; look for a bad pointer or index, or for endless recursion";
    case SIGFPE:
        return "; look for a division by zero";
    case SIGABRT:
        return "; look for a failed assertion";
    default:
        return "";
    }
}

static char *cause_of(const child_result *result)
{
    if (progress->overrun == OVERRUN_MEMORY)
        return g_strdup_printf("it takes more than %d MiB of memory; look for a loop that adds "
                               "steps or allocates without end",
                               MAX_MEBIBYTES);
    if (progress->overrun == OVERRUN_CPU)
        return g_strdup_printf(
            "it has not returned after %d s of computing; look for an endless loop",
            MAX_CPU_SECONDS);
    if (progress->overrun == OVERRUN_TIME)
        return g_strdup_printf("it has not returned after %d s; it must not sleep or wait",
                               MAX_SECONDS);
    if (result->signal)
        return g_strdup_printf("it crashes (%s)%s", g_strsignal(result->signal),
                               hint_for(result->signal));
    return g_strdup_printf("it calls exit(%d); it must return instead", result->status);
}

static plugin_failure failure_of(const child_result *result)
{
    g_autofree char *cause = cause_of(result);
    plugin_failure f = {progress->build % 2 || progress->overrun, progress->call.ranks,
                        .algorithm = progress->algorithm};

    if (f.ranks)
        f.call = test_case_to_text(&progress->call);
    if (f.ranks && f.in_plugin)
        g_snprintf(f.cause, sizeof f.cause, "rank %d: %s", progress->rank, cause);
    else
        g_snprintf(f.cause, sizeof f.cause, "%s%s",
                   f.in_plugin ? "" : "after the plugin has returned, ", cause);
    return f;
}

bool plugin_call(child_task task, bool all_plugin_code, child_result *result,
                 plugin_failure *failure, GError **error)
{
    progress =
        mmap(NULL, sizeof *progress, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (progress == MAP_FAILED) {
        fault_set(error, FAULT_RUN, "cannot start a process: %s", g_strerror(errno));
        return false;
    }
    if (all_plugin_code)
        begin_build();
    task.watchdog = watchdog;
    schedule_stage_hook = note_build;

    bool ran = child_call(&task, result, error);
    if (ran)
        *failure = failure_of(result);
    schedule_stage_hook = NULL;
    munmap(progress, sizeof *progress);
    return ran;
}

static void write_answer(const void *data, int output)
{
    const isolation *call = data;
    g_autofree void *answer = g_malloc0(call->answer_type->size);

    call->run(call->data, answer);

    g_autofree char *text = record_to_line(call->answer_type, answer);
    if (dprintf(output, "%s", text) < 0)
        _exit(FAULT_RUN);
}

/* Cuts long text after a whole line, if it can. */
static string beginning_of(const char *text)
{
    if (strlen(text) <= MAX_PRINTED_BYTES)
        return keep_string(text);

    const char *line_end = memrchr(text, '\n', MAX_PRINTED_BYTES);
    return keep_printf("%.*s\n...", line_end ? (int)(line_end - text) : MAX_PRINTED_BYTES, text);
}

bool isolate(isolation *call, void *answer)
{
    child_task task = {write_answer, call, .max_bytes = MAX_ISOLATED_BYTES, .own_session = true};
    g_auto(child_result) result = {0};
    g_autoptr(GError) error = NULL;
    plugin_failure *failure = &call->failure;

    if (!plugin_call(task, call->all_plugin_code, &result, failure, &error)) {
        g_strlcpy(failure->cause, error->message, sizeof failure->cause);
        return false;
    }
    if (result.limit == OVER_MEMORY_LIMIT)
        g_snprintf(failure->cause, sizeof failure->cause,
                   "checking it takes more than %s; look for memory that is never freed",
                   format_bytes(MAX_ISOLATED_BYTES).text);
    call->printed = *result.messages ? beginning_of(result.messages) : NULL;
    return result.status == 0 &&
           record_from_text(call->answer_type, g_bytes_get_data(result.output, NULL),
                            g_bytes_get_size(result.output), answer, NULL);
}
