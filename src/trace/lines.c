#include "trace/lines.h"

#include "base/arith.h"
#include "base/format.h"
#include "base/text.h"

#include <errno.h>

enum {
    BLOCK = 32 << 10,
    MAX_LINE_MIB = 16,
    MAX_TEXT_GIB = 64,
    /* Against gzip bombs: only a repeated short line compresses so well. Small files are exempt. */
    MAX_INFLATION = 400,
    FREE_INFLATION_MIB = 64
};

lines *lines_open(const char *path, GError **error)
{
    if (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        fault_at(error, path, 0, "is not a regular file; a trace is read more than once");
        return NULL;
    }
    gzFile file = gzopen(path, "rbe");
    if (!file) {
        fault_at(error, path, 0, "cannot be read: %s", g_strerror(errno));
        return NULL;
    }

    lines *in = g_new(lines, 1);
    *in = (lines){.path = path, .error = error, .file = file, .buffer = g_string_new(NULL)};
    return in;
}

void lines_close(lines *in)
{
    gzclose(in->file);
    g_string_free(in->buffer, true);
    g_free(in->field);
    g_free(in);
}

bool lines_fail(lines *in, const char *format, ...)
{
    g_autofree char *cause = FORMAT_ARGUMENTS(format);
    g_autofree char *printable = g_utf8_make_valid(cause, -1);
    if (!in->failed)
        fault_at(in->error, in->path, in->number, "%s", printable);
    in->failed = true;
    return false;
}

static bool read_block(lines *in)
{
    char block[BLOCK];
    int got = gzread(in->file, block, BLOCK);
    int status;

    gzerror(in->file, &status);
    if (status == Z_ERRNO)
        return lines_fail(in, "cannot be read: %s", g_strerror(errno));
    if (status != Z_OK)
        return lines_fail(in, "the gzip data is %s; copy or make the file again",
                          status == Z_BUF_ERROR ? "cut short" : "damaged");

    in->ended = got == 0;
    in->total += got;
    if (in->total > MAX_TEXT_GIB * GIB || in->number >= INT32_MAX - BLOCK)
        return lines_fail(in, "the file exceeds the limit of %d GiB of text or 2^31 lines",
                          MAX_TEXT_GIB);
    if (in->total > FREE_INFLATION_MIB * MIB && in->total > MAX_INFLATION * gzoffset(in->file))
        return lines_fail(in,
                          "the gzip data exceeds the limit of %d times its size; if it is a trace, "
                          "unpack it first",
                          MAX_INFLATION);
    if (memchr(block, '\0', got))
        return lines_fail(in, NOT_TEXT);
    g_string_append_len(in->buffer, block, got);
    return true;
}

/* Finds where the next line ends, reading as far as that takes. */
static char *line_end(lines *in)
{
    GString *text = in->buffer;

    for (size_t searched = in->start; searched <= text->len;) {
        char *end = strpbrk(text->str + searched, "\r\n");
        if (end)
            return end;
        in->unended = in->ended;
        if (in->ended)
            return text->str + text->len;

        g_string_erase(text, 0, (gssize)in->start);
        in->start = 0;
        searched = text->len;
        if (searched > MAX_LINE_MIB * MIB) {
            in->number++;
            lines_fail(in, "the line is longer than the limit of %d MiB", MAX_LINE_MIB);
        }
        if (in->failed || !read_block(in))
            break;
    }
    return NULL;
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

bool lines_next(lines *in)
{
    for (char *end; !in->failed && (end = line_end(in));) {
        char *text = in->buffer->str + in->start;

        in->start = end + 1 - in->buffer->str;
        in->number += !(in->after_cr && *text == '\n');
        in->after_cr = *end == '\r';
        while (end > text && is_blank(end[-1]))
            end--;
        *end = '\0';
        if (*text == *UTF8_MARK)
            text_normalise(text);
        while (is_blank(*text))
            text++;
        if (*text && *text != '#') {
            in->text = text;
            return true;
        }
    }
    return false;
}

void lines_split(lines *in)
{
    int fields = 0;

    for (char *at = in->text; *at && *at != '#';) {
        if (fields == in->field_capacity) {
            in->field_capacity = 2 * fields + 16;
            in->field = g_renew(char *, in->field, in->field_capacity);
        }
        in->field[fields++] = at;
        while (*at && !is_blank(*at))
            at++;
        while (is_blank(*at))
            *at++ = '\0';
    }
    in->fields = fields;
}
