#include "study/sweep.h"

#include "base/words.h"

#include <math.h>

#define MAX_EXACT 0x1p53 /* doubles hold all whole numbers up to this */
#define ROUNDING 1e-9    /* by which a sum or a product of fractions may pass a range's end */

/* ---- Ranges ---------------------------------------------------------------------------------- */

bool factor_parse(const char *text, double *factor)
{
    char *end;

    *factor = g_ascii_strtod(text, &end);
    return end != text && (!*end || spells(end, strlen(end), "x"));
}

static bool read_number(char *text, bool whole, double min, double max, double *value)
{
    int64_t count = 0;

    g_strstrip(text);
    if (whole ? !size_parse(text, strlen(text), &count) : !factor_parse(text, value))
        return false;
    if (whole)
        *value = (double)count;
    return *value >= min && *value <= max;
}

/* Reads "x8" or "+10". */
static bool read_stride(char *text, const series_kind *kind, double *factor, double *step)
{
    *factor = 1;
    if (*text == '+')
        return read_number(text + 1, kind->whole, 0, kind->max, step) && *step > 0;
    return g_ascii_tolower(*text) == 'x' &&
           read_number(text + 1, kind->whole, 1, kind->max, factor) && *factor > 1;
}

bool series_add(double_list *series, const char *item, const series_kind *kind)
{
    g_autofree char *text = g_strdup(item);
    char *stride = strchr(text, ':');
    double first, last, factor = 2, step = 0;

    if (stride)
        *stride = '\0';

    char *end = strstr(text, "..");
    if (end)
        *end = '\0';
    if ((stride && (!end || !read_stride(stride + 1, kind, &factor, &step))) ||
        !read_number(text, kind->whole, kind->min, kind->max, &first) ||
        !read_number(end ? end + 2 : text, kind->whole, first, kind->max, &last))
        return false;

    double limit = kind->whole ? last : last * (1 + ROUNDING), value = first;
    while (value <= limit && series->count <= MAX_SERIES) {
        APPEND(*series, value);
        value = value > 0 || step > 0 ? value * factor + step : 1;
    }
    if (kind->with_end && series->count <= MAX_SERIES)
        APPEND(*series, last);
    return true;
}

/* ---- Settings -------------------------------------------------------------------------------- */

/* As its range was typed: a size has a unit if either end has. */
static string value_to_text(double value, const char *range, bool whole)
{
    char number[G_ASCII_DTOSTR_BUF_SIZE];

    if (!whole)
        return keep_string(g_ascii_formatd(number, sizeof number, "%.10g", value));
    if (strcspn(range, "kKmMgGtT") < strcspn(range, ":"))
        return keep_string(size_to_text((int64_t)value).text);
    return keep_string(count_to_text((int64_t)value).text);
}

/* Appends a list's item: the numbers of a range, or else the text itself. */
static bool add_values(string_list *values, const char *item, bool whole)
{
    double_list numbers = {0};

    if (!strstr(item, "..")) {
        APPEND(*values, keep_string(item));
        return true;
    }
    if (!series_add(&numbers, item, &(series_kind){0, MAX_EXACT, .whole = whole}))
        return false;
    for (size_t i = 0; i < MIN(numbers.count, MAX_SWEEP_POINTS + 1); i++)
        APPEND(*values, value_to_text(numbers.at[i], item, whole));
    return true;
}

static point_list combine(point_list points, string name, string_list values)
{
    point_list all = {0};

    FOR_EACH (point, points) {
        FOR_EACH (value, values) {
            string_map *longer = APPEND(all, (string_map){0});
            FOR_EACH (setting, *point)
                APPEND(*longer, *setting);
            APPEND(*longer, {name, *value});
        }
    }
    return all;
}

static bool add_setting(point_list *points, const char *setting, bool whole, const char *option,
                        GError **error)
{
    g_autofree char *name = g_strndup(setting, strcspn(setting, "="));
    const char *list = setting + strlen(name) + (setting[strlen(name)] == '=');
    g_auto(GStrv) items = split_at_commas(list);
    string_list values = {0};

    g_strstrip(name);
    for (char **item = items; *item; item++) {
        if (!add_values(&values, g_strstrip(*item), whole))
            return fault_set(error, FAULT_INPUT,
                             "%s: cannot use '%s=%s'; a range goes from a number up to another, "
                             "such as 2..16 (doubling), 1..27:x3 or 2..8:+2",
                             option, name, *item);
        if (points->count * values.count > MAX_SWEEP_POINTS)
            return fault_set(error, FAULT_INPUT,
                             "%s: '%s' makes more than %d combinations; name fewer values", option,
                             setting, MAX_SWEEP_POINTS);
    }
    *points = combine(*points, keep_string(name), values);
    return true;
}

bool sweep_expand(const char *text, bool whole, const char *option, point_list *points,
                  GError **error)
{
    /* A comma or a colon starts another setting if a name and '=' follow it. */
    g_auto(GStrv) settings =
        g_regex_split_simple("[,:](?=[^,:=]*=)", *text ? text : " ", G_REGEX_RAW, 0);

    *points = (point_list){0};
    APPEND(*points, (string_map){0});
    for (char **setting = settings; *setting; setting++)
        if (!add_setting(points, *setting, whole, option, error))
            return false;
    return true;
}

string point_to_text(string_map point, const char *separator)
{
    string_list settings = {0};

    FOR_EACH (setting, point)
        APPEND(settings,
               keep_printf("%s%s%s", setting->key, *setting->value ? "=" : "", setting->value));
    return join_strings(settings, separator);
}

void axis_add(string_list *axes, string field)
{
    FOR_EACH (known, *axes)
        if (strcmp(*known, field) == 0)
            return;
    APPEND(*axes, field);
}
