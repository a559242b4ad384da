#include "cli/grid_options.h"

#include "cli/series.h"

#include <inttypes.h>

GOptionEntry *grid_flags_entries(grid_flags *flags, const GOptionEntry *own)
{
    const GOptionEntry shared[] = {
        {"n", 0, 0, G_OPTION_ARG_FILENAME, &flags->n, "Orders of the matrix: 50000,100000", "N"},
        {"nb", 0, 0, G_OPTION_ARG_FILENAME, &flags->nb,
         "Block sizes: 128,192, or 64..512, or 96..256:+32", "NB"},
        {"grid", 0, 0, G_OPTION_ARG_FILENAME, &flags->grid,
         "Grids: 4x8,2x16; or 32 for every shape of 32 ranks", "PxQ"},
        {"ranks", 'n', 0, G_OPTION_ARG_FILENAME, &flags->ranks,
         "Every shape of grid with so many ranks", "RANKS"},
        {"pmap", 0, 0, G_OPTION_ARG_FILENAME, &flags->pmap,
         "What consecutive ranks fill: row or column", "ORDER"},
        {"execute", 0, 0, G_OPTION_ARG_NONE, &flags->execute,
         "Do the arithmetic too, and print the residual", NULL},
    };
    GArray *all = g_array_new(TRUE, TRUE, sizeof *own);

    g_array_append_vals(all, shared, G_N_ELEMENTS(shared));
    for (; own->long_name; own++)
        g_array_append_val(all, *own);
    return (GOptionEntry *)g_array_free(all, FALSE);
}

static void add_once(GArray *values, int64_t value)
{
    for (unsigned i = 0; i < values->len; i++)
        if (g_array_index(values, int64_t, i) == value)
            return;
    g_array_append_val(values, value);
}

static bool add_range(GArray *values, const dat_description *d, const char *text, GError **error)
{
    g_autoptr(GArray) range = sizes_parse(text, error);

    for (unsigned i = 0; range && i < range->len; i++) {
        int64_t value = g_array_index(range, int64_t, i);

        if (value < d->least || value > d->most)
            return fault_set(error, FAULT_INPUT, "--%s %s goes outside %" PRId64 " to %" PRId64,
                             d->key, text, d->least, d->most);
        add_once(values, value);
    }
    return range;
}

static bool add_item(GArray *values, const dat_description *d, const char *text,
                     const char *const *names, GError **error)
{
    g_autofree char *option = g_strconcat("--", d->key, NULL);
    int64_t value = 0;
    int index = 0;

    if (names && g_ascii_strcasecmp(text, "all") == 0) {
        for (; names[index]; index++)
            add_once(values, index);
        return true;
    }
    if (strstr(text, ".."))
        return add_range(values, d, text, error);
    if (names && text[strspn(text, "-0123456789")]
            ? !option_keyword(text, option, names, &index, error)
            : !option_integer(text, option, d->least, d->most, &value, error))
        return false;
    add_once(values, value + index);
    return true;
}

bool setting_parse(hpl_dat *dat, dat_setting s, const char *text, const char *const *names,
                   GError **error)
{
    if (!text)
        return true;

    g_auto(GStrv) items = g_strsplit(text, ",", -1);
    g_array_set_size(dat->values[s], 0);
    for (char **item = items; *item; item++)
        if (!add_item(dat->values[s], &dat_settings[s], g_strstrip(*item), names, error))
            return false;
    return *items || fault_set(error, FAULT_INPUT, "--%s is empty", dat_settings[s].key);
}

static void add_grid(hpl_dat *dat, int64_t rows, int64_t columns)
{
    for (unsigned i = 0; i < dat->values[DAT_P]->len; i++)
        if (g_array_index(dat->values[DAT_P], int64_t, i) == rows &&
            g_array_index(dat->values[DAT_Q], int64_t, i) == columns)
            return;
    g_array_append_val(dat->values[DAT_P], rows);
    g_array_append_val(dat->values[DAT_Q], columns);
}

static bool add_shapes(hpl_dat *dat, const char *text, GError **error)
{
    g_autoptr(GArray) counts = ranks_parse(text, error);

    for (unsigned i = 0; counts && i < counts->len; i++) {
        int64_t ranks = g_array_index(counts, int64_t, i);

        for (int64_t rows = 1; rows <= ranks; rows++)
            if (ranks % rows == 0)
                add_grid(dat, rows, ranks / rows);
    }
    return counts;
}

static bool add_grids(hpl_dat *dat, const char *text, GError **error)
{
    g_auto(GStrv) items = g_strsplit(text, ",", -1);

    for (char **item = items; *item; item++) {
        g_auto(GStrv) sides =
            g_regex_split_simple("\\s*(?:[xX*]|×)\\s*", g_strstrip(*item), G_REGEX_RAW, 0);
        int64_t rows, columns;

        if (g_strv_length(sides) == 1 &&
            g_ascii_string_to_signed(*item, 10, 1, MAX_RANKS, &rows, NULL))
            add_shapes(dat, *item, NULL);
        else if (g_strv_length(sides) == 2 &&
                 g_ascii_string_to_signed(sides[0], 10, 1, MAX_RANKS, &rows, NULL) &&
                 g_ascii_string_to_signed(sides[1], 10, 1, MAX_RANKS, &columns, NULL))
            add_grid(dat, rows, columns);
        else
            return fault_set(error, FAULT_INPUT,
                             "--grid cannot be '%s'; write rows and columns, as 4x8, or a number "
                             "of ranks for all its shapes",
                             *item);
    }
    return true;
}

bool grid_flags_apply(const grid_flags *flags, hpl_dat *dat, GError **error)
{
    static const char *const orders[] = {"row", "column", NULL};

    if (flags->grid || flags->ranks) {
        g_array_set_size(dat->values[DAT_P], 0);
        g_array_set_size(dat->values[DAT_Q], 0);
    }
    return setting_parse(dat, DAT_N, flags->n, NULL, error) &&
           setting_parse(dat, DAT_NB, flags->nb, NULL, error) &&
           setting_parse(dat, DAT_PMAP, flags->pmap, orders, error) &&
           (!flags->grid || add_grids(dat, flags->grid, error)) &&
           (!flags->ranks || add_shapes(dat, flags->ranks, error)) &&
           (dat->values[DAT_N]->len || option_required(NULL, "--n ORDER", error)) &&
           (dat->values[DAT_P]->len || option_required(NULL, "--grid PxQ or -n RANKS", error));
}

bool no_run_failed(const json_t *result, GError **error)
{
    const json_t *row;
    size_t i;

    json_array_foreach (json_object_get(result, "results"), i, row)
        if (field_is(row, "status", "failed"))
            return fault_set(error, FAULT_RUN, "N = %d on %d x %d ranks failed: %s",
                             (int)integer_field(row, "n"), (int)integer_field(row, "p"),
                             (int)integer_field(row, "q"), text_field(row, "reason"));
    return true;
}
