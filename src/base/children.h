/* Child processes that never outlive the command. */
#ifndef BASE_CHILDREN_H
#define BASE_CHILDREN_H

#include "base/error.h"

#include <signal.h>

enum {
    MAX_CHILDREN = 1024
};

/* From now on, SIGINT, SIGTERM and SIGHUP end every child and its descendants, and then this
 * process with FAULT_INTERRUPTED. A write to a closed pipe fails instead of killing. */
void interrupts_handle(void);

/* Names the one unfinished file that an interrupt is to remove, or NULL. */
void interrupts_remove(const char *path);

/* Names a folder of plain files that an interrupt is to remove as well; there may be two. */
void interrupts_remove_folder(const char *path);

/* Removes such a folder. Safe in a signal handler. */
void remove_flat_folder(const char *path);

/* Ends every child and its descendants, and then this process. Safe in a signal handler. */
_Noreturn void end_at_once(fault status, const char *message);

/* The same, with the message and the status for that cause. */
_Noreturn void out_of_memory(void);

/* Puts those signals off until the returned mask is released. */
sigset_t interrupts_hold(void);
void interrupts_release(sigset_t held);

/* Whether one is being put off, and will end the process on release. */
bool interrupts_pending(void);

/* Starts a program in a process group of its own, on these standard input, output and error; -1
 * shares ours. Returns 0 on failure. */
GPid child_start(const char *const *argv, const int streams[3], GError **error);

/* An interrupt gives this child a few seconds to end by itself, as mpirun must to end its ranks. */
void child_spare(GPid child);

/* As fork(), for a child that is then treated as one from child_start. */
GPid child_fork(void);

int64_t child_resident_bytes(GPid child);

/* Both return the status of waitpid(). */
int child_wait(GPid child);
int child_kill(GPid child);

typedef struct {
    int status; /* the exit status, or -1 after a signal */
    GBytes *output;
    char *complaint; /* its standard error */
} child_result;

/* Runs a program to its end, with `input` as its standard input. */
bool child_filter(const char *const *argv, const char *input, child_result *result, GError **error);
void child_result_clear(child_result *result);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(child_result, child_result_clear)

#endif
