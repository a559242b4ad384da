/* A text file of any length, plain or gzip, line by line. Its bytes are left as they are. */
#ifndef TRACE_LINES_H
#define TRACE_LINES_H

#include "base/error.h"

#include <zlib.h>

typedef struct {
    const char *path;
    int64_t number;
    char *text;   /* trimmed; neither empty nor a comment */
    bool unended; /* the file stops in this line */
    char **field; /* set by lines_split */
    int fields;
    GError **error; /* where this file's errors go */
    bool failed;

    /* Private to lines.c. */
    gzFile file;
    int64_t total;
    GString *buffer;
    size_t start; /* of the next line in `buffer` */
    bool ended;
    bool after_cr; /* the last line ended in \r, which a \n may complete */
    int field_capacity;
} lines;

/* `path` and `error` must outlive the result. */
lines *lines_open(const char *path, GError **error);
void lines_close(lines *in);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lines, lines_close)

/* Moves on. False at the end, and once the file has `failed`. */
bool lines_next(lines *in);

/* Cuts the text into fields at blanks, up to a field that starts with #. */
void lines_split(lines *in);

/* Reports bad input on the current line, and returns false. */
bool lines_fail(lines *in, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif
