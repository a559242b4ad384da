/* collsim platform, and its commands list and upgrade */
#include "base/files.h"
#include "base/format.h"
#include "base/overwrite.h"
#include "cli/output.h"
#include "cli/platform_commands.h"
#include "cli/table.h"
#include "cli/terminal.h"

#include <stdio.h>

static bool is_standard_output(const char *path)
{
    return strcmp(path, "-") == 0;
}

bool write_output(const char *path, const char *text, GError **error)
{
    if (!is_standard_output(path))
        return write_whole(path, text, strlen(text), error);
    fputs(text, stdout);
    return true;
}

static void view_list(const void *result)
{
    table *t = table_new("platform|figures|machine");

    FOR_EACH (row, ((const platform_result *)result)->results)
        table_cells(t, row->name, row->basis, row->description);
    table_print(t);
    say("%s", "");
    say("Nominal figures are those of data sheets; calibrated ones are fitted to measurements.");
    say("'collsim platform show NAME' explains one; 'collsim platform new' describes your own.");
}

static bool list(char **words, GError **error)
{
    static const usage help = {
        "", "Lists the platforms that come with collsim. Give one of their names to -p.",
        "collsim platform list", .takes = TAKES_FORMATS | TAKES_REPORT};
    g_auto(options) o = {0};

    if (!options_parse(&o, &help, NULL, words, error))
        return false;

    const platform_result *result = study_shipped_platforms(error);
    return result &&
           output_record(platform_result_type(), result, view_list, PLATFORM_COLUMNS, &o, error);
}

static bool file_contains(const char *path, const char *text)
{
    g_autofree char *bytes = NULL;

    return g_file_get_contents(path, &bytes, NULL, NULL) && strcmp(bytes, text) == 0;
}

static bool upgrade(char **words, GError **error)
{
    static const usage help = {
        "FILE",
        "Rewrites a platform in an old SimGrid format so that today's smpirun loads it. Comments "
        "and layout are kept. collsim itself reads old files as they are.",
        "collsim platform upgrade old.xml -o new.xml", .min_arguments = 1, .max_arguments = 1};
    char *output = NULL;
    const GOptionEntry own[] = {{"output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
                                 "Where to write, or - for standard output (default: in place)",
                                 "FILE"},
                                {0}};
    g_auto(options) o = {0};

    if (!options_parse(&o, &help, own, words, error))
        return false;

    g_autoptr(platform) p = platform_upgrade(o.arguments[0], error);
    if (!p)
        return false;
    if (!output && !g_file_test(p->path, G_FILE_TEST_IS_REGULAR))
        return fault_at(error, p->path, 0, "cannot be rewritten in place; add -o FILE");
    unprotect_input(p->path);

    const char *target = output ? output : p->path;
    bool current = !output && file_contains(p->path, p->xml);
    if (!current && !write_output(target, p->xml, error))
        return false;
    print_platform_notes(p);
    if (!is_standard_output(target))
        say(current ? "%s is up to date." : "Wrote %s.", target);
    return true;
}

bool command_platform(char **words, GError **error)
{
    static const command commands[] = {
        {"list", "list the platforms that come with collsim", list},
        {"show", "describe and draw a platform", platform_command_show},
        {"new", "write a platform from a machine's node count, network and so on",
         platform_command_new},
        {"upgrade", "rewrite an old platform file for today's SimGrid", upgrade},
        {0},
    };

    return dispatch("collsim platform", commands, words, error);
}
