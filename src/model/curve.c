#include "model/curve.h"

#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static int by_size(const void *a, const void *b)
{
    const struct curve_range *x = a, *y = b;
    return (x->above > y->above) - (x->above < y->above);
}

/* The seconds in the unit at `*text`, which is skipped; 1 if there is none. */
static double time_unit(char **text)
{
    static const char prefixes[] = "munp";
    const char *prefix = **text ? strchr(prefixes, **text) : NULL;

    if ((*text)[prefix != NULL] != 's')
        return 1;
    *text += prefix ? 2 : 1;
    return prefix ? pow(1e-3, (double)(prefix - prefixes + 1)) : 1;
}

/* Reads three numbers between colons at most, and any zeros after them, as SimGrid's own defaults
 * have. Returns how many there were, or 0 if they are malformed. */
static int read_fields(const char **text, double fields[3], bool times, locale_t plain)
{
    for (int n = 0;; ++*text) {
        char *end;
        double value = strtod_l(*text, &end, plain);

        if (end == *text || !isfinite(value) || (n == 3 && value != 0))
            return 0;
        if (times)
            value *= time_unit(&end);
        if (n < 3)
            fields[n++] = value;
        *text = end + strspn(end, " \t\r\n");
        if (**text != ':')
            return **text == ';' || !**text ? n : 0;
    }
}

static bool read_ranges(const char *text, bool times, curve *result, locale_t plain, problem *why)
{
    while (*(text += strspn(text, "; \t\r\n"))) {
        const char *start = text;
        double fields[3] = {0};
        int n = read_fields(&text, fields, times, plain);
        bool lone = n == 1 && result->length == 0 && !*text;

        if (!lone && (n < 2 || fields[0] < 0 || fields[0] > 1e18))
            return fail(why, PROBLEM_INPUT, "'%.*s' is not SIZE:VALUE or SIZE:VALUE:SLOPE",
                        (int)strcspn(start, ";"), start);
        if (result->length == MAX_RANGES)
            return fail(why, PROBLEM_INPUT, "there are more than %d size ranges", MAX_RANGES);
        result->ranges[result->length++] =
            lone ? (struct curve_range){0, fields[0], 0}
                 : (struct curve_range){(int64_t)fields[0], fields[1], fields[2]};
    }
    return true;
}

bool curve_parse(const char *text, bool times, curve *result, problem *why)
{
    locale_t plain = newlocale(LC_NUMERIC_MASK, "C", (locale_t)0);
    if (!plain)
        return fail(why, PROBLEM_MEMORY, "out of memory");

    result->length = 0;
    bool read = read_ranges(text, times, result, plain, why);
    freelocale(plain);
    qsort(result->ranges, result->length, sizeof *result->ranges, by_size);
    return read;
}

double curve_at(const curve *c, int64_t bytes)
{
    if (c->length == 0)
        return 0;

    int i = 0;
    while (i + 1 < c->length && bytes > c->ranges[i + 1].above)
        i++;
    return c->ranges[i].constant + c->ranges[i].slope * (double)bytes;
}

void curve_scale(curve *c, double factor)
{
    for (int i = 0; i < c->length; i++) {
        c->ranges[i].constant *= factor;
        c->ranges[i].slope *= factor;
    }
}
