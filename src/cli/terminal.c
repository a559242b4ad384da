#include "cli/terminal.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    DEFAULT_WIDTH = 100,
    MIN_WIDTH = 40
};

int text_width(const char *text)
{
    int width = 0;

    for (; *text; text++)
        width += (*text & 0xc0) != 0x80;
    return width;
}

int terminal_width(void)
{
    struct winsize size;

    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col >= MIN_WIDTH)
        return size.ws_col;
    return DEFAULT_WIDTH;
}

void style(const char *code)
{
    const char *plain = g_getenv("NO_COLOR");

    if (!(plain && *plain) && g_strcmp0(g_getenv("TERM"), "dumb") != 0 && isatty(STDOUT_FILENO))
        printf("\033[%sm", code);
}

static void fold(const char *format, va_list arguments)
{
    g_autofree char *text = printable(g_strdup_vprintf(format, arguments));
    int indent = (int)strspn(text, " "), column = 0, width = terminal_width();
    g_auto(GStrv) words = g_strsplit(text + indent, " ", -1);

    for (char **word = words; *word; word++) {
        bool breaks = column && column + 1 + text_width(*word) > width;
        int blanks = column ? 1 : indent;
        if (breaks) {
            putchar('\n');
            column = 0;
            blanks = indent ? indent + 2 : 0;
        }
        printf("%*s%s", blanks, "", *word);
        column += blanks + text_width(*word);
    }
}

void say(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    fold(format, arguments);
    va_end(arguments);
    putchar('\n');
}

void heading(const char *format, ...)
{
    static bool first = true;
    va_list arguments;

    if (!first)
        putchar('\n');
    first = false;
    style("1");
    va_start(arguments, format);
    fold(format, arguments);
    va_end(arguments);
    style("0");
    putchar('\n');
}
