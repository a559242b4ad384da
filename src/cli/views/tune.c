/* A tuning in the terminal: for each collective, the map of choices and what they gain. */
#include "study/tune/tune.h"
#include "base/format.h"
#include "base/words.h"
#include "cli/export.h"
#include "cli/table.h"
#include "cli/terminal.h"
#include "cli/views/views.h"

static quantity letter(size_t index)
{
    quantity name = {{(char)('A' + index % 26)}};

    if (index >= 26)
        g_snprintf(name.text + 1, sizeof name.text - 1, "%zu", index / 26);
    return name;
}

static bool keeps_default(const tune_row *row)
{
    return strcmp(row->algorithm, row->default_) == 0;
}

/* "chain:fanout=2:segment=8KiB" is a letter for "chain:fanout=2", and "8KiB". */
static void add_choice(table *t, string_list *legend, const tune_row *row)
{
    const char *end = strstr(row->algorithm, ":segment=");
    string name =
        end ? keep_printf("%.*s", (int)(end - row->algorithm), row->algorithm) : row->algorithm;
    size_t index = 0;

    if (keeps_default(row)) {
        table_cells(t, row->default_seconds ? "-" : "?");
        return;
    }
    while (index < legend->count && strcmp(legend->at[index], name) != 0)
        index++;
    if (index == legend->count)
        APPEND(*legend, name);
    table_cell(t, "%s%s%s", letter(index).text, row->segment ? "/" : "",
               row->segment ? size_to_text(*row->segment).text : "");
}

/* One collective's rows, which run through the sizes within each rank count. */
static void print_map(const tune_row *rows, size_t count)
{
    table *t = table_new(">size \\ ranks");
    string_list legend = {0};
    size_t sizes = 0;
    bool segmented = false, kept = false, untimed = false;

    for (size_t i = 0; i < count; i++) {
        sizes += rows[i].ranks == rows->ranks;
        segmented = segmented || rows[i].segment;
        kept = kept || (keeps_default(&rows[i]) && rows[i].default_seconds);
        untimed = untimed || !rows[i].default_seconds;
        if (rows[i].bytes == rows->bytes)
            table_column(t, format_count(rows[i].ranks).text);
    }
    table_cells(t, "nodes");
    for (size_t i = 0; i < count; i += sizes)
        table_cells(t, format_count(*rows[i].nodes).text);
    for (size_t size = 0; size < sizes; size++) {
        table_cells(t, format_bytes(rows[size].bytes).text);
        for (size_t i = size; i < count; i += sizes)
            add_choice(t, &legend, &rows[i]);
    }
    heading("The algorithm for %s", rows->collective);
    table_print(t);
    if (kept)
        say("  - = no rule: %s stays", rows->default_);
    if (untimed)
        say("  ? = no rule: %s could not be timed, and stays", rows->default_);
    if (segmented)
        say("  A size after a slash is the segment size.");
    for (size_t i = 0; i < legend.count; i++)
        say("  %s = %s", letter(i).text, legend.at[i]);
}

static void print_gains(tune_gain_list gains)
{
    table *t = table_new("collective|against|>mean|>least|>most|where it is most");

    FOR_EACH (gain, gains)
        table_cells(t, gain->collective, gain->over, format_ratio(gain->mean).text,
                    format_ratio(gain->least).text, format_ratio(gain->most).text,
                    gain->most > gain->least
                        ? keep_printf("%s on %s", format_bytes(gain->bytes).text,
                                      format_plural(gain->ranks, "rank").text)
                        : "");
    heading("The speed-up over the libraries' own choices");
    table_print(t);
}

/* Over the target's default, or else over any library's; NULL if there is none. */
static const tune_gain *greatest_gain(const tune_result *r)
{
    const tune_gain *best = NULL;
    bool own = false;

    FOR_EACH (gain, r->gains)
        own |= strcmp(gain->over, r->results.at->default_) == 0;
    FOR_EACH (gain, r->gains)
        if ((!own || strcmp(gain->over, r->results.at->default_) == 0) &&
            (!best || gain->mean > best->mean))
            best = gain;
    return best;
}

static void print_verdict(const tune_result *r, int64_t written)
{
    const tune_gain *best = greatest_gain(r);
    const char *usual = r->results.at->default_, *where = r->header.platform->name;
    string margin =
        keep_printf("%s, %s",
                    *r->settings.min_gain > *r->header.platform->model_error ? "the tolerance"
                                                                             : "the model's error",
                    format_percent(*r->settings.min_gain, 1).text);

    if (written == 0)
        heading("Nothing to gain on %s: no algorithm beats %s by more than %s.", where, usual,
                margin);
    else if (best)
        heading("With %s, %s on %s is %s as fast as by %s on average, and %s at most.",
                format_plural(written, "rule").text, best->collective, where,
                format_ratio(best->mean).text, best->over, format_ratio(best->most).text);
    else
        heading("Found %s for %s.", format_plural(written, "rule").text, where);
    if (written > 0 && best &&
        strcmp(r->results.at->collective, r->results.at[r->results.count - 1].collective) != 0)
        say("  Of the collectives that were tuned, that one gains most.");
    say("  Tuned with %s.", r->settings.layout);
    if (written > 0)
        say("  A rule replaces %s only where it gains more than %s.", usual, margin);
    if (r->interrupted)
        say("  The search was interrupted, so this covers only %s.", r->interrupted);
}

void view_tune(const void *result)
{
    const tune_result *r = result;
    const tune_row *rows = r->results.at;
    int64_t written = 0;

    FOR_EACH (each, r->rules)
        written += *each->overrides;
    print_verdict(r, written);
    print_gains(r->gains);
    for (size_t first = 0, end = 1; end <= r->results.count; end++) {
        if (end == r->results.count || strcmp(rows[end].collective, rows[first].collective) != 0) {
            print_map(&rows[first], end - first);
            first = end;
        }
    }
    view_export(r->export);
    if (r->export && written == 0)
        say("  It overrides nothing, so your programs are best run without it.");
    else if (r->export)
        say("  It is for %s, and may slow down jobs that are placed otherwise.",
            r->settings.layout);
    else if (written > 0)
        heading("To write these rules to a file, add -o FILE.");
}
