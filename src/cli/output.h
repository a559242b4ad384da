/* A result on its way out: as a table, JSON or CSV, and as a report. */
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include "base/codec.h"
#include "cli/options.h"

/* Tells the notes of a RESULT record, prints it as the options ask, and writes its report. `view`
 * prints it for people, unless it is NULL; `csv_columns` are fields of its rows, separated by
 * commas. */
bool output_record(const record_type *type, const void *result, void (*view)(const void *result),
                   const char *csv_columns, const options *o, GError **error);

/* ---- For results that are built as JSON (study/result/untyped.h) ----------------------------- */

typedef struct {
    void (*print)(const json_t *result);
    const char *csv_columns;
} presentation;

bool output_result(const json_t *answer, const options *o, const presentation *how, GError **error);

/* The strings of an array, with a separator between them. */
char *join_texts(const json_t *texts, const char *separator);

#endif
