/* The options and the last step of the commands that write rules. */
#ifndef CLI_EXPORT_H
#define CLI_EXPORT_H

#include "cli/options.h"
#include "study/export/export.h"

/* As they were typed. */
typedef struct {
    char *path, *library;
    gboolean commutative;
} export_options;

GOptionEntry export_path_option(export_options *e);
GOptionEntry export_library_option(export_options *e);
GOptionEntry export_commutative_option(export_options *e);

/* Also checks, before any work is done, that there is one platform and the file can be written. */
bool export_options_read(const export_options *e, const options *o, target *t, GError **error);

/* Writes the file, if one is named, and describes it in `*written`. `origin`
 * says in a sentence what the rules were made for. */
bool export_found(const export_options *e, const target *t, const rules *found, const char *origin,
                  exported_file **written, GError **error);

/* Says what was written and how to use it, if anything was. */
void view_export(const exported_file *written);

#endif
