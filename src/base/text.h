/* Text as people save it, made UTF-8 with \n line ends. A byte order mark, UTF-16 behind one, and
 * CRLF or CR line ends are undone; a byte that is not UTF-8 is taken as Windows-1252. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include "base/problem.h"

#include <stddef.h>

enum {
    TEXT_GROWTH = 3 /* the most bytes that one becomes */
};

/* Starts as zeros. */
typedef struct {
    const char *utf16; /* as iconv names it, or NULL */
    bool begun, after_cr;
} text_decoder;

/* Decodes a file's next `*length` bytes, of which the first block has at least three, or all.
 * Unless they are the `last`, a character that they cut in two is left at the front of `bytes`, and
 * `*length` says how much of it. Returns where the text ends, or NULL if the file is not text. */
char *text_decode(text_decoder *d, char *bytes, size_t *length, bool last, char *text);

/* Reads a whole file of at most `limit` bytes, for free(). */
char *text_load(const char *path, size_t limit, problem *why);

#endif
