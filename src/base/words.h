/* Names and sizes as users type them. */
#ifndef BASE_WORDS_H
#define BASE_WORDS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Whether the `length` characters at `text` spell `name`, whatever the case and with - for _. */
bool spells(const char *text, size_t length, const char *name);

/* Finds, among the names offered to it, the one of which `typed` is most likely a misspelling. */
typedef struct {
    const char *typed;
    const char *best; /* NULL while none is close */
    int distance;
} nearest_name;

void nearest_offer(nearest_name *search, const char *name);

/* Reads all of "4096", "4KiB", "1.5M" or "2 MB" as whole bytes. K, M, G and T alone are binary, as
 * in the MPI benchmarks; KB, MB, GB and TB are decimal. */
bool size_parse(const char *text, size_t length, int64_t *bytes);

/* Writes a size exactly, in the largest binary unit that divides it: "8KiB", "1000". */
typedef struct {
    char text[24];
} size_text;

size_text size_to_text(int64_t bytes);

/* Writes a plain number. */
size_text count_to_text(int64_t count);

#endif
