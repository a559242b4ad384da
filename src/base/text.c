#include "base/text.h"

#include <errno.h>
#include <iconv.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* Returns the length of the byte order mark. */
static size_t read_mark(text_decoder *d, const char *bytes, size_t length)
{
    d->begun = true;
    if (length >= 2 && memcmp(bytes, "\xff\xfe", 2) == 0)
        d->utf16 = "UTF-16LE";
    if (length >= 2 && memcmp(bytes, "\xfe\xff", 2) == 0)
        d->utf16 = "UTF-16BE";
    if (d->utf16)
        return 2;
    return length >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}

/* Gigabytes of a trace pass through here, so it looks at many bytes at a time. */
static size_t ascii_length(const char *bytes, size_t length)
{
    size_t at = 0;

    for (uint64_t words[2]; at + sizeof words <= length; at += sizeof words) {
        memcpy(words, bytes + at, sizeof words);
        if ((words[0] | words[1]) & UINT64_C(0x8080808080808080))
            break;
    }
    while (at < length && (unsigned char)bytes[at] < 0x80)
        at++;
    return at;
}

/* The length of the character of several bytes that starts here, which may be more than `length`,
 * or 0 if there is none. iconv would let code points beyond Unicode's pass, which GLib and Jansson
 * refuse. */
static size_t utf8_length(const char *bytes, size_t length)
{
    const unsigned char *c = (const unsigned char *)bytes;
    size_t size = c[0] < 0xe0 ? 2 : 3 + (c[0] >= 0xf0);

    if (c[0] < 0xc2 || c[0] > 0xf4)
        return 0;
    for (size_t i = 1; i < size && i < length; i++)
        if (c[i] >> 6 != 2)
            return 0;
    if (length == 1)
        return size;

    bool overlong = (c[0] == 0xe0 && c[1] < 0xa0) || (c[0] == 0xf0 && c[1] < 0x90);
    bool excluded = (c[0] == 0xed && c[1] >= 0xa0) || (c[0] == 0xf4 && c[1] >= 0x90);
    return overlong || excluded ? 0 : size;
}

/* These take what they can of the bytes at `*in`, and return where the text ends. */

static char *from_windows(iconv_t converter, char **in, size_t *left, char *text)
{
    (*left)--;
    if (converter != (iconv_t)-1 &&
        iconv(converter, in, &(size_t){1}, &text, &(size_t){TEXT_GROWTH}) != (size_t)-1)
        return text;
    (*in)++; /* one of the five bytes that only other code pages use */
    return mempcpy(text, "\ufffd", TEXT_GROWTH);
}

static char *from_utf8(char **in, size_t *left, bool last, char *text)
{
    iconv_t windows = (iconv_t)-1;

    while (*left > 0) {
        size_t size = ascii_length(*in, *left);

        size = size ? size : utf8_length(*in, *left);
        if (size > *left && !last)
            break;
        if (size == 0 || size > *left) {
            windows = windows == (iconv_t)-1 ? iconv_open("UTF-8", "WINDOWS-1252") : windows;
            text = from_windows(windows, in, left, text);
        } else {
            text = mempcpy(text, *in, size);
            *in += size;
            *left -= size;
        }
    }
    if (windows != (iconv_t)-1)
        iconv_close(windows);
    return text;
}

/* NULL if it is malformed. */
static char *from_utf16(const char *encoding, char **in, size_t *left, bool last, char *text)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if (converter == (iconv_t)-1)
        return NULL;

    bool good = iconv(converter, in, left, &text, &(size_t){TEXT_GROWTH * *left}) != (size_t)-1 ||
                (errno == EINVAL && !last);
    iconv_close(converter);
    return good ? text : NULL;
}

static char *unify_line_ends(text_decoder *d, char *text, char *end)
{
    if (!d->after_cr && !memchr(text, '\r', end - text))
        return end;

    char *out = text;
    for (const char *in = text; in < end; in++) {
        bool cr = *in == '\r';
        if (*in != '\n' || !d->after_cr)
            *out++ = (char)(cr ? '\n' : *in);
        d->after_cr = cr;
    }
    return out;
}

char *text_decode(text_decoder *d, char *bytes, size_t *length, bool last, char *text)
{
    size_t mark = d->begun ? 0 : read_mark(d, bytes, *length);
    char *in = bytes + mark;

    *length -= mark;

    char *end = d->utf16 ? from_utf16(d->utf16, &in, length, last, text)
                         : from_utf8(&in, length, last, text);
    if (!end || memchr(text, '\0', end - text))
        return NULL;
    memmove(bytes, in, *length);
    return unify_line_ends(d, text, end);
}

/* Returns 0, or why the file cannot be read: EFBIG once it is past the limit. */
static int read_bytes(const char *path, size_t limit, char **bytes, size_t *length)
{
    struct stat status;
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode) && (size_t)status.st_size > limit)
        return EFBIG;

    FILE *file = fopen(path, "rbe");
    if (!file)
        return errno;

    FILE *copy = open_memstream(bytes, length);
    char block[16384];
    size_t total = 0;
    int cause = copy ? 0 : ENOMEM;
    for (size_t n; !cause && total <= limit && (n = fread(block, 1, sizeof block, file)) > 0;) {
        cause = fwrite(block, 1, n, copy) == n ? 0 : ENOMEM;
        total += n;
    }

    if (ferror(file))
        cause = errno;
    fclose(file);
    if (copy && fclose(copy) != 0)
        cause = ENOMEM;
    return total > limit ? EFBIG : cause;
}

char *text_load(const char *path, size_t limit, problem *why)
{
    char *bytes = NULL;
    size_t length = 0;
    int cause = read_bytes(path, limit, &bytes, &length);
    char *text = cause || !bytes ? NULL : malloc(TEXT_GROWTH * length + 1);
    char *end = text ? text_decode(&(text_decoder){0}, bytes, &length, true, text) : NULL;

    free(bytes);
    if (end) {
        *end = '\0';
        return text;
    }
    if (text)
        fail(why, PROBLEM_INPUT, "%s: is not text; save it as UTF-8", path);
    else if (cause == EFBIG)
        fail(why, PROBLEM_INPUT, "%s: is larger than the limit of %zu MiB", path, limit >> 20);
    else if (cause && cause != ENOMEM)
        fail(why, PROBLEM_INPUT, "%s: cannot be read: %s", path, strerror(cause));
    else
        fail(why, PROBLEM_MEMORY, "%s: cannot be read: out of memory", path);
    free(text);
    return NULL;
}
