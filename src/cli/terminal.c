#include "cli/terminal.h"

#include "base/format.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    DEFAULT_WIDTH = 100,
    MIN_WIDTH = 40
};

/* A blank, unless it is between a number and its unit. */
#define BETWEEN_WORDS "(?<!\\d) | (?!(?:(?:m|µ|n)?s|(?:[KMGT]i)?B)\\b)"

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

const char *ansi(const char *sequence)
{
    const char *no_colour = g_getenv("NO_COLOR");
    bool wanted = !(no_colour && *no_colour) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;

    return wanted && isatty(STDOUT_FILENO) ? sequence : "";
}

char *wrap_text(const char *text)
{
    int indent = (int)strspn(text, " "), column = 0, width = terminal_width();
    g_auto(GStrv) words = g_regex_split_simple(BETWEEN_WORDS, text + indent, G_REGEX_RAW, 0);
    GString *wrapped = g_string_new(NULL);

    for (char **word = words; *word; word++) {
        int blanks = column ? 1 : indent;
        if (column && column + 1 + text_width(*word) > width) {
            g_string_append_c(wrapped, '\n');
            column = 0;
            blanks = indent ? indent + 2 : 0;
        }
        g_string_append_printf(wrapped, "%*s%s", blanks, "", *word);

        const char *line_end = strrchr(*word, '\n'); /* between paragraphs */
        column = line_end ? text_width(line_end + 1) : column + blanks + text_width(*word);
    }
    return g_string_free(wrapped, FALSE);
}

void say(const char *format, ...)
{
    g_autofree char *plain = FORMAT_ARGUMENTS(format);
    g_autofree char *text = wrap_text(printable(plain));

    puts(text);
}

void heading(const char *format, ...)
{
    static bool first = true;
    g_autofree char *plain = FORMAT_ARGUMENTS(format);
    g_autofree char *text = wrap_text(printable(plain));

    printf("%s%s%s%s\n", first ? "" : "\n", ansi(ANSI_BOLD), text, ansi(ANSI_PLAIN));
    first = false;
}
