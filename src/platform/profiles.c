/* The files that say how a speed, a bandwidth, a latency or a state changes with time. */
#include "base/files.h"
#include "base/text.h"
#include "platform/names.h"
#include "platform/reading.h"
#include "platform/units.h"

#include <string.h>

enum {
    MAX_WORDS = 6 /* in an event: two distributions, each with a name and two numbers */
};

/* A profile being checked. */
typedef struct {
    const char *path;
    int line;
    double latest;        /* date */
    double period, pause; /* from PERIODICITY and LOOPAFTER */
    bool loops, stochastic;
} profile;

/* Reads a number, or a distribution with its parameters, and moves past it. As in SimGrid, the
 * first number is the one that counts. */
static bool read_term(const profile *p, char ***words, double *value)
{
    const char *law = **words ? **words : "";
    int numbers = listed(law, "DET EXP EXPONENTIAL")                       ? 1
                  : listed(law, "NORM NORMAL GAUSS GAUSSIAN UNIF UNIFORM") ? 2
                                                                           : 0;
    if (!numbers && p->stochastic)
        return false;
    *words += numbers > 0;
    for (int i = 0; i < MAX(numbers, 1); i++, ++*words) {
        char *end;
        double number = **words ? g_ascii_strtod(**words, &end) : 0;

        /* SimGrid would take 1,5 for 1, and 10MBps for 10. */
        if (!**words || end == **words || (*end && !strchr("#%", *end)))
            return false;
        if (i == 0)
            *value = number;
    }
    return true;
}

static bool check_event(profile *p, const char *event, GError **error)
{
    g_autofree char *copy = g_strdup(event);
    char *words[MAX_WORDS + 1] = {0}, **next = words, *rest;
    double date, value;

    for (int i = 0; i < MAX_WORDS; i++)
        words[i] = strtok_r(i ? NULL : copy, " \t", &rest);
    if (listed(words[0], "PERIODICITY LOOPAFTER") && words[1]) {
        p->loops = true;
        *(listed(words[0], "PERIODICITY") ? &p->period : &p->pause) =
            g_ascii_strtod(words[1], NULL);
        return true;
    }
    if (!read_term(p, &next, &date) || !read_term(p, &next, &value))
        return fault_at(
            error, p->path, p->line,
            "'%s' is not an event of a profile; write a date and a value, without units, as in %s",
            event, p->stochastic ? "DET 1.5 UNIF 0.5 0.8" : "1.5 0.8");
    if (!p->stochastic && date < p->latest)
        return fault_at(error, p->path, p->line,
                        "the date %g comes before the last one or before 0; sort the events", date);
    p->latest = p->stochastic ? 0 : date;
    return true;
}

static bool check_events(profile p, const char *text, GError **error)
{
    g_autofree char *copy = g_strdup(text);
    int first = p.line;

    for (char *rest = copy; rest; p.line++) {
        const char *event = g_strstrip(strsep(&rest, "\n"));

        if (strcmp(event, "STOCHASTIC") == 0 || strcmp(event, "STOCHASTIC LOOP") == 0)
            p.stochastic = true;
        else if (!strchr("#%", *event) && !check_event(&p, event, error))
            return false;
    }
    if (p.period > 0 && (p.stochastic || p.pause != 0))
        return fault_at(error, p.path, first,
                        "a profile with a periodicity cannot be STOCHASTIC or have LOOPAFTER; "
                        "remove the periodicity");
    if (p.loops && !p.stochastic && p.period <= 0 && p.latest + p.pause == 0)
        return fault_at(error, p.path, first,
                        "the profile repeats with a period of 0, so time would never advance; give "
                        "it a period above 0");
    return (p.pause >= 0 && (p.period <= 0 || p.period >= p.latest)) ||
           fault_at(error, p.path, first,
                    "the profile would start again before its last event, at %g; raise its period "
                    "or its LOOPAFTER",
                    p.latest);
}

/* Where SimGrid looks: in the working folder, beside the platform, and along `path`. */
static char *locate(const reading *r, const char *name)
{
    g_autofree char *beside = g_path_get_dirname(r->doc->path);
    const char *first[] = {".", beside};

    for (guint i = 0; i < G_N_ELEMENTS(first) + r->folders->len; i++) {
        g_autofree char *folder = g_canonicalize_filename(
            i < G_N_ELEMENTS(first) ? first[i] : r->folders->pdata[i - G_N_ELEMENTS(first)], NULL);
        g_autofree char *path = g_canonicalize_filename(name, folder);

        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return g_steal_pointer(&path);
    }
    return NULL;
}

static bool read_profile(reading *r, element *e, attribute a, GHashTable *uses, GError **error)
{
    g_autofree char *path = locate(r, a.value);
    if (!path)
        return element_fault(e, a.name, error,
                             "the profile '%s' is missing; put it beside the platform", a.value);

    g_autofree char *text = read_verbatim(path, PLATFORM_MAX_BYTES, error);
    if (!text)
        return false;
    if (strstr(text, UTF8_MARK))
        return fault_at(error, path, 0,
                        "SimGrid reads a profile itself, and cannot read a byte order mark; save "
                        "it as UTF-8 without one");
    if (!check_events((profile){path, .line = 1}, text_normalise(text), error))
        return false;
    g_checksum_update(r->digest, (const guchar *)text, (gssize)strlen(text) + 1);
    if (r->for_saving)
        return true;

    /* SimGrid 3.32 cannot open an absolute path, nor one name twice. So the name is made relative
     * to /, and gets one more ./ for each use. */
    g_autoptr(GString) name = g_string_new(path + 1);
    while (!g_hash_table_add(uses, g_strdup(name->str)))
        g_string_prepend(name, "./");
    element_set(e, a.name, name->str);
    return true;
}

static bool check_inline(const element *trace, GError **error)
{
    if (!layout_of(trace)->text_line)
        return element_fault(trace, NULL, error, "the <trace> is empty; give it events or a file");

    g_autofree char *events = (char *)xmlNodeGetContent(trace);
    profile p = {element_path(trace), .line = layout_of(trace)->text_line};
    number_parse(element_get(trace, "periodicity", "0"), &p.period);
    return check_events(p, g_strchug(events), error);
}

bool read_profiles(reading *r, GError **error)
{
    g_autoptr(GHashTable) uses = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (element *e = r->doc->root; e; e = element_after(e)) {
        if (element_is(e, "trace") && !element_get(e, "file", NULL) && !check_inline(e, error))
            return false;
        for (const xmlAttr *node = e->properties; node; node = node->next) {
            attribute a = attribute_of(node);
            if (g_str_has_suffix(a.name, "file") && *a.value && !read_profile(r, e, a, uses, error))
                return false;
        }
    }
    if (g_hash_table_size(uses) > 0)
        prepend_property(element_prepend(r->doc->root, "config"), "path", "/");
    return true;
}
