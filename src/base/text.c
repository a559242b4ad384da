#include "base/text.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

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
    char *text = NULL;
    size_t length = 0;
    int cause = read_bytes(path, limit, &text, &length);

    if (cause == EFBIG)
        fail(why, PROBLEM_INPUT, "%s: is larger than the limit of %zu MiB", path, limit >> 20);
    else if (cause && cause != ENOMEM)
        fail(why, PROBLEM_INPUT, "%s: cannot be read: %s", path, strerror(cause));
    else if (cause || !text)
        fail(why, PROBLEM_MEMORY, "%s: cannot be read: out of memory", path);
    else if (strlen(text) < length)
        fail(why, PROBLEM_INPUT, "%s: " NOT_TEXT, path);
    else
        return text;
    free(text);
    return NULL;
}

char *text_normalise(char *text)
{
    char *out = text;

    for (const char *in = text; *in; in++) {
        if (*in == *UTF8_MARK && strncmp(in, UTF8_MARK, strlen(UTF8_MARK)) == 0)
            in += strlen(UTF8_MARK) - 1;
        else if (*in != '\r')
            *out++ = *in;
        else if (in[1] != '\n')
            *out++ = '\n';
    }
    *out = '\0';
    return text;
}
