/* Text for people on standard output. Control characters are replaced, as by printable(). */
#ifndef CLI_TERMINAL_H
#define CLI_TERMINAL_H

#include "base/diagnostics.h"

#include <stdbool.h>

/* Wraps a paragraph to the terminal's width. Leading blanks indent all of it. For g_free(). */
char *wrap_text(const char *text);

/* Prints a wrapped paragraph. */
void say(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* As say(), in bold, and after an empty line unless it is the first heading. */
void heading(const char *format, ...) G_GNUC_PRINTF(1, 2);

int text_width(const char *text);
int terminal_width(void);

/* An ANSI escape sequence if standard output is a terminal that wants colour, or else "". */
const char *ansi(const char *sequence);

#define ANSI_PLAIN "\033[0m"
#define ANSI_BOLD "\033[1m"
#define ANSI_UNDERLINED "\033[4m"
#define ANSI_BOLD_GREEN "\033[1;32m"

#endif
