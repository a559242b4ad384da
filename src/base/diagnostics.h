/* Notes, warnings, errors and progress, on standard error. */
#ifndef BASE_DIAGNOSTICS_H
#define BASE_DIAGNOSTICS_H

#include <glib.h>

/* Replaces control characters by '?', in place, so that input cannot send escape sequences. */
char *printable(char *text);

/* Writes "collsim: KIND: message". */
void diagnose(const char *kind, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* A line that the next one replaces; nothing unless standard error is a terminal. */
void progress_show(const char *format, ...) G_GNUC_PRINTF(1, 2);
void progress_clear(void);

#endif
