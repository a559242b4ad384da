#include "cli/series.h"

#include "study/sweep.h"

static bool series_parse(const char *text, const char *option, const char *example,
                         series_kind kind, int64_t_list *series, GError **error)
{
    g_auto(GStrv) items = split_at_commas(text);
    double_list all = {0};

    kind.whole = true;
    for (char **item = items; *item; item++)
        if (!series_add(&all, *item, &kind))
            return fault_set(error, FAULT_INPUT, "%s: cannot use '%s'; write %s", option, *item,
                             example);
    if (all.count > MAX_SERIES)
        return fault_set(error, FAULT_INPUT, "%s: more than %d values", option, MAX_SERIES);
    *series = (int64_t_list){0};
    FOR_EACH (value, all)
        APPEND(*series, (int64_t)*value);
    sort_unique(series);
    return true;
}

bool ranks_parse(const char *text, int64_t_list *counts, GError **error)
{
    return series_parse(text, "--ranks",
                        "counts from 1 to 4194304, such as 64, or 6,7,16, or 4..256",
                        (series_kind){1, .max = MAX_RANKS}, counts, error);
}

bool ranks_per_node_parse(const char *text, int64_t_list *counts, GError **error)
{
    return series_parse(text, "--ranks-per-node", "counts from 1, such as 16, or 1,4,16, or 1..64",
                        (series_kind){1, .max = MAX_RANKS}, counts, error);
}

bool nodes_parse(const char *text, int64_t_list *counts, GError **error)
{
    return series_parse(text, "--nodes", "counts from 1, such as 8, or 2,6,16, or 1..64",
                        (series_kind){1, PLATFORM_MAX_HOSTS, .with_end = true}, counts, error);
}

bool sizes_parse(const char *text, int64_t_list *sizes, GError **error)
{
    return series_parse(
        text, "--sizes",
        "whole bytes up to 1TiB, such as 8, or 4KiB,1MiB, or 8..16MiB, or 8..16MiB:x8",
        (series_kind){0, .max = MAX_SIZE}, sizes, error);
}
