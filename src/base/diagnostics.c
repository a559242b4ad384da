#include "base/diagnostics.h"

#include "base/format.h"

#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

static bool progress_shown;

char *printable(char *text)
{
    for (char *c = text; *c; c++)
        if (g_ascii_iscntrl(*c) && *c != '\n')
            *c = *c == '\t' ? ' ' : '?';
    return text;
}

void diagnose(const char *kind, const char *format, ...)
{
    g_autofree char *text = FORMAT_ARGUMENTS(format);

    fflush(stdout);
    progress_clear();
    fprintf(stderr, "collsim: %s: %s\n", kind, printable(text));
}

void progress_show(const char *format, ...)
{
    if (!isatty(STDERR_FILENO))
        return;
    g_autofree char *text = FORMAT_ARGUMENTS(format);

    fprintf(stderr, "\r\033[K%s", printable(text));
    progress_shown = true;
}

void progress_clear(void)
{
    if (progress_shown)
        fputs("\r\033[K", stderr);
    progress_shown = false;
}
