#include "sim/supervise.h"

#include "base/children.h"
#include "base/format.h"
#include "plugin/plugin.h"
#include "plugin/watch.h"
#include "sim/reply.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    WATCH_NANOSECONDS = 10 * 1000 * 1000
};

typedef struct {
    pid_t process;
    int log;
    int status;
    plugin_watch *plugins; /* or NULL */
} child;

/* As limits, 0 is none. */
typedef struct {
    double seconds;
    int64_t bytes;
} usage;

static int memory_file(const char *name)
{
    int file = memfd_create(name, 0);

    if (file < 0)
        reply_fault(FAULT_RUN, "cannot start a simulation: %s", g_strerror(errno));
    return file;
}

static child fork_child(plugin_watch *plugins)
{
    child c = {.log = memory_file("log"), .plugins = plugins};

    c.process = fork();
    if (c.process < 0)
        reply_fault(FAULT_RUN, "cannot start a simulation: %s", g_strerror(errno));
    if (c.process == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(c.log, STDERR_FILENO);
    }
    return c;
}

/* What SimGrid said before it died, without the backtrace. */
static char *last_words(const child *c, const platform_paths *paths)
{
    char said[2048] = "";

    if (pread(c->log, said, sizeof said - 1, 0) < 0)
        said[0] = '\0';
    for (const char *const *cut =
             (const char *const[]){"Current backtrace", "Backtrace", "(backtrace", NULL};
         *cut; cut++) {
        char *found = strstr(said, *cut);
        if (found)
            *found = '\0';
    }

    GString *text = g_string_new(g_strstrip(g_strdelimit(said, "\n", ' ')));
    g_string_replace(text, paths->loaded, paths->known, 0);
    if (!text->len)
        g_string_assign(text, WIFSIGNALED(c->status) ? g_strsignal(WTERMSIG(c->status))
                                                     : "no reason given");
    return g_string_free(text, FALSE);
}

static void report_death(const child *c, const platform_paths *paths, bool loading)
{
    g_autofree char *words = last_words(c, paths);
    int signal_number = WIFSIGNALED(c->status) ? WTERMSIG(c->status) : 0;
    mishap m = c->plugins ? plugin_watch_mishap(c->plugins, c->status) : (mishap){0};

    if (m.building)
        reply_write_fault(FAULT_RUN, "%s: %s: %s", m.algorithm.text, m.call.text, m.cause);
    else if (signal_number == SIGKILL || signal_number == SIGTERM)
        reply_write_killed();
    else if (strstr(words, "bad_alloc") || strstr(words, "failed to allocate") ||
             strstr(words, strerror(ENOMEM)))
        reply_write_fault(FAULT_RUN, "%s: out of memory; use a smaller platform or fewer ranks",
                          paths->known);
    else if (loading || strstr(words, "route") || strstr(words, "no connecting path"))
        reply_write_fault(FAULT_INPUT, "%s: SimGrid cannot use this platform: %s", paths->known,
                          words);
    else
        reply_write_fault(FAULT_RUN, "the simulation stopped: %s", words);
}

void supervise_server(void (*task)(void), const platform_paths *paths)
{
    child c = fork_child(NULL);

    if (c.process == 0) {
        task();
        _exit(0);
    }
    while (waitpid(c.process, &c.status, 0) < 0 && errno == EINTR)
        continue;
    if (c.status != 0)
        report_death(&c, paths, true);
    close(c.log);
}

static bool too_long(usage used, usage limit)
{
    return limit.seconds && used.seconds > limit.seconds;
}

static bool too_large(usage used, usage limit)
{
    return limit.bytes && used.bytes > limit.bytes;
}

/* Waits for the child, and kills it once it has passed a limit. */
static usage watch(child *c, usage limit)
{
    int64_t start = g_get_monotonic_time();
    int patience = limit.seconds || limit.bytes || c->plugins ? WNOHANG : 0;
    struct rusage spent = {0};
    usage used = {0};
    sigset_t ending, before;

    sigemptyset(&ending);
    sigaddset(&ending, SIGCHLD);
    sigprocmask(SIG_BLOCK, &ending, &before);
    while (wait4(c->process, &c->status, patience, &spent) == 0) {
        used = (usage){(g_get_monotonic_time() - start) * 1e-6, child_resident_bytes(c->process)};
        if (too_long(used, limit) || too_large(used, limit) ||
            (c->plugins && plugin_watch_objects(c->plugins, c->process))) {
            kill(c->process, SIGKILL);
            patience = 0;
        } else {
            sigtimedwait(&ending, NULL, &(struct timespec){.tv_nsec = WATCH_NANOSECONDS});
        }
    }
    sigprocmask(SIG_SETMASK, &before, NULL);
    used.bytes = MAX(used.bytes, spent.ru_maxrss * 1024);
    return used;
}

static bool pass_on(int answer)
{
    g_autoptr(GMappedFile) line = g_mapped_file_new_from_fd(answer, FALSE, NULL);
    size_t length = line ? g_mapped_file_get_length(line) : 0;

    if (!length || g_mapped_file_get_contents(line)[length - 1] != '\n')
        return false;
    reply_write_line(g_mapped_file_get_contents(line), length);
    return true;
}

static void take_in(plugin_code_list packed, plugin_watch *plugins)
{
    GError *error = NULL;

    if (!plugins_unpack(packed, &error))
        reply_fault(FAULT_RUN, "%s", error->message);
    plugin_watch_join(plugins);
}

void supervise_cell(void (*task)(const void *), const void *cell, cell_limits limits,
                    plugin_code_list packed, const platform_paths *paths)
{
    usage limit = {limits.seconds, limits.bytes};
    int answer = memory_file("answer");
    g_autoptr(plugin_watch) plugins = packed.count ? plugin_watch_new() : NULL;
    child c = fork_child(plugins);

    if (c.process == 0) {
        /* A child that calls exit() would otherwise rewind the file of cells, which it shares. */
        dup2(c.log, STDIN_FILENO);
        dup2(c.log, STDOUT_FILENO);
        reply_redirect(answer);
        if (plugins)
            take_in(packed, plugins);
        task(cell);
        _exit(0);
    }

    usage used = watch(&c, limit);
    if (too_large(used, limit))
        reply_write_fault(FAULT_RUN, "it needs more memory than the --memory-limit of %s",
                          format_bytes(limit.bytes).text);
    else if (too_long(used, limit))
        reply_write_fault(FAULT_RUN, "it takes longer than the --time-limit of %s",
                          format_seconds(limit.seconds).text);
    else if (c.status != 0 || !pass_on(answer))
        report_death(&c, paths, false);
    close(answer);
    close(c.log);
}
