/* The supervisor of child processes: it starts them, enforces limits, collects their output, and
 * lets none outlive this process. */
#ifndef BASE_CHILDREN_H
#define BASE_CHILDREN_H

#include "base/error.h"

enum {
    MAX_CHILDREN = 1024
};

typedef struct {
    int status;     /* the exit status, or -1 after a signal */
    int signal;     /* the signal that ended it, or 0 */
    GBytes *output; /* never NULL */
    char *messages; /* its standard error, as UTF-8 */
    enum {
        WITHIN_LIMITS,
        OVER_TIME_LIMIT,
        OVER_MEMORY_LIMIT
    } limit;
} child_result;

void child_result_clear(child_result *result);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(child_result, child_result_clear)

/* Its output as a string, for g_free(). */
char *child_output_text(const child_result *result);

/* ---- Other programs -------------------------------------------------------------------------- */

/* Runs a program to its end, with `input` as its standard input. */
bool child_run(const char *const *argv, const char *input, child_result *result, GError **error);

/* Starts a program in a session of its own, with these descriptors as standard input, output and
 * error; -1 stands for ours. Returns 0 on failure. */
GPid child_start(const char *const *argv, const int streams[3], GError **error);

/* Both kill what is left of the child's process group, and return the status of waitpid(). */
int child_wait(GPid child);
int child_kill(GPid child);

/* Makes children_kill_all() send this child SIGTERM first, and wait up to five seconds for it.
 * mpirun needs that time to end its ranks. */
void child_grant_grace(GPid child);

/* Kills every child and its descendants, and waits for them. Async-signal-safe. */
void children_kill_all(void);

/* ---- Our own functions ----------------------------------------------------------------------- */

typedef struct {
    double seconds, cpu_seconds;
    int64_t bytes; /* resident */
} child_usage;

typedef struct {
    /* What it writes to the descriptor becomes the result's output. Returning is exit status 0. */
    void (*run)(const void *data, int output);
    const void *data;
    double max_seconds;                 /* or 0 */
    int64_t max_bytes;                  /* or 0 */
    bool (*watchdog)(child_usage used); /* or NULL; asked every 10 ms whether to kill the child */
    bool own_session;                   /* as after child_start(); for children of the command */
    bool keeps_stdin_and_stdout;        /* otherwise stdin is empty, and stdout joins stderr */
} child_task;

/* Runs the task in a forked child, and waits for it. Only the first 2 KiB of its messages are kept.
 * Fails only if the child cannot be started. */
bool child_call(const child_task *task, child_result *result, GError **error);

#endif
