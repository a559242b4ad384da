/* Programs are started by g_spawn. GSubprocess reaps in a thread of its own, which can free a
 * child's id before its process group is killed, and would make child_call()'s fork unsafe. */
#include "base/children.h"

#include "base/interrupts.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    POLL_MILLISECONDS = 10,
    GRACE_MILLISECONDS = 5000,
    MAX_MESSAGE_BYTES = 2048
};

/* Changed only while interrupts are blocked. */
static GPid children[MAX_CHILDREN];
static volatile GPid child_with_grace;

/* A descriptor that is closed at the end of its scope. */
typedef int descriptor;
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(descriptor, close, -1)

/* The child's slot in the table. For 0, a free slot, or NULL if the table is full. */
static GPid *slot_of(GPid child)
{
    for (int i = 0; i < MAX_CHILDREN; i++)
        if (children[i] == child)
            return &children[i];
    errno = EAGAIN;
    return NULL;
}

/* ---- Ending ---------------------------------------------------------------------------------- */

static int kill_and_reap(GPid child, struct rusage *spent)
{
    sigset_t before = interrupts_block();
    int status = 0;

    kill(child, SIGKILL);
    kill(-child, SIGKILL);
    TEMP_FAILURE_RETRY(wait4(child, &status, 0, spent));
    while (TEMP_FAILURE_RETRY(waitpid(-child, NULL, 0)) > 0)
        continue;
    *slot_of(child) = 0;
    interrupts_unblock(before);
    return status;
}

int child_kill(GPid child)
{
    return kill_and_reap(child, NULL);
}

/* Leaves the child a zombie, so that its id cannot pass to another process before child_kill(). */
static bool has_ended(GPid child, int flags)
{
    siginfo_t ended = {0};

    return TEMP_FAILURE_RETRY(waitid(P_PID, child, &ended, WEXITED | WNOWAIT | flags)) < 0 ||
           ended.si_pid;
}

int child_wait(GPid child)
{
    has_ended(child, 0);
    return child_kill(child);
}

void child_grant_grace(GPid child)
{
    child_with_grace = child;
}

/* Waits for the whole group, since the child may be a script that ends before its mpirun. */
static bool ends_on_sigterm(GPid child)
{
    kill(-child, SIGTERM);
    for (int waited = 0; waited < GRACE_MILLISECONDS;) {
        pid_t ended = waitpid(-child, NULL, WNOHANG);
        if (ended < 0)
            return true;
        if (ended == 0 && poll(NULL, 0, POLL_MILLISECONDS) <= 0)
            waited += POLL_MILLISECONDS;
    }
    return false;
}

void children_kill_all(void)
{
    for (int i = 0; i < MAX_CHILDREN; i++)
        if (children[i] && !(children[i] == child_with_grace && ends_on_sigterm(children[i])))
            child_kill(children[i]);
}

/* ---- Results --------------------------------------------------------------------------------- */

static GBytes *contents_of(int file)
{
    g_autoptr(GMappedFile) mapped = g_mapped_file_new_from_fd(file, FALSE, NULL);
    return mapped ? g_mapped_file_get_bytes(mapped) : g_bytes_new(NULL, 0);
}

static child_result result_of(int status, int output, const char *messages, size_t length)
{
    return (child_result){
        .status = WIFEXITED(status) ? WEXITSTATUS(status) : -1,
        .signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0,
        .output = contents_of(output),
        .messages = g_strstrip(g_utf8_make_valid(length ? messages : "", (gssize)length)),
    };
}

char *child_output_text(const child_result *result)
{
    gsize length;
    const char *text = g_bytes_get_data(result->output, &length);

    return g_strndup(length ? text : "", length);
}

void child_result_clear(child_result *result)
{
    g_clear_pointer(&result->output, g_bytes_unref);
    g_clear_pointer(&result->messages, g_free);
}

/* ---- Other programs -------------------------------------------------------------------------- */

static void set_up_child(sigset_t mask, bool own_session)
{
    if (own_session)
        setsid(); /* a mere process group would be stopped for reading the terminal */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    interrupts_reset();
    interrupts_unblock(mask);
}

static void before_exec(void *mask)
{
    set_up_child(*(sigset_t *)mask, true);
}

GPid child_start(const char *const *argv, const int streams[3], GError **error)
{
    g_autoptr(GError) cause = NULL;
    GPid *slot = slot_of(0);

    if (!slot)
        return fault_set(error, FAULT_RUN, "cannot start more than %d processes", MAX_CHILDREN);

    sigset_t before = interrupts_block();
    GSpawnFlags flags = G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH |
                        (streams[0] < 0 ? G_SPAWN_CHILD_INHERITS_STDIN : 0);
    if (!g_spawn_async_with_fds(NULL, (char **)argv, NULL, flags, before_exec, &before, slot,
                                streams[0], streams[1], streams[2], &cause))
        fault_set(error, FAULT_RUN, "%s", cause->message);
    interrupts_unblock(before);
    return *slot;
}

bool child_run(const char *const *argv, const char *input, child_result *result, GError **error)
{
    /* Files in memory, unlike pipes, cannot fill up and leave both sides waiting. */
    g_auto(descriptor) in = memfd_create("stdin", MFD_CLOEXEC);
    g_auto(descriptor) out = memfd_create("stdout", MFD_CLOEXEC);
    g_auto(descriptor) err = memfd_create("stderr", MFD_CLOEXEC);
    gsize length = strlen(input);

    if (in < 0 || out < 0 || err < 0 || pwrite(in, input, length, 0) != (ssize_t)length)
        return fault_set(error, FAULT_RUN, "cannot start %s: %s", argv[0], g_strerror(errno));

    GPid child = child_start(argv, (const int[]){in, out, err}, error);
    if (!child)
        return false;

    int status = child_wait(child);
    g_autoptr(GBytes) messages = contents_of(err);
    const char *text = g_bytes_get_data(messages, &length);
    *result = result_of(status, out, text, length);
    return true;
}

/* ---- Our own functions ----------------------------------------------------------------------- */

static child_usage usage_of(GPid child, int64_t start)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/statm", child);
    g_autofree char *pages = NULL;
    child_usage used = {.seconds = 1e-6 * (g_get_monotonic_time() - start)};
    struct timespec cpu;
    clockid_t clock;

    if (clock_getcpuclockid(child, &clock) == 0 && clock_gettime(clock, &cpu) == 0)
        used.cpu_seconds = cpu.tv_sec + 1e-9 * cpu.tv_nsec;
    if (g_file_get_contents(path, &pages, NULL, NULL) && strchr(pages, ' '))
        used.bytes = g_ascii_strtoll(strchr(pages, ' '), NULL, 10) * sysconf(_SC_PAGESIZE);
    return used;
}

/* Waits for messages, and keeps the first of them. Returns false once the pipe is closed. */
static bool read_messages(int pipe, int milliseconds, GString *kept)
{
    char block[16384];

    if (poll(&(struct pollfd){.fd = pipe, .events = POLLIN}, 1, milliseconds) <= 0)
        return true;

    ssize_t n = TEMP_FAILURE_RETRY(read(pipe, block, sizeof block));
    if (n > 0)
        g_string_append_len(kept, block, MIN(n, MAX_MESSAGE_BYTES - (ssize_t)kept->len));
    return n > 0;
}

/* The child holds the pipe open until it exits, so the pipe's end wakes us without delay. */
static child_result supervise(const child_task *task, GPid child, int output, int pipe)
{
    g_autoptr(GString) messages = g_string_new(NULL);
    bool limited = task->max_seconds || task->max_bytes || task->watchdog;
    bool too_long = false, too_large = false;
    int64_t start = g_get_monotonic_time();
    struct rusage spent = {0};

    while (read_messages(pipe, limited ? POLL_MILLISECONDS : -1, messages) &&
           !has_ended(child, WNOHANG)) {
        child_usage used = usage_of(child, start);

        too_long = task->max_seconds && used.seconds > task->max_seconds;
        too_large = task->max_bytes && used.bytes > task->max_bytes;
        if (too_long || too_large || (task->watchdog && task->watchdog(used)))
            break;
    }

    int status = kill_and_reap(child, &spent);
    read_messages(pipe, 0, messages);

    child_result result = result_of(status, output, messages->str, messages->len);
    if (too_large || (task->max_bytes && spent.ru_maxrss * 1024 > task->max_bytes))
        result.limit = OVER_MEMORY_LIMIT;
    else if (too_long)
        result.limit = OVER_TIME_LIMIT;
    return result;
}

static _Noreturn void run_task(const child_task *task, int output, int messages)
{
    memset(children, 0, sizeof children); /* the parent's other children are not ours to kill */
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    dup2(messages, STDERR_FILENO);
    if (!task->keeps_stdin_and_stdout) {
        dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
        dup2(messages, STDOUT_FILENO);
        setvbuf(stdout, NULL, _IONBF, 0);
    }
    task->run(task->data, output);
    _exit(0);
}

bool child_call(const child_task *task, child_result *result, GError **error)
{
    g_auto(descriptor) output = memfd_create("output", MFD_CLOEXEC);
    GPid *slot = slot_of(0);
    int ends[2];

    if (output < 0 || !slot || pipe2(ends, O_CLOEXEC) < 0)
        return fault_set(error, FAULT_RUN, "cannot start a process: %s", g_strerror(errno));
    fflush(NULL);

    g_auto(descriptor) messages = ends[0];
    sigset_t before = interrupts_block();
    GPid child = fork();
    if (child == 0) {
        set_up_child(before, task->own_session);
        run_task(task, output, ends[1]);
    }
    if (child > 0)
        *slot = child;
    else
        fault_set(error, FAULT_RUN, "cannot start a process: %s", g_strerror(errno));
    interrupts_unblock(before);
    close(ends[1]);
    if (child > 0)
        *result = supervise(task, child, output, messages);
    return child > 0;
}
