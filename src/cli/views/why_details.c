/* All that was observed in one run of the why-analysis, in the terminal. */
#include "cli/views/why_details.h"

#include "base/format.h"
#include "cli/table.h"
#include "cli/terminal.h"
#include "study/why/cause.h"

#include <math.h>
#include <stdio.h>

enum {
    MAX_LINES = 16, /* of a timeline or a matrix */
    SLICES_PER_COLUMN = 2,
    MAX_LINKS_SHOWN = 5
};

static const char *const activity_marks[ACTIVITIES] = {"#", "=", "+", ".", "~"};

static quantity seconds_if_any(double seconds)
{
    return seconds > 0 ? format_seconds(seconds) : (quantity){""};
}

static void print_operations(operation_time_list rows, double total, bool with_late)
{
    table *t = table_new("operation|>time|>share|>transfer|>local work|>waiting");

    if (with_late)
        table_column(t, "late ranks");
    FOR_EACH (row, rows) {
        table_cells(t, operation_words(row->operation), format_seconds(row->seconds).text,
                    format_percent(row->seconds, total).text, seconds_if_any(row->transfer).text,
                    seconds_if_any(row->local).text, seconds_if_any(row->waiting).text);
        if (with_late)
            table_cells(t, seconds_if_any(row->late).text);
    }
    table_print(t);
}

/* The rows of the result that make one line here. */
typedef struct {
    size_t first, count;
} band;

static size_t rows_per_line(size_t rows)
{
    return (rows + MAX_LINES - 1) / MAX_LINES;
}

static void print_ranks(band b, int ranks_per_row, int ranks)
{
    int first = (int)b.first * ranks_per_row;
    int last = MIN(first + (int)b.count * ranks_per_row, ranks) - 1;

    printf("  %11s |",
           first == last ? keep_printf("%d", first) : keep_printf("%d-%d", first, last));
}

static const char *commonest_mark(activity_shares_list rows, band b, size_t column)
{
    const char *mark = " ";
    double most = 0;

    for (rank_activity a = 0; a < ACTIVITIES; a++) {
        double sum = 0;
        for (size_t row = b.first; row < MIN(b.first + b.count, rows.count); row++) {
            const double_list *shares = MAP_FIND(rows.at[row], rank_activity_name(a));
            for (size_t i = 0; shares && i < SLICES_PER_COLUMN; i++)
                sum += shares->at[column * SLICES_PER_COLUMN + i];
        }
        mark = sum > most ? activity_marks[a] : mark;
        most = fmax(most, sum);
    }
    return mark;
}

static void print_timeline(const rank_timeline *t, const why_run *run,
                           const observed_sample *sample)
{
    heading("What the ranks mostly do%s, from 0 to %s", sample ? " in the sample" : "",
            format_seconds(sample ? sample->seconds : run->seconds).text);
    for (band b = {0, rows_per_line(t->rows.count)}; b.first < t->rows.count; b.first += b.count) {
        print_ranks(b, t->ranks_per_row, run->ranks);
        for (int column = 0; column < t->slices / SLICES_PER_COLUMN; column++)
            fputs(commonest_mark(t->rows, b, column), stdout);
        puts("|");
    }
    say("  # compute   = transfer   + local work   . waiting   ~ waiting for late ranks");
}

static int64_t bytes_between(const traffic_matrix *m, size_t from, size_t to, size_t count)
{
    int64_t sum = 0;

    for (size_t i = from; i < MIN(from + count, m->bytes.count); i++)
        for (size_t j = to; j < MIN(to + count, m->bytes.count); j++)
            sum += m->bytes.at[i].at[j];
    return sum;
}

static void print_traffic(const traffic_matrix *m, int ranks)
{
    size_t size = m->bytes.count, count = rows_per_line(size);
    int64_t most = 0;

    for (size_t from = 0; from < size; from += count)
        for (size_t to = 0; to < size; to += count)
            most = MAX(most, bytes_between(m, from, to, count));
    if (most == 0)
        return;
    heading("Bytes from each rank (down) to each (across), in ninths of %s",
            format_bytes(most).text);
    for (size_t from = 0; from < size; from += count) {
        print_ranks((band){from, count}, m->ranks_per_row, ranks);
        for (size_t to = 0; to < size; to += count) {
            double part = (double)bytes_between(m, from, to, count) / (double)most;
            printf(" %c", ".123456789"[(int)ceil(9 * part)]);
        }
        puts(" |");
    }
}

/* A NIC is both a link and a part of its node, and a switch may have many uplinks. */
static bool repeats_place(link_traffic_list loads, const link_traffic *load)
{
    for (const link_traffic *busier = loads.at; busier < load; busier++)
        if (strcmp(busier->place, load->place) == 0)
            return true;
    return false;
}

static void print_links(link_traffic_list loads)
{
    if (loads.count == 0)
        return;

    table *t = table_new(">busy|>messages|>bytes|>bandwidth|where");
    int shown = 0;
    FOR_EACH (load, loads) {
        if (repeats_place(loads, load) || (!load->part && shown++ >= MAX_LINKS_SHOWN))
            continue;
        table_cells(t, format_percent(load->utilisation, 1).text, format_count(load->messages).text,
                    format_bytes(load->bytes).text, format_rate(load->bandwidth, "B/s").text,
                    load->place);
    }
    heading("The busiest links and parts of nodes");
    table_print(t);
}

void view_why_details(const why_entry *entry)
{
    const observation *seen = &entry->seen;

    heading("In detail: %s", run_title(&entry->run));
    heading("The critical path, with %s",
            format_plural(seen->critical_path.messages, "message").text);
    print_operations(seen->critical_path.operations, entry->run.seconds, false);
    heading("The mean rank, with its waiting for late ranks kept apart");
    print_operations(seen->mean_rank, entry->run.seconds, true);
    print_timeline(&seen->timeline, &entry->run, seen->sample);
    print_traffic(&seen->traffic, entry->run.ranks);
    print_links(seen->links.busiest);
}
