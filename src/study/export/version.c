#include "study/export/version.h"

#include "base/children.h"

/* After the minor version may come a patch level or a build's name, as in a module's name. */
#define NUMBER "(\\d{1,3})(?:\\.(?:x|(\\d{1,2})(?:[-.+a-z][-.+\\w]*)?))?"
#define TYPED "^\\s*(?:(collsim)|(?:(open[-_ ]?mpi|ompi)|mpich)(?:[-_ /@:=]*v?" NUMBER ")?)\\s*$"

typedef struct {
    const char *title;
    int versions[6];              /* ascending, and then 0 */
    const char *program, *answer; /* prints the installed version, in a line of this pattern */
} known_library;

static const known_library known[] = {
    [FOR_OPENMPI] = {"Open MPI", {VERSION(4, 1), VERSION(5, 0)}, "ompi_info", "^Open MPI v" NUMBER},
    [FOR_MPICH] = {"MPICH",
                   {VERSION(4, 0), VERSION(4, 1), VERSION(4, 2), VERSION(4, 3), VERSION(5, 0)},
                   "mpichversion",
                   "^MPICH Version:\\s*" NUMBER},
};

static string version_text(int version)
{
    return keep_printf("%d.%d", version / VERSION(1, 0), version % VERSION(1, 0));
}

/* The pattern's groups from 0 on, without the empty ones at the end; or NULL. */
static char **match(const char *pattern, GRegexCompileFlags flags, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, flags | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) found = NULL;

    return g_regex_match(regex, text, 0, &found) ? g_match_info_fetch_all(found) : NULL;
}

/* The newest known version that matches `numbers`: a major and a minor number, only a major one, or
 * none. 0 if no version matches. */
static int newest(const known_library *l, char **numbers)
{
    int found = 0;

    for (const int *v = l->versions; *v; v++)
        if (!numbers[0] ||
            (*v / VERSION(1, 0) == g_ascii_strtoll(numbers[0], NULL, 10) &&
             (!numbers[1] || *v % VERSION(1, 0) == g_ascii_strtoll(numbers[1], NULL, 10))))
            found = *v;
    return found;
}

static bool refuse(const target *t, const char *cause, GError **error)
{
    const known_library *l = &known[t->library];
    g_autoptr(GString) all = g_string_new(NULL);

    for (const int *v = l->versions; *v; v++)
        g_string_append_printf(all, "%s%s", all->len ? ", " : "", version_text(*v));
    return fault_set(error, FAULT_INPUT,
                     "%s, and collsim knows the algorithms and tuning files of %s %s only; name "
                     "one, as in --for %s-%s",
                     cause, l->title, all->str, library_names[t->library],
                     version_text(newest(l, (char *[]){NULL})));
}

static bool ask_installed(target *t, GError **error)
{
    const known_library *l = &known[t->library];
    g_autofree char *program = g_find_program_in_path(l->program);
    g_auto(child_result) done = {0};

    if (!program) {
        t->version = newest(l, (char *[]){NULL});
        t->reason = keep_printf("the current version, since no %s is on the PATH", l->program);
        return true;
    }
    if (!child_run((const char *[]){program, "--version", NULL}, "", &done, error))
        return false;

    g_autofree char *output = child_output_text(&done);
    g_auto(GStrv) groups = match(l->answer, G_REGEX_MULTILINE, output);
    if (!groups)
        return refuse(t, keep_printf("'%s --version' names no version of %s", program, l->title),
                      error);
    t->version = newest(l, groups + 1);
    t->reason = keep_printf("the version that %s reports here", l->program);
    return t->version ||
           refuse(t, keep_printf("%s reports version %s.%s", program, groups[1], groups[2] ?: "x"),
                  error);
}

bool target_parse(const char *text, target *t, GError **error)
{
    g_auto(GStrv) groups = match(TYPED, G_REGEX_CASELESS, text);

    if (!groups)
        return fault_set(error, FAULT_INPUT,
                         "--for takes one of collsim, openmpi, mpich, perhaps with a version as "
                         "in openmpi-5.0, not '%s'",
                         text);

    unsigned count = g_strv_length(groups);
    if (count == 2)
        t->library = FOR_COLLSIM;
    else
        t->library = count > 2 && *groups[2] ? FOR_OPENMPI : FOR_MPICH;
    if (count < 4)
        return t->library == FOR_COLLSIM || ask_installed(t, error);
    t->version = newest(&known[t->library], groups + 3);
    t->reason = count > 4 ? "as --for names it" : "the last of the series that --for names";
    return t->version || refuse(t, keep_printf("--for names %s", text), error);
}

string target_version(const target *t)
{
    return t->library == FOR_COLLSIM ? NULL : version_text(t->version);
}

string target_describe(const target *t)
{
    if (t->library == FOR_COLLSIM)
        return NULL;
    return keep_printf("%s %s, %s", known[t->library].title, target_version(t), t->reason);
}
