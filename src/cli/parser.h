/* Parses a command's options and arguments with GOption, and answers --help. */
#ifndef CLI_PARSER_H
#define CLI_PARSER_H

#include "base/error.h"

typedef struct {
    const char *arguments; /* "COLLECTIVE -p PLATFORM" */
    const char *summary, *example;
    int min_arguments, max_arguments; /* not counting options */
    unsigned takes;                   /* TAKES_ flags of options.h */
} usage;

typedef struct {
    char **arguments;
    GPtrArray *values; /* owns the strings that the entries' variables point to */
} command_line;

/* Sets the entries' variables, which must start zeroed. Declare text as G_OPTION_ARG_FILENAME or
 * G_OPTION_ARG_FILENAME_ARRAY, which keep its bytes in any locale. */
bool command_line_parse(command_line *line, const usage *u, const GOptionEntry *entries,
                        char **words, GError **error);
void command_line_clear(command_line *line);

#endif
