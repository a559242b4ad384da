/* Ctrl-C and other early exits, which must leave no child process and no unfinished file. */
#ifndef BASE_INTERRUPTS_H
#define BASE_INTERRUPTS_H

#include <signal.h>
#include <stdbool.h>

/* From now on, SIGINT, SIGTERM and SIGHUP kill every child and its descendants, and then end this
 * process with FAULT_INTERRUPTED. A write to a closed pipe fails instead of raising SIGPIPE. */
void interrupts_handle(void);

/* Undoes that, in a new child. */
void interrupts_reset(void);

/* Blocks those signals until the returned mask is given to interrupts_unblock(). */
sigset_t interrupts_block(void);
void interrupts_unblock(sigset_t before);

/* Whether one has arrived while blocked, and will end the process once unblocked. */
bool interrupts_pending(void);

/* Names the one unfinished file that an interrupt is to remove, or NULL. */
void interrupts_remove(const char *path);

/* Names a folder without subfolders that an interrupt is to remove as well. There may be up to
 * three. They are removed last first, so one may be inside an earlier one. */
void interrupts_remove_folder(const char *path);

/* Takes all those folders off the list. */
void interrupts_forget_folders(void);

/* Removes a folder without subfolders. Async-signal-safe. */
void remove_flat_folder(const char *path);

/* Cleans up as an interrupt does, and exits with FAULT_RUN and a message. */
_Noreturn void out_of_memory(void);

#endif
