#include "plugin/isolate.h"

#include "base/arith.h"
#include "base/children.h"
#include "base/format.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    WATCH_MILLISECONDS = 10,
    KEPT_OUTPUT = 600 /* bytes */
};

/* The largest proofs take about half of it. */
#define MAX_MEMORY (3 * GIB)

typedef struct {
    json_t *(*task)(const void *);
    const void *data;
    plugin_watch *watch;
    int answer, output[2];
} errand;

static _Noreturn void carry_out(const errand *e)
{
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(e->output[1], STDOUT_FILENO);
    dup2(e->output[1], STDERR_FILENO);
    setvbuf(stdout, NULL, _IONBF, 0);
    plugin_watch_join(e->watch);

    char *answer = json_dumps(e->task(e->data), JSON_COMPACT | JSON_ENCODE_ANY);
    _exit(answer && dprintf(e->answer, "%s", answer) > 0 ? 0 : FAULT_RUN);
}

/* Waits a moment for output. Once that has ended, the child is about to. */
static void take_output(GPollFD *output, GString *printed)
{
    char block[65536];

    if (g_poll(output, 1, output->fd < 0 ? 1 : WATCH_MILLISECONDS) <= 0)
        return;

    ssize_t n = read(output->fd, block, sizeof block);
    if (n > 0)
        g_string_append_len(printed, block, MIN(n, KEPT_OUTPUT - (ssize_t)printed->len));
    if (n == 0)
        output->fd = -1;
}

static bool has_ended(GPid child)
{
    siginfo_t ended = {0};

    return waitid(P_PID, child, &ended, WEXITED | WNOHANG | WNOWAIT) < 0 || ended.si_pid;
}

static char *whole_lines(GString *printed)
{
    char *last_break = memrchr(printed->str, '\n', printed->len);

    if (printed->len == KEPT_OUTPUT)
        g_string_append(
            last_break ? g_string_truncate(printed, last_break - printed->str) : printed, "\n...");
    return printed->len ? g_strchomp(g_utf8_make_valid(printed->str, (gssize)printed->len)) : NULL;
}

static void attend(const errand *e, GPid child, isolation *seen)
{
    g_autoptr(GString) printed = g_string_new(NULL);
    GPollFD output = {.fd = e->output[0], .events = G_IO_IN};
    bool bloated = false;

    while (!has_ended(child) && !plugin_watch_objects(e->watch, child) &&
           !(bloated = child_resident_bytes(child) > MAX_MEMORY))
        take_output(&output, printed);

    int status = child_kill(child);
    take_output(&output, printed);
    seen->printed = whole_lines(printed);

    g_autoptr(GMappedFile) answer = g_mapped_file_new_from_fd(e->answer, FALSE, NULL);
    if (status == 0 && answer)
        seen->answer = json_loadb(g_mapped_file_get_contents(answer),
                                  g_mapped_file_get_length(answer), JSON_DECODE_ANY, NULL);
    seen->mishap = plugin_watch_mishap(e->watch, status);
    if (bloated)
        g_snprintf(seen->mishap.cause, sizeof seen->mishap.cause,
                   "checking it takes more than %s; look for memory that is never freed",
                   format_bytes(MAX_MEMORY).text);
}

bool isolate(json_t *(*task)(const void *), const void *data, bool all_foreign, isolation *seen)
{
    g_autoptr(plugin_watch) watch = plugin_watch_new();
    errand e = {task, data, watch, memfd_create("answer", MFD_CLOEXEC), {-1, -1}};

    *seen = (isolation){0};
    if (all_foreign)
        plugin_watch_begin(watch);

    GPid child = e.answer < 0 || pipe2(e.output, O_CLOEXEC) < 0 ? -1 : child_fork();
    if (child == 0)
        carry_out(&e);
    if (child < 0)
        g_snprintf(seen->mishap.cause, sizeof seen->mishap.cause, "cannot start a process: %s",
                   g_strerror(errno));
    close(e.output[1]);
    if (child > 0)
        attend(&e, child, seen);
    close(e.output[0]);
    close(e.answer);
    return seen->answer;
}

void isolation_clear(isolation *seen)
{
    json_decref(seen->answer);
    g_free(seen->printed);
    *seen = (isolation){0};
}
