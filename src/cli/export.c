#include "cli/export.h"

#include "base/files.h"
#include "cli/terminal.h"
#include "study/export/version.h"
#include "study/result/result.h"

#include <stdio.h>

bool export_options_read(const export_options *e, const options *o, target *t, GError **error)
{
    *t = (target){FOR_COLLSIM, .commutative = e->commutative, .same_datatypes = e->same_datatypes};
    if (e->library && !target_parse(e->library, t, error))
        return false;
    if (o->setup.platforms->len > 1)
        return fault_set(error, FAULT_INPUT,
                         "a set of rules is for one platform; give only one to -p");
    if (!reserve_output(e->path, error))
        return false;

    string companion = e->path ? export_companion(t, e->path) : NULL;
    if (companion && g_file_test(e->path, G_FILE_TEST_EXISTS) &&
        !g_file_test(e->path, G_FILE_TEST_IS_REGULAR))
        return fault_set(error, FAULT_INPUT,
                         "%s is not a regular file, but this library needs a second file beside "
                         "it; give -o a file's name",
                         e->path);
    return reserve_output(companion, error);
}

bool export_found(const export_options *e, const target *t, const rules *found, const char *origin,
                  string_list *notes, exported_file **written, GError **error)
{
    g_autoptr(GString) comment = g_string_new(origin);
    string version = target_describe(t);

    if (version) {
        note_add(notes, "the rules are for %s", version);
        g_string_append_printf(comment, "\nWritten for %s.", version);
    }
    if (t->library == FOR_OPENMPI && t->commutative)
        g_string_append(comment, "\nONLY FOR PROGRAMS WHOSE OPERATORS ALL COMMUTE.");
    if (t->library != FOR_COLLSIM && t->same_datatypes)
        g_string_append(comment,
                        "\nONLY FOR PROGRAMS WHOSE RANKS ALL PASS ONE DATATYPE TO A CALL.");
    if (!e->path)
        return true;
    *written = KEEP(exported_file,
                    {keep_string(e->path), export_companion(t, e->path), library_names[t->library],
                     target_version(t), export_command(t, e->path)});
    return export_rules(t, found, comment->str, e->path, error);
}

void view_export(const exported_file *written)
{
    if (!written)
        return;
    if (written->companion)
        heading("Wrote %s and %s. To use them:", written->file, written->companion);
    else
        heading("Wrote %s. To use it:", written->file);
    printf("  %s\n", printable(keep_block(g_strdup(written->command))));
    if (strcmp(written->for_, library_names[FOR_COLLSIM]) == 0)
        say("  That is for a program that calls collsim's library. 'collsim run' and 'collsim "
            "replay' take the file as --rules.");
}
