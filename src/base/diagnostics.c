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

/* The interval between lines is half of the time so far, but between 10 s and 10 minutes. */
static bool is_time_to_log(void)
{
    static double began, next;
    double now = (double)g_get_monotonic_time() / G_USEC_PER_SEC;
    bool first = began == 0;

    if (now < next)
        return false;
    began = first ? now : began;
    next = now + CLAMP((now - began) / 2, 10, 600);
    return !first;
}

void progress_show(const char *format, ...)
{
    g_autofree char *text = FORMAT_ARGUMENTS(format);

    if (isatty(STDERR_FILENO)) {
        /* Wrapping is turned off, since \r goes back only to the start of a line's last row. */
        fprintf(stderr, "\r\033[K\033[?7l%s\033[?7h", printable(text));
        progress_shown = true;
    } else if (is_time_to_log()) {
        diagnose("progress", "%s", text);
    }
}

void progress_clear(void)
{
    if (progress_shown)
        fputs("\r\033[K", stderr);
    progress_shown = false;
}
