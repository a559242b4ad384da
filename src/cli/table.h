/* Tables with aligned columns, for standard output. */
#ifndef CLI_TABLE_H
#define CLI_TABLE_H

#include <glib.h>

typedef struct table table;

/* Headings are separated by '|'; one that starts with '>' has its column aligned right. */
table *table_new(const char *headings);

/* Adds a column aligned right, before any row. */
void table_column(table *t, const char *heading);

/* Fills the next cell, row by row. */
void table_cell(table *t, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Fills the next cells with these strings; NULL gives an empty cell. */
#define table_cells(t, ...)                                                                        \
    table_fill(t, (const char *[]){__VA_ARGS__}, G_N_ELEMENTS(((const char *[]){__VA_ARGS__})))
void table_fill(table *t, const char *const *texts, size_t count);

/* Shows the last cell in colour, on a terminal. */
void table_highlight(table *t);

/* Prints and frees the table. Columns that do not fit follow below, with the first one repeated. */
void table_print(table *t);

#endif
