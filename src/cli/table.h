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

/* Shows the last cell in colour, on a terminal. */
void table_highlight(table *t);

/* Prints and frees the table. Columns that do not fit follow below, with the first one repeated. */
void table_print(table *t);

#endif
