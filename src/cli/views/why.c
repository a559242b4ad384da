/* The why-analysis in the terminal. */
#include "base/format.h"
#include "cli/table.h"
#include "cli/terminal.h"
#include "cli/views/views.h"
#include "sim/why/activity.h"
#include "study/why/chrome_trace.h"

#include <math.h>
#include <stdio.h>

enum {
    MAX_LINES = 16, /* of a timeline or a matrix */
    SLICES_PER_COLUMN = 2,
    MAX_LINKS = 5
};

static const char *const activity_marks[ACTIVITIES] = {"#", "=", "+", ".", "~"};

static const char *seconds_or_blank(double seconds, quantity *room)
{
    *room = format_seconds(seconds);
    return seconds > 0 ? room->text : "";
}

/* Rows of seconds by activity, up to and including the `last`. */
static void print_charges(const json_t *rows, double total, activity last)
{
    static const char *const headings[] = {"compute", "transfer", "local work", "waiting",
                                           "late ranks"};
    table *t = table_new("operation|>time|>share");
    const json_t *row;
    quantity room;
    size_t i;

    for (activity a = ACTIVITY_TRANSFER; a <= last; a++)
        table_column(t, headings[a]);
    json_array_foreach (rows, i, row) {
        bool messages = field_is(row, "operation", "point_to_point");
        table_cell(t, "%s", messages ? "point-to-point" : text_field(row, "operation"));
        table_cell(t, "%s", format_seconds(number_field(row, "seconds")).text);
        table_cell(t, "%s", format_percent(number_field(row, "seconds"), total).text);
        for (activity a = ACTIVITY_TRANSFER; a <= last; a++)
            table_cell(t, "%s", seconds_or_blank(number_field(row, activity_name(a)), &room));
    }
    table_print(t);
}

/* The rows of the result that make one line here. */
typedef struct {
    size_t first, count;
} band;

static size_t rows_per_line(const json_t *rows)
{
    return (json_array_size(rows) + MAX_LINES - 1) / MAX_LINES;
}

static void print_ranks(band b, const json_t *grouped, int64_t ranks)
{
    int64_t size = integer_field(grouped, "ranks_per_row"), first = (int64_t)b.first * size;
    int64_t last = MIN(first + (int64_t)b.count * size, ranks) - 1;
    g_autofree char *label = first == last ? g_strdup_printf("%d", (int)first)
                                           : g_strdup_printf("%d-%d", (int)first, (int)last);

    printf("  %11s |", label);
}

static const char *commonest_mark(const json_t *rows, band b, size_t column)
{
    const char *mark = " ";
    double most = 0;

    for (activity a = 0; a < ACTIVITIES; a++) {
        double sum = 0;
        for (size_t i = 0; i < b.count * SLICES_PER_COLUMN; i++) {
            const json_t *row = json_array_get(rows, b.first + i / SLICES_PER_COLUMN);
            sum += json_number_value(
                json_array_get(json_object_get(row, activity_name(a)),
                               column * SLICES_PER_COLUMN + i % SLICES_PER_COLUMN));
        }
        mark = sum > most ? activity_marks[a] : mark;
        most = fmax(most, sum);
    }
    return mark;
}

static void print_timeline(const json_t *entry)
{
    const json_t *timeline = json_object_get(entry, "timeline");
    const json_t *rows = json_object_get(timeline, "rows");
    size_t columns = integer_field(timeline, "slices") / SLICES_PER_COLUMN;

    heading("What the ranks mostly do, from 0 to %s",
            format_seconds(number_field(entry, "seconds")).text);
    for (band b = {0, rows_per_line(rows)}; b.first < json_array_size(rows); b.first += b.count) {
        print_ranks(b, timeline, integer_field(entry, "ranks"));
        for (size_t column = 0; column < columns; column++)
            fputs(commonest_mark(rows, b, column), stdout);
        puts("|");
    }
    say("  # compute   = transfer   + local work   . waiting   ~ waiting for late ranks");
}

static int64_t bytes_between(const json_t *rows, size_t from, size_t to, size_t count)
{
    int64_t sum = 0;

    for (size_t i = 0; i < count * count; i++)
        sum += json_integer_value(
            json_array_get(json_array_get(rows, from + i / count), to + i % count));
    return sum;
}

static void print_traffic(const json_t *entry)
{
    const json_t *traffic = json_object_get(entry, "traffic");
    const json_t *rows = json_object_get(traffic, "bytes");
    size_t size = json_array_size(rows), count = rows_per_line(rows);
    int64_t most = 0;

    for (size_t from = 0; from < size; from += count)
        for (size_t to = 0; to < size; to += count)
            most = MAX(most, bytes_between(rows, from, to, count));
    if (most == 0)
        return;
    heading("Bytes from each rank (down) to each (across), in ninths of %s",
            format_bytes(most).text);
    for (size_t from = 0; from < size; from += count) {
        print_ranks((band){from, count}, traffic, integer_field(entry, "ranks"));
        for (size_t to = 0; to < size; to += count) {
            double part = (double)bytes_between(rows, from, to, count) / (double)most;
            printf(" %c", ".123456789"[(int)ceil(9 * part)]);
        }
        puts(" |");
    }
}

static void print_links(const json_t *links)
{
    const json_t *busiest = json_object_get(links, "busiest");

    if (json_array_size(busiest) == 0)
        return;

    table *t = table_new("link|>messages|>bytes|>bandwidth|>utilisation");
    for (size_t i = 0; i < MIN(json_array_size(busiest), MAX_LINKS); i++) {
        const json_t *link = json_array_get(busiest, i);
        table_cell(t, "%s", text_field(link, "link"));
        table_cell(t, "%s", format_count(integer_field(link, "messages")).text);
        table_cell(t, "%s", format_bytes(integer_field(link, "bytes")).text);
        table_cell(t, "%s", format_rate(number_field(link, "bandwidth"), "B/s").text);
        table_cell(t, "%s", format_percent(number_field(link, "utilisation"), 1).text);
    }
    heading("The busiest of %s shared links in use",
            format_count(integer_field(links, "used")).text);
    table_print(t);
}

static void print_sensitivity(const json_t *entry)
{
    const json_t *bound = json_object_get(entry, "lower_bound"), *row;
    table *t = table_new("with|>time|>of the time now");
    size_t i;

    json_array_foreach (json_object_get(entry, "sensitivity"), i, row) {
        g_autofree char *change = g_strdelimit(g_strdup(text_field(row, "change")), "_", ' ');
        bool timed = json_object_get(row, "seconds");
        table_cell(t, "%s", change);
        table_cell(t, "%s", timed ? format_seconds(number_field(row, "seconds")).text : "failed");
        table_cell(t, "%s",
                   json_object_get(row, "ratio")
                       ? format_percent(number_field(row, "ratio"), 1).text
                       : "");
    }
    heading("On a better machine");
    table_print(t);
    if (!json_object_get(bound, "ratio"))
        return;
    heading("The time is %s the lower bound of %s", format_ratio(number_field(bound, "ratio")).text,
            format_seconds(number_field(bound, "seconds")).text);
    say("  Whatever the algorithm, %s.", text_field(bound, "reason"));
}

void view_why(const json_t *result)
{
    const json_t *entry;
    size_t i;

    json_array_foreach (json_object_get(result, "why"), i, entry) {
        const json_t *critical = json_object_get(entry, "critical_path");
        double seconds = number_field(entry, "seconds");
        g_autofree char *title = entry_title(entry);

        heading("Why %s: %s", format_seconds(seconds).text, title);
        if (seconds == 0)
            continue;
        heading("The critical path (messages on it: %s)",
                format_count(integer_field(critical, "messages")).text);
        print_charges(json_object_get(critical, "operations"), seconds, ACTIVITY_WAITING);
        heading("The mean rank, with its waiting for late ranks kept apart");
        print_charges(json_object_get(entry, "mean_rank"), seconds, ACTIVITY_LATE);
        print_timeline(entry);
        print_traffic(entry);
        print_links(json_object_get(entry, "links"));
        print_sensitivity(entry);
    }
}
