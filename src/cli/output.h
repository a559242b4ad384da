/* A result on its way out: as a table, JSON or CSV, and as a report. */
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include "cli/options.h"

/* Prints the notes of a RESULT record, prints it as the options ask, and writes its report. `view`
 * prints it for people, unless it is NULL; `csv_columns` are fields of its rows, separated by
 * commas, or FIELD.KEY for a value of a map. The result's `axes` (study/sweep.h) follow them. */
bool output_record(const record_type *type, const void *result, void (*view)(const void *result),
                   const char *csv_columns, const options *o, GError **error);

#endif
