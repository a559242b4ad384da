#include "cli/output.h"

#include "cli/terminal.h"
#include "cli/views/views.h"
#include "study/result/report.h"
#include "study/result/result.h"

#include <stdio.h>

char *join_texts(const json_t *texts, const char *separator)
{
    GString *joined = g_string_new(NULL);
    const json_t *text;
    size_t i;

    json_array_foreach (texts, i, text)
        g_string_append_printf(joined, "%s%s", i ? separator : "", json_string_value(text));
    return g_string_free(joined, FALSE);
}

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
    if (json_is_string(value)) {
        print_csv_text(json_string_value(value));
    } else if (json_is_array(value)) {
        g_autofree char *joined = join_texts(value, "; ");
        print_csv_text(joined);
    } else if (json_is_number(value) || json_is_boolean(value)) {
        json_dumpf(value, stdout, JSON_ENCODE_ANY | JSON_REAL_PRECISION(RESULT_DIGITS));
    }
}

static void print_csv(const json_t *result, const char *columns)
{
    g_auto(GStrv) names = g_strsplit(columns, ",", -1);
    const json_t *row;
    size_t i;

    puts(columns);
    json_array_foreach (json_object_get(result, "results"), i, row) {
        for (char **name = names; *name; name++) {
            print_csv_value(json_object_get(row, *name));
            putchar(name[1] ? ',' : '\n');
        }
    }
}

static void tell_notes(string_list notes)
{
    FOR_EACH (note, notes)
        diagnose("note", "%s", *note);
}

/* All but the view. */
static bool output_json(json_t *result, const char *csv_columns, const options *o, GError **error)
{
    json_object_set_new(result, "command", record_encode(string_type(), &o->command));
    if (o->json) {
        g_autofree char *text = result_text(result);
        puts(text);
    } else if (o->csv) {
        print_csv(result, csv_columns);
    }
    fflush(stdout);
    return !o->report || report_write(result, o->report, o->chart, error);
}

bool output_record(const record_type *type, const void *result, void (*view)(const void *result),
                   const char *csv_columns, const options *o, GError **error)
{
    g_autoptr(json_t) json = record_encode(type, result);

    tell_notes(((const result_header *)result)->notes);
    if (view && !o->json && !o->csv)
        view(result);
    return output_json(json, csv_columns, o, error);
}

/* What the views share of a result that is built as JSON. */
RECORD(untyped_result, FIELD(string_list, notes) OPTIONAL(why_entry_list, why))

bool output_result(const json_t *answer, const options *o, const presentation *how, GError **error)
{
    g_autoptr(json_t) json = json_copy((json_t *)answer);
    untyped_result common;

    if (!record_decode(untyped_result_type(), json, &common, error))
        return false;
    tell_notes(common.notes);
    if (!o->json && !o->csv) {
        how->print(json);
        view_why(common.why);
    }
    return output_json(json, how->csv_columns, o, error);
}
