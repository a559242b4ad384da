/* Runs on process grids in the terminal: ranked, or as HPL prints them. */
#include "base/format.h"
#include "cli/table.h"
#include "cli/terminal.h"
#include "cli/views/views.h"
#include "study/grid/grids.h"

#include <stdio.h>

typedef struct {
    string heading;
    string value; /* NULL if the run has none */
    bool named;   /* in a run's description */
    bool differs; /* between the rows */
} setting;

PLAIN_LIST(setting_list, setting)

static setting number(string heading, int value, bool named)
{
    return (setting){heading, keep_printf("%d", value), named, false};
}

/* All rows of a result have the same settings, in the same order: the platform first. */
static setting_list settings_of(const grid_row *row)
{
    grid_shape shape = grid_row_shape(row);
    setting_list all = {0};

    APPEND(all, {"platform", row->platform, false, false});
    if (row->matmul)
        APPEND(all, {"algorithm", row->matmul->algorithm, true, false});
    APPEND(all, {"N", shape.n ? keep_printf("%d", shape.n) : NULL, true, false});
    APPEND(all, number("NB", shape.nb, true));
    APPEND(all, number("P", shape.p, true));
    APPEND(all, number("Q", shape.q, true));
    APPEND(all, number("PMAP", shape.pmap, false));
    if (row->matmul) {
        APPEND(all, {"bcast", row->matmul->bcast, true, false});
        return all;
    }
    APPEND(all, number("BCAST", row->hpl->bcast, true));
    APPEND(all, number("DEPTH", row->hpl->depth, true));
    APPEND(all, number("SWAP", row->hpl->swap, true));
    APPEND(all, number("PFACT", row->hpl->pfact, false));
    APPEND(all, number("RFACT", row->hpl->rfact, false));
    APPEND(all, number("NBMIN", row->hpl->nbmin, false));
    APPEND(all, number("NDIV", row->hpl->ndiv, false));
    return all;
}

/* The first row's settings, with those marked in which the rows differ. */
static setting_list columns_of(grid_row_list rows)
{
    setting_list columns = settings_of(rows.at);

    FOR_EACH (row, rows) {
        setting_list own = settings_of(row);
        for (size_t i = 0; i < own.count; i++)
            columns.at[i].differs |= g_strcmp0(own.at[i].value, columns.at[i].value) != 0;
    }
    return columns;
}

static string describe_run(const grid_row *row, setting_list columns, bool but_platform)
{
    setting_list own = settings_of(row);
    string_list words = {0};

    for (size_t i = but_platform; i < own.count; i++)
        if ((columns.at[i].named || columns.at[i].differs) && own.at[i].value)
            APPEND(words, strcmp(own.at[i].heading, "algorithm") == 0
                              ? own.at[i].value
                              : keep_printf("%s %s", own.at[i].heading, own.at[i].value));
    return join_strings(words, ", ");
}

/* The first line has the others. */
static bool has_column(const setting *s)
{
    return s->differs ||
           g_strv_contains((const char *const[]){"N", "NB", "P", "Q", NULL}, s->heading);
}

static string format_gflops(double gflops)
{
    return gflops >= 1000 ? keep_string(format_count((int64_t)(gflops + 0.5)).text)
                          : keep_printf("%#.4g", gflops);
}

static bool is_sampled(const grid_row *row)
{
    return row->times && strcmp(row->times->simulated, "sampled") == 0;
}

static void add_run(table *t, const grid_row *row, setting_list columns)
{
    setting_list own = settings_of(row);

    table_cell(t, "%d", *row->place);
    for (size_t i = 0; i < own.count; i++)
        if (has_column(&columns.at[i]))
            table_cells(t, own.at[i].value ? own.at[i].value : "-");
    table_cell(t, "%s%s", is_sampled(row) ? "~" : "", format_seconds(row->times->seconds).text);
    table_cells(t, format_gflops(*row->gflops));
    if (*row->place == 1)
        table_highlight(t);
    FOR_EACH (part, row->times->split)
        table_cells(t, format_percent(part->value, row->times->seconds).text);
    if (row->times->residual)
        table_cell(t, "%.3g PASSED", *row->times->residual);
}

static void print_ranking(grid_row_list rows, setting_list columns)
{
    const grid_row *best = rows.at;
    table *t = table_new(">#");
    bool sampled = false;

    FOR_EACH (column, columns)
        if (has_column(column))
            table_column(t, column->heading);
    table_column(t, "time");
    table_column(t, "Gflop/s");
    FOR_EACH (part, best->times->split)
        table_column(t, part->key);
    if (best->times->residual)
        table_column(t, "residual");
    FOR_EACH (row, rows) {
        if (row->status == ROW_OK)
            add_run(t, row, columns);
        sampled |= is_sampled(row);
    }
    table_print(t);
    putchar('\n');
    if (best->node_bytes)
        say("Each rank has one core. In the best run, the fullest node has %s and needs %s of "
            "memory.",
            format_plural(*best->ranks_per_node, "rank").text,
            format_bytes((int64_t)*best->node_bytes).text);
    say("The percentages are of the mean rank's time. A rank is idle while it waits for another.");
    if (sampled)
        say("~ marks an estimate from a sample of the run; --full simulates all of it.");
}

void view_grids(const void *result)
{
    const grid_result *r = result;
    const grid_row *best = r->results.at;
    setting_list columns = columns_of(r->results);

    if (best->status == ROW_OK) {
        heading("%s reaches %s Gflop/s on %s, with %s.", best->hpl ? "HPL" : "The matrix product",
                format_gflops(*best->gflops), best->platform, describe_run(best, columns, true));
        print_ranking(r->results, columns);
    }
    FOR_EACH (row, r->results) {
        if (row->status == ROW_OK)
            continue;
        if (row == best || row[-1].status == ROW_OK)
            heading(row == best ? "No run could be timed." : "Runs that could not be timed");
        say("  %s: %s", describe_run(row, columns, false), row->reason);
    }
}

/* ---- HPL's own lines, column for column ------------------------------------------------------ */

static void print_divider(char stroke)
{
    puts(keep_block(g_strnfill(80, stroke)));
}

static void print_as_hpl(const grid_row *row)
{
    static const char variants[] = "LCR";
    const hpl_run *run = row->hpl;

    print_divider('=');
    printf("%-8s%12s %5s %5s %5s %18s %22s\n", "T/V", "N", "NB", "P", "Q", "Time", "Gflops");
    print_divider('-');
    printf("W%c%d%d%c%d%c%d", run->pmap ? 'C' : 'R', run->depth, run->bcast, variants[run->rfact],
           run->ndiv, variants[run->pfact], run->nbmin);
    printf("%12d %5d %5d %5d %18.2f %22.4e\n", run->n, run->nb, run->p, run->q, row->times->seconds,
           *row->gflops);
    if (!row->times->residual)
        return;
    print_divider('-');
    printf("||Ax-b||_oo/(eps*(||A||_oo*||x||_oo+||b||_oo)*N)= %16.7f ...... %s\n",
           *row->times->residual, row->status == ROW_OK ? "PASSED" : "FAILED");
}

void view_hpl_lines(const void *result)
{
    FOR_EACH (row, ((const grid_result *)result)->results) {
        if (row->times)
            print_as_hpl(row);
        else
            diagnose("note", "N = %d on %d x %d ranks has no time: %s", row->hpl->n, row->hpl->p,
                     row->hpl->q, row->reason);
    }
    print_divider('=');
}
