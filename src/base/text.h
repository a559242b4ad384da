/* Text files, with only the C library. Text is UTF-8, and nothing here decodes or checks it. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include "base/problem.h"

#include <stddef.h>

#define UTF8_MARK "\ufeff"
#define STRAY_BYTE "\ufffd" /* what g_utf8_make_valid() makes of a byte that is not UTF-8 */

/* What to say of a file with a zero byte, which UTF-16 and binary files have. */
#define NOT_TEXT "is not UTF-8 text; save it as UTF-8"

/* Reads a whole file of at most `limit` bytes, as it is. The caller frees it. */
char *text_load(const char *path, size_t limit, problem *why);

/* Removes UTF-8 marks and ends every line with \n, in place. Returns `text`. */
char *text_normalise(char *text);

#endif
