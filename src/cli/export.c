#include "cli/export.h"

#include "base/files.h"
#include "cli/terminal.h"

#include <stdio.h>

GOptionEntry export_path_option(export_options *e)
{
    return (GOptionEntry){
        "output", 'o', 0, G_OPTION_ARG_FILENAME, &e->path, "Write the best rules here", "FILE"};
}

GOptionEntry export_library_option(export_options *e)
{
    return (GOptionEntry){"for",
                          0,
                          0,
                          G_OPTION_ARG_FILENAME,
                          &e->library,
                          "Whose algorithms and file format (default: collsim)",
                          "collsim|openmpi|mpich"};
}

GOptionEntry export_commutative_option(export_options *e)
{
    return (GOptionEntry){"commutative",
                          0,
                          0,
                          G_OPTION_ARG_NONE,
                          &e->commutative,
                          "For Open MPI: promise that all operators commute",
                          NULL};
}

bool export_options_read(const export_options *e, const options *o, target *t, GError **error)
{
    int index = FOR_COLLSIM;

    if (!option_keyword(e->library, "--for", library_names, &index, error))
        return false;
    if (o->setup.platforms->len > 1)
        return fault_set(error, FAULT_INPUT, "rules are found for one platform; name only one");
    *t = (target){index, e->commutative};
    return !e->path ||
           (check_writable(e->path, error) && options_check_not_input(o, e->path, error));
}

bool export_found(const export_options *e, const target *t, const rules *found, const char *origin,
                  json_t *result, GError **error)
{
    if (!e->path)
        return true;

    bool promised = t->library == FOR_OPENMPI && t->commutative;
    g_autofree char *command = export_command(t, e->path);
    g_autofree char *comment = g_strconcat(
        origin, promised ? "\nONLY FOR PROGRAMS WHOSE OPERATORS ALL COMMUTE." : "", NULL);

    json_object_set_new(result, "export",
                        json_pack("{so ss so}", "file", json_text(e->path), "for",
                                  library_names[t->library], "command", json_text(command)));
    return export_rules(t, found, comment, e->path, error);
}

void view_export(const json_t *result)
{
    const json_t *written = json_object_get(result, "export");
    if (!written)
        return;

    g_autofree char *command = g_strdup(text_field(written, "command"));
    heading("Wrote %s. To use it:", text_field(written, "file"));
    printf("  %s\n", printable(command));
    if (field_is(written, "for", library_names[FOR_COLLSIM]))
        say("  That is for a program that calls collsim's library. 'collsim run' and 'collsim "
            "replay' take the file as --rules.");
}
