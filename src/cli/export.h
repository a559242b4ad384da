/* The options and the last step of the commands that write rules. */
#ifndef CLI_EXPORT_H
#define CLI_EXPORT_H

#include "cli/options.h"
#include "study/export/export.h"

/* As they were typed. */
typedef struct {
    char *path, *library;
    gboolean commutative, same_datatypes;
} export_options;

/* Entries for a command's own GOptionEntry array. */
// clang-format off
#define EXPORT_OPTIONS(e)                                                                          \
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &(e).path, "Write the rules to this file", "FILE"},     \
    {"for", 0, 0, G_OPTION_ARG_FILENAME, &(e).library,                                             \
     "Library: collsim (default), openmpi or mpich, as in openmpi-5.0", "LIBRARY"},            \
    {"commutative", 0, 0, G_OPTION_ARG_NONE, &(e).commutative,                                     \
     "Assume that all operators commute, which allows more Open MPI rules", NULL},                                    \
    {"same-datatypes", 0, 0, G_OPTION_ARG_NONE, &(e).same_datatypes,                               \
     "Assume that all ranks of a call pass one datatype, which allows more rules", NULL}
// clang-format on

/* Also checks, before any work is done, that there is one platform and the files can be written. */
bool export_options_read(const export_options *e, const options *o, target *t, GError **error);

/* Notes the library's version. Writes the files, if one is named, and describes them in `*written`.
 * `origin` says in a sentence what the rules were made for. */
bool export_found(const export_options *e, const target *t, const rules *found, const char *origin,
                  string_list *notes, exported_file **written, GError **error);

/* Says what was written and how to use it, if anything was. */
void view_export(const exported_file *written);

#endif
