/* The parts of `collsim platform`. */
#ifndef CLI_PLATFORM_COMMANDS_H
#define CLI_PLATFORM_COMMANDS_H

#include "cli/commands.h"
#include "platform/cluster_spec.h"
#include "study/platforms.h"

command_function platform_command_new;
command_function platform_command_show;

/* Prints a platform's zones and clusters. */
void draw_parts(network_part_list parts);

/* Writes a file whole, or standard output for "-". */
bool write_output(const char *path, const char *text, GError **error);

/* Writes a platform, once it has passed the checks of loading one, and its hosts unless `hostfile`
 * is NULL. */
bool write_platform(const cluster_spec *b, const char *output, const char *hostfile,
                    GError **error);

#endif
