/* A tuning in the terminal: for each collective, the map of choices and what they gain. */
#include "base/format.h"
#include "base/words.h"
#include "cli/export.h"
#include "cli/table.h"
#include "cli/terminal.h"
#include "cli/views/views.h"

/* One collective's rows, which run through the sizes within each rank count. */
typedef struct {
    const json_t *rows;
    size_t first, counts, sizes;
    GPtrArray *algorithms; /* by first use, without their segments */
    bool segmented;
} map;

static const json_t *row_at(const map *m, size_t count, size_t size)
{
    return json_array_get(m->rows, m->first + count * m->sizes + size);
}

static map map_from(const json_t *rows, size_t first)
{
    const json_t *top = json_array_get(rows, first);
    map m = {rows, first, 0, 0, g_ptr_array_new_with_free_func(g_free), false};
    size_t n = 0;

    for (const json_t *row; same_field(row = json_array_get(rows, first + n), top, "collective");
         n++)
        m.sizes += same_field(row, top, "ranks");
    m.counts = n / MAX(m.sizes, 1);
    return m;
}

static quantity letter(unsigned index)
{
    quantity name = {{(char)('A' + index % 26)}};

    if (index >= 26)
        g_snprintf(name.text + 1, sizeof name.text - 1, "%u", index / 26);
    return name;
}

/* "chain:fanout=2:segment=8KiB" is a letter for "chain:fanout=2", and "8KiB". */
static void add_choice(table *t, map *m, const json_t *row)
{
    const char *spelling = text_field(row, "algorithm");
    int64_t bytes = integer_field(row, "segment");
    const char *segment = strstr(spelling, ":segment=");
    g_autofree char *name =
        g_strndup(spelling, segment ? (size_t)(segment - spelling) : strlen(spelling));
    unsigned index = m->algorithms->len;

    if (!g_ptr_array_find_with_equal_func(m->algorithms, name, g_str_equal, &index))
        g_ptr_array_add(m->algorithms, g_steal_pointer(&name));
    m->segmented = m->segmented || bytes;
    table_cell(t, "%s%s%s", letter(index).text, bytes ? "/" : "",
               bytes ? size_spell(bytes).text : "");
}

static void print_map(map *m)
{
    table *t = table_new(">size \\ ranks");

    for (size_t count = 0; count < m->counts; count++)
        table_column(t, format_count(integer_field(row_at(m, count, 0), "ranks")).text);
    for (size_t size = 0; size < m->sizes; size++) {
        table_cell(t, "%s", format_bytes(integer_field(row_at(m, 0, size), "bytes")).text);
        for (size_t count = 0; count < m->counts; count++)
            add_choice(t, m, row_at(m, count, size));
    }
    table_print(t);
    if (m->segmented)
        say("  After a slash, the segment; none without.");
    for (unsigned i = 0; i < m->algorithms->len; i++)
        say("  %s = %s", letter(i).text, (const char *)m->algorithms->pdata[i]);
}

static void print_gains(const json_t *result)
{
    table *t = table_new("collective|over|>mean|>least|>most|>at ranks|>and size");
    const json_t *gain;
    size_t i;

    json_array_foreach (json_object_get(result, "gains"), i, gain) {
        table_cell(t, "%s", text_field(gain, "collective"));
        table_cell(t, "%s", text_field(gain, "over"));
        table_cell(t, "%s", format_ratio(number_field(gain, "mean")).text);
        table_cell(t, "%s", format_ratio(number_field(gain, "least")).text);
        table_cell(t, "%s", format_ratio(number_field(gain, "most")).text);
        table_cell(t, "%s", format_count(integer_field(gain, "ranks")).text);
        table_cell(t, "%s", format_bytes(integer_field(gain, "bytes")).text);
    }
    heading("The gain over the libraries' own choices");
    table_print(t);
}

void view_tune(const json_t *result)
{
    const json_t *rows = json_object_get(result, "results"),
                 *search = json_object_get(result, "search");

    for (size_t first = 0; first < json_array_size(rows);) {
        map m = map_from(rows, first);
        heading("%s on %s", text_field(row_at(&m, 0, 0), "collective"),
                text_field(row_at(&m, 0, 0), "platform"));
        print_map(&m);
        g_ptr_array_unref(m.algorithms);
        first += m.counts * m.sizes;
    }
    print_gains(result);
    heading("Rules: %s",
            format_count((int64_t)json_array_size(json_object_get(result, "rules"))).text);
    say("  Of %s candidates, %s were simulated to their end.",
        format_count(integer_field(search, "candidates")).text,
        format_count(integer_field(search, "simulated")).text);
    view_export(result);
}
