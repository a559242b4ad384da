/* Reading files, and writing them atomically. An input is never overwritten (base/overwrite.h). */
#ifndef BASE_FILES_H
#define BASE_FILES_H

#include "base/error.h"

/* A text file of at most `limit` bytes, as valid UTF-8 with \n line ends; see base/text.h. */
char *read_text(const char *path, size_t limit, GError **error);

/* The same file byte for byte, where a library is to decode it. */
char *read_verbatim(const char *path, size_t limit, GError **error);

/* Fails if the path is known to be unwritable, or is an input. */
bool check_writable(const char *path, GError **error);

/* The same, and makes it an error to name the file later as an input or as another output. Call it
 * once for each output, before long work. The path may be NULL. */
bool reserve_output(const char *path, GError **error);

/* Writes a file whole or not at all. */
bool write_whole(const char *path, const void *bytes, size_t length, GError **error);

/* The same, for contents too large to hold. The writer leaves the descriptor open. */
typedef bool file_writer(int descriptor, const char *path, void *context, GError **error);
bool write_whole_by(const char *path, file_writer *writer, void *context, GError **error);

/* Sets "PATH: cannot be written", with errno as the reason, and returns false. */
bool fault_cannot_write(GError **error, const char *path);

/* One SHA-256 over the files of a list that ends with NULL. */
char *files_digest(const char *const *paths, GError **error);

#endif
