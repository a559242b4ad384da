#include "base/children.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP};

/* Changed only while interrupts are held. */
static GPid children[MAX_CHILDREN];
static volatile GPid spared;

static const char *volatile unfinished;
static const char *volatile unfinished_folders[2];

static sigset_t interrupt_set(void)
{
    sigset_t set;

    sigemptyset(&set);
    for (size_t i = 0; i < G_N_ELEMENTS(interrupts); i++)
        sigaddset(&set, interrupts[i]);
    return set;
}

sigset_t interrupts_hold(void)
{
    sigset_t set = interrupt_set(), before;

    sigprocmask(SIG_BLOCK, &set, &before);
    return before;
}

void interrupts_release(sigset_t held)
{
    sigprocmask(SIG_SETMASK, &held, NULL);
}

bool interrupts_pending(void)
{
    struct sigaction action;
    sigset_t pending;

    sigpending(&pending);
    for (size_t i = 0; i < G_N_ELEMENTS(interrupts); i++)
        if (sigismember(&pending, interrupts[i]) && sigaction(interrupts[i], NULL, &action) == 0 &&
            action.sa_handler != SIG_IGN)
            return true;
    return false;
}

void interrupts_remove(const char *path)
{
    unfinished = path;
}

void interrupts_remove_folder(const char *path)
{
    g_assert(!unfinished_folders[1]);
    unfinished_folders[unfinished_folders[0] != NULL] = g_strdup(path);
}

void remove_flat_folder(const char *path)
{
    _Alignas(struct dirent64) char entries[4096];
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);

    if (folder < 0)
        return;
    for (ssize_t length; (length = getdents64(folder, entries, sizeof entries)) > 0;)
        for (char *at = entries; at < entries + length; at += ((struct dirent64 *)at)->d_reclen)
            unlinkat(folder, ((struct dirent64 *)at)->d_name, 0);
    close(folder);
    rmdir(path);
}

/* As the subreaper we inherit a child's orphans, and so can wait for its whole group. */
static int reap_group(GPid child)
{
    int status = 0;

    for (int other; true;) {
        pid_t ended = waitpid(-child, &other, 0);
        if (ended == child)
            status = other;
        else if (ended < 0 && errno != EINTR)
            return status;
    }
}

/* The whole group, since the child may be a script that ends before its mpirun. */
static bool ends_if_asked(GPid child)
{
    kill(-child, SIGTERM);
    for (int tenths = 0; tenths < 50;) {
        pid_t ended = waitpid(-child, NULL, WNOHANG);
        if (ended < 0)
            return true;
        if (ended == 0 && poll(NULL, 0, 100) <= 0)
            tenths++;
    }
    return false;
}

void end_at_once(fault status, const char *message)
{
    for (int i = 0; i < MAX_CHILDREN; i++) {
        if (children[i] && !(children[i] == spared && ends_if_asked(spared))) {
            kill(-children[i], SIGKILL);
            reap_group(children[i]);
        }
    }
    if (unfinished)
        unlink(unfinished);
    for (size_t i = 0; i < G_N_ELEMENTS(unfinished_folders) && unfinished_folders[i]; i++)
        remove_flat_folder(unfinished_folders[i]);
    (void)!write(STDERR_FILENO, message, strlen(message));
    _exit(status);
}

void out_of_memory(void)
{
    end_at_once(FAULT_RUN, "collsim: error: out of memory; ask a smaller question, or raise the "
                           "limit that 'ulimit -v' shows\n");
}

static void interrupted(int signal_number)
{
    (void)signal_number;
    end_at_once(FAULT_INTERRUPTED, "\ncollsim: interrupted\n");
}

void interrupts_handle(void)
{
    struct sigaction action = {.sa_handler = interrupted, .sa_mask = interrupt_set()}, before;

    prctl(PR_SET_CHILD_SUBREAPER, 1);
    signal(SIGCHLD, SIG_DFL); /* if our parent ignored it, children would leave no status */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    for (size_t i = 0; i < G_N_ELEMENTS(interrupts); i++) {
        sigaction(interrupts[i], &action, &before);
        if (interrupts[i] == SIGHUP && before.sa_handler == SIG_IGN) /* under nohup */
            signal(SIGHUP, SIG_IGN);
    }
}

static GPid *entry_of(GPid child)
{
    for (int i = 0; i < MAX_CHILDREN; i++)
        if (children[i] == child)
            return &children[i];
    return NULL;
}

static void in_child(void *held)
{
    setsid(); /* a mere group would be stopped for reading the terminal */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
    interrupts_release(*(sigset_t *)held);
}

GPid child_start(const char *const *argv, const int streams[3], GError **error)
{
    g_autoptr(GError) cause = NULL;
    GPid *entry = entry_of(0);

    if (!entry)
        return fault_set(error, FAULT_RUN, "cannot start more than %d processes", MAX_CHILDREN);

    sigset_t held = interrupts_hold();
    GSpawnFlags flags = G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH |
                        (streams[0] < 0 ? G_SPAWN_CHILD_INHERITS_STDIN : 0);
    if (!g_spawn_async_with_fds(NULL, (char **)argv, NULL, flags, in_child, &held, entry,
                                streams[0], streams[1], streams[2], &cause))
        fault_set(error, FAULT_RUN, "%s", cause->message);
    interrupts_release(held);
    return *entry;
}

void child_spare(GPid child)
{
    spared = child;
}

GPid child_fork(void)
{
    GPid *entry = entry_of(0);

    errno = EAGAIN;
    if (!entry)
        return -1;
    fflush(NULL);

    sigset_t held = interrupts_hold();
    GPid child = fork();
    if (child == 0) {
        for (size_t i = 0; i < G_N_ELEMENTS(interrupts); i++)
            signal(interrupts[i], SIG_DFL);
        signal(SIGABRT, SIG_DFL); /* its crash is for the parent to explain */
        signal(SIGSEGV, SIG_DFL);
        in_child(&held);
        return 0;
    }
    if (child > 0) {
        setpgid(child, child);
        *entry = child;
    }
    interrupts_release(held);
    return child;
}

int64_t child_resident_bytes(GPid child)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/statm", child);
    g_autofree char *pages = NULL;

    if (!g_file_get_contents(path, &pages, NULL, NULL) || !strchr(pages, ' '))
        return 0;
    return g_ascii_strtoll(strchr(pages, ' '), NULL, 10) * sysconf(_SC_PAGESIZE);
}

int child_kill(GPid child)
{
    sigset_t held = interrupts_hold();

    kill(-child, SIGKILL);
    int status = reap_group(child);
    *entry_of(child) = 0;
    interrupts_release(held);
    return status;
}

int child_wait(GPid child)
{
    siginfo_t ended;

    /* Until it is reaped, its id cannot pass to a process that is not ours. */
    while (waitid(P_PID, child, &ended, WEXITED | WNOWAIT) < 0 && errno == EINTR)
        continue;
    return child_kill(child);
}

static GBytes *contents_of(int file)
{
    g_autoptr(GMappedFile) mapped = g_mapped_file_new_from_fd(file, FALSE, NULL);
    return mapped ? g_mapped_file_get_bytes(mapped) : g_bytes_new(NULL, 0);
}

static bool filter_through(const char *const *argv, const int streams[3], child_result *result,
                           GError **error)
{
    GPid child = child_start(argv, streams, error);
    if (!child)
        return false;

    int status = child_wait(child);
    g_autoptr(GBytes) complaint = contents_of(streams[2]);
    gsize length;
    const char *text = g_bytes_get_data(complaint, &length);
    *result = (child_result){
        .status = WIFEXITED(status) ? WEXITSTATUS(status) : -1,
        .output = contents_of(streams[1]),
        .complaint = g_strstrip(g_utf8_make_valid(length ? text : "", (gssize)length)),
    };
    return true;
}

bool child_filter(const char *const *argv, const char *input, child_result *result, GError **error)
{
    int streams[3];
    ssize_t length = (ssize_t)strlen(input);
    bool done = true;

    /* Files in memory, unlike pipes, cannot fill up and leave both sides waiting. */
    for (int i = 0; i < 3; i++)
        done = (streams[i] = memfd_create("stream", MFD_CLOEXEC)) >= 0 && done;
    if (done && pwrite(streams[0], input, length, 0) == length)
        done = filter_through(argv, streams, result, error);
    else
        done = fault_set(error, FAULT_RUN, "cannot start %s: %s", argv[0], g_strerror(errno));
    for (int i = 0; i < 3; i++)
        if (streams[i] >= 0)
            close(streams[i]);
    return done;
}

void child_result_clear(child_result *result)
{
    g_clear_pointer(&result->output, g_bytes_unref);
    g_clear_pointer(&result->complaint, g_free);
}
