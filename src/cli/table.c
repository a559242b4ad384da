#include "cli/table.h"

#include "base/format.h"
#include "cli/terminal.h"

#include <stdio.h>

enum {
    GAP = 2
};

typedef struct {
    int width;
    bool right;
} column;

typedef struct {
    char *text;
    const char *style; /* an ANSI sequence, or "" */
} table_entry;

struct table {
    GArray *columns, *entries; /* row by row, from the headings on */
};

static column *column_at(const table *t, unsigned index)
{
    return &g_array_index(t->columns, column, index);
}

static void add_entry(table *t, char *text, const char *style)
{
    column *c = column_at(t, t->entries->len % t->columns->len);

    printable(g_strdelimit(text, "\n", ' '));
    c->width = MAX(c->width, text_width(text));
    g_array_append_vals(t->entries, &(table_entry){text, style}, 1);
}

static void add_column(table *t, const char *heading, bool right)
{
    g_array_append_vals(t->columns, &(column){0, right}, 1);
    add_entry(t, g_strdup(heading), ansi(ANSI_UNDERLINED));
}

table *table_new(const char *headings)
{
    table *t = g_new(table, 1);
    g_auto(GStrv) names = g_strsplit(headings, "|", -1);

    t->columns = g_array_new(FALSE, FALSE, sizeof(column));
    t->entries = g_array_new(FALSE, FALSE, sizeof(table_entry));
    for (char **name = names; *name; name++)
        add_column(t, *name + (**name == '>'), **name == '>');
    return t;
}

void table_column(table *t, const char *heading)
{
    add_column(t, heading, true);
}

void table_cell(table *t, const char *format, ...)
{
    add_entry(t, FORMAT_ARGUMENTS(format), "");
}

void table_fill(table *t, const char *const *texts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        table_cell(t, "%s", texts[i] ? texts[i] : "");
}

void table_highlight(table *t)
{
    g_array_index(t->entries, table_entry, t->entries->len - 1).style = ansi(ANSI_BOLD_GREEN);
}

/* Prints column 0, and the columns from `first` to before `end`. */
static void print_row(const table *t, unsigned row, unsigned first, unsigned end)
{
    g_autoptr(GString) line = g_string_new(NULL);

    for (unsigned i = 0; i < end; i = i ? i + 1 : first) {
        const table_entry *e = &g_array_index(t->entries, table_entry, row * t->columns->len + i);
        int padding = column_at(t, i)->width - text_width(e->text);
        int before = column_at(t, i)->right ? padding : 0;

        g_string_append_printf(line, "%*s%s%s%s%*s", GAP + before, "", e->style, e->text,
                               *e->style ? ANSI_PLAIN : "", padding - before, "");
    }
    puts(g_strchomp(line->str));
}

/* The first column after `first` that no longer fits the terminal. A last column of text always
 * counts as fitting, since it reads badly apart from its row. */
static unsigned end_of_part(const table *t, unsigned first)
{
    int room = terminal_width() - GAP - column_at(t, 0)->width;
    unsigned end = first;

    for (; end < t->columns->len; end++) {
        room -= GAP + column_at(t, end)->width;
        if (room < 0 && end > first && (column_at(t, end)->right || end + 1 < t->columns->len))
            break;
    }
    return end;
}

void table_print(table *t)
{
    unsigned first = 1;

    do {
        unsigned end = end_of_part(t, first);
        if (first > 1)
            putchar('\n');
        for (unsigned row = 0; row < t->entries->len / t->columns->len; row++)
            print_row(t, row, first, end);
        first = end;
    } while (first < t->columns->len);

    for (unsigned i = 0; i < t->entries->len; i++)
        g_free(g_array_index(t->entries, table_entry, i).text);
    g_array_unref(t->columns);
    g_array_unref(t->entries);
    g_free(t);
}
