/* Runs on process grids in the terminal: ranked, or as HPL prints them. */
#include "base/format.h"
#include "cli/table.h"
#include "cli/terminal.h"
#include "cli/views/views.h"
#include "study/result/fields.h"

#include <stdio.h>

typedef struct {
    const char *key, *heading;
    bool always; /* or only if the rows differ in it */
} setting;

static const json_t *rows_of(const json_t *result)
{
    return json_object_get(result, "results");
}

static bool is_shown(const json_t *result, const setting *s)
{
    const json_t *row;
    size_t i;

    json_array_foreach (rows_of(result), i, row)
        if (!same_field(row, json_array_get(rows_of(result), 0), s->key))
            return true;
    return s->always;
}

/* The settings that get a column, ended by a zeroed one. */
static setting *shown_settings(const json_t *result, const setting *all)
{
    GArray *shown = g_array_new(TRUE, TRUE, sizeof *all);

    for (; all->key; all++)
        if (is_shown(result, all))
            g_array_append_val(shown, *all);
    return (setting *)g_array_free(shown, FALSE);
}

static char *value_text(const json_t *row, const char *key)
{
    const json_t *value = json_object_get(row, key);

    if (json_is_integer(value))
        return g_strdup_printf("%" JSON_INTEGER_FORMAT, json_integer_value(value));
    return g_strdup(value ? json_string_value(value) : "-");
}

static char *describe_run(const json_t *row, const setting *shown)
{
    GString *text = g_string_new(NULL);

    for (; shown->key; shown++) {
        g_autofree char *value = value_text(row, shown->key);

        if (json_object_get(row, shown->key))
            g_string_append_printf(text, "%s%s %s", text->len ? ", " : "", shown->heading, value);
    }
    return g_string_free(text, FALSE);
}

static quantity format_gflops(double gflops)
{
    quantity q;

    if (gflops >= 1000)
        return format_count((int64_t)(gflops + 0.5));
    snprintf(q.text, sizeof q.text, "%#.4g", gflops);
    return q;
}

static table *start_table(const json_t *best, const setting *shown)
{
    table *t = table_new(">#");
    const char *part;
    json_t *seconds;

    for (; shown->key; shown++)
        table_column(t, shown->heading);
    table_column(t, "time");
    table_column(t, "Gflop/s");
    json_object_foreach (json_object_get(best, "split"), part, seconds)
        table_column(t, part);
    if (json_object_get(best, "residual"))
        table_column(t, "residual");
    return t;
}

static void add_run(table *t, const json_t *row, const setting *shown)
{
    double total = number_field(row, "seconds");
    const char *part;
    json_t *seconds;

    table_cell(t, "%d", (int)integer_field(row, "place"));
    for (; shown->key; shown++) {
        g_autofree char *value = value_text(row, shown->key);
        table_cell(t, "%s", value);
    }
    table_cell(t, "%s%s", field_is(row, "simulated", "sampled") ? "~" : "",
               format_seconds(total).text);
    table_cell(t, "%s", format_gflops(number_field(row, "gflops")).text);
    if (integer_field(row, "place") == 1)
        table_highlight(t);
    json_object_foreach (json_object_get(row, "split"), part, seconds)
        table_cell(t, "%s", format_percent(json_number_value(seconds), total).text);
    if (json_object_get(row, "residual"))
        table_cell(t, "%.3g PASSED", number_field(row, "residual"));
}

static void print_ranking(const json_t *result, const setting *shown)
{
    const json_t *best = json_array_get(rows_of(result), 0), *row;
    g_autofree char *winner = describe_run(best, shown);
    table *t = start_table(best, shown);
    bool sampled = false;
    size_t i;

    json_array_foreach (rows_of(result), i, row) {
        if (field_is(row, "status", "ok"))
            add_run(t, row, shown);
        sampled = sampled || field_is(row, "simulated", "sampled");
    }
    table_print(t);
    putchar('\n');
    say("Best: %s: %s Gflop/s.", winner, format_gflops(number_field(best, "gflops")).text);
    say("Shares are of the mean rank's time; idle is waiting for a rank that is not ready.");
    if (sampled)
        say("~ Extrapolated from a sample of the run; --full simulates all of it.");
}

static void print_runs(const json_t *result, const char *title, const setting *all)
{
    g_autofree setting *shown = shown_settings(result, all);
    const json_t *best = json_array_get(rows_of(result), 0), *row;
    bool several = json_array_size(json_object_get(result, "platforms")) > 1, first = true;
    size_t i;

    if (field_is(best, "status", "ok")) {
        heading("%s on %s, with one core for each rank", title,
                several ? "each platform" : text_field(best, "platform"));
        print_ranking(result, shown);
    }
    json_array_foreach (rows_of(result), i, row) {
        if (field_is(row, "status", "ok"))
            continue;
        if (first)
            heading("Runs without a time");
        first = false;

        g_autofree char *run = describe_run(row, shown);
        say("  %s: %s", run, text_field(row, "reason"));
    }
}

void view_hpl(const json_t *result)
{
    static const setting all[] = {
        {"platform", "platform", false},
        {"n", "N", true},
        {"nb", "NB", true},
        {"p", "P", true},
        {"q", "Q", true},
        {"pmap", "PMAP", false},
        {"bcast", "BCAST", true},
        {"depth", "DEPTH", true},
        {"swap", "SWAP", true},
        {"pfact", "PFACT", false},
        {"rfact", "RFACT", false},
        {"nbmin", "NBMIN", false},
        {"ndiv", "NDIV", false},
        {0},
    };

    print_runs(result, "HPL", all);
}

void view_matmul(const json_t *result)
{
    static const setting all[] = {
        {"platform", "platform", false},
        {"algorithm", "algorithm", true},
        {"n", "N", true},
        {"nb", "NB", true},
        {"p", "P", true},
        {"q", "Q", true},
        {"pmap", "PMAP", false},
        {"bcast", "bcast", true},
        {0},
    };

    print_runs(result, "Matrix product", all);
}

/* ---- HPL's own lines, column for column ------------------------------------------------------ */

static void rule(char stroke)
{
    g_autofree char *line = g_strnfill(80, stroke);

    puts(line);
}

static int field(const json_t *row, const char *key)
{
    return (int)integer_field(row, key);
}

static void print_as_hpl(const json_t *row)
{
    static const char variants[] = "LCR";

    rule('=');
    printf("%-8s%12s %5s %5s %5s %18s %22s\n", "T/V", "N", "NB", "P", "Q", "Time", "Gflops");
    rule('-');
    printf("W%c%d%d%c%d%c%d", field(row, "pmap") ? 'C' : 'R', field(row, "depth"),
           field(row, "bcast"), variants[field(row, "rfact")], field(row, "ndiv"),
           variants[field(row, "pfact")], field(row, "nbmin"));
    printf("%12d %5d %5d %5d %18.2f %22.4e\n", field(row, "n"), field(row, "nb"), field(row, "p"),
           field(row, "q"), number_field(row, "seconds"), number_field(row, "gflops"));
    if (!json_object_get(row, "residual"))
        return;
    rule('-');
    printf("||Ax-b||_oo/(eps*(||A||_oo*||x||_oo+||b||_oo)*N)= %16.7f ...... %s\n",
           number_field(row, "residual"), field_is(row, "status", "ok") ? "PASSED" : "FAILED");
}

void view_hpl_lines(const json_t *result)
{
    const json_t *row;
    size_t i;

    json_array_foreach (rows_of(result), i, row) {
        if (json_object_get(row, "gflops"))
            print_as_hpl(row);
        else
            diagnose("note", "N = %d on %d x %d ranks has no time: %s", field(row, "n"),
                     field(row, "p"), field(row, "q"), text_field(row, "reason"));
    }
    rule('=');
}
