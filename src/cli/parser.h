/* The one option parser: from a command's words to its arguments and the texts of its options. */
#ifndef CLI_PARSER_H
#define CLI_PARSER_H

#include "base/error.h"

typedef struct {
    const char *arguments; /* "COLLECTIVE -p PLATFORM" */
    const char *summary, *example;
    int least, most; /* arguments other than options */
    unsigned takes;  /* see options.h */
} usage;

typedef struct {
    char **arguments;
    GPtrArray *texts; /* all that the entries' variables point to, which nobody else frees */
} parsed;

/* Adds --help to a zero-terminated array of GOptionEntry, and sets their variables, which start
 * zeroed. Text is declared as G_OPTION_ARG_FILENAME or its array, which leaves its bytes alone in
 * any locale. */
bool parse_words(parsed *p, const usage *u, GArray *entries, char **words, GError **error);
void parsed_clear(parsed *p);

#endif
