/* The command line that a result stores, with which it can be made again. */
#ifndef CLI_REPEAT_COMMAND_H
#define CLI_REPEAT_COMMAND_H

#include <glib.h>

/* The current command, with its arguments and the parsed values of `entries`, quoted for a shell.
 * Options come in the order of `entries`, without those that cannot change the result. Arguments
 * come last if the `synopsis` has "-- "; if it has "-o FILE", that is copied as it stands. */
char *repeat_command(const GOptionEntry *entries, char **arguments, const char *synopsis);

#endif
