#include "cli/export.h"

#include "base/files.h"
#include "cli/terminal.h"

#include <stdio.h>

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
                  exported_file **written, GError **error)
{
    bool promised = t->library == FOR_OPENMPI && t->commutative;
    string comment = keep_printf(
        "%s%s", origin, promised ? "\nONLY FOR PROGRAMS WHOSE OPERATORS ALL COMMUTE." : "");

    if (!e->path)
        return true;
    *written = KEEP(exported_file,
                    {keep_string(e->path), library_names[t->library], export_command(t, e->path)});
    return export_rules(t, found, comment, e->path, error);
}

void view_export(const exported_file *written)
{
    if (!written)
        return;
    heading("Wrote %s. To use it:", written->file);
    printf("  %s\n", printable(keep_block(g_strdup(written->command))));
    if (strcmp(written->for_, library_names[FOR_COLLSIM]) == 0)
        say("  That is for a program that calls collsim's library. 'collsim run' and 'collsim "
            "replay' take the file as --rules.");
}
