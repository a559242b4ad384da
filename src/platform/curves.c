/* SMPI's curves by size. SimGrid reads them loosely: it stops a size at the first character that is
 * no digit, takes time units in values, and reads past the end of a range that lacks its slope. */
#include "platform/reading.h"
#include "platform/units.h"

#include <math.h>
#include <string.h>

typedef struct {
    reading *reading;
    element *prop;
    const char *key;
    bool factors; /* SIZE:FACTOR, or else SIZE:SECONDS:SECONDS_PER_BYTE */
    GString *spelled;
    double least; /* of the sizes */
} rewriting;

static bool malformed(const rewriting *w, const char *range, const char *cause, GError **error)
{
    return element_fault(w->prop, "value", error, "'%s' in %s %s; write ranges such as %s", range,
                         w->key, cause,
                         w->factors ? "0:1.5;65536:0.9 (SIZE:FACTOR)"
                                    : "0:1e-6:0;65536:2e-6:1e-10 (SIZE:SECONDS:SECONDS_PER_BYTE)");
}

static bool append_size(rewriting *w, const char *range, const char *text, GError **error)
{
    double size;

    if (!number_parse(text, &size) || size < 0 || size > G_MAXINT)
        return malformed(w, range, "has no size from 0 to 2147483647", error);
    if (g_ascii_strtoll(text, NULL, 10) != (int)size)
        note_change(w->reading, CHANGE_CURVE, "the size %s as %d, which SimGrid would take for %d",
                    text, (int)size, (int)g_ascii_strtoll(text, NULL, 10));
    g_string_append_printf(w->spelled, "%s%d", w->spelled->len ? ";" : "", (int)size);
    w->least = fmin(w->least, floor(size));
    return true;
}

static bool append_range(rewriting *w, const char *range, GError **error)
{
    g_auto(GStrv) fields = g_strsplit(range, ":", -1);
    int count = (int)g_strv_length(fields), wanted = w->factors ? 2 : 3;

    if (count < 2)
        return malformed(w, range, "has no value", error);
    if (!append_size(w, range, g_strstrip(fields[0]), error))
        return false;
    if (count < wanted)
        note_change(w->reading, CHANGE_CURVE, "missing slopes in %s as 0", w->key);

    for (int i = 1; i < MAX(count, wanted); i++) {
        const char *text = i < count ? g_strstrip(fields[i]) : "0";
        double value, plain;

        if (!unit_parse(UNIT_TIME, text, &value) || (w->factors && !number_parse(text, &plain)))
            return malformed(w, range, "has a value that is not a number", error);
        if (i >= wanted && value != 0)
            return malformed(w, range, "has too many values", error);
        if (w->factors && i == 1 && (value < 0 || (value == 0 && strstr(w->key, "bw"))))
            return malformed(w, range, "has a factor that is not above 0", error);
        if (i < wanted)
            g_string_append_printf(w->spelled, ":%s",
                                   number_parse(text, &plain) ? text : number_to_text(value).text);
    }
    return true;
}

static bool check_curve(const rewriting *w, GError **error)
{
    curve c;
    problem why;

    if (!curve_parse(w->spelled->str, false, &c, &why))
        return element_fault(w->prop, "value", error, "in %s, %s; merge some", w->key, why.text);
    for (int i = 1; i < c.length; i++)
        if (c.ranges[i].above == c.ranges[i - 1].above)
            return element_fault(w->prop, "value", error,
                                 "%s has two ranges for the size %d; remove one", w->key,
                                 (int)c.ranges[i].above);
    return true;
}

bool normalise_curve(reading *r, element *prop, GError **error)
{
    bool factors = parameter_named(element_get(prop, "id", ""))->form == FORM_FACTORS;
    g_autoptr(GString) spelled = g_string_new(NULL);
    rewriting w = {r, prop, element_get(prop, "id", ""), factors, spelled, INFINITY};
    g_autofree char *text = g_strstrip(g_strdup(element_get(prop, "value", "")));
    bool constant = *text && !strpbrk(text, ":;");
    g_autofree char *whole = g_strconcat(constant ? "0:" : "", text, NULL);
    g_auto(GStrv) ranges = g_strsplit(whole, ";", -1);

    if (constant)
        note_change(r, CHANGE_CURVE, "the constant %s of %s as a range", text, w.key);
    for (char **range = ranges; *range; range++)
        if (*g_strstrip(*range) && !append_range(&w, *range, error))
            return false;
    if (spelled->len == 0)
        return malformed(&w, text, "is empty", error);

    /* Below its first range a factor is 1, where other curves extend that range. */
    if (factors && w.least > 0)
        g_string_prepend(spelled, "0:1;");
    element_set(prop, "value", spelled->str);
    return check_curve(&w, error) && check_parameter(prop, error);
}
