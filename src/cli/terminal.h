/* Text for people on standard output, made printable(). */
#ifndef CLI_TERMINAL_H
#define CLI_TERMINAL_H

#include "base/diagnostics.h"

#include <stdbool.h>

/* Writes a paragraph to standard output, folded to its width. Leading blanks indent all of it. */
void say(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* As say, in bold, and after an empty line unless it is the first heading. */
void heading(const char *format, ...) G_GNUC_PRINTF(1, 2);

int text_width(const char *text);
int terminal_width(void);

/* An ANSI style such as "1;32" for standard output; nothing unless it is a terminal and NO_COLOR
 * is unset. "0" ends it. */
void style(const char *code);

#endif
