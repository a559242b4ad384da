#include "cli/output.h"

#include "cli/terminal.h"
#include "study/result/report.h"
#include "study/result/result.h"

#include <stdio.h>

/* Text that a spreadsheet would take for a formula gets an apostrophe, which keeps it text. */
static void print_csv_text(const char *text)
{
    bool quoted = strpbrk(text, ",\"\r\n");

    fputs(quoted ? "\"" : "", stdout);
    fputs(*text && strchr("=+-@\t\r", *text) ? "'" : "", stdout);
    for (; *text; text++) {
        if (*text == '"')
            putchar('"');
        putchar(*text);
    }
    fputs(quoted ? "\"" : "", stdout);
}

static void print_csv_value(const json_t *value)
{
    string_list texts;

    if (json_is_string(value)) {
        print_csv_text(json_string_value(value));
    } else if (json_is_array(value) && record_decode(string_list_type(), value, &texts, NULL)) {
        print_csv_text(join_strings(texts, "; "));
    } else if (json_is_number(value) || json_is_boolean(value)) {
        json_dumpf(value, stdout, JSON_ENCODE_ANY | JSON_REAL_PRECISION(RESULT_DIGITS));
    }
}

static const json_t *csv_field(const json_t *row, const char *name)
{
    const char *dot = strchr(name, '.');

    return dot ? json_object_get(json_object_getn(row, name, dot - name), dot + 1)
               : json_object_get(row, name);
}

/* A parameter whose value is a name is in a map of its own. */
static const json_t *axis_field(const json_t *row, const char *axis)
{
    g_autofree char *named = g_strconcat("named_", axis, NULL);
    return csv_field(row, axis) ? csv_field(row, axis) : csv_field(row, named);
}

/* From each heading to its field. An axis goes by the last part of its name, if that is free. */
static string_map csv_columns_of(const json_t *result, const char *fixed)
{
    g_auto(GStrv) names = g_strsplit(fixed, ",", -1);
    string_map columns = {0};
    const json_t *axis;
    size_t i;

    for (char **name = names; *name; name++)
        APPEND(columns, {keep_string(*name), keep_string(*name)});
    json_array_foreach (json_object_get(result, "axes"), i, axis) {
        const char *field = json_string_value(axis), *dot = strchr(field, '.');
        const char *heading = dot ? dot + 1 : field;

        if (!MAP_FIND(columns, heading))
            APPEND(columns, {heading, field});
        else if (g_str_has_prefix(field, "parameters."))
            APPEND(columns, {field, field});
    }
    return columns;
}

static void print_csv(const json_t *result, const char *fixed_columns)
{
    string_map columns = csv_columns_of(result, fixed_columns);
    const string_map_item *last = &columns.at[columns.count - 1];
    const json_t *row;
    size_t i;

    FOR_EACH (column, columns) {
        print_csv_text(column->key);
        putchar(column == last ? '\n' : ',');
    }
    json_array_foreach (json_object_get(result, "results"), i, row) {
        FOR_EACH (column, columns) {
            print_csv_value(axis_field(row, column->value));
            putchar(column == last ? '\n' : ',');
        }
    }
}

bool output_record(const record_type *type, const void *result, void (*view)(const void *result),
                   const char *csv_columns, const options *o, GError **error)
{
    g_autoptr(json_t) json = record_encode(type, result);

    json_object_set_new(json, "command", record_encode(string_type(), &o->command));
    FOR_EACH (note, ((const result_header *)result)->notes)
        diagnose("note", "%s", *note);
    if (o->json) {
        g_autofree char *text = result_text(json);
        puts(text);
    } else if (o->csv) {
        print_csv(json, csv_columns);
    } else if (view) {
        view(result);
    }
    fflush(stdout);
    return !o->report || report_write(json, o->report, o->chart, error);
}
