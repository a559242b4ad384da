#include "cli/series.h"

#include "base/record.h"
#include "base/words.h"

enum {
    MAX_VALUES = 100000
};

typedef struct {
    const char *option, *example;
    int64_t min, max;
} series_kind;

static bool parse_in_range(const char *text, int64_t min, int64_t max, int64_t *value)
{
    g_autofree char *bare = g_strstrip(g_strdup(text));
    return size_parse(bare, strlen(bare), value) && *value >= min && *value <= max;
}

/* Appends a number or a range to the series. Overwrites `item`. */
static bool add_item(GArray *series, char *item, const series_kind *kind)
{
    char *stride = strchr(item, ':'), *end = strstr(item, "..");
    int64_t first, last, factor = 2, step = 0;

    if (stride) {
        bool adds = stride[1] == '+';
        factor = 1;
        if (!end || !(adds || g_ascii_tolower(stride[1]) == 'x') ||
            !parse_in_range(stride + 2, adds ? 1 : 2, kind->max, adds ? &step : &factor))
            return false;
        *stride = '\0';
    }
    if (end)
        *end = '\0';
    if (!parse_in_range(item, kind->min, kind->max, &first) ||
        !parse_in_range(end ? end + 2 : item, first, kind->max, &last))
        return false;

    for (int64_t value = first; value <= last && series->len <= MAX_VALUES;) {
        g_array_append_val(series, value);
        if (value > last / factor)
            break;
        value = MAX(value * factor + step, 1);
    }
    return true;
}

static GArray *series_parse(const char *text, const series_kind *kind, GError **error)
{
    g_autoptr(GArray) series = g_array_new(FALSE, FALSE, sizeof(int64_t));
    g_auto(GStrv) items = g_strsplit(*text ? text : " ", ",", -1);

    for (char **item = items; *item; item++) {
        g_autofree char *typed = g_strdup(*item);
        if (!add_item(series, *item, kind)) {
            fault_set(error, FAULT_INPUT, "%s: cannot use '%s'; write %s", kind->option, typed,
                      kind->example);
            return NULL;
        }
    }
    if (series->len > MAX_VALUES) {
        fault_set(error, FAULT_INPUT, "%s: more than %d values", kind->option, MAX_VALUES);
        return NULL;
    }

    int64_t *values = &g_array_index(series, int64_t, 0);
    unsigned kept = 0;
    g_array_sort(series, compare_int64);
    for (unsigned i = 0; i < series->len; i++)
        if (kept == 0 || values[i] != values[kept - 1])
            values[kept++] = values[i];
    return g_array_set_size(g_steal_pointer(&series), kept);
}

GArray *ranks_parse(const char *text, GError **error)
{
    static const series_kind ranks = {
        "--ranks", "counts from 1 to 4194304, such as 64, or 6,7,16, or 4..256", 1, MAX_RANKS};
    return series_parse(text, &ranks, error);
}

GArray *sizes_parse(const char *text, GError **error)
{
    static const series_kind sizes = {
        "--sizes", "whole bytes up to 1TiB, such as 8, or 4KiB,1MiB, or 8..16MiB, or 8..16MiB:x8",
        0, MAX_SIZE};
    return series_parse(text, &sizes, error);
}
